import signal
import subprocess
import sys

import pytest

from sememe_kb import Origin, SememeKB, SememeKBError
from sememe_kb.grow import grow
from tests.sememe_kb.miniature import HUSBAND, SUFFIX, WIFE, provide

# Stops the process in the middle of the new archive.
INTERRUPTED = """
import os, sys, zipfile
from pathlib import Path
from sememe_kb.grow import grow

def stop_at_the_glosses(archive, member, *rest, write=zipfile.ZipFile.writestr):
    if member.filename == "glosses.tsv":
        os.kill(os.getpid(), int(sys.argv[3]))
    write(archive, member, *rest)

zipfile.ZipFile.writestr = stop_at_the_glosses
grow(Path(sys.argv[1]), base=Path(sys.argv[1]), annotations=False, corrections=Path(sys.argv[2]))
"""


@pytest.fixture
def annotations(monkeypatch, tmp_path):
    tables = {
        "BABELNET_TO_WORDNET": ["bn:1n\twn:10193967n", "bn:2n\twn:10780632n"],
        "ANNOTATIONS": ["bn:1n\thuman|人 family|家庭"],
        "DEFINITIONS": ["wn:10193967n\tbn:1n\t={male|男}\t", "wn:10780632n\tbn:2n\t={female|女}"],
        "TAXONOMY": ["family|家庭 hypernym human|人"],
    }
    for name, rows in tables.items():
        provide(monkeypatch, tmp_path / "data", name, rows)


def described(kb, sense_id):
    sense = kb.sense(sense_id)
    return sense.origin, *(sememe.name for sememe in sense.sememes)


def correct(small_kb, text, encoding="utf-8"):
    path = small_kb.with_name("mine.csv")
    path.write_text(text, encoding)
    return grow(small_kb.with_name("grown.zip"), base=small_kb, annotations=False, corrections=path)


def test_annotations_win_over_definitions_and_those_over_predictions(annotations, small_kb):
    kb = grow(small_kb.with_name("grown.zip"), base=small_kb)
    assert described(kb, HUSBAND) == (Origin.ANNOTATED, "human|人", "family|家庭")
    assert described(kb, WIFE) == (Origin.ANNOTATED, "female|女")
    assert described(kb, SUFFIX) == (Origin.PREDICTED, "thinking|思想")
    # A model trained on the base keeps its numbering of the sememes.
    assert kb.sememe_names == (*SememeKB.open(small_kb).sememe_names, "family|家庭")


def test_corrections_win_and_the_result_is_what_opens(annotations, small_kb, monkeypatch, tmp_path):
    monkeypatch.setenv("KBQA_SEMEMES", str(tmp_path / "new" / "grown.zip"))
    (tmp_path / "mine.tsv").write_text(f"{HUSBAND}\tmale\n")
    grow(base=small_kb, corrections=tmp_path / "mine.tsv")
    assert described(SememeKB.open(), HUSBAND) == (Origin.CORRECTED, "male|男")


def test_corrections_may_come_from_a_spreadsheet(small_kb):
    kb = correct(small_kb, f'synset,sememes\r\n# A note\r\n{WIFE},"人, female|女"\r\n', "utf-8-sig")
    assert described(kb, WIFE) == (Origin.CORRECTED, "human|人", "female|女")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("00000001-n human", "No synset has the id"),
        (f"{WIFE} humn", "Did you mean: human"),
        (WIFE, "has no sememes"),
        (f"{HUSBAND} human", "corrected twice"),
    ],
)
def test_a_bad_correction_is_named_and_the_old_kb_stays(small_kb, line, message):
    correct(small_kb, f"{HUSBAND} male")
    with pytest.raises(SememeKBError, match=f"line 2: .*{message}"):
        correct(small_kb, f"{HUSBAND} spouse\n{line}")
    assert described(SememeKB.open(small_kb.with_name("grown.zip")), HUSBAND)[1:] == ("male|男",)


def test_a_file_that_is_no_kb_is_not_overwritten(small_kb, tmp_path):
    (tmp_path / "thesis.zip").write_text("my work")
    with pytest.raises(SememeKBError, match="is not a sememe KB"):
        grow(tmp_path / "thesis.zip", base=small_kb, annotations=False)
    assert (tmp_path / "thesis.zip").read_text() == "my work"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_grow_leaves_the_previous_kb_whole(small_kb, tmp_path, stop):
    before, corrections = small_kb.read_bytes(), tmp_path / "mine.tsv"
    corrections.write_text(f"{HUSBAND} male")
    command = [sys.executable, "-c", INTERRUPTED, small_kb, corrections, str(stop.value)]
    assert subprocess.run(command, capture_output=True).returncode == -stop
    assert small_kb.read_bytes() == before
