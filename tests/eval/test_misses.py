from dataclasses import replace

import pytest

from eval.cases import Case
from eval.misses import Miss, find_miss
from eval.trial import try_case
from kbqa.result import Status

QUESTION = "What is the capital of France?"
CAPITAL = "SELECT ?x { wd:Q142 wdt:P36 ?x }"


@pytest.mark.parametrize(
    ("sparql", "published", "miss"),
    [
        (CAPITAL, {"Q90"}, None),
        (CAPITAL, {"Q90", "Q456"}, Miss.MISSING_DATA),
        ("SELECT ?x { wd:Q17 wdt:P36 ?x }", None, Miss.LINKING),
        ("SELECT (STRLEN(?x) AS ?n) { wd:Q142 rdfs:label ?x }", None, Miss.GENERATION),
        (None, {"Q456"}, Miss.UNKNOWN),
    ],
)
def test_the_gold_decides_where_a_miss_arose(system, sparql, published, miss):
    case = Case("1", QUESTION, sparql=sparql, published=published and frozenset(published))
    assert try_case(system, case).miss == miss


@pytest.mark.parametrize(
    ("status", "miss"),
    [
        (Status.NO_DATA, Miss.RANKING),
        (Status.NOT_UNDERSTOOD, Miss.DECLINED),
        (Status.ERROR, Miss.ERROR),
    ],
)
def test_a_right_reading_that_did_not_answer(system, status, miss):
    case = Case("1", QUESTION, sparql=CAPITAL)
    result, parse = system.ask(case)
    unanswered = replace(result, status=status, answers=())
    assert find_miss(system.reader, case, unanswered, parse, frozenset({"Q90"})) == miss
