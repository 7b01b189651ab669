"""Running a published gold query on the KB under test."""

import re

from eval.values import Values, value_set
from kbqa.wikidata.kb import KnowledgeBase, Term
from query_graph.terms import PREFIXES

_PREFIXES = {**PREFIXES, "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#"}
_LABEL_SERVICE = re.compile(r"SERVICE\s+wikibase:label\s*\{[^{}]*\}\s*\.?", re.IGNORECASE)
# Comments and the prologue's IRIs come first, so that a keyword inside them is passed over.
_FORM = re.compile(r"<[^<>\s]*>|#.*|(?<![\w:])(?P<form>SELECT|ASK)(?![\w:])", re.IGNORECASE)
_DECLARED = re.compile(r"\bPREFIX\s+(\w+)\s*:", re.IGNORECASE)
_COLUMN = re.compile(
    r"\s*(?:(?:DISTINCT|REDUCED)\s*)?(?:\(.*?\sAS\s+|\*.*?)?[?$](\w+)", re.IGNORECASE | re.DOTALL
)
_TOTAL = re.compile(r"\b(?:COUNT|SUM|AVG)\s*\(", re.IGNORECASE)  # Of no rows, each is zero.
_UNKNOWN_VALUE = "/.well-known/genid/"
_YES, _NO, _ZERO = value_set([True]), value_set([False]), value_set([0])


class UnreadableQuery(ValueError):
    def __str__(self) -> str:
        return "it is not a standard SELECT or ASK query"


def run_gold(kb: KnowledgeBase, sparql: str, published: Values | None = None) -> Values:
    """The values of the query's first column; empty if the KB lacks the answer.

    A count or a sum of zero is such a lack, and so is a "no" where the published answer is "yes".
    """
    query = _declaring_prefixes(_LABEL_SERVICE.sub("", sparql))
    form = next((found for found in _FORM.finditer(query) if found["form"]), None)
    if form is None:
        raise UnreadableQuery
    prologue, rest = query[: form.start()], query[form.end() :]
    if form["form"].upper() == "ASK":
        holds = kb.select(f"{prologue}SELECT (1 AS ?holds) {rest}\nLIMIT 1")
        return _YES if holds else frozenset() if published == _YES else _NO
    if not (first := _COLUMN.match(rest)):
        raise UnreadableQuery
    column, projection = first[1], rest.partition("{")[0]
    if column.endswith("Label") and _LABEL_SERVICE.search(sparql):
        column = column.removesuffix("Label")  # Only the service would have bound it.
        if not re.search(rf"[?$]{column}\b", projection):
            query = f"{prologue}SELECT{rest[: first.start(1)]}{column}{rest[first.end(1) :]}"
    terms = [row[column] for row in kb.select(query) if column in row]
    values = value_set(term.value for term in terms if _is_known(term))
    is_lack = values == _ZERO != published and _TOTAL.search(projection)
    return frozenset() if is_lack else values


def _declaring_prefixes(query: str) -> str:
    """Wikidata's service predeclares its prefixes, but refuses one that is declared twice."""
    missing = _PREFIXES.keys() - _DECLARED.findall(query)
    lines = [
        f"PREFIX {name}: <{_PREFIXES[name]}>" for name in sorted(missing) if f"{name}:" in query
    ]
    return "\n".join([*lines, query])


def _is_known(term: Term) -> bool:
    return term.kind != "blank" and _UNKNOWN_VALUE not in term.value
