"""Hand-built graphs, run on the sample."""

from decimal import Decimal

import pytest
from pyoxigraph import Store

from kbqa.wikidata import sample
from kbqa.wikidata.connect import open_kb
from kbqa.wikidata.execution import execute, probe
from kbqa.wikidata.properties import read_properties
from query_graph.graph import (
    INSTANCES,
    SUBJECT,
    VALUE,
    ChoiceConstraint,
    CompareConstraint,
    Comparison,
    EntityConstraint,
    EventTime,
    Form,
    Hop,
    OrderConstraint,
    Period,
    Quantity,
    QueryGraph,
    RoleConstraint,
    TemporalConstraint,
    Tense,
    TypeConstraint,
    When,
    backward,
)
from query_graph.sparql import to_sparql
from query_graph.terms import ENTITY

USA, PRESIDENT, PLANET, COUNTRY, FRANCE, EARTH = "Q30", "Q11696", "Q634", "Q6256", "Q142", "Q2"


class SampleSchema:
    def __init__(self, kb):
        self._types = {p.id: p.datatype for p in read_properties(kb)}

    def datatype(self, property):
        return self._types[property]


@pytest.fixture(scope="module")
def kb():
    return open_kb("sample")


@pytest.fixture(scope="module")
def schema(kb):
    return SampleSchema(kb)


@pytest.fixture(scope="module")
def store():
    store = Store()
    store.extend(sample.triples())
    return store


def presidents(*constraints, **options):
    return QueryGraph(PRESIDENT, (backward("P39"),), constraints, **options)


def members(cls, *constraints, then=()):
    return QueryGraph(cls, (INSTANCES, *then), constraints)


def is_it(topic, hop, item):
    return QueryGraph(topic, (hop,), (ChoiceConstraint((item,)),), Form.YES_NO)


def in_year(when, year):
    return TemporalConstraint(when, Period.years(year))


CASES = [
    (QueryGraph(FRANCE, (Hop("P36"),)), ["Paris"]),
    (QueryGraph("Q90", (backward("P36"), Hop("P38"))), ["euro"]),
    (QueryGraph("Q76", (Hop("P569"),)), ["4 August 1961"]),
    (QueryGraph("Q76", (Hop("P570"),)), []),
    (
        QueryGraph("Q76", (Hop("P39", SUBJECT, "P580"),), (RoleConstraint(PRESIDENT, VALUE),)),
        ["20 January 2009"],
    ),
    (QueryGraph("Q76", (Hop("P39", "P1365", SUBJECT),)), ["Donald Trump"]),
    (presidents(in_year(When.DURING, 1974)), ["Gerald Ford", "Richard Nixon"]),
    (presidents(in_year(When.DURING, 2300)), []),
    (presidents(in_year(When.BEFORE, 1801)), ["George Washington", "John Adams"]),
    (presidents(in_year(When.AFTER, 2017)), ["Donald Trump", "Joe Biden"]),
    (presidents(in_year(When.SINCE, 2017)), ["Barack Obama", "Donald Trump", "Joe Biden"]),
    (presidents(TemporalConstraint(When.DURING, EventTime("Q76", "P569"))), ["John F. Kennedy"]),
    (presidents(OrderConstraint(None, descending=False, offset=23)), ["Grover Cleveland"]),
    (presidents(tense=Tense.NOW), ["Donald Trump"]),
    (QueryGraph(USA, (Hop("P6"),), form=Form.COUNT), ["1"]),
    (QueryGraph(USA, (Hop("P6"),), form=Form.COUNT, tense=Tense.EVER), ["45"]),
    (QueryGraph("Q76", (backward("P50"),), form=Form.COUNT), []),
    (members(PLANET, OrderConstraint("P2067", True, limit=3)), ["Jupiter", "Saturn", "Neptune"]),
    (members(COUNTRY, OrderConstraint("P2046", True, node=1), then=(Hop("P36"),)), ["Moscow"]),
    (
        members(PLANET, CompareConstraint("P2067", Comparison.GREATER, EARTH)),
        ["Jupiter", "Neptune", "Saturn", "Uranus"],
    ),
    (
        members(
            COUNTRY, CompareConstraint("P2046", Comparison.GREATER, Quantity(Decimal("1e13"), True))
        ),
        ["Russia"],
    ),
    (
        QueryGraph(
            "Q46",
            (backward("P30"),),
            (TypeConstraint(COUNTRY), EntityConstraint("Q48", backward("P30"))),
        ),
        ["Russia"],
    ),
    (
        QueryGraph(
            None,
            (),
            (ChoiceConstraint(("Q111", EARTH)), OrderConstraint("P2067", descending=False)),
        ),
        ["Mars"],
    ),
    (is_it(FRANCE, Hop("P36"), "Q90"), ["yes"]),
    (is_it(FRANCE, Hop("P36"), "Q64"), ["no"]),
    (is_it("Q76", Hop("P19"), USA), []),  # A city as his birthplace doesn't rule out a country.
    (is_it(PLANET, INSTANCES, FRANCE), ["no"]),
]


@pytest.mark.parametrize(("graph", "labels"), CASES)
def test_answers(kb, schema, graph, labels):
    assert [answer.label for answer in execute(kb, graph, schema).answers] == labels


def test_one_probe_tells_which_graphs_have_answers(kb, schema):
    assert probe(kb, [graph for graph, _ in CASES], schema) == [bool(found) for _, found in CASES]


@pytest.mark.parametrize("graph", [graph for graph, labels in CASES if labels])
def test_the_query_that_users_see_gives_the_same_answers(kb, schema, store, graph):
    values = [str(answer.value) for answer in execute(kb, graph, schema).answers]
    result = store.query(to_sparql(graph, schema))
    if graph.form == Form.YES_NO:
        assert [str(bool(result))] == values
    else:
        found = (term.value.removeprefix(ENTITY).removesuffix("T00:00:00Z") for (term,) in result)
        assert sorted(found) == sorted(values)


def test_negation_takes_away_exactly_the_matches(kb, schema):
    def answers(*constraints):
        return set(execute(kb, presidents(*constraints), schema).answers)

    democrats = answers(EntityConstraint("Q29552", backward("P102")))
    others = answers(EntityConstraint("Q29552", backward("P102"), negated=True))
    assert democrats and others == answers() - democrats


@pytest.mark.parametrize(
    "graph",
    [
        QueryGraph("Q1 } DROP ALL {", (Hop("P36"),)),
        QueryGraph(FRANCE, (Hop("P36 ?x . ?a ?b"),)),
        presidents(RoleConstraint(USA, "P1 ?y . ?y ?z")),
    ],
)
def test_only_ids_enter_a_query(schema, graph):
    with pytest.raises(ValueError, match="not a Wikidata id"):
        to_sparql(graph, schema)
