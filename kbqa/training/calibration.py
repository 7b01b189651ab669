"""Fits the decision's weights on held-out questions, read end to end as users' questions are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from tqdm import tqdm

from kbqa.errors import KBError
from kbqa.ranker.decision import Decision, confidence_features, overshadowed, ranking_features
from kbqa.ranker.parse import Parse, Reading
from kbqa.reader import Reader
from kbqa.result import Answer
from kbqa.training.targets import Sample
from kbqa.verification import Finding, support, verify
from kbqa.wikidata.execution import execute
from query_graph.branches import meaning
from query_graph.equivalents import equivalents
from query_graph.graph import Form, QueryGraph
from query_graph.patterns import starts_broadly

Features = Mapping[str, float]

_READINGS = 8
_MIN_F1 = 0.7  # From which a reading's answers count as the gold ones.
_STIFFNESS = 2.0  # How hard weights are pulled towards their defaults.


@dataclass(frozen=True, slots=True)
class Trial:
    parse: Parse
    readings: list[Reading]
    findings: dict[int, Finding]
    features: list[Features]  # This and the rest are by reading.
    answers: list[tuple[Answer, ...]]
    right: list[bool]


def calibrate(reader: Reader, samples: Sequence[Sample]) -> Decision:
    trials = [t for s in tqdm(samples, "Calibrating", disable=None) if (t := _trial(reader, s))]
    default = Decision()
    choices = [(trial.features, trial.right) for trial in trials if any(trial.right)]
    if not choices:
        return default
    ranker = Decision(_fit(choices, default.ranking))
    outcomes: list[tuple[Sequence[Features], Sequence[bool]]] = []
    for trial in trials:
        shares = ranker.probabilities(trial.features)
        n = int(shares.argmax())
        share = support(n, trial.answers[n], trial.findings, list(shares))
        seen = confidence_features(trial.parse, trial.readings[n], share, n in trial.findings)
        # Logistic regression is a choice between these features and none.
        outcomes.append(([seen, dict.fromkeys(seen, 0.0)], [trial.right[n], not trial.right[n]]))
    return Decision(ranker.ranking, _fit(outcomes, default.confidence))


def _trial(reader: Reader, sample: Sample) -> Trial | None:
    kb, schema, gold = reader.kb, reader.relations, sample.example.graph

    def answers_to(graph: QueryGraph) -> tuple[Answer, ...]:
        # A number or a yes can agree by chance, so only lists are compared.
        return execute(kb, graph, schema).answers if graph.form == Form.LIST else ()

    try:
        with kb.deadline():
            parse = reader.read(sample.question, sample.question.lang)
            readings = _contenders(parse.readings)
            findings = verify(kb, dict(enumerate(equivalents(r.graph) for r in readings)), schema)
            answers = [
                answers_to(findings[n].graph) if n in findings else () for n in range(len(readings))
            ]
            wanted = set(answers_to(gold)) if gold else set()
    except KBError:
        return None  # Too slow to learn from.
    right = [
        2 * len(wanted.intersection(given)) > _MIN_F1 * (len(given) + len(wanted))
        or (gold is not None and meaning(reading.graph) == meaning(gold))
        for reading, given in zip(readings, answers, strict=True)
    ]
    credited = (n in findings and not barred for n, barred in enumerate(overshadowed(readings)))
    features: list[Features] = list(map(ranking_features, readings, credited))
    return Trial(parse, readings, findings, features, answers, right) if readings else None


def _contenders(readings: Sequence[Reading]) -> list[Reading]:
    """The readings that answering might ask the KB about."""
    return [
        reading
        for reading in readings[:_READINGS]
        if readings[0].score - reading.score < (2.5 if starts_broadly(reading.graph) else 6)
    ]


def _fit(
    choices: Sequence[tuple[Sequence[Features], Sequence[bool]]], defaults: Features
) -> dict[str, float]:
    """The log-linear weights under which each choice most likely falls on a right option."""
    names = list(choices[0][0][0])
    width = max(len(options) for options, _ in choices)
    values = np.zeros((len(choices), width, len(names)))
    present, right = np.zeros((2, len(choices), width))
    for n, (options, verdicts) in enumerate(choices):
        values[n, : len(options)] = [[option[name] for name in names] for option in options]
        present[n, : len(options)], right[n, : len(options)] = 1, verdicts
    prior = np.array([defaults.get(name, 0.0) for name in names])

    def loss(weights: np.ndarray) -> float:
        scores = values @ weights
        missed = logsumexp(scores, axis=1, b=present) - logsumexp(scores, axis=1, b=right)
        return float(missed.sum() + _STIFFNESS * np.square(weights - prior).sum())

    fitted = minimize(loss, prior, method="L-BFGS-B").x
    return {name: round(float(weight), 4) for name, weight in zip(names, fitted, strict=True)}
