"""Each benchmark's own precision, recall and F1, and their bootstrap intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eval.values import Values

RESAMPLES = 2000
_TAILS = (2.5, 97.5)

Floats = NDArray[np.float64]
Pair = tuple[Values | None, Values]  # The answers given, or None for a failure, and the gold ones.


class Convention(StrEnum):
    """The benchmarks differ only in what an empty answer or an empty gold set scores."""

    SOROKIN = "sorokin"  # Empty gold: recall 1, F1 0.
    WWQ = "wwq"  # Either empty: 0.
    GERBIL = "gerbil"  # Both empty: 1.


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True, slots=True)
class Figure:
    """A percentage over `questions` questions, with its 95% interval."""

    value: float
    low: float
    high: float
    questions: int


def score(given: Values | None, gold: Values, convention: Convention = Convention.WWQ) -> Score:
    if given and gold:
        shared = len(given & gold)
        return Score(shared / len(given), shared / len(gold), 2 * shared / (len(given) + len(gold)))
    if given is not None and not gold:
        if convention == Convention.SOROKIN:
            return Score(0, 1, 0)
        if convention == Convention.GERBIL and not given:
            return Score(1, 1, 1)
    return Score(0, 0, 0)


def official(pairs: Sequence[Pair], convention: Convention) -> dict[str, Figure]:
    """The figures that the convention's benchmark reports; none if there are no questions."""
    if not pairs:
        return {}
    scores = [score(*pair, convention) for pair in pairs]
    columns = zip(Score._fields, zip(*scores, strict=True), strict=True)
    figures = {name: mean(column) for name, column in columns}
    if convention == Convention.WWQ:
        figures["exact_match"] = mean([given == gold for given, gold in pairs])
    if convention == Convention.GERBIL:
        lenient = [
            (1 if given == frozenset() else each.precision, each.recall)
            for (given, _), each in zip(pairs, scores, strict=True)
        ]
        figures["f1_qald"] = _bootstrap(np.array(lenient, float), _harmonic_mean)
    return figures


def mean(values: Sequence[float]) -> Figure:
    return _bootstrap(np.array(values, float), float)


def _harmonic_mean(pair: Floats) -> float:
    return float(2 * pair.prod() / pair.sum()) if pair.any() else 0.0


def _bootstrap(rows: Floats, of_means: Callable[[Any], float]) -> Figure:
    """A percentile bootstrap over questions. It is seeded, so that a report can be repeated."""
    rng, count = np.random.default_rng(0), len(rows)
    drawn = [of_means(rows[rng.integers(count, size=count)].mean(0)) for _ in range(RESAMPLES)]
    low, high = map(float, np.percentile(drawn, _TAILS))
    return Figure(percent(of_means(rows.mean(0))), percent(low), percent(high), count)


def percent(share: float) -> float:
    return round(100 * share, 1)
