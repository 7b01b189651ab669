"""Runs query graphs on a KB."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from kbqa.result import Answer
from kbqa.wikidata.items import label_languages
from kbqa.wikidata.kb import KnowledgeBase
from kbqa.wikidata.values import number, to_answer
from query_graph.graph import Form, QueryGraph
from query_graph.patterns import order_of
from query_graph.schema import Datatype, Schema, target_datatype
from query_graph.sparql import MAX_ANSWERS, answers_query, probe_query, to_sparql, yes_no_query


class Outcome(NamedTuple):
    answers: tuple[Answer, ...]  # Empty if the KB holds no such fact.
    truncated: bool = False


def probe(kb: KnowledgeBase, graphs: Sequence[QueryGraph], schema: Schema) -> list[bool]:
    """Which of the graphs have a result, in one round trip."""
    found = _indices(kb, probe_query(graphs, schema)) if graphs else set()
    return [n in found for n in range(len(graphs))]


def execute(kb: KnowledgeBase, graph: QueryGraph, schema: Schema, lang: str = "en") -> Outcome:
    match graph.form:
        case Form.YES_NO:
            found = _indices(kb, yes_no_query(graph, schema))
            verdict = Answer(0 in found, "yes" if 0 in found else "no", "boolean")
            return Outcome((verdict,) if found else ())
        case Form.COUNT:
            # A KB can't tell "none" from "none that I know of", so zero is no answer.
            counts = [Decimal(row["count"].value) for row in kb.select(to_sparql(graph, schema))]
            return Outcome(tuple(number(count) for count in counts if count))
        case Form.LIST:
            return _list(kb, graph, schema, lang)


def _list(kb: KnowledgeBase, graph: QueryGraph, schema: Schema, lang: str) -> Outcome:
    rows = kb.select(answers_query(graph, schema, label_languages(lang)))
    datatype = target_datatype(schema, graph.hop_to(0)) if graph.chain else Datatype.ITEM
    answers = list(dict.fromkeys(to_answer(row, datatype) for row in rows))
    if not order_of(graph, 0):
        answers.sort(key=lambda a: (a.kind, a.label.casefold() if a.kind == "item" else a.value))
    return Outcome(tuple(answers), len(rows) >= MAX_ANSWERS)


def _indices(kb: KnowledgeBase, query: str) -> set[int]:
    return {int(float(row["n"].value)) for row in kb.select(query)}
