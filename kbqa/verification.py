"""Asks the KB which readings it can answer."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from kbqa.result import Answer
from kbqa.wikidata.execution import Outcome, Samples, execute_and_probe, sample_answers
from kbqa.wikidata.kb import KnowledgeBase
from query_graph.graph import Form, QueryGraph
from query_graph.patterns import order_of
from query_graph.schema import Schema


class Finding(NamedTuple):
    graph: QueryGraph  # The first of a reading's equivalents that has a result.
    sample: str | None  # One of its answers, if it lists items.


Options = Mapping[int, Sequence[QueryGraph]]  # Each reading's equivalents.


def verify(kb: KnowledgeBase, options: Options, schema: Schema) -> dict[int, Finding]:
    """Takes one round trip. Readings that have no result are left out."""
    return _findings(options, sample_answers(kb, list(chain(*options.values())), schema))


def execute_and_verify(
    kb: KnowledgeBase, graph: QueryGraph, options: Options, schema: Schema, lang: str
) -> tuple[Outcome, dict[int, Finding]]:
    outcome, samples = execute_and_probe(kb, graph, list(chain(*options.values())), schema, lang)
    return outcome, _findings(options, samples)


def _findings(options: Options, samples: Samples) -> dict[int, Finding]:
    flat = [(n, graph) for n, graphs in options.items() for graph in graphs]
    findings: dict[int, Finding] = {}
    for place in sorted(samples):
        n, graph = flat[place]
        is_an_answer = graph.form == Form.LIST and not order_of(graph, 0)
        findings.setdefault(n, Finding(graph, samples[place] if is_an_answer else None))
    return findings


def support(
    best: int, answers: Sequence[Answer], findings: Mapping[int, Finding], shares: Sequence[float]
) -> float:
    """The probability of the best reading, and of the rivals that lead to one of its answers."""
    values = {answer.value for answer in answers}
    agreeing = {n for n, finding in findings.items() if finding.sample in values}
    return sum(shares[n] for n in agreeing | {best})
