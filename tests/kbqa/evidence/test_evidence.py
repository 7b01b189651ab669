from decimal import Decimal

import pytest

from kbqa.evidence.claims import find_claims, qualifiers_used
from kbqa.evidence.statements import fetch_statements
from kbqa.wikidata.connect import open_kb
from kbqa.wikidata.execution import execute
from query_graph.graph import (
    INSTANCES,
    ChoiceConstraint,
    CompareConstraint,
    Comparison,
    EntityConstraint,
    Form,
    Hop,
    OrderConstraint,
    Period,
    Quantity,
    QueryGraph,
    TemporalConstraint,
    When,
    backward,
)
from tests.running import answerer

FRANCE, SPAIN, GERMANY, EUROPE = "Q142", "Q29", "Q183", "Q46"
PRESIDENTS = QueryGraph("Q11696", (backward("P39"),))
COUNTRIES = QueryGraph("Q6256", (INSTANCES,))
OFFICE = "position held: President of the United States"
CASES = {
    "a dated number": (
        QueryGraph(GERMANY, (Hop("P1082"),)),
        ["Germany, population: 83,500,000, as of 2024"],
    ),
    "a unit": (QueryGraph("Q228", (Hop("P2046"),)), ["Andorra, area: 468 square kilometre"]),
    "a date": (
        QueryGraph("Q91", (Hop("P569"),)),
        ["Abraham Lincoln, date of birth: 12 February 1809"],
    ),
    "two hops": (
        QueryGraph("Q9588", (Hop("P19"), Hop("P17"))),
        ["Richard Nixon, place of birth: Yorba Linda", "Yorba Linda, country: United States"],
    ),
    "only the term that was asked about": (
        PRESIDENTS.constrained(TemporalConstraint(When.DURING, Period.years(1895))),
        [f"Grover Cleveland, {OFFICE}, from 4 March 1893, until 4 March 1897"],
    ),
    "the first statement": (
        PRESIDENTS.constrained(OrderConstraint(None, descending=False)),
        [f"George Washington, {OFFICE}, from 30 April 1789, until 4 March 1797"],
    ),
    "each constraint": (
        COUNTRIES.constrained(EntityConstraint(EUROPE, backward("P30"))).constrained(
            CompareConstraint("P1082", Comparison.GREATER, Quantity(Decimal(10**8)))
        ),
        ["Russia, instance of: ", "Russia, continent: Europe", "Russia, population: 14"],
    ),
    "what holds instead": (
        QueryGraph(SPAIN, (Hop("P36"),), (ChoiceConstraint(("Q90",)),), Form.YES_NO),
        ["Spain, capital: Madrid"],
    ),
    "what was counted": (
        QueryGraph("Q31", (Hop("P37"),), form=Form.COUNT),
        [f"Belgium, official language: {name}" for name in ("Dutch", "French", "German")],
    ),
}


@pytest.fixture(scope="module", params=["embedded", "oxigraph", "virtuoso"])
def kb(request):
    if request.param == "embedded":
        return answerer().knowledge_base
    return open_kb(request.getfixturevalue(f"sample_{request.param}"))


@pytest.mark.parametrize("case", CASES)
def test_the_statements_behind_an_answer(kb, case):
    graph, starts = CASES[case]
    relations = answerer()._reader.relations
    claims = find_claims(kb, graph, execute(kb, graph, relations).answers, relations)
    texts = [s.text for s in fetch_statements(kb, claims, qualifiers_used(graph), relations, "en")]
    assert all(any(text.startswith(start) for text in texts) for start in starts), texts
    assert all(text.startswith(tuple(starts)) for text in texts), texts


def test_a_statement_links_to_wikidata():
    (statement,) = answerer().ask("What is the population of Germany?", evidence=True).evidence
    assert statement.url == "https://www.wikidata.org/wiki/Q183#P1082"
    assert (statement.value.value, statement.qualifiers[0].value.value) == (83_500_000, "2024")


def test_evidence_for_part_of_a_list_says_so(monkeypatch):
    for module in ("answerer", "evidence.claims"):
        monkeypatch.setattr(f"kbqa.{module}.MAX_WITNESSES", 2)
    result = answerer().ask("What languages are spoken in Switzerland?", evidence=True)
    assert [each.value for each in result.evidence] == list(result.answers[:2])
    assert result.reason == "the evidence covers 2 of 4"
