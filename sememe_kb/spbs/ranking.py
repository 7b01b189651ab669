"""From scores to rankings and sets of sememes, and the paper's two measures of them."""

import numpy as np
from numpy.typing import NDArray

from sememe_kb.encoder import Floats

Indices = NDArray[np.intp]
Chosen = NDArray[np.bool_]

RANK_THRESHOLD = 0.32  # The paper's δ, for reciprocal ranks.


def top_columns(scores: Floats, count: int) -> Indices:
    """The columns of each row's highest scores, best first."""
    count = min(count, scores.shape[1])
    best = np.argpartition(scores, -count, axis=1)[:, -count:]
    order = np.argsort(-np.take_along_axis(scores, best, axis=1), axis=1, kind="stable")
    return np.take_along_axis(best, order, axis=1)


def ranks(scores: Floats) -> Indices:
    """Each score's rank in its row, from 1. Ties go to the earlier column."""
    order = np.argsort(-scores, axis=1, kind="stable")
    return np.argsort(order, axis=1) + 1


def select(scores: Floats, threshold: float | Floats) -> Chosen:
    """Equation 1: the sememes that score above the threshold, or else the best one."""
    chosen = scores > threshold
    chosen[np.arange(len(scores)), scores.argmax(axis=1)] = True
    return chosen


def average_precision(scores: Floats, gold: Chosen) -> NDArray[np.float64]:
    """For each row, the mean of the precisions at the ranks of its gold sememes."""
    hits = (np.sort(row[wanted]) for row, wanted in zip(ranks(scores), gold, strict=True))
    return np.array([np.mean(np.arange(1, len(found) + 1) / found) for found in hits])


def f1(chosen: Chosen, gold: Chosen) -> NDArray[np.float64]:
    each: NDArray[np.float64] = 2 * (chosen & gold).sum(1) / (chosen.sum(1) + gold.sum(1))
    return each
