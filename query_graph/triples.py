"""Single steps through Wikidata's RDF model, as SPARQL."""

from collections.abc import Iterator

from query_graph import terms
from query_graph.graph import PARENT, SUBJECT, VALUE, Hop


def direct(source: str, hop: Hop, target: str) -> str:
    path = terms.name("wdt", hop.property)
    if hop.property == PARENT:
        path = f"(wdt:P22|wdt:P25|{path})"
    subject, value = (source, target) if hop.source == SUBJECT else (target, source)
    return f"{subject} {path}{'+' if hop.transitive else ''} {value} ."


def double(amount: str) -> str:
    # Oxigraph's decimals end at 1.7e20, short of a planet's mass, and larger ones sort as text.
    return f"xsd:double(STR({amount}))"


def filling(statement: str, property: str, role: str, filler: str) -> str:
    if role == SUBJECT:
        return f"{filler} {terms.name('p', property)} {statement} ."
    link = terms.name("ps", property) if role == VALUE else terms.name("pq", role)
    return f"{statement} {link} {filler} ."


def crossing(source: str, hop: Hop, target: str, statement: str) -> Iterator[str]:
    yield filling(statement, hop.property, hop.source, source)
    if len(hop.qualifiers()) == 2:  # Neither end says which property the statement is of.
        yield filling(statement, hop.property, VALUE, f"{statement}value")
    yield filling(statement, hop.property, hop.target, target)


def best_rank(statement: str) -> str:
    # As a plain triple, its constant object would tempt an engine to start from it.
    return f"FILTER EXISTS {{ {statement} a wikibase:BestRank . }}"


def on_best_statement(subject: str, property: str, statement: str, details: str) -> str:
    # Unless the details are an OPTIONAL of their own, Oxigraph may start from them.
    return f"{subject} p:{property} {statement} . OPTIONAL {{ {details} }} {best_rank(statement)}"


def not_deprecated(statement: str) -> str:
    return f"FILTER NOT EXISTS {{ {statement} wikibase:rank wikibase:DeprecatedRank . }}"
