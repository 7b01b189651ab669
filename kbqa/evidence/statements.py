"""Fetches the statements that claims describe, and puts them in words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from kbqa.evidence.claims import END, POINT, START, Claim
from kbqa.ranker.relations import Relations
from kbqa.result import Answer, Qualifier, Statement, item_url
from kbqa.wikidata.items import entity_id, label_languages
from kbqa.wikidata.kb import KnowledgeBase, Row
from kbqa.wikidata.values import to_answer
from query_graph import terms
from query_graph.graph import SUBJECT, VALUE
from query_graph.patterns import block
from query_graph.schema import Datatype

_PER_CLAIM = 20
_DATES = {START: "start time", END: "end time", POINT: "point in time"}
_SAFE_IRI = re.compile(r"[\w:/.$#%-]+", re.ASCII)
_UNKNOWN = Answer("unknown", "unknown", "text")


def fetch_statements(
    kb: KnowledgeBase,
    claims: Sequence[Claim],
    qualifiers: Sequence[str],
    relations: Relations,
    lang: str,
) -> tuple[Statement, ...]:
    """In one query. Each statement comes with its dates and with `qualifiers`."""
    if not claims:
        return ()
    wanted = list(dict.fromkeys((*qualifiers, *_DATES)))
    rows = kb.select(_query(claims, wanted, label_languages(lang)))
    by_statement = defaultdict(list)
    for row in sorted(rows, key=lambda row: (int(float(row["n"].value)), row["s"], row["o"])):
        by_statement[row["s"], claims[int(float(row["n"].value))].property].append(row)
    found = (
        _statement(rows, property, wanted, relations)
        for (_, property), rows in by_statement.items()
    )
    return tuple(dict.fromkeys(filter(None, found)))


def _query(claims: Sequence[Claim], qualifiers: Sequence[str], languages: Sequence[str]) -> str:
    """A row for each link of a statement to a plain value or to a value node."""
    union: list[str] = []
    for n, claim in enumerate(claims):
        select = block(
            f"SELECT ({n} AS ?n) ?subject ?s WHERE", list(_patterns(claim)), f"LIMIT {_PER_CLAIM}"
        )
        union += block("UNION" if union else "", select)
    properties = dict.fromkeys(claim.property for claim in claims)
    links = [terms.name(prefix, id) for id in properties for prefix in ("ps", "psv")]
    links += [terms.name(prefix, id) for id in qualifiers for prefix in ("pq", "pqv")]
    lines = [
        *union,
        "?s ?link ?o .",
        f"FILTER(?link IN ({', '.join(links)}))",
        # One triple each: for an OPTIONAL of two, Oxigraph scans every value node in the store.
        "OPTIONAL { ?o wikibase:timeValue ?time . }",
        "OPTIONAL { ?o wikibase:timePrecision ?precision . }",
        "OPTIONAL { ?o wikibase:quantityAmount ?amount . }",
        "OPTIONAL { ?o wikibase:quantityUnit ?unit . }",
        "BIND(COALESCE(?unit, ?o) AS ?named)",
        *(
            f"OPTIONAL {{ {node} rdfs:label ?{name}{n} . "
            f"FILTER(LANG(?{name}{n}) = {terms.language(code)}) }}"
            for node, name in (("?named", "label"), ("?subject", "title"))
            for n, code in enumerate(languages)
        ),
    ]
    return terms.with_prefixes("\n".join(block("SELECT * WHERE", lines)))


def _patterns(claim: Claim) -> Iterator[str]:
    if claim.statement and _SAFE_IRI.fullmatch(claim.statement):
        yield f"VALUES ?s {{ <{claim.statement}> }}"
        yield f"?subject {terms.name('p', claim.property)} ?s ."
        return
    roles = dict(claim.roles)
    if subject := roles.pop(SUBJECT, None):
        yield f"VALUES ?subject {{ {terms.item(subject)} }}"
    yield f"?subject {terms.name('p', claim.property)} ?s ."
    for role, id in roles.items():
        link = terms.name("ps", claim.property) if role == VALUE else terms.name("pq", role)
        triple = f"?s {link} {terms.item(id)} ."
        # A value may have millions of statements, so the engine must start from the subject.
        yield f"FILTER EXISTS {{ {triple} }}" if subject else triple
    if set(roles) <= {VALUE}:
        yield "FILTER EXISTS { ?s a wikibase:BestRank . }"
    else:
        yield "FILTER NOT EXISTS { ?s wikibase:rank wikibase:DeprecatedRank . }"


def _statement(
    rows: list[Row], property: str, wanted: Sequence[str], relations: Relations
) -> Statement | None:
    subject = entity_id(rows[0]["subject"])
    values = _values(rows, "ps", property, relations.datatype(property))
    if not subject or not values or property not in relations.properties:
        return None
    title = next((rows[0][key].value for key in sorted(rows[0]) if "title" in key), subject)
    qualifiers = tuple(
        Qualifier(id, _DATES.get(id) or relations.label(id), value)
        for id in wanted
        for value in _values(
            rows, "pq", id, Datatype.TIME if id in _DATES else relations.datatype(id)
        )
    )
    label = relations.label(property)
    details = (_phrase(qualifier, values[0]) for qualifier in qualifiers)
    text = ", ".join((f"{title}, {label}: {values[0].label}", *details))
    url = f"{item_url(subject)}#{property}"
    return Statement(text, url, subject, title, property, label, values[0], qualifiers)


def _values(rows: list[Row], prefix: str, property: str, datatype: Datatype) -> list[Answer]:
    """From the value nodes, which know precision and unit; else from the plain values."""
    plain, node = (terms.PREFIXES[name] + property for name in (prefix, f"{prefix}v"))
    found = [
        {**row, "x": value}
        for row in rows
        if row["link"].value == node and (value := row.get("time") or row.get("amount"))
    ] or [{**row, "x": row["o"]} for row in rows if row["link"].value == plain]
    answers = (
        _UNKNOWN
        if row["x"].kind == "blank" or "/.well-known/genid/" in row["x"].value
        else to_answer(row, datatype)
        for row in found
    )
    return list(dict.fromkeys(answers))


def _phrase(qualifier: Qualifier, value: Answer) -> str:
    moment = "as of" if value.kind == "number" else "dated"
    leads = {START: "from", END: "until", POINT: moment}
    lead = leads.get(qualifier.property, f"{qualifier.property_label}:")
    return f"{lead} {qualifier.value.label}"
