"""Readings that the KB can answer only in another shape, run on a small graph."""

import pytest

from kbqa.verification import support, verify
from kbqa.wikidata.execution import execute
from query_graph.equivalents import equivalents
from query_graph.graph import (
    AlternativeConstraint,
    ChoiceConstraint,
    EventTime,
    Form,
    Hop,
    OrderConstraint,
    Period,
    QueryGraph,
    TemporalConstraint,
    TypeConstraint,
    When,
    backward,
)
from query_graph.schema import Datatype
from query_graph.terms import with_prefixes
from tests.servers.backends import kb_holding


def dated(year):
    return f'"{year}-01-01T00:00:00Z"^^xsd:dateTime'


def term(subject, property, value, start, end, extra=""):
    node = f"<http://www.wikidata.org/entity/statement/{subject}-{value}>"
    return f"""wd:{subject} wdt:{property} wd:{value}; p:{property} {node} .
    {node} a wikibase:BestRank; ps:{property} wd:{value};
      pq:P580 {dated(start)}; pq:P582 {dated(end)} {extra} ."""


GRAPH = with_prefixes(f"""
wd:Q1 rdfs:label "Ruritania"@en; wdt:P1906 wd:Q2; wdt:P35 wd:Q13; wdt:P31 wd:Q6256 .
{term("Q11", "P39", "Q2", 1950, 1960, '; pq:P1545 "7"')}
{term("Q12", "P39", "Q2", 1960, 1970)}
{term("Q13", "P39", "Q2", 1970, 1980)}
{term("Q14", "P39", "Q2", 1950, 1990)}
{term("Q15", "P39", "Q2", 1980, 1990)}
wd:Q14 wdt:P31 wd:Q15632617 .
{term("Q11", "P54", "Q21", 1930, 1932)}
{term("Q11", "P54", "Q22", 1932, 1935)}
{term("Q11", "P54", "Q23", 1935, 1940)}
wd:Q11 wdt:P21 wd:Q6581097 .
wd:Q11 wdt:P31 wd:Q5; wdt:P19 wd:Q31; wdt:P569 {dated(1910)}; wdt:P40 wd:Q41, wd:Q42 .
wd:Q12 wdt:P26 wd:Q43; wdt:P40 wd:Q44 .
wd:Q31 wdt:P131 wd:Q32; wdt:P17 wd:Q1 . wd:Q32 wdt:P131 wd:Q33 . wd:Q33 wdt:P31 wd:Q107390 .
wd:Q51 wdt:P57 wd:Q12; wdt:P577 {dated(1985)} . wd:Q52 wdt:P57 wd:Q12; wdt:P577 {dated(1990)} .
""")


class Schema:
    @staticmethod
    def datatype(property):
        return Datatype.TIME if property in ("P569", "P577", "P580") else Datatype.ITEM


@pytest.fixture(scope="module", params=["file", "virtuoso"])
def kb(request, tmp_path_factory):
    with kb_holding(GRAPH, request.param, tmp_path_factory.mktemp("kb")) as opened:
        yield opened


def during(year):
    return TemporalConstraint(When.DURING, Period.years(year))


def beside(when, item):
    return TemporalConstraint(when, EventTime(item)), OrderConstraint(None, when == When.BEFORE)


def born(when, year):
    dating = TemporalConstraint(when, Period.years(year), "P569")
    return QueryGraph(None, (), (ChoiceConstraint(("Q11",)), dating), Form.YES_NO)


HEAD, TEAM = (Hop("P35"),), (Hop("P54"),)
CASES = {
    "present leader": (QueryGraph("Q1", HEAD), {"Q13"}),
    "past leader, not the fictional one": (QueryGraph("Q1", HEAD, (during(1955),)), {"Q11"}),
    "past leader's spouse": (
        QueryGraph(
            "Q1",
            (*HEAD, Hop("P26")),
            (TemporalConstraint(When.DURING, Period.years(1965), node=1),),
        ),
        {"Q43"},
    ),
    "by number": (QueryGraph("Q1", HEAD, (OrderConstraint(None, False, offset=6),)), {"Q11"}),
    "no counting far": (QueryGraph("Q1", HEAD, (OrderConstraint(None, False, offset=3),)), set()),
    "next team": (QueryGraph("Q11", TEAM, beside(When.AFTER, "Q21")), {"Q22"}),
    "previous team": (QueryGraph("Q11", TEAM, beside(When.BEFORE, "Q23")), {"Q22"}),
    "never there": (QueryGraph("Q11", TEAM, beside(When.AFTER, "Q29")), set()),
    "work's year": (QueryGraph("Q12", (backward("P57"),), (during(1985),)), {"Q51"}),
    "birth state": (QueryGraph("Q11", (Hop("P19"),), (TypeConstraint("Q107390"),)), {"Q33"}),
    "birth country": (QueryGraph("Q11", (Hop("P19"),), (TypeConstraint("Q6256"),)), {"Q1"}),
    "born within": (
        QueryGraph("Q11", (Hop("P19"),), (ChoiceConstraint(("Q33",)),), Form.YES_NO),
        {True},
    ),
    "father by his child": (QueryGraph("Q41", (Hop("P22"),)), {"Q11"}),
    "but not a mother": (QueryGraph("Q41", (Hop("P25"),)), set()),
    "stated one way": (QueryGraph("Q43", (Hop("P26"),)), {"Q12"}),
    "either": (
        QueryGraph("Q11", (Hop("P40"),), (AlternativeConstraint("Q12"),)),
        {"Q41", "Q42", "Q44"},
    ),
    "most children": (
        QueryGraph("Q2", (backward("P39"),), (OrderConstraint("P40", True, counts=True),)),
        {"Q11"},
    ),
    "has any": (QueryGraph("Q11", (Hop("P40"),), form=Form.YES_NO), {True}),
    "none known is not no": (QueryGraph("Q13", (Hop("P40"),), form=Form.YES_NO), set()),
    "born before": (born(When.BEFORE, 1920), {True}),
    "not born before": (born(When.BEFORE, 1900), {False}),
}


@pytest.mark.parametrize(("graph", "expected"), CASES.values(), ids=CASES)
def test_the_first_equivalent_with_a_result_answers(kb, graph, expected):
    finding = verify(kb, {0: equivalents(graph)}, Schema).get(0)
    answers = execute(kb, finding.graph, Schema).answers if finding else ()
    assert {answer.value for answer in answers} == expected


def test_rivals_that_agree_add_their_probability(kb):
    graphs = [
        QueryGraph("Q31", (Hop("P17"),)),
        QueryGraph("Q11", (Hop("P19"), Hop("P17"))),
        QueryGraph("Q11", (Hop("P19"),)),
    ]
    findings = verify(kb, {n: [graph] for n, graph in enumerate(graphs)}, Schema)
    answers = execute(kb, graphs[0], Schema).answers
    assert support(0, answers, findings, [0.5, 0.25, 0.125]) == 0.75
