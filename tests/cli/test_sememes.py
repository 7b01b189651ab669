import json
import os
import subprocess

import pytest

from sememe_kb import SememeKB
from sememe_kb.archive import write_archive
from sememe_kb.kb import PACKAGED_KB
from tests.running import COMMAND, run_kbqa
from tests.sememe_kb.miniature import HUSBAND, WIFE, write_small_kb


@pytest.fixture
def printed(kbqa):
    def run(*arguments):
        done = kbqa("sememes", *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def run_without(modules, *arguments):
    """A whole process, in which these modules can't be imported."""
    script = f"import sys; sys.modules.update(dict.fromkeys({modules})); {COMMAND[-1]}"
    command = [*COMMAND[:-1], script, "sememes", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)


def assert_one_line_error(done, cause):
    assert (done.returncode, done.stdout) == (1, "")
    (line,) = done.stderr.splitlines()
    assert line.startswith("error: ") and cause in line


@pytest.fixture(autouse=True)
def packaged_kb(monkeypatch):
    monkeypatch.setenv("KBQA_SEMEMES", str(PACKAGED_KB))


@pytest.fixture
def small_kb(tmp_path):
    return write_small_kb(tmp_path / "small.zip")


def test_lookup_shows_each_sense_with_confidences_and_origin(printed, small_kb):
    assert printed("lookup", "husbands zqx", "--sememes", small_kb).splitlines() == [
        "husbands",
        f"  {HUSBAND}  a married man",
        "    human|人 0.90  spouse|配偶 0.80  male|男 0.60  [predicted]",
        "zqx (not in the KB)",
    ]


def test_lookup_segments_a_chinese_question(printed):
    terms = json.loads(printed("lookup", "她丈夫是谁？", "--lang", "zh", "--format", "json"))[
        "terms"
    ]
    assert [term["text"] for term in terms] == ["她", "丈夫", "是", "谁"]
    assert HUSBAND in [sense["id"] for sense in terms[1]["senses"]]
    assert terms[3]["senses"][0]["sememes"][0] == {"name": "human|人", "confidence": 1}


def test_a_kbs_text_cannot_drive_the_terminal(printed, small_kb):
    contents = SememeKB.open(small_kb).contents()
    contents.glosses[WIFE] = "a\x07 woman\x9b"
    write_archive(contents, small_kb)
    for format in ("text", "json"):
        output = printed("lookup", "wife", "--sememes", small_kb, "--format", format)
        assert "woman" in output and not {"\x07", "\x9b"} & set(output)


def test_find_lists_words_and_says_when_there_are_more_or_none(printed, small_kb):
    find = ("find", "--sememes", small_kb)
    lines = printed(*find, "spouse", "--lang", "zh", "--limit", 1).splitlines()
    assert (lines[0], lines[-1]) == ("妻子", "1 of 2 senses. --limit 0 shows all.")
    found = json.loads(printed(*find, "spouse", "male", "--format", "json"))
    assert (found["total"], found["senses"][0]["words"]) == (1, ["husband"])
    assert printed(*find, "male", "female").startswith("No word (en)")


def test_similarity_compares_two_languages(printed, small_kb):
    compare = ("similarity", "husband", "妻子", "--second-lang", "zh", "--sememes", small_kb)
    assert printed(*compare) == "0.82\n"  # 2 × (0.9 + 0.7) / (2.3 + 1.6)
    assert json.loads(printed(*compare, "--format", "json"))["similarity"] == 0.8205


def test_predict_takes_a_word_with_its_definition(printed):
    predict = ("predict", "zorblin", "-d", "a fish of cold rivers")
    assert printed(*predict).startswith("fish|鱼 ")
    assert len(json.loads(printed(*predict, "--top", 7, "--format", "json"))["sememes"]) == 7


def test_a_grown_kb_is_what_lookup_and_export_use(printed, small_kb, monkeypatch, tmp_path):
    monkeypatch.setenv("KBQA_SEMEMES", str(tmp_path / "grown.zip"))
    mine = tmp_path / "mine.txt"
    mine.write_text(f"{WIFE} spouse female")
    summary = printed("grow", "--base", small_kb, "--no-annotations", "--corrections", mine)
    assert summary.endswith("grown.zip: 2 predicted, 1 corrected.\n")
    assert "female|女 1.00  [corrected]" in printed("lookup", WIFE)
    printed("export", tmp_path / "kb.tsv")
    assert "\tcorrected\t" in (tmp_path / "kb.tsv").read_text(encoding="utf-8")
    printed("export", tmp_path / "hownet")
    assert (tmp_path / "hownet" / "resources" / "HowNet_dict_complete").is_file()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lookup", "zqxjk"], "'zqxjk' is not in the sememe KB"),
        (["lookup", "husband", "--lang", "sw"], "no language 'sw'"),
        (["lookup", "99999999-n"], "No synset has the id"),
    ],
)
def test_an_unknown_word_language_or_id_is_one_line(kbqa, arguments, cause):
    assert_one_line_error(kbqa("sememes", *arguments), cause)


def test_lookup_imports_nothing_heavy():
    done = run_without(["numpy", "onnxruntime", "pooch"], "lookup", "maris", "--lang", "fr")
    assert HUSBAND in done.stdout


@pytest.mark.parametrize("command", ["train", "eval"])
def test_training_without_the_extra_says_what_to_install(command):
    assert_one_line_error(run_without(["torch", "scipy"], command), "`train` extra")


def test_an_encoder_that_cannot_be_downloaded_is_one_line(closed_url, monkeypatch, tmp_path):
    for name in ("KBQA_ENCODER", "HF_HUB_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    empty = {"KBQA_CACHE": str(tmp_path), "HF_HUB_CACHE": str(tmp_path / "hub")}
    done = run_kbqa(
        "sememes", "predict", "selfie", env=os.environ | empty | {"HF_ENDPOINT": closed_url}
    )
    assert_one_line_error(done, "Could not download the text encoder")
