from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sememe_kb import Origin, Sememe, SememeKB, SememeKBError, Sense
from sememe_kb.archive import Contents, Word, write_archive
from sememe_kb.morphology import word_key
from tests.sememe_kb.miniature import HUSBAND


def test_a_kb_is_rewritten_byte_for_byte(small_kb, tmp_path):
    write_archive(SememeKB.open(small_kb).contents(), tmp_path / "copy.zip")
    assert (tmp_path / "copy.zip").read_bytes() == small_kb.read_bytes()


@settings(max_examples=60, derandomize=True, deadline=None)
@given(spellings=st.lists(st.text(max_size=8).filter(word_key), min_size=1, max_size=8))
def test_any_word_that_is_written_is_found(tmp_path_factory, spellings):
    ids = [f"{number:08}-n" for number in range(len(spellings))]
    senses = {i: Sense(i, Origin.PREDICTED, (Sememe("human|人", 0.5),)) for i in ids}
    words = {"zh": [Word(spelling, i, 1) for spelling, i in zip(spellings, ids, strict=True)]}
    path = tmp_path_factory.getbasetemp() / "words.zip"
    write_archive(Contents([], senses, dict(zip(ids, spellings, strict=True)), words), path)
    kb = SememeKB.open(path)
    for spelling, sense_id in zip(spellings, ids, strict=True):
        assert senses[sense_id] in kb.senses(spelling, "zh")
        assert kb.gloss(sense_id).split() == spelling.split()


def test_an_open_kb_outlives_its_file(small_kb):
    kb = SememeKB.open(small_kb)
    small_kb.write_bytes(b"")
    assert kb.senses("husband")[0].id == HUSBAND


@pytest.mark.parametrize("kept", [0, 0.5, 0.99])
def test_a_truncated_file_is_refused(small_kb, kept):
    data = small_kb.read_bytes()
    small_kb.write_bytes(data[: int(kept * len(data))])
    with pytest.raises(SememeKBError, match="not a KB file"):
        SememeKB.open(small_kb)


def test_a_damaged_table_is_named(small_kb):
    data = bytearray(small_kb.read_bytes())
    data[data.index(b"senses.tsv") + 20] ^= 0xFF
    small_kb.write_bytes(data)
    with pytest.raises(SememeKBError, match=r"senses\.tsv is missing or damaged"):
        SememeKB.open(small_kb).senses("husband")


def test_another_format_is_refused(tmp_path):
    with ZipFile(tmp_path / "new.zip", "w") as archive:
        archive.writestr("manifest.json", '{"format": 99}')
    with pytest.raises(SememeKBError, match="format 99, not 1"):
        SememeKB.open(tmp_path / "new.zip")


def test_a_damaged_or_unwritable_cache_changes_nothing(kb, monkeypatch, tmp_path):
    expected = kb.senses("husband")
    monkeypatch.setenv("KBQA_CACHE", str(tmp_path))
    assert SememeKB.open(kb.path).senses("husband") == expected
    first, second = (path for path in tmp_path.rglob("*") if path.is_file())
    first.write_bytes(second.read_bytes())
    second.write_bytes(b"")
    assert SememeKB.open(kb.path).senses("husband") == expected
    monkeypatch.setenv("KBQA_CACHE", str(first))
    assert SememeKB.open(kb.path).senses("husband") == expected
