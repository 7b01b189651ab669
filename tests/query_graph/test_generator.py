from dataclasses import dataclass
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import Store

from query_graph.branches import Branch, Use, branches, meaning, sorting
from query_graph.generator import Scored, generate
from query_graph.graph import (
    INSTANCES,
    SUBJECT,
    VALUE,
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
from query_graph.schema import Datatype
from query_graph.sparql import answers_query, probe_query, to_sparql
from query_graph.wording import Wording

DATE, AMOUNT = "P577", "P1082"


class Schema:
    def datatype(self, property):
        types = {DATE: Datatype.TIME, "P0": Datatype.TIME, AMOUNT: Datatype.QUANTITY}
        return types.get(property, Datatype.ITEM)


@dataclass(frozen=True)
class Mention:
    span: tuple
    branches: tuple
    score: float = 5.0
    implied: tuple = (Scored(None, 0.0),)
    sortings: tuple = (Scored(None, 0.0),)
    forms: tuple = (Scored(Form.LIST, 0.0),)
    tenses: tuple = (Scored(Tense.BEST, 0.0),)


def mention(span, *branch, **options):
    return Mention(span, (Scored(Branch(*branch), 0.0),), **options)


@st.composite
def graphs(draw):
    properties = draw(st.permutations(["P50", "P57", "P161", "P19"]))
    hops = [draw(st.sampled_from([Hop(p), backward(p), Hop(p, SUBJECT, "P9")])) for p in properties]
    chain = tuple(hops[: draw(st.integers(1, 2))])
    nodes = st.integers(0, len(chain) - 1)
    times = st.sampled_from([Period.years(-43), EventTime("Q5"), EventTime("Q5", DATE)])
    others = st.sampled_from(["Q6", Quantity(Decimal("2.5")), Quantity(Decimal(9), si=True)])
    dated = st.sampled_from([None, DATE])
    kinds = [
        st.builds(EntityConstraint, st.just("Q2"), st.just(hops[2]), nodes, st.booleans()),
        st.builds(RoleConstraint, st.just("Q3"), st.just("P453"), nodes),
        st.builds(TypeConstraint, st.just("Q4"), nodes),
        st.builds(TemporalConstraint, st.sampled_from(When), times, dated, nodes),
        st.builds(CompareConstraint, st.just(AMOUNT), st.sampled_from(Comparison), others, nodes),
        st.builds(OrderConstraint, dated, st.booleans(), nodes, st.integers(0, 2), st.just(1)),
    ]
    return QueryGraph("Q1", chain, tuple(draw(kind) for kind in kinds if draw(st.booleans())))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(graphs())
def test_the_generator_rebuilds_a_graph_from_its_branches(graph):
    sortings = (Scored(sorting(graph), 0.0),)
    mentions = [
        Mention((n, n + 1), (Scored(branch, 0.0),), sortings=sortings)
        for n, branch in enumerate(branches(graph))
    ]
    assert meaning(generate(mentions, Schema())[0].graph) == meaning(graph)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(graphs())
def test_every_graph_has_valid_sparql_and_words_that_name_its_items(graph):
    schema = Schema()
    queries = to_sparql(graph, schema), answers_query(graph, schema, ["en"])
    for query in (*queries, probe_query([graph, graph], schema)):
        assert list(Store().query(query)) == []
    line = Wording(graph, lambda id: f"<{id}>", schema).line()
    assert all(f"<{item}>" in line and f"wd:{item} " in queries[0] for item in graph.items())


def test_overlapping_mentions_exclude_each_other():
    whole = mention((0, 2), "Q1", Use.LINK, (Hop("P50"),))
    part = mention((1, 2), "Q2", Use.LINK, (Hop("P57"),), score=3.0)
    found = [candidate.graph.items() for candidate in generate([part, whole], Schema())]
    assert found == [("Q1",), ("Q2",)]


def test_two_roles_of_one_property_share_a_statement():
    film = mention((0, 1), "Q1", Use.LINK, (Hop("P161"),))
    character = mention((1, 2), "Q2", Use.LINK, (Hop("P161", "P453", VALUE),))
    best = generate([film, character], Schema())[0].graph
    assert best == QueryGraph("Q1", (Hop("P161"),), (RoleConstraint("Q2", "P453"),))


def test_a_named_item_is_the_topic_rather_than_a_class():
    films = mention((0, 1), "Q1", Use.LINK, (INSTANCES,))
    director = mention((1, 2), "Q2", Use.LINK, (backward("P57"),))
    best = generate([films, director], Schema())[0].graph
    assert best == QueryGraph("Q2", (backward("P57"),), (TypeConstraint("Q1"),))


def test_a_chain_never_passes_through_a_date():
    assert generate([mention((0, 1), "Q1", Use.LINK, (Hop(DATE), Hop("P50")))], Schema()) == []
