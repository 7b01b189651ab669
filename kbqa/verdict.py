"""Picks one of a question's readings: the ranker proposes, the KB verifies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kbqa.ranker.decision import Decision, confidence_features, overshadowed, ranking_features
from kbqa.ranker.parse import Parse, Reading
from kbqa.verification import Finding, execute_and_verify, support, verify
from kbqa.wikidata.execution import Outcome, execute
from kbqa.wikidata.kb import KnowledgeBase
from query_graph.equivalents import equivalents
from query_graph.graph import QueryGraph
from query_graph.patterns import starts_broadly
from query_graph.schema import Schema

MAX_READINGS = 16
MIN_CONFIDENCE = 0.25  # Below this, kbqa declines.
_SURE = 0.97  # A reading this likely, which has a result, needs no second opinion.
_HOPELESS = 0.004  # One this unlikely even with a result is not worth a probe.
_SERIOUS = 0.08  # The same for one that is slow to probe.
_RIVAL_EQUIVALENTS = 3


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

    Takes one round trip if the favourite has a result and wins, and three at most.
    """
    readings = list(parse.readings[:MAX_READINGS])
    barred = overshadowed(readings)

    def shares_given(known: Mapping[int, bool], assumed: bool) -> list[float]:
        credited = (known.get(n, assumed) and not barred[n] for n in range(len(readings)))
        features = list(map(ranking_features, readings, credited))
        return list(map(float, decision.probabilities(features)))

    def trust(n: int, share: float, has_result: bool) -> float:
        return decision.trust(confidence_features(parse, readings[n], share, has_result))

    shares = shares_given({}, assumed=True)
    favourite = int(np.argmax(shares))
    first, *others = equivalents(readings[favourite].graph)
    if starts_broadly(first) and (hope := trust(favourite, 0.5, True)) < MIN_CONFIDENCE:
        # It would be declined whatever it found, and finding out is slow.
        return Verdict(_ranking(readings, shares, {}, favourite), Outcome(()), hope)

    asked = _rivals(readings, shares, favourite)
    outcome, findings = execute_and_verify(kb, first, asked, schema, lang)
    if outcome.has_result:
        findings[favourite] = Finding(first, None)
    else:  # Its equivalents get their turn, and so do rivals that had no chance before.
        revived = _rivals(readings, shares_given({favourite: False}, assumed=True), favourite)
        late = {favourite: others} | {n: graphs for n, graphs in revived.items() if n not in asked}
        findings |= verify(kb, late, schema)
        asked |= late
    known = {n: n in findings for n in (favourite, *asked)}
    shares = shares_given(known, assumed=False)
    best = max(known, key=shares.__getitem__)
    if best not in findings:
        outcome = Outcome(())
    elif findings[best].graph != first:
        outcome = execute(kb, findings[best].graph, schema, lang)
    confidence = trust(best, support(best, outcome.answers, findings, shares), outcome.has_result)
    for n, finding in findings.items():
        readings[n] = replace(readings[n], graph=finding.graph)
    return Verdict(_ranking(readings, shares, known, best), outcome, confidence)


def _rivals(
    readings: Sequence[Reading], shares: Sequence[float], favourite: int
) -> dict[int, list[QueryGraph]]:
    if shares[favourite] >= _SURE:
        return {}
    return {
        n: equivalents(reading.graph)[:_RIVAL_EQUIVALENTS]
        for n, (reading, share) in enumerate(zip(readings, shares, strict=True))
        if n != favourite and share > (_SERIOUS if starts_broadly(reading.graph) else _HOPELESS)
    }


def _ranking(
    readings: Sequence[Reading], shares: Sequence[float], known: Mapping[int, bool], best: int
) -> list[Ranked]:
    order = sorted(range(len(readings)), key=lambda n: (n != best, -shares[n]))
    return [Ranked(readings[n], shares[n], known.get(n)) for n in order]
