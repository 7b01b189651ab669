"""The ranker with the gold items given and no reading run: a stand-in for a dense graph.

On a sparse KB most wrong readings are empty, which gives the right one away. Here that can't help.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from eval.cases import Case
from eval.graphs import gold_graph, plain, relations
from eval.metrics import Figure, mean
from kbqa.datasets.alignment import align
from kbqa.datasets.names import Names, english_names
from kbqa.datasets.readers import GoldQuestion
from kbqa.linking.question import Question, Span
from kbqa.reader import Reader
from query_graph.branches import meaning
from query_graph.graph import QueryGraph


class Pick(NamedTuple):
    """How the top reading of one question compares with its gold graph."""

    case: Case
    gold: QueryGraph | None
    top: QueryGraph | None
    has_items: bool  # Whether the gold items could be found in the question, and so be given.

    def agreement(self) -> dict[str, bool]:
        gold, top = self.gold, self.top
        if gold is None or top is None:
            return dict.fromkeys(("core chain", "all relations", "whole graph"), False)
        is_same = relations(top) == relations(gold)
        return {
            "core chain": is_same or plain(gold.chain) in relations(top),
            "all relations": is_same,
            "whole graph": meaning(top) == meaning(gold),
        }


def pick_readings(reader: Reader, cases: Sequence[Case]) -> list[Pick]:
    """English questions only. One whose items can't be given is linked as usual."""
    golds = [gold_graph(case.sparql) for case in cases]
    names = english_names(reader.kb, (item for gold in golds if gold for item in gold.items()))
    picks = []
    for case, gold in zip(cases, golds, strict=True):
        question = Question.parse(case.question)
        pinned = _gold_names(question, gold, names) if gold else {}
        readings = reader.read(question, "en", pinned).readings
        picks.append(Pick(case, gold, readings[0].graph if readings else None, bool(pinned)))
    return picks


def accuracy(picks: Sequence[Pick]) -> dict[str, Figure]:
    rows = [pick.agreement() for pick in picks]
    return {name: mean([row[name] for row in rows]) for name in rows[0]} if rows else {}


def _gold_names(
    question: Question, gold: QueryGraph, names: Mapping[str, Names]
) -> dict[Span, str]:
    spans = align(GoldQuestion(question.text, gold, "eval"), names) or {}
    return {words: item for item, span in spans.items() if (words := question.word_range(span))}
