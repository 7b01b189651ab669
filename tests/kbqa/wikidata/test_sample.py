"""The sample KB is complete where it claims to be, consistent, and in Wikidata's RDF model."""

from collections import Counter
from itertools import pairwise

import pytest
from pyoxigraph import Store

from kbqa.wikidata import sample
from kbqa.wikidata.sample.rdf import quads
from kbqa.wikidata.sample.tables import packaged_tables, read_entities
from query_graph.terms import PREFIXES

COUNTRY = "?x wdt:P31 wd:Q6256 ."
STATE = "?x wdt:P31 wd:Q35657 ."
PLANET = "?x wdt:P31/wdt:P279* wd:Q634 ."
PRESIDENT = "?x wdt:P39 wd:Q11696 ."
BOOK = "?x wdt:P31 wd:Q7725634 ."
FILM = "?x wdt:P31 wd:Q11424 ."
CITY = "?x wdt:P31/wdt:P279* wd:Q486972 ."


@pytest.fixture(scope="module")
def store():
    store = Store()
    store.extend(sample.triples())
    return store


@pytest.fixture(scope="module")
def rows(store):
    def select(query):
        found = store.query(query, prefixes=PREFIXES)
        return [tuple(term and term.value for term in row) for row in found]

    return select


@pytest.fixture(scope="module")
def labels(rows):
    def of(pattern, order="?label"):
        query = f"SELECT DISTINCT ?label ?x {{ {pattern} ?x rdfs:label ?label }} ORDER BY {order}"
        return [label for label, _ in rows(query)]

    return of


@pytest.fixture(scope="module")
def entities():
    return read_entities(packaged_tables())


@pytest.mark.parametrize(
    ("pattern", "count"),
    [
        ("?x wdt:P463 wd:Q1065 ; wdt:P31 wd:Q6256, wd:Q3624078 .", 193),
        (COUNTRY, 195),
        ("?x p:P463/pq:P580 ?t FILTER(YEAR(?t) > 2000)", 4),
        ("?x wdt:P38 wd:Q4916 ; wdt:P463 wd:Q1065 .", 25),  # The euro area's 21, and 4 more.
        ("?x wdt:P31 wd:Q5107 .", 7),
        ("?x wdt:P30 wd:Q15 .", 54),
        ("?x wdt:P30 wd:Q46 .", 44),
        ("?x wdt:P30 wd:Q48 .", 49),  # With Russia.
        ("?x wdt:P30 wd:Q49 .", 23),
        ("?x wdt:P30 wd:Q18 .", 12),
        ("?x wdt:P30 wd:Q55643 .", 14),
        (STATE + "wd:Q30 wdt:P150 ?x .", 50),
        (PRESIDENT, 45),
        (PRESIDENT + "?x wdt:P19/wdt:P131 wd:Q1370 .", 8),  # Born in Virginia.
        (PRESIDENT + "?x wdt:P19/wdt:P131 wd:Q1397 .", 7),  # Born in Ohio.
        (PRESIDENT + "?x wdt:P102 wd:Q29468 .", 19),  # Republicans.
        ("?x wdt:P570 ?t ; p:P39/pq:P582 ?t .", 8),  # Died in office.
        (PLANET, 8),
        ("wd:Q525 wdt:P398 ?x .", 8),
        ("?x wdt:P179 wd:Q8337 .", 7),
        ("?x wdt:P50 wd:Q36322 .", 6),
    ],
)
def test_known_counts(labels, pattern, count):
    assert len(labels(pattern)) == count


@pytest.mark.parametrize(
    ("topic", "properties"),
    [
        (COUNTRY, "P30 P37 P38 P1082 P2046"),
        ("?x wdt:P463 wd:Q1065 .", "P36 P1549"),
        (STATE, "P17 P36 P1082 P2046"),
        (CITY, "P17"),
        (PRESIDENT, "P19 P21 P27 P106 P569"),
        (PLANET, "P397 P2067 P2120 P2146 P2233 P2386"),
        (BOOK, "P50 P407 P577"),
        (FILM, "P57 P136 P161 P495 P577 P2047"),
    ],
)
def test_every_member_of_a_topic_has_its_facts(labels, topic, properties):
    members = labels(topic)
    assert members
    for property in properties.split():
        assert labels(f"{topic} ?x wdt:{property} [] .") == members, property


@pytest.mark.parametrize(
    ("pattern", "highest", "lowest"),
    [
        (COUNTRY + "?x wdt:P2046 ?v .", ["Russia", "Canada"], ["Vatican City", "Monaco"]),
        (COUNTRY + "?x wdt:P1082 ?v .", ["India", "China"], ["Vatican City", "Tuvalu"]),
        ("?x wdt:P30 wd:Q15 ; wdt:P2046 ?v .", ["Algeria"], ["Seychelles"]),
        ("?x wdt:P30 wd:Q18 ; wdt:P1082 ?v .", ["Brazil", "Colombia"], ["Suriname"]),
        (STATE + "?x wdt:P2046 ?v .", ["Alaska", "Texas"], ["Rhode Island"]),
        (STATE + "?x wdt:P1082 ?v .", ["California", "Texas"], ["Wyoming"]),
        (PRESIDENT + "?x wdt:P569 ?v .", ["Barack Obama"], ["George Washington"]),
        (PLANET + "?x wdt:P2386 ?v .", ["Jupiter", "Saturn", "Uranus"], ["Mercury", "Mars"]),
        (PLANET + "?x wdt:P2233 ?v .", ["Neptune", "Uranus"], ["Mercury", "Venus", "Earth"]),
        (
            # Masses in kilograms overflow Oxigraph's xsd:decimal, which then sorts as text.
            PLANET + "?x p:P2067/psn:P2067/wikibase:quantityAmount ?kg "
            "BIND(xsd:double(STR(?kg)) AS ?v)",
            ["Jupiter", "Saturn", "Neptune"],
            ["Mercury", "Mars"],
        ),
    ],
)
def test_known_superlatives(labels, pattern, highest, lowest):
    ascending = labels(pattern, order="?v")
    assert ascending[: len(lowest)] == lowest
    assert ascending[::-1][: len(highest)] == highest


def test_cities_cannot_be_ranked_by_size(labels):
    assert labels(CITY + "?x wdt:P1082|wdt:P2046 [] .") == []


def test_populations_add_up(rows):
    [(world,)] = rows(f"SELECT (SUM(?n) AS ?sum) {{ {COUNTRY} ?x wdt:P1082 ?n }}")
    [(states,)] = rows(f"SELECT (SUM(?n) AS ?sum) {{ {STATE} ?x wdt:P1082 ?n }}")
    assert float(world) == pytest.approx(8.1e9, rel=0.01)
    assert int(states) == 331_449_281 - 689_545  # The census total, less Washington, D.C.


def test_planets_obey_geometry_and_keplers_third_law(rows):
    query = "SELECT ?r ?d ?a ?t { ?x wdt:P2120 ?r ; wdt:P2386 ?d ; wdt:P2233 ?a ; wdt:P2146 ?t }"
    planets = [[float(value) for value in row] for row in rows(query)]
    assert len(planets) == 8
    for radius, diameter, axis, days in planets:
        assert diameter == pytest.approx(2 * radius)
        assert days / 365.256 == pytest.approx(axis**1.5, rel=0.002)


def test_presidencies_follow_each_other_without_a_gap(rows):
    terms = rows("""SELECT ?n ?x ?start ?end ?previous ?next {
        ?x p:P39 ?s . ?s ps:P39 wd:Q11696 ; pq:P1545 ?n ; pq:P580 ?start
        OPTIONAL { ?s pq:P582 ?end } OPTIONAL { ?s pq:P1365 ?previous }
        OPTIONAL { ?s pq:P1366 ?next } } ORDER BY ?start""")
    assert [int(term[0]) for term in terms] == list(range(1, 48))
    for (_, earlier, _, end, _, successor), (_, later, start, _, predecessor, _) in pairwise(terms):
        assert (end, successor, predecessor) == (start, later, earlier)
    for subject, property in [("Q30", "P6"), ("Q30", "P35"), ("Q11696", "P1308")]:
        assert rows(f"""SELECT ?x ?start ?end {{
            wd:{subject} p:{property} ?s . ?s ps:{property} ?x ; pq:P580 ?start
            OPTIONAL {{ ?s pq:P582 ?end }} }} ORDER BY ?start""") == [term[1:4] for term in terms]


def test_terms_and_marriages_fall_within_a_lifetime(labels):
    spans = "?x wdt:P569 ?born ; (p:P39|p:P26)/(pq:P580|pq:P582) ?t OPTIONAL { ?x wdt:P570 ?died }"
    assert len(labels(spans)) == 45
    assert labels(spans + "FILTER(YEAR(?t) < YEAR(?born) + 18 || ?t > ?died)") == []


def test_every_president_but_buchanan_married(labels):
    assert labels(PRESIDENT + "FILTER NOT EXISTS { ?x wdt:P26/wdt:P26 ?x }") == ["James Buchanan"]


def test_only_the_best_rank_is_truthy(labels):
    assert labels("wd:Q30 wdt:P6 ?x .") == ["Donald Trump"]
    assert labels("wd:Q30 p:P6 [ ps:P6 ?x ; wikibase:rank wikibase:PreferredRank ] .") == [
        "Donald Trump"
    ]
    assert labels("wd:Q6279 wdt:P26 ?x .") == ["Jill Biden"]
    assert labels("wd:Q6279 p:P26/ps:P26 ?x .") == ["Jill Biden", "Neilia Hunter Biden"]


def test_truthy_triples_are_exactly_the_best_statements(rows):
    truthy = rows("SELECT ?x ?p ?v { ?p wikibase:directClaim ?direct . ?x ?direct ?v }")
    best = rows("""SELECT ?x ?p ?v { ?p wikibase:claim ?claim ; wikibase:statementProperty ?ps .
        ?x ?claim ?s . ?s a wikibase:BestRank ; ?ps ?v }""")
    assert truthy
    assert set(truthy) == set(best)


def test_times_carry_their_precision(rows):
    query = """SELECT ?t ?precision {{ wd:{} p:P569/psv:P569
        [ wikibase:timeValue ?t ; wikibase:timePrecision ?precision ] }}"""
    assert rows(query.format("Q76")) == [("1961-08-04T00:00:00Z", "11")]
    assert rows(query.format("Q692")) == [("1564-04-01T00:00:00Z", "10")]
    assert rows(query.format("Q5682")) == [("1547-01-01T00:00:00Z", "9")]
    assert rows("SELECT ?p { wd:Q30 p:P1082/pqv:P585/wikibase:timePrecision ?p }") == [("9",)]


def test_quantities_carry_units_and_are_normalised_where_they_convert(rows):
    query = """SELECT ?amount ?unit {{ wd:{0} p:{1}/{2}:{1}
        [ wikibase:quantityAmount ?amount ; wikibase:quantityUnit/rdfs:label ?unit ] }}"""
    assert rows(query.format("Q235", "P2046", "psv")) == [("2.08", "square kilometre")]
    assert rows(query.format("Q235", "P2046", "psn")) == [("2080000", "square metre")]
    assert rows(query.format("Q44578", "P2047", "psn")) == [("11640", "second")]
    assert rows(query.format("Q235", "P1082", "psv")) == [("39000", "1")]
    assert rows(query.format("Q235", "P1082", "psn")) == []


def test_roles_qualify_cast_members(labels):
    played_vito = "[] p:P161 [ ps:P161 ?x ; pq:P453/rdfs:label 'Vito Corleone'@en ] ."
    assert labels(played_vito) == ["Marlon Brando", "Robert De Niro"]


def test_namesakes_and_mul_labels(rows):
    named = "SELECT ?x {{ ?x rdfs:label|skos:altLabel '{}'@en }}"
    assert len(rows(named.format("Georgia"))) == 2
    assert len(rows(named.format("Washington"))) == 3
    assert rows("SELECT (LANG(?label) AS ?lang) { wd:Q42 rdfs:label ?label }") == [("mul",)]


def test_everything_mentioned_has_one_label_and_a_description(store, rows):
    mentioned = {
        term.value
        for quad in store
        for term in (quad.subject, quad.object)
        if term.value.startswith((PREFIXES["wd"] + "Q", PREFIXES["wd"] + "P"))
    }
    described = rows("SELECT ?x { ?x rdfs:label [] ; schema:description [] }")
    assert sorted(x for (x,) in described) == sorted(mentioned)


def test_the_properties_defined_are_those_in_use(store, rows):
    used = {quad.predicate.value for quad in store}
    used_ids = {iri.rpartition("/")[2] for iri in used if iri.startswith(PREFIXES["p"])}
    defined = rows("""SELECT ?p { ?p wikibase:propertyType [] ; wikibase:directClaim [] ;
        wikibase:claim [] ; wikibase:statementProperty [] ; wikibase:qualifier [] ;
        skos:altLabel [] }""")
    assert used_ids == {iri.removeprefix(PREFIXES["wd"]) for (iri,) in defined}


def test_no_id_or_statement_is_given_twice(entities):
    ids = Counter(item.id for item in entities.items.values())
    assert [id for id, count in ids.items() if count > 1] == []
    for name, item in entities.items.items():
        assert len(set(item.statements)) == len(item.statements), name


def test_every_item_has_a_popularity(entities):
    assert [
        name for name, item in entities.items.items() if "sitelinks" not in item.attributes
    ] == []


@pytest.mark.parametrize(
    ("table", "error", "message"),
    [
        ("id | name\nQ1 | a\nQ2 | a", ValueError, "names both Q1 and Q2"),
        ("id | name\nQ1 | a | surplus cell", ValueError, "longer"),
        ("id | name | description | knows\nQ1 | a | an item | nobody", KeyError, "nobody"),
        ("id | name | description | knoes\nQ1 | a | an item | a", KeyError, "knoes"),
    ],
)
def test_a_slip_in_a_table_is_an_error(table, error, message):
    property = "id | name | description | datatype\nP1 | knows | a property | WikibaseItem"
    with pytest.raises(error, match=message):
        list(quads(read_entities([property, table])))
