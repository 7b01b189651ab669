import pytest

from eval.gold import UnreadableQuery, run_gold
from kbqa.wikidata.connect import open_kb

LABELS = 'SERVICE wikibase:label { bd:serviceParam wikibase:language "en" }'


@pytest.fixture(scope="module")
def kb():
    return open_kb("sample")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?x { wd:Q142 wdt:P36 ?x }",
        "PREFIX wd: <http://www.wikidata.org/entity/> select distinct ?x { wd:Q142 wdt:P36 ?x }",
        "# Ask for the capital.\nSELECT ?x ?name { wd:Q142 wdt:P36 ?x . ?x rdfs:label ?name }",
        "SELECT * { ?x ^wdt:P36 wd:Q142 ; rdfs:label ?a }",
        "SELECT (SAMPLE(?y) AS ?x) { wd:Q142 wdt:P36 ?y }",
        f"SELECT ?x ?xLabel {{ wd:Q142 wdt:P36 ?x . {LABELS} }}",
        f"SELECT ?xLabel {{ wd:Q142 wdt:P36 ?x . {LABELS} }}",
    ],
)
def test_published_spellings_give_the_first_column(kb, query):
    assert run_gold(kb, query) == {"Q90"}


def test_a_no_that_contradicts_the_published_yes_is_missing_data(kb):
    true, false = (f"ASK {{ wd:Q142 wdt:P36 wd:{city} }}" for city in ("Q90", "Q64"))
    assert (run_gold(kb, true), run_gold(kb, false)) == ({"true"}, {"false"})
    assert run_gold(kb, false, frozenset({"true"})) == set()


def test_a_count_of_zero_is_missing_data_unless_published(kb):
    query = "SELECT (COUNT(?x) AS ?n) { wd:Q142 wdt:P57 ?x }"
    assert run_gold(kb, query) == set()
    assert run_gold(kb, query, frozenset({"0"})) == {"0"}


@pytest.mark.parametrize("query", ["OUT OF SCOPE", "DELETE WHERE { ?s ?p ?o }"])
def test_only_select_and_ask_are_run(kb, query):
    with pytest.raises(UnreadableQuery):
        run_gold(kb, query)
