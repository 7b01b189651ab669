"""SPARQL's terms. Only ids, numbers and dates pass through here, so no text can enter a query."""

import re
from decimal import Decimal

from query_graph.graph import Day

ENTITY = "http://www.wikidata.org/entity/"
PREFIXES = {
    "wd": ENTITY,
    "wdt": "http://www.wikidata.org/prop/direct/",
    "p": "http://www.wikidata.org/prop/",
    "ps": "http://www.wikidata.org/prop/statement/",
    "psv": "http://www.wikidata.org/prop/statement/value/",
    "psn": "http://www.wikidata.org/prop/statement/value-normalized/",
    "pq": "http://www.wikidata.org/prop/qualifier/",
    "pqv": "http://www.wikidata.org/prop/qualifier/value/",
    "wikibase": "http://wikiba.se/ontology#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "schema": "http://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
ID = re.compile(r"[PQ][0-9]+")
LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z0-9]+)*")
_PREFIX_USE = re.compile(rf"\b({'|'.join(PREFIXES)}):")


def name(prefix: str, id: str) -> str:
    if not ID.fullmatch(id):
        raise ValueError(f"not a Wikidata id: {id!r}")
    return f"{prefix}:{id}"


def item(id: str) -> str:
    return name("wd", id)


def language(code: str) -> str:
    if not LANGUAGE.fullmatch(code):
        raise ValueError(f"not a language code: {code!r}")
    return f'"{code}"'


def date(day: Day) -> str:
    year, month, day_of_month = day
    sign = "-" if year < 0 else ""
    return f'"{sign}{abs(year):04d}-{month:02d}-{day_of_month:02d}T00:00:00Z"^^xsd:dateTime'


def number(amount: Decimal) -> str:
    return f"{amount.normalize():e}"  # With an exponent, it is a double.


def with_prefixes(query: str) -> str:
    """Declare each prefix that the query uses, once and on a line of its own."""
    used = set(_PREFIX_USE.findall(query))
    lines = [f"PREFIX {prefix}: <{iri}>" for prefix, iri in PREFIXES.items() if prefix in used]
    return "\n".join([*lines, query])
