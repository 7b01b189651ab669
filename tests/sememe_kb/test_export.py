"""TSV, and OpenHowNet both ways, against the real package."""

import csv
import pickle
from datetime import date

import OpenHowNet
import pytest

from sememe_kb import Origin, SememeKB, SememeKBError
from sememe_kb.export import export_openhownet, export_tsv
from sememe_kb.grow import grow
from tests.sememe_kb.miniature import HUSBAND

FIELDS = ("No", "en_word", "en_grammar", "ch_word", "ch_grammar", "Def")
# In HowNet's own syntax: roles, nesting, quotes, a space in a name, alternatives and a remark.
HOWNET = [
    ("husband", "noun", "丈夫", "{human|人:belong={family|家庭},modifier={male|男}{spouse|配偶}}"),
    ("husband", "verb", "节省", "{economize|节省}"),
    ("Tico", "noun", "哥斯达黎加人", '{human|人:RelateTo="Costa Rica|哥斯达黎加"};{male|男};RMK=x'),
]


def load(monkeypatch, folder):
    monkeypatch.setattr(OpenHowNet.Download, "OPENHOWNET_RESOURCE_PATH", str(folder))
    return OpenHowNet.HowNetDict()


def theirs(dictionary, word, lang):
    senses = sorted(dictionary.get_sense(word, language=lang), key=lambda sense: int(sense.No))
    return [*dict.fromkeys(tuple(s.en_zh for s in sense.sememes) for sense in senses)]


def ours(senses):
    return [*dict.fromkeys(tuple(s.name for s in sense.sememes) for sense in senses)]


@pytest.fixture
def hownet(tmp_path):
    resources = tmp_path / "openhownet" / "resources"
    resources.mkdir(parents=True)
    entries = {
        f"{n:012}": dict(zip(FIELDS, (f"{n:012}", en, pos, zh, pos, definition), strict=True))
        for n, (en, pos, zh, definition) in enumerate(HOWNET)
    }
    names = ["human|人", "family|家庭", "male|男", "spouse|配偶", "economize|节省"]
    names.append("Costa_Rica|哥斯达黎加")
    (resources / "HowNet_dict_complete").write_bytes(pickle.dumps(entries))
    (resources / "sememe_all").write_bytes(pickle.dumps(dict.fromkeys(names, 1)))
    (resources / "sememe_triples_taxonomy.txt").touch()
    return resources.parent


def test_openhownet_loads_the_whole_packaged_kb(kb, monkeypatch, tmp_path):
    export_openhownet(kb, tmp_path)
    dictionary = load(monkeypatch, tmp_path)
    assert len(dictionary.get_all_sememes()) == len(kb.sememe_names)
    for word in ("husband", "capital", "prime minister"):
        # OpenHowNet minds case, and so doesn't find "Capital" under "capital".
        senses = [sense for sense in kb.senses(word) if word in kb.words(sense.id)]
        assert theirs(dictionary, word, "en") == ours(senses) != []
    assert set(theirs(dictionary, "丈夫", "zh")) == set(ours(kb.senses("丈夫", "zh")))
    assert dictionary.get_sememe_relation("male|男", "female|女") == ["antonym"]
    assert (tmp_path / "resources" / "NOTICE.txt").read_bytes().decode() == kb.licences


def test_openhownet_builds_a_tree_of_an_exported_sense(small_kb, monkeypatch, tmp_path):
    export_openhownet(SememeKB.open(small_kb), tmp_path)
    (sense,) = load(monkeypatch, tmp_path).get_sense("老公", language="zh")
    (head,) = sense.get_sememe_tree()["children"]
    assert (sense.en_word, str(head["name"])) == ("husband", "human|人")
    assert [str(child["name"]) for child in head["children"]] == ["spouse|配偶", "male|男"]


@pytest.mark.parametrize(("word", "lang"), [("husband", "en"), ("节省", "zh"), ("Tico", "en")])
def test_hownets_senses_are_read_as_openhownet_does(hownet, small_kb, monkeypatch, word, lang):
    kb = grow(small_kb.with_name("grown.zip"), base=small_kb, annotations=False, hownet=hownet)
    senses = [sense for sense in kb.senses(word, lang) if sense.origin is Origin.HOWNET]
    assert ours(senses) == theirs(load(monkeypatch, hownet), word, lang) != []


def test_hownets_senses_come_first_and_can_be_exported(hownet, small_kb, monkeypatch, tmp_path):
    kb = grow(tmp_path / "grown.zip", base=small_kb, annotations=False, hownet=hownet)
    assert [s.origin for s in kb.senses("husbands")] == ["hownet", "hownet", "predicted"]
    export_openhownet(kb, tmp_path / "out")
    assert theirs(load(monkeypatch, tmp_path / "out"), "Tico", "en") == ours(kb.senses("Tico"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "Name the folder that OpenHowNet.download"),
        (b"not a pickle", "is not an OpenHowNet dictionary"),
        (pickle.dumps({"1": {"No": "1"}}), "is not an OpenHowNet dictionary"),
        (pickle.dumps({"1": date(2020, 1, 1)}), "it refers to datetime.date"),
    ],
)
def test_a_bad_dictionary_is_refused_and_runs_no_code(hownet, small_kb, data, message):
    path = hownet / "resources" / "HowNet_dict_complete"
    path.write_bytes(data) if data else path.unlink()
    with pytest.raises(SememeKBError, match=message):
        grow(small_kb.with_name("grown.zip"), base=small_kb, annotations=False, hownet=hownet)


def test_the_table_has_a_row_for_each_sense_and_no_formula(small_kb, tmp_path):
    export_tsv(SememeKB.open(small_kb), tmp_path / "kb.tsv")
    with (tmp_path / "kb.tsv").open(encoding="utf-8") as file:
        suffix, husband, _ = csv.DictReader(file, delimiter="\t")
    assert husband == {
        "synset": HUSBAND,
        "sememes": "human|人 spouse|配偶 male|男",
        "confidences": "0.90 0.80 0.60",
        "origin": "predicted",
        "gloss": "a married man",
        "en": "husband",
        "zh": "丈夫; 老公",
    }
    assert (suffix["en"], suffix["gloss"]) == ("'-ism", "'=a belief")
    assert (tmp_path / "kb.tsv.NOTICE.txt").read_text() == "A licence."


def test_an_export_overwrites_nothing(hownet, small_kb):
    kb, dictionary = SememeKB.open(small_kb), hownet / "resources" / "HowNet_dict_complete"
    before = dictionary.read_bytes()
    for export, target in [(export_openhownet, hownet), (export_tsv, dictionary)]:
        with pytest.raises(SememeKBError, match="already exists"):
            export(kb, target)
    assert dictionary.read_bytes() == before
