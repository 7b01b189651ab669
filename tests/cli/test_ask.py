import json
import os
import re
import shutil

import pytest

from tests.cli.terminal import Terminal
from tests.running import answerer, run_kbqa

CAPITAL = "What is the capital of France?"
LANGUAGES = "What languages are spoken in Switzerland?"
ACTED_ON = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


def assert_fails(done, status, *phrases):
    assert (done.returncode, done.stdout) == (status, "")
    assert done.stderr.startswith("error: ") and done.stderr.count("\n") == 1, done.stderr
    assert all(phrase in done.stderr for phrase in phrases), done.stderr


def test_text_shows_the_answer_the_reading_the_names_and_the_kb(kbqa):
    done = kbqa("ask", *CAPITAL.split())
    assert (done.returncode, done.stderr) == (0, "")
    answer, _, reading, names, kb = done.stdout.splitlines()
    assert (answer, kb) == ("Paris  Q90", "KB       sample")
    assert re.fullmatch(r"Read as  capital of France.*  \(\d+% confident\)", reading)
    assert names == 'Names    "France" = France (Q142), country in Europe'


def test_json_and_sparql_are_the_result_and_nothing_else(kbqa):
    result = answerer().ask(CAPITAL)
    assert json.loads(kbqa("ask", CAPITAL, "--format", "json").stdout) == result.to_dict()
    assert kbqa("ask", CAPITAL, "--format", "sparql").stdout == f"{result.sparql}\n"


def test_explain(kbqa):
    text = kbqa("ask", CAPITAL, "--explain").stdout
    assert "France, capital: Paris  https://www.wikidata.org/wiki/Q142#P36" in text
    assert "https://query.wikidata.org/#PREFIX" in text
    assert re.search(r"Query graph\n  France\n  └── .*capital", text)
    assert re.search(r"SPARQL\n(.*\n)+.*wd:Q142", text)
    assert re.search(r"\n  2 .*%.*\(word -?\d\.\d\d, sememe -?\d\.\d\d, ", text)
    assert re.search(r'Sememes attended to\n +\d+%  .+  from "\w+"', text)
    fields = json.loads(kbqa("ask", CAPITAL, "--explain", "--format", "json").stdout)
    assert set(fields["explanation"]) == {"graph", "readings", "sememes", "namesakes"}
    assert fields["evidence"][0]["property"] == "P36" and fields["query_url"]


def test_no_answer_is_no_failure(kbqa):
    done = kbqa("ask", "When did Barack Obama die?")
    assert done.returncode == 0 and done.stdout.startswith("No answer: the KB holds no such fact")
    done = kbqa("ask", "Who wrote Zzyzx Qwop?", "--format", "sparql")
    assert (done.returncode, done.stdout) == (0, "") and done.stderr.startswith("Not understood")


@pytest.mark.parametrize(
    ("arguments", "status", "phrase"),
    [
        ([" "], 2, "the question is empty; ask one"),
        (["x" * 1001], 2, "shorten it to 1,000"),
        ([CAPITAL, "--lang", "French"], 2, "use one such as en"),
        ([CAPITAL, "--kb", "no\n\x1b[2Jwhere"], 1, "name wikidata, sample, a store folder"),
        ([CAPITAL, "--kb", "."], 1, "build one with `kbqa kb load"),
        ([CAPITAL, "--model", "no\nmodel"], 1, "name a folder from `kbqa train`"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_one_line_errors(kbqa, arguments, status, phrase):
    assert_fails(kbqa("ask", *arguments), status, phrase)


@pytest.mark.parametrize("part", ["kbqa-store.json", "*/names.db", "*/graph/CURRENT"])
def test_a_broken_store(kbqa, sample_store, tmp_path, part):
    store = shutil.copytree(sample_store, tmp_path / "store")
    next(store.glob(part)).write_text("garbage" * 100)
    assert_fails(kbqa("ask", CAPITAL, "--kb", store), 1, "build it again with `kbqa kb load`")


def test_an_encoder_that_cannot_be_downloaded(tmp_path, closed_url, sample_store):
    offline = {"KBQA_CACHE": tmp_path, "HF_HUB_CACHE": tmp_path, "HF_ENDPOINT": closed_url}
    environment = os.environ | offline | {"KBQA_ENCODER": ""}
    done = run_kbqa("ask", CAPITAL, "--kb", sample_store, env=environment)
    assert_fails(done, 1, "download the text encoder", "KBQA_ENCODER")


def test_a_cache_that_cannot_be_written(tmp_path, sample_store):
    (tmp_path / "file").touch()
    environment = os.environ | {"KBQA_CACHE": tmp_path / "file", "KBQA_ENCODER": tmp_path}
    for name in ("model.safetensors", "sentencepiece.bpe.model"):
        (tmp_path / name).touch()
    done = run_kbqa("ask", CAPITAL, "--kb", sample_store, env=environment)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert str(tmp_path / "file") in done.stderr.splitlines()[-1]


def test_a_kbs_text_stays_text(kbqa, odd_kb):
    text = kbqa("ask", CAPITAL, "--kb", odd_kb, "--explain").stdout
    assert not ACTED_ON.search(text) and "[red]is[/red] :smile:  Q90" in text.splitlines()[0]
    line = kbqa("ask", CAPITAL, "--kb", odd_kb, "--format", "json").stdout
    assert not ACTED_ON.search(line) and "\x1b[2J\x9b" in json.loads(line)["answers"][0]["label"]


def test_a_pipe_and_json_get_the_whole_list(kbqa, odd_kb):
    assert kbqa("ask", LANGUAGES, "--kb", odd_kb).stdout.split("\n\n")[0].count("\n") == 33
    fields = json.loads(kbqa("ask", LANGUAGES, "--kb", odd_kb, "--format", "json").stdout)
    assert len(fields["answers"]) == 34


def test_a_narrow_terminal_without_colour(odd_kb):
    arguments = ("ask", LANGUAGES, "--explain", "--kb", odd_kb)
    with Terminal(*arguments, columns=30, NO_COLOR="1") as terminal:
        assert terminal.wait_for_exit() == 0
    assert "… and 14 more, 34 in all" in terminal.text
    assert terminal.text.count("…") == 1  # Nothing else is cut short.
    assert "(Q39), country in Europe" in " ".join(terminal.text.split())
    assert {c.fg for row in terminal.screen.buffer.values() for c in row.values()} == {"default"}


def test_a_terminal_without_the_letters(sample_store):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    question = "What is the capital of Colombia?"
    done = run_kbqa("ask", question, "--explain", "--kb", sample_store, env=environment)
    assert done.returncode == 0 and done.stdout.startswith("Bogot?  Q2841")
