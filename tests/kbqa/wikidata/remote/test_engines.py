"""Real engines holding the sample give what the embedded store gives."""

from types import SimpleNamespace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rdflib import Literal
from rdflib.plugins.sparql.parser import parseQuery

from kbqa.errors import InputError, KBError
from kbqa.wikidata.connect import open_kb
from kbqa.wikidata.execution import execute, execute_and_probe, probe
from kbqa.wikidata.properties import read_properties
from kbqa.wikidata.remote.label_lookup import lookup_query
from kbqa.wikidata.remote.remote_kb import _cleaned
from query_graph.branches import VALIDITY
from query_graph.graph import QueryGraph, TypeConstraint, backward
from query_graph.schema import Datatype
from query_graph.terms import with_prefixes

NAMES = [
    "france",
    "US",
    "usa",
    "the united states",
    "united states of america",
    "JUPITER",
    "john f. kennedy",
    "william mckinley",
    "pride and prejudice",
    "lord of the rings",
    "guinea-bissau",
    "gabriel garcía márquez",
    "douglas adams",
]


@pytest.fixture(scope="module")
def embedded(sample_store):
    return open_kb(sample_store)


@pytest.fixture(params=["sample_oxigraph", "sample_virtuoso", "wikidata"])
def remote(request):
    kb = request.getfixturevalue(request.param)
    return open_kb(kb) if isinstance(kb, str) else kb


def test_names_find_the_same_items(remote, embedded):
    def best(kb):
        found = kb.search(NAMES, "en", 3)
        return {name: hits and hits[0].id for name, hits in zip(NAMES, found, strict=True)}

    assert all(best(embedded).values())
    assert best(remote) == best(embedded)


def test_odd_names_find_nothing(remote):
    names = ["", "?!", "x" * 5000, 'zz"} #', "zz\\u0022", "zz\x00\ud800", "zz😀"]
    assert remote.search(names, "en", 3) == [[]] * len(names)


@pytest.mark.parametrize(
    "pattern",
    [
        "wd:Q142 wdt:P36 ?x",
        "wd:Q5878 rdfs:label ?x",
        "wd:Q42 rdfs:label ?x",
        "wd:Q76 wdt:P569 ?x",
        "wd:Q76 wdt:P31 ?x OPTIONAL { wd:Q76 wdt:P570 ?unbound }",
    ],
)
def test_rows_are_the_same(remote, embedded, pattern):
    query = with_prefixes(f"SELECT * WHERE {{ {pattern} }}")
    assert sorted(remote.select(query), key=str) == sorted(embedded.select(query), key=str) != []


def test_a_bad_query_is_an_error(remote):
    with pytest.raises(KBError, match="HTTP 400"):
        remote.select("SELECT ?x WHERE { ?x")


def test_virtuosos_silent_cut_is_an_error(sample_virtuoso):
    with pytest.raises(KBError, match="ResultSetMaxRows"):
        open_kb(sample_virtuoso).select("SELECT ?s WHERE { ?s ?p ?o } LIMIT 10001")


def test_a_language_code_cannot_enter_a_query(sample_oxigraph):
    with pytest.raises(InputError, match="no language code"):
        open_kb(sample_oxigraph).search(["paris"], "en } #", 1)


def _structure(tree):
    """The parsed query without the texts that its VALUES list."""
    if isinstance(tree, dict):
        if getattr(tree, "name", "") == "InlineData":
            assert all(isinstance(value["string"], Literal) for value in tree["value"])
            assert {str(value["lang"]) for value in tree["value"]} == {"en", "mul"}
            return list(tree["var"])
        return {key: _structure(value) for key, value in tree.items()}
    return str(tree) if isinstance(tree, str) else [_structure(part) for part in tree]


_SYNTAX = ['"', "'", "\\", "\\u0022", "\n", "}", "{", "#", "@en", "^^", '"""', " UNION ", "?x"]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(_SYNTAX) | st.text(max_size=4), min_size=1, max_size=6))
@example(['x"@en } ?item ?p ?o } #'])
def test_no_name_changes_the_structure_of_its_query(pieces):
    # rdflib expands \u escapes before it parses, as Blazegraph does and Oxigraph doesn't.
    def structure(name):
        return _structure(parseQuery(lookup_query(_cleaned(name), "en"))[1])

    assert structure("".join(pieces)) == structure("paris")


def test_virtuoso_agrees_on_every_shape_of_query(sample_virtuoso, embedded):
    """Its optimiser drops or invents rows for some ways of writing a path or an OPTIONAL."""
    pytest.importorskip("inflect")
    from kbqa.training.synthetic.generator import synthetic_examples

    datatypes = {p.id: p.datatype for p in read_properties(embedded)} | {VALIDITY: Datatype.TIME}
    schema = SimpleNamespace(datatype=lambda id: datatypes.get(id, Datatype.ITEM))
    virtuoso = open_kb(sample_virtuoso)
    graphs = [example.graph for example in synthetic_examples(embedded, 200, 1) if example.graph]
    graphs.append(QueryGraph("Q525", (backward("P397"),), (TypeConstraint("Q634"),)))  # Planets.
    outcomes = {graph: execute(embedded, graph, schema) for graph in graphs}
    assert [graph for graph in graphs if execute(virtuoso, graph, schema) != outcomes[graph]] == []
    for some in (graphs[n : n + 10] for n in range(0, len(graphs), 10)):
        expected = [outcomes[graph].has_result for graph in some]
        assert probe(embedded, some, schema) == probe(virtuoso, some, schema) == expected
        outcome, found = execute_and_probe(virtuoso, some[0], some[1:], schema, "en")
        assert outcome == outcomes[some[0]]
        assert [n in found for n in range(len(some) - 1)] == expected[1:]
