"""Lookups in the packaged KB."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sememe_kb import Origin, SememeKB, SememeKBError
from sememe_kb.kb import LONGEST_TEXT, PACKAGED_KB
from tests.sememe_kb.miniature import HUSBAND, WIFE

LANGUAGES = ("en", "zh", "de", "es", "fr", "it", "ja", "nl", "pt", "ru")


def test_every_wordnet_synset_has_predicted_sememes(kb):
    synsets = [sense for sense in kb if sense.pos != "x"]
    assert len(synsets) == 117_659
    assert {sense.origin for sense in synsets} == {Origin.PREDICTED}
    for sense in synsets:
        confidences = [sememe.confidence for sememe in sense.sememes]
        assert 0 < confidences[-1] <= confidences[0] <= 1
        assert confidences == sorted(confidences, reverse=True)


def test_each_language_has_its_licence(kb):
    assert kb.languages == LANGUAGES
    for code in ("Princeton", "cmn", "deu", "spa", "fra", "ita", "jpn", "nld", "por", "rus"):
        assert any(code in line for line in kb.licences.splitlines() if line.startswith("===="))


def test_the_packaged_files_stay_small():
    assert sum(path.stat().st_size for path in PACKAGED_KB.parent.iterdir()) < 25e6


@pytest.mark.parametrize(
    ("word", "lang"),
    [
        *[("husband", "en"), ("丈夫", "zh"), ("mari", "fr"), ("marido", "es"), ("marido", "pt")],
        *[("Ehemann", "de"), ("marito", "it"), ("夫", "ja"), ("echtgenoot", "nl"), ("муж", "ru")],
        *[("HUSBANDS", "en"), ("husband's", "en"), ("maris", "fr"), ("Ehemänner", "de")],
    ],
)
def test_the_married_man_is_one_sense_in_every_language(kb, word, lang):
    sense = kb.sense(HUSBAND)
    assert sense in kb.senses(word, lang)
    assert {"human|人", "spouse|配偶", "male|男"} <= {sememe.name for sememe in sense.sememes}


@pytest.mark.parametrize(
    ("form", "lang", "base"),
    [
        ("wives", "en", "wife"),
        ("wrote", "en", "write"),
        ("largest", "en", "large"),
        ("heads of state", "en", "head of state"),
        ("prime-ministers", "en", "prime minister"),
        ("premiers ministres", "fr", "premier ministre"),
        ("escribió", "es", "escribir"),
        ("президентом", "ru", "президент"),
        ("書いた", "ja", "書く"),
    ],
)
def test_an_inflected_form_has_its_base_forms_senses(kb, form, lang, base):
    assert base in kb.base_forms(form, lang)
    assert set(kb.senses(form, lang)) & set(kb.senses(base, lang))


def test_an_ending_is_not_cut_from_a_word_that_only_looks_inflected(kb):
    assert "wa" not in kb.base_forms("was")
    assert "bos" not in kb.base_forms("boss")


def test_the_commonest_sense_comes_first(kb):
    assert "domesticated" in kb.gloss(kb.senses("dog")[0].id)
    assert kb.senses("who")[0].origin is Origin.MODEL_LABELLED


@pytest.mark.parametrize(
    ("text", "lang", "terms"),
    [
        ("法国的首都是哪里？", "zh", ["法国", "的", "首都", "是", "哪里"]),
        ("the prime minister, of Zqx", "en", ["the", "prime minister", "of", "Zqx"]),
        ("prime, minister", "en", ["prime", "minister"]),
    ],
)
def test_a_text_is_cut_into_the_longest_terms(kb, text, lang, terms):
    assert [term.text for term in kb.lookup(text, lang)] == terms


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(max_size=30), st.sampled_from(["en", "zh", "ja", "fr"]))
def test_terms_are_ordered_slices_of_any_text(kb, text, lang):
    end = 0
    for term in kb.segment(text, lang):
        assert end <= term.start < term.end
        assert text[term.start : term.end] == term.text
        end = term.end


@pytest.mark.parametrize("sense_id", [HUSBAND, "wn:10193967n", "10193967n"])
def test_a_synset_is_found_by_id(kb, sense_id):
    assert kb.lookup(sense_id)[0].senses == (kb.sense(HUSBAND),)
    assert kb.words(sense_id)[0] == "husband"


def test_reverse_lookup_finds_exactly_the_senses_with_all_the_sememes(kb):
    wanted = {"spouse|配偶", "male|男"}
    expected = {sense for sense in kb if wanted <= {sememe.name for sememe in sense.sememes}}
    assert set(kb.with_sememes("spouse", "男")) == expected
    in_german = kb.with_sememes(*wanted, lang="de")
    assert kb.sense(HUSBAND) in in_german
    assert set(in_german) == {sense for sense in expected if kb.words(sense.id, "de")}


def test_reverse_lookup_puts_the_closest_sense_first(small_kb):
    assert [s.id for s in SememeKB.open(small_kb).with_sememes("spouse")] == [WIFE, HUSBAND]


def test_similarity_follows_meaning_across_languages(kb):
    assert kb.similarity("husband", "丈夫", "en", "zh") == pytest.approx(1)
    assert kb.similarity("husband", "wife") == pytest.approx(kb.similarity("wife", "husband"))
    assert kb.similarity("husband", "wife") > kb.similarity("husband", "dentist") > 0
    assert kb.similarity("husband", "volcano") == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda kb: kb.lookup("zqxjk"), "'zqxjk' is not in the sememe KB .* predict"),
        (lambda kb: kb.lookup("Ehemann"), "It is a word in: de"),
        (lambda kb: kb.lookup("\udcff", "fr"), "not in the sememe KB"),
        (lambda kb: kb.lookup(""), "not in the sememe KB"),
        (lambda kb: kb.lookup("husband", "xx"), "no language 'xx'. Use one of: en, zh"),
        (lambda kb: kb.lookup("99999999-n"), "No synset has the id '99999999-n'"),
        (lambda kb: kb.lookup("a " * LONGEST_TEXT), "over 10,000 characters"),
        (lambda kb: kb.sense("bn:00045106n"), "Use a WordNet 3.0 offset"),
        (lambda kb: kb.similarity("husband", "zqxjk"), "'zqxjk' is not in"),
        (lambda kb: kb.with_sememes("spuose"), "Did you mean: spouse"),
        (lambda kb: kb.with_sememes(), "at least one"),
    ],
)
def test_a_bad_request_gets_a_one_line_message(kb, call, message):
    with pytest.raises(SememeKBError, match=message) as caught:
        call(kb)
    assert "\n" not in str(caught.value)


def test_a_named_kb_that_is_missing_is_not_replaced_by_the_packaged_one(monkeypatch, tmp_path):
    monkeypatch.setenv("KBQA_SEMEMES", str(tmp_path / "gone.zip"))
    with pytest.raises(SememeKBError, match=r"gone\.zip"):
        SememeKB.open()
