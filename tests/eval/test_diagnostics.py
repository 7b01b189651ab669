from collections import Counter

import pytest

from benchmarks.ablation import table
from eval import ablation
from eval.cases import Case
from eval.ranking_alone import accuracy, pick_readings
from eval.rarity import RARE_BELOW, is_rare
from eval.shuffled import ShuffledLexicon
from eval.system import System
from sememe_kb import SememeKB

COUNTS = Counter({"P36": RARE_BELOW, "P38": RARE_BELOW - 1})


def case(question, pattern, **more):
    return Case("1", question, sparql=f"SELECT ?x {{ {pattern} }}", **more)


FRANCE = case("What is the capital of France?", "wd:Q142 wdt:P36 ?x")
MISLABELLED = case("What is the capital of Japan?", "wd:Q17 wdt:P38 ?x")
UNANSWERABLE = case("When did Barack Obama die?", "wd:Q76 wdt:P570 ?x")


def test_the_ranker_alone_gets_the_gold_item_and_no_help_from_emptiness(system):
    georgias = [
        case("What is the capital of Georgia?", f"wd:{id} wdt:P36 ?x") for id in ("Q230", "Q1428")
    ]
    picks = pick_readings(system.reader, [*georgias, UNANSWERABLE, MISLABELLED])
    assert [pick.top.topic for pick in picks] == ["Q230", "Q1428", "Q76", "Q17"]
    assert [pick.agreement()["all relations"] for pick in picks] == [True, True, True, False]
    assert accuracy(picks)["all relations"].value == 75


def test_the_ranker_alone_never_asks_about_the_relation(system, monkeypatch):
    queries, select = [], system.reader.kb.select
    monkeypatch.setattr(system.reader.kb, "select", lambda q: queries.append(q) or select(q))
    pick_readings(system.reader, [FRANCE])
    assert queries and not any("P36" in query for query in queries)
    system.ask(FRANCE)
    assert any("P36" in query for query in queries)


def test_shuffling_moves_senses_and_keeps_the_rest():
    lexicon = SememeKB.open()
    first, again, other = (ShuffledLexicon(lexicon, seed) for seed in (0, 0, 1))
    for word in ("capital", "wife", "author"):
        assert first.senses(word) == again.senses(word) != ()
        assert first.senses(word) not in (lexicon.senses(word), other.senses(word))
    assert first.senses("wives") == first.senses("wife")
    assert first.base_forms("wives") == lexicon.base_forms("wives")
    assert first.senses("qzxv") == ()


def test_shuffling_reaches_the_ranker(system):
    shuffled = System("sample", shuffle=0)
    scores = [each.ask(FRANCE)[1].readings[0].score for each in (system, shuffled)]
    assert scores[0] != scores[1]
    # The relations' sememes are worked out at start-up, where no cache may mix the two up.
    plain, moved, again = (
        s.reader.relations.word_sememes for s in (system, shuffled, System("sample"))
    )
    assert (plain != moved).any() and (plain == again).all()
    assert shuffled.identity != system.identity


def test_one_rare_property_makes_a_query_rare():
    assert not is_rare("wd:Q38 <http://www.wikidata.org/prop/direct/P36> ?P38", COUNTS)
    assert is_rare("wd:Q1 wdt:P36/wdt:P38 ?x", COUNTS)
    assert is_rare("wd:Q1 wdt:P999 ?x", COUNTS)


def test_scores_are_grouped_by_rarity_and_language(system):
    garbled = case("Qzxv?", "wd:Q142 wdt:P36 ?x", kind="de", english=FRANCE.question)
    cases = ablation.with_expected([FRANCE, MISLABELLED, UNANSWERABLE, garbled], system.reader.kb)
    assert ablation.answer_scores(system, cases, COUNTS) == {
        "en": [1, 0],
        "en, common relations": [1],
        "en, rare relations": [0],
        "de": [0],
        "de, English originals": [1],
    }
    assert ablation.ranker_scores(system, cases, COUNTS) == {
        "en": [1, 0, 1],
        "en, common relations": [1],
        "en, rare relations": [0, 1],
    }


def test_the_difference_is_paired_by_question():
    ours, theirs = [{"en": [0.2, 1.0]}, {"en": [0.4, 0.8]}], [{"en": [0.2, 0.8]}]
    gap = ablation.difference(ours, theirs, "en")
    assert (gap.low, gap.value, gap.high) == pytest.approx((10, 10, 10))


def test_the_table_spans_the_seeds_and_gives_each_languages_share():
    def run(german, english):
        return {"de": german, "de, English originals": english}

    columns = {"double": [run([1, 0], [1, 1]), run([1, 1], [1, 1])], "word": [run([0, 0], [1, 0])]}
    headings, _, german, _, share = table("F1", columns)
    assert headings == ["F1", "Questions", "double", "word", "double − word"]
    assert german == ["de", "2", "75.0 (50.0 to 100.0)", "0.0", "+75.0 (+50.0 to +100.0)"]
    assert share[:4] == ["de, share of English", "", "75%", "0%"]
