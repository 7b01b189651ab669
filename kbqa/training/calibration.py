"""Fits the decision's weights on held-out questions, read end to end as users' questions are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from tqdm import tqdm

from kbqa.errors import KBError
from kbqa.ranker.decision import Decision, confidence_features, overshadowed, ranking_features
from kbqa.ranker.parse import Parse
from kbqa.reader import Reader
from kbqa.training.targets import Sample
from kbqa.verdict import MAX_READINGS
from kbqa.wikidata.execution import execute, probe
from query_graph.branches import meaning
from query_graph.graph import Form, QueryGraph

Features = Mapping[str, float]

_MIN_F1 = 0.7  # From which a reading's answers count as the gold ones.
_STIFFNESS = 2.0  # How hard weights are pulled towards their defaults.


@dataclass(frozen=True, slots=True)
class Trial:
    parse: Parse
    features: list[Features]  # This and the rest are by reading.
    has_result: list[bool]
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
        seen = confidence_features(
            trial.parse, trial.parse.readings[n], shares[n], trial.has_result[n]
        )
        # Logistic regression is a choice between these features and none.
        outcomes.append(([seen, dict.fromkeys(seen, 0.0)], [trial.right[n], not trial.right[n]]))
    return Decision(ranker.ranking, _fit(outcomes, default.confidence))


def _trial(reader: Reader, sample: Sample) -> Trial | None:
    try:
        with reader.kb.deadline():
            parse = reader.read(sample.question, "en")
            readings = parse.readings[:MAX_READINGS]
            graphs = [reading.graph for reading in readings]
            found = probe(reader.kb, graphs, reader.relations)
            right = _right(reader, sample.example.graph, graphs, found)
    except KBError:
        return None  # Too slow to learn from.
    credited = (
        has and not barred for has, barred in zip(found, overshadowed(readings), strict=True)
    )
    features: list[Features] = list(map(ranking_features, readings, credited))
    return Trial(parse, features, found, right) if readings else None


def _right(
    reader: Reader, gold: QueryGraph | None, graphs: Sequence[QueryGraph], found: Sequence[bool]
) -> list[bool]:
    """A reading is right if it is the gold one, or lists much the same answers."""
    if gold is None:
        return [False] * len(graphs)

    def answers(graph: QueryGraph) -> set[object]:
        if graph.form != Form.LIST:
            return set()  # A number or a yes can agree by chance.
        return {answer.value for answer in execute(reader.kb, graph, reader.relations).answers}

    wanted = answers(gold)
    right = []
    for graph, has_result in zip(graphs, found, strict=True):
        given = answers(graph) if wanted and has_result else set()
        agrees = 2 * len(given & wanted) > _MIN_F1 * (len(given) + len(wanted))
        right.append(agrees or meaning(graph) == meaning(gold))
    return right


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
