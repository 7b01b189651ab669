"""Runs query graphs on a KB."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from kbqa.result import Answer
from kbqa.wikidata.items import entity_id, label_languages
from kbqa.wikidata.kb import KnowledgeBase, Row
from kbqa.wikidata.planning import from_the_smaller_side
from kbqa.wikidata.remarks import Remark, remark_queries, through_redirects
from kbqa.wikidata.unions import renamed, united
from kbqa.wikidata.values import magnitude, number, to_answer
from query_graph.graph import Form, QueryGraph
from query_graph.patterns import order_of
from query_graph.schema import Datatype, Schema, target_datatype
from query_graph.sparql import MAX_ANSWERS, answers_query, probe_query, to_sparql, yes_no_query

_ABSENCES = {
    Remark.NO_VALUE: "the KB says that there is none",
    Remark.UNKNOWN_VALUE: "the KB says that it is unknown",
}


# For the index of each graph that has a result: an item that matches its answer node, if any.
Samples = dict[int, str | None]


class Outcome(NamedTuple):
    answers: tuple[Answer, ...]  # Empty if the KB holds no such fact.
    truncated: bool = False
    absence: str | None = None  # Why there are no answers, if the KB itself says why.
    sparql: str | None = None  # Replaces the graph's own, if that would stop at a redirect.

    @property
    def has_result(self) -> bool:
        return bool(self.answers or self.absence)


def probe(kb: KnowledgeBase, graphs: Sequence[QueryGraph], schema: Schema) -> list[bool]:
    """Which of the graphs have a result, in one round trip."""
    found = sample_answers(kb, graphs, schema)
    return [n in found for n in range(len(graphs))]


def sample_answers(kb: KnowledgeBase, graphs: Sequence[QueryGraph], schema: Schema) -> Samples:
    return _samples(kb.select(probe_query(graphs, schema))) if graphs else {}


def execute(kb: KnowledgeBase, graph: QueryGraph, schema: Schema, lang: str = "en") -> Outcome:
    """Takes one round trip, and one more to size a class or to follow a merged item."""
    return execute_and_probe(kb, graph, (), schema, lang)[0]


def execute_and_probe(
    kb: KnowledgeBase, graph: QueryGraph, rivals: Sequence[QueryGraph], schema: Schema, lang: str
) -> tuple[Outcome, Samples]:
    """`execute` for the graph, and in the same request `sample_answers` for its rivals."""
    query, sparql = _query(graph, schema, lang), None
    planned = from_the_smaller_side(kb, query, graph, schema)
    probes = [renamed(probe_query(rivals, schema), "?n", "?rival")] if rivals else []
    rows = kb.select(united([planned, *remark_queries(graph, schema), *probes]))
    found = _samples(rows, "rival")
    remarks = {Remark(row["remark"].value) for row in rows if "remark" in row}
    if Remark.REDIRECT in remarks:
        rows = kb.select(through_redirects(query, graph, schema))
        sparql = through_redirects(to_sparql(graph, schema), graph, schema)
    rows = [row for row in rows if "remark" not in row and "rival" not in row]
    answers = _answers(rows, graph, schema, is_none=Remark.NO_VALUE in remarks)
    absence = next((text for remark, text in _ABSENCES.items() if remark in remarks), None)
    outcome = Outcome(answers, len(rows) >= MAX_ANSWERS, None if answers else absence, sparql)
    return outcome, found


def _query(graph: QueryGraph, schema: Schema, lang: str) -> str:
    match graph.form:
        case Form.YES_NO:
            return yes_no_query(graph, schema)
        case Form.COUNT:
            return to_sparql(graph, schema)
        case Form.LIST:
            return answers_query(graph, schema, label_languages(lang))


def _answers(
    rows: list[Row], graph: QueryGraph, schema: Schema, is_none: bool
) -> tuple[Answer, ...]:
    """Missing statements are mere ignorance. Only where the KB says "none" is that a zero."""
    match graph.form:
        case Form.YES_NO:
            holds = 0 in _samples(rows)
            return (Answer(holds, "yes" if holds else "no", "boolean"),) if rows or is_none else ()
        case Form.COUNT:
            count = Decimal(rows[0]["count"].value if rows else 0)
            return (number(count),) if count or is_none else ()
        case Form.LIST:
            return _list(rows, graph, schema)


def _list(rows: list[Row], graph: QueryGraph, schema: Schema) -> tuple[Answer, ...]:
    order = order_of(graph, 0)
    if order and all("place" in row for row in rows):  # A subquery's order need not survive.
        rows = sorted(rows, key=lambda row: row["x"].value)
        rows.sort(key=lambda row: magnitude(row["place"]), reverse=order.descending)
    datatype = target_datatype(schema, graph.hop_to(0)) if graph.chain else Datatype.ITEM
    answers = list(dict.fromkeys(to_answer(row, datatype) for row in rows))
    if not order:
        answers.sort(key=lambda a: (a.kind, a.label.casefold() if a.kind == "item" else a.value))
    return tuple(answers)


def _samples(rows: list[Row], column: str = "n") -> Samples:
    indexed = ((int(float(row[column].value)), row) for row in rows if column in row)
    return {n: entity_id(row["x"]) if "x" in row else None for n, row in indexed}
