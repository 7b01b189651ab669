from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from query_graph.graph import (
    INSTANCES,
    PARENT,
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
from query_graph.parse import UnsupportedQuery, parse_sparql
from query_graph.schema import Datatype
from query_graph.sparql import to_sparql

TERM = "wd:Q30 p:P6 ?s . ?s ps:P6 ?x ; pq:P580 ?start ; pq:P582 ?end ."


def select(where, tail=""):
    return parse_sparql(f"SELECT DISTINCT ?x WHERE {{ {where} }} {tail}")


def graph(topic, *parts, **options):
    chain = tuple(part for part in parts if isinstance(part, Hop))
    return QueryGraph(topic, chain, tuple(part for part in parts if part not in chain), **options)


def day(text):
    return f'"{text}T00:00:00Z"^^xsd:dateTime'


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("wd:Q30 wdt:P36 ?x", graph("Q30", Hop("P36"))),
        ("?x wdt:P36 wd:Q61", graph("Q61", backward("P36"))),
        ("wd:Q61 ^wdt:P36 ?x", graph("Q61", backward("P36"))),
        ("wd:Q42 wdt:P19/wdt:P17 ?x", graph("Q42", Hop("P19"), Hop("P17"))),
        ("wd:Q42 wdt:P19 [ wdt:P17 ?x ]", graph("Q42", Hop("P19"), Hop("P17"))),
        ("?x wdt:P131+ wd:Q99", graph("Q99", Hop("P131", VALUE, SUBJECT, transitive=True))),
        ("?x wdt:P19/wdt:P131* wd:Q64", graph("Q64", backward("P19"))),
        ("wd:Q42 wdt:P22|wdt:P25 ?x", graph("Q42", Hop(PARENT))),
        ("wd:Q42 wdt:P26|wdt:P451 ?x", graph("Q42", Hop("P26"))),
        ("{ wd:Q1 wdt:P127 ?x } UNION { ?x wdt:P1830 wd:Q1 }", graph("Q1", Hop("P127"))),
        ("VALUES ?p { wdt:P17 wdt:P131 } wd:Q1 ?p ?x", graph("Q1", Hop("P17"))),
        ("wd:Q1 wdt:P569 ?born . BIND(YEAR(?born) AS ?x)", graph("Q1", Hop("P569"))),
        (
            "wd:Q1 wdt:P50 ?a . ?x wdt:P50 ?a FILTER(?x != wd:Q1)",
            graph("Q1", Hop("P50"), backward("P50")),
        ),
        (
            "?x wdt:P463 wd:Q1 MINUS { ?x wdt:P463 wd:Q2 }",
            graph("Q1", backward("P463"), EntityConstraint("Q2", backward("P463"), negated=True)),
        ),
    ],
)
def test_chains(where, expected):
    assert select(where) == expected


@pytest.mark.parametrize(
    "is_film",
    [
        "?x wdt:P31 wd:Q11424 .",
        "?x wdt:P31/wdt:P279* wd:Q11424 .",
        "?x wdt:P31*/wdt:P279* wd:Q11424 .",
        "?x wdt:P31 ?class . ?class wdt:P279* wd:Q11424 .",
        "?x p:P31/ps:P31/wdt:P279* wd:Q11424 .",
    ],
)
def test_a_class_is_the_topic_only_for_want_of_a_named_item(is_film):
    assert select(is_film) == graph("Q11424", INSTANCES)
    expected = graph("Q2001", backward("P57"), TypeConstraint("Q11424"))
    assert select(f"{is_film} ?x wdt:P57 wd:Q2001") == expected


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (
            "wd:Q1 p:P161 ?s . ?s ps:P161 ?x ; pq:P453 wd:Q2",
            graph("Q1", Hop("P161"), RoleConstraint("Q2", "P453")),
        ),
        (
            "wd:Q1 p:P161 ?s . ?s ps:P161 wd:Q2 ; pq:P453 ?x",
            graph("Q1", Hop("P161", SUBJECT, "P453"), RoleConstraint("Q2", VALUE)),
        ),
        ("?film p:P161 ?s . ?s ps:P161 ?x ; pq:P453 wd:Q2", graph("Q2", Hop("P161", "P453"))),
        ("wd:Q1 p:P54/ps:P54 ?x", graph("Q1", Hop("P54"), tense=Tense.EVER)),
        ("wd:Q1 p:P54 [ ps:P54 ?x ; a wikibase:BestRank ]", graph("Q1", Hop("P54"))),
        ("wd:Q1 p:P2048/psn:P2048/wikibase:quantityAmount ?x", graph("Q1", Hop("P2048"))),
    ],
)
def test_statements(where, expected):
    assert select(where) == expected


@pytest.mark.parametrize(
    "not_ended",
    [
        "FILTER NOT EXISTS { ?s pq:P582 ?end }",
        "MINUS { ?s pq:P582 ?end }",
        "OPTIONAL { ?s pq:P582 ?end } FILTER(!BOUND(?end))",
    ],
)
def test_no_end_time_means_now(not_ended):
    expected = graph("Q1", Hop("P26"), tense=Tense.NOW)
    assert select(f"wd:Q1 p:P26 ?s . ?s ps:P26 ?x . {not_ended}") == expected


def test_the_topic_is_the_item_whose_statement_has_the_time():
    found = select(
        "?x wdt:P27 wd:Q1 ; wdt:P54 wd:Q2 ; p:P54 ?s . ?s pq:P580 ?start",
        "ORDER BY DESC(?start) LIMIT 1",
    )
    latest = OrderConstraint(None, descending=True)
    assert found == graph("Q2", backward("P54"), EntityConstraint("Q1", backward("P27")), latest)


@pytest.mark.parametrize(
    ("test", "when", "time"),
    [
        (
            f"?start < {day('1972-01-01')} && ?end >= {day('1971-01-01')}",
            When.DURING,
            Period.years(1971),
        ),
        (
            f"?start < {day('1972-01-01')} && ?end > {day('1971-01-01')}",
            When.DURING,
            Period.years(1971),
        ),
        ("YEAR(?start) <= 1971 && 1971 <= YEAR(?end)", When.DURING, Period.years(1971)),
        (
            "YEAR(?start) <= 1971 && (!BOUND(?end) || YEAR(?end) >= 1971)",
            When.DURING,
            Period.years(1971),
        ),
        ("YEAR(?start) > 1979 && YEAR(?start) < 1990", When.DURING, Period.years(1980, 1989)),
        ("CONTAINS(YEAR(?start), '1971')", When.DURING, Period.years(1971)),
        (f"?start = {day('1971-12-31')}", When.DURING, Period((1971, 12, 31), (1972, 1, 1))),
        ("YEAR(?end) < 1900", When.BEFORE, Period.years(1900)),
        ("YEAR(?end) <= 1900", When.UNTIL, Period.years(1900)),
        ("YEAR(?start) > 1990", When.AFTER, Period.years(1990)),
        ("YEAR(?start) >= 1990", When.SINCE, Period.years(1990)),
    ],
)
def test_the_time_of_a_statement(test, when, time):
    expected = graph("Q30", Hop("P6"), TemporalConstraint(when, time))
    assert select(f"{TERM} FILTER({test})") == expected


def test_the_time_of_an_event():
    war = "wd:Q362 wdt:P580 ?from ; wdt:P582 ?to ."
    found = select(f"{TERM} {war} FILTER(?start <= ?to && ?end >= ?from)")
    assert found.constraints == (TemporalConstraint(When.DURING, EventTime("Q362")),)
    found = select(f"{TERM} wd:Q1 wdt:P570 ?died FILTER(?start > ?died)")
    assert found.constraints == (TemporalConstraint(When.AFTER, EventTime("Q1", "P570")),)


@pytest.mark.parametrize(
    ("where", "tail", "constraint"),
    [
        (
            "?x wdt:P571 ?v FILTER(YEAR(?v) = 1950)",
            "",
            TemporalConstraint(When.DURING, Period.years(1950), "P571"),
        ),
        (
            "?x wdt:P2044 ?v FILTER(-10.5 > ?v)",
            "",
            CompareConstraint("P2044", Comparison.LESS, Quantity(Decimal("-10.5"))),
        ),
        (
            "?x p:P2044/psn:P2044/wikibase:quantityAmount ?v FILTER(?v >= 8000)",
            "",
            CompareConstraint("P2044", Comparison.AT_LEAST, Quantity(Decimal(8000), si=True)),
        ),
        (
            "?x wdt:P2044 ?v . wd:Q2 wdt:P2044 ?w FILTER(?v > ?w)",
            "",
            CompareConstraint("P2044", Comparison.GREATER, "Q2"),
        ),
        (
            "?x wdt:P2044 ?v",
            "ORDER BY DESC(?v) OFFSET 1 LIMIT 3",
            OrderConstraint("P2044", descending=True, offset=1, limit=3),
        ),
    ],
)
def test_attributes(where, tail, constraint):
    assert select(f"?x wdt:P31 wd:Q1 . {where}", tail) == graph("Q1", INSTANCES, constraint)


def test_sorting_by_the_answer_sorts_the_node_before_it():
    found = select("?cup wdt:P1346 wd:Q1 ; wdt:P585 ?x", "ORDER BY ?x LIMIT 1")
    first = OrderConstraint("P585", descending=False, node=1)
    assert found == graph("Q1", backward("P1346"), Hop("P585"), first)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (
            "SELECT (COUNT(DISTINCT ?c) AS ?n) { wd:Q1 wdt:P40 ?c }",
            graph("Q1", Hop("P40"), form=Form.COUNT),
        ),
        ("SELECT (COUNT(*) AS ?n) { wd:Q1 wdt:P40 ?c }", graph("Q1", Hop("P40"), form=Form.COUNT)),
        (
            "SELECT ?x { VALUES ?x { wd:Q1 wd:Q2 } ?x wdt:P569 ?born } ORDER BY ?born LIMIT 1",
            graph(None, OrderConstraint("P569", False), ChoiceConstraint(("Q1", "Q2"))),
        ),
        (
            "ASK { wd:Q1 wdt:P26 wd:Q2 }",
            graph("Q1", Hop("P26"), ChoiceConstraint(("Q2",)), form=Form.YES_NO),
        ),
        (
            "ASK { wd:Q1 wdt:P31/wdt:P279* wd:Q2 }",
            graph("Q2", INSTANCES, ChoiceConstraint(("Q1",)), form=Form.YES_NO),
        ),
        ("ASK { wd:Q1 wdt:P26 ?anyone }", graph("Q1", Hop("P26"), form=Form.YES_NO)),
        (
            "ASK { wd:Q1 wdt:P2048 ?height FILTER(?height > 2) }",
            graph(
                None,
                CompareConstraint("P2048", Comparison.GREATER, Quantity(Decimal(2))),
                ChoiceConstraint(("Q1",)),
                form=Form.YES_NO,
            ),
        ),
    ],
)
def test_forms(query, expected):
    assert parse_sparql(query) == expected


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?x { wd:Q1 wdt:P47 ?x } LIMIT 3",
        "SELECT ?x { wd:Q1 wdt:P47 ?x . ?x wdt:P1082 ?people } ORDER BY ?people",
        "SELECT ?x ?name { wd:Q1 wdt:P47 ?x . ?x rdfs:label ?name FILTER(LANG(?name) = 'en') }",
        "SELECT ?xLabel { wd:Q1 wdt:P47 ?x"
        ' SERVICE wikibase:label { bd:serviceParam wikibase:language "en" . } }',
        "SELECT ?x { <http://www.wikidata.org/entity/Q1>"
        " <http://www.wikidata.org/prop/direct/P47> ?x }",
    ],
)
def test_noise_is_dropped(query):
    assert parse_sparql(query) == graph("Q1", Hop("P47"))


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("", "not valid SPARQL"),
        ("SELECT ?x { foo:Q1 wdt:P1 ?x }", "not valid SPARQL"),
        ("DESCRIBE wd:Q1", "neither SELECT nor ASK"),
        ("SELECT ?x { wd:undefined wdt:P1 ?x }", "not an entity"),
        ("SELECT ?x { <http://dbpedia.org/resource/Paris> wdt:P1 ?x }", "outside Wikidata"),
        ("SELECT ?x { wd:Q1 ?p ?x }", "variable as predicate"),
        ("SELECT ?x ?y { wd:Q1 wdt:P1 ?x ; wdt:P2 ?y }", "several answer columns"),
        ("SELECT ?x { wd:Q1 wdt:P1/wdt:P2/wdt:P3 ?x }", "within 2 hops"),
        ("SELECT ?x { ?y wdt:P1 ?x } GROUP BY ?x", "GROUP BY"),
        ("SELECT (SUM(?x) AS ?sum) { wd:Q1 wdt:P1 ?x }", "computed value"),
        ("SELECT ?x { wd:Q1 wdt:P1 ?x . ?x wdt:P2 ?y }", "only has to exist"),
        ("SELECT ?x { wd:Q1 wdt:P1 ?x FILTER(?x != wd:Q2) }", "comparison"),
        ("SELECT ?x { wd:Q1 wdt:P1 ?x MINUS { ?x wdt:P2 ?y } }", "negation"),
        ("SELECT ?x { wd:Q1 wdt:P1 ?x . ?x rdfs:label ?l FILTER(STRSTARTS(?l, 'a')) }", "filter"),
        (f"SELECT ?x {{ {TERM} FILTER(YEAR(?start) > 2000 && YEAR(?end) < 1990) }}", "period"),
    ],
)
def test_what_no_graph_expresses_is_refused_with_its_reason(query, reason):
    with pytest.raises(UnsupportedQuery, match=reason):
        parse_sparql(query)


def test_queries_of_one_shape_keep_their_own_ids():
    assert select("wd:Q1 wdt:P0 ?x . ?x wdt:P21 wd:Q0").items() == ("Q1", "Q0")
    assert select("wd:Q7 wdt:P8 ?x . ?x wdt:P31 wd:Q9") == graph(
        "Q7", Hop("P8"), TypeConstraint("Q9")
    )


class ItemsOnly:
    def datatype(self, property):
        return Datatype.ITEM


def hops(property):
    roles = st.permutations([SUBJECT, VALUE, "P453"]).map(lambda roles: Hop(property, *roles[:2]))
    return roles | st.just(Hop(property, transitive=True))


@st.composite
def graphs(draw):
    chain = (draw(hops("P100")), draw(hops("P200")))[: draw(st.integers(1, 2))]
    node = st.integers(0, len(chain) - 1)
    years = st.integers(1, 2100).map(Period.years)
    constraints = st.one_of(
        st.builds(TypeConstraint, st.just("Q2"), node),
        st.builds(EntityConstraint, st.just("Q2"), st.just(backward("P21")), node, st.booleans()),
        st.builds(TemporalConstraint, st.just(When.DURING), years, st.just("P577"), node),
        st.builds(
            CompareConstraint,
            st.just("P1082"),
            st.sampled_from(Comparison),
            st.integers(-9, 9).map(lambda number: Quantity(Decimal(number))),
            node,
        ),
    )
    form = draw(st.sampled_from([Form.LIST, Form.COUNT]))
    return QueryGraph("Q1", chain, tuple(draw(st.lists(constraints, max_size=1))), form)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(graphs())
def test_a_written_graph_is_read_back(written):
    assert parse_sparql(to_sparql(written, ItemsOnly())) == written
