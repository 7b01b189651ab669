import pytest

from sememe_kb import SememeKBError
from sememe_kb.sources.annotations import sememes_in
from sememe_kb.sources.omw import parse_lemmas
from sememe_kb.sources.wordnet import Synset, parse_synset, read_synsets


def test_a_satellite_adjective_is_read_without_its_marker_and_examples():
    line = '00000020 00 s 02 well_off(p) 0 rich 1 001 & 00000010 a 0000 | having money; "a  man"  '
    expected = Synset("00000020-a", 0, ("well off", "rich"), "having money", (("&", "00000010-a"),))
    assert parse_synset(line) == expected


def test_only_the_lemmas_of_a_wordnet_table_are_words():
    table = (
        "# Header\tcmn\n1-s\tcmn:lemma\t含蓄+的\n2-n\tlemma\tprimo_ministro\n"
        "3-n\tita:lemma\tGAP!\n4-n\tjpn:def\t0\tA definition"
    )
    assert list(parse_lemmas(table)) == [("1-a", "含蓄"), ("2-n", "primo ministro")]


def test_a_definition_gives_each_sememe_once():
    definition = '{human|人:RelateTo="Costa Rica|哥斯达黎加",{own|有:x={human|人}}};RMK={a|b}'
    assert sememes_in(definition) == ("human|人", "Costa_Rica|哥斯达黎加", "own|有")


def test_a_missing_corpus_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setattr(pytest.importorskip("nltk").data, "path", [str(tmp_path)])
    with pytest.raises(SememeKBError, match=r"python -m nltk\.downloader wordnet"):
        read_synsets()
