"""Search on a small graph of awkward cases, in each back end."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbqa.wikidata.kb import Hit
from query_graph.terms import with_prefixes
from tests.servers.backends import BACKENDS, kb_holding

GRAPH = with_prefixes("""
wd:Q1 rdfs:label "Mercury"@en; wikibase:sitelinks 40 .
wd:Q2 rdfs:label "Mercury"@en, "Merkur"@de; wikibase:sitelinks 200 .
wd:Q3 rdfs:label "quicksilver"@en; skos:altLabel "mercury"@en; wikibase:sitelinks 150 .
wd:Q4 rdfs:label "Freddie Mercury"@mul; wikibase:sitelinks 300 .
wd:Q5 rdfs:label "Mercury"@en; wikibase:statements 6 .
wd:Q6 rdfs:label "Mercury"@en; wdt:P31 wd:Q4167410; wikibase:sitelinks 900;
    schema:description "Wikimedia disambiguation page"@en .
wd:Q7 rdfs:label "Mercury"@en; owl:sameAs wd:Q2 .
wd:Q8 rdfs:label "Mercury"@fr; wikibase:sitelinks 900 .
wd:Q9 rdfs:label "Mercury missions"@en; wdt:P31 wd:Q13406463;
    schema:description "Wikimedia list article"@en .
wd:P10 rdfs:label "mercury"@en; wikibase:propertyType wikibase:WikibaseItem;
    wikibase:directClaim wdt:P10 .

wd:Q11 rdfs:label "Springfield"@en; wikibase:statements 3 .
wd:Q12 rdfs:label "Springfield"@en; wikibase:statements 3 .
wd:Q1 wdt:P10 wd:Q12 .

wd:Q13 rdfs:label "Georgia"@en; wikibase:sitelinks 5 .
wd:Q14 rdfs:label "Georgia"@en .
<https://www.wikidata.org/wiki/Special:EntityData/Q14> schema:about wd:Q14; wikibase:sitelinks 50 .

wd:Q15 rdfs:label "Spider-Man"@en; wikibase:sitelinks 100 .
wd:Q16 rdfs:label "Spiderman"@en; wikibase:sitelinks 2 .
wd:Q17 rdfs:label "Apollo 13"@en .
wd:Q18 rdfs:label "Толстой"@ru .
wd:Q20 rdfs:label "J. R. R. Tolkien"@en .
wd:Q21 rdfs:label "Michael J. Fox"@en .
wd:Q22 rdfs:label "LeBron James"@mul .
wd:Q23 rdfs:label "St. Louis"@en .
wd:Q24 rdfs:label "Henry VIII"@en .
wd:Q25 rdfs:label "1972 United States presidential election"@en .
wd:Q19 rdfs:label "\\"Weird Al\\" Yankovic"@en .
""")


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    with kb_holding(GRAPH, "store", tmp_path_factory.mktemp("store")) as kb:
        yield kb


@pytest.fixture(scope="module", params=BACKENDS)
def any_kb(request, tmp_path_factory):
    with kb_holding(GRAPH, request.param, tmp_path_factory.mktemp(request.param)) as kb:
        yield kb


def ids(kb, name, lang="en", limit=10):
    return [hit.id for hit in kb.search([name], lang, limit)[0]]


def test_the_best_known_comes_first_even_by_an_alias(any_kb):
    assert ids(any_kb, "mercury", limit=4) == ["Q2", "Q3", "Q1", "Q5"]
    assert any_kb.search(["Mercury"], "en", 2) == [
        [Hit("Q2", "Mercury", False), Hit("Q3", "mercury", True)]
    ]


def test_pages_redirects_and_properties_are_no_hits(any_kb):
    assert not {"Q6", "Q7", "Q9", "P10"} & set(ids(any_kb, "mercury"))
    assert ids(any_kb, "mercury missions") == []


def test_names_come_from_the_language_mul_and_english(any_kb):
    assert ids(any_kb, "freddie mercury", "de") == ["Q4"]
    assert ids(any_kb, "merkur", "de") == ids(any_kb, "merkur", "de-AT") == ["Q2"]
    assert ids(any_kb, "quicksilver", "de") == ["Q3"]
    assert ids(any_kb, "merkur", "en") == []
    assert ids(any_kb, "толстой", "ru") == ["Q18"]


def test_a_dumps_sitelinks_count(any_kb):
    assert ids(any_kb, "the georgia") == ["Q14", "Q13"]


def test_names_as_people_type_them(any_kb):
    names = ["jrr tolkien", "michael j fox", "lebron james", "st louis", "henry viii"]
    names.append("1972 united states presidential election")
    assert [ids(any_kb, name) for name in names] == [[f"Q{n}"] for n in range(20, 26)]


def test_quotes_are_text(any_kb):
    assert ids(any_kb, '"weird al" yankovic') == ["Q19"]


def test_completion(any_kb):
    def completed(start):
        return [hit.id for hit in any_kb.complete(start, "en", 2)]

    assert completed("freddie mercury") == ["Q4"]
    assert completed(" ") == []
    is_bare_endpoint = any_kb.name.startswith("http")
    assert completed("merc") == ([] if is_bare_endpoint else ["Q2", "Q3"])


def test_names_with_all_the_words_follow_the_exact_ones(embedded):
    assert ids(embedded, "mercury") == ["Q2", "Q3", "Q1", "Q5", "Q4"]
    assert ids(embedded, "yankovic weird") == ["Q19"]


def test_incoming_edges_stand_in_for_sitelinks(embedded):
    assert ids(embedded, "springfield") == ["Q12", "Q11"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("spiderman", ["Q15", "Q16"]),
        ("quick silver", ["Q3"]),
        ("quicksliver", ["Q3"]),
        ("uicksilver", ["Q3"]),
        ("quicksilverr", ["Q3"]),
        ("freddy mercury", []),
        ("fredie mercury", ["Q4"]),
        ("quacksilver", ["Q3"]),
        ("apolo 13", ["Q17"]),
        ("apollo 12", []),
        ("apollo 31", []),
        ("apollo 1", []),
    ],
)
def test_one_typo_is_forgiven_but_not_in_a_number(embedded, name, expected):
    assert ids(embedded, name) == expected


def test_a_typo_in_another_script(embedded):
    assert ids(embedded, "талстой", "ru") == ["Q18"]


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters() | st.sampled_from('"*^(:-+# ')) | st.just("mercury OR georgia"))
def test_no_text_is_search_syntax(embedded, text):
    assert ids(embedded, f"{text} zzzz") == []
