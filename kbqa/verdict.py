"""Picks one of a question's readings: the ranker proposes, the KB verifies."""

from dataclasses import dataclass

import numpy as np

from kbqa.ranker.decision import Decision, confidence_features, overshadowed, ranking_features
from kbqa.ranker.parse import Parse, Reading
from kbqa.wikidata.execution import Outcome, execute, probe
from kbqa.wikidata.kb import KnowledgeBase
from query_graph.schema import Schema

MAX_READINGS = 16
_SURE = 0.97  # A reading this likely, which has a result, needs no second opinion.
_HOPELESS = 0.004  # One this unlikely even with a result is not worth a probe.


@dataclass(frozen=True, slots=True)
class Ranked:
    reading: Reading
    probability: float
    has_result: bool | None  # None: the KB was not asked.


@dataclass(frozen=True, slots=True)
class Verdict:
    ranking: list[Ranked]  # Best first.
    outcome: Outcome  # Of the best.
    confidence: float


def decide(
    parse: Parse, decision: Decision, kb: KnowledgeBase, schema: Schema, lang: str
) -> Verdict:
    """Having a result is evidence for a reading, but only so much: a clear favourite wins empty.

    Takes one round trip if the favourite has a result and no rival, and three at most.
    """
    readings = parse.readings[:MAX_READINGS]
    barred = overshadowed(readings)
    known: dict[int, bool] = {}

    def probabilities(assumed: bool) -> list[float]:
        credited = (known.get(n, assumed) and not barred[n] for n in range(len(readings)))
        features = list(map(ranking_features, readings, credited))
        return list(map(float, decision.probabilities(features)))

    favourite = int(np.argmax(probabilities(assumed=True)))
    outcome = execute(kb, readings[favourite].graph, schema, lang)
    known[favourite] = outcome.has_result
    shares = probabilities(assumed=True)
    if shares[favourite] < _SURE:
        rivals = [n for n, share in enumerate(shares) if share > _HOPELESS and n != favourite]
        found = probe(kb, [readings[n].graph for n in rivals], schema)
        known.update(zip(rivals, found, strict=True))
        shares = probabilities(assumed=False)
    best = max(known, key=shares.__getitem__)
    if best != favourite:
        outcome = execute(kb, readings[best].graph, schema, lang) if known[best] else Outcome(())
    order = sorted(range(len(readings)), key=lambda n: (n != best, -shares[n]))
    features = confidence_features(parse, readings[best], shares[best], outcome.has_result)
    ranking = [Ranked(readings[n], shares[n], known.get(n)) for n in order]
    return Verdict(ranking, outcome, decision.trust(features))
