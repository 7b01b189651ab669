"""Kernel ridge regression on each synset's nearest labelled synsets.

Solving one small system for each synset costs time in proportion to their number, where the
global solution is cubic, and it lets a training synset be predicted without its own label.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from sememe_kb.encoder import Floats, unit_rows
from sememe_kb.spbs.bags import Bags, binary, rarity, scaled_rows
from sememe_kb.spbs.lexicon import Labelled, Lexicon, Rows
from sememe_kb.spbs.ranking import top_columns
from sememe_kb.spbs.semantic import weighted_labels

NEIGHBOURS = 96
RIDGE = 0.05
CURVATURE = 1.3
DENSE_WIDTH = 320
COMMON_SHARE = 0.015
LEVELS = 255  # Similarities between labelled synsets are kept in one byte each.


class Similarity:
    """A weighted sum of cosines, from 0 to 1, over the text, words and graph of two synsets."""

    def __init__(self, lexicon: Lexicon, bags: Bags) -> None:
        whole, early_lemmas, lemmas = (_whitened(lexicon.vectors[:, view]) for view in (1, 2, 3))
        vectors = [
            (0.02, whole),
            (0.08, unit_rows(bags["near"] @ whole + 0.3 * whole)),
            (0.07, unit_rows(bags["hyponym"] @ whole + 0.3 * whole)),
            (0.06, early_lemmas),
            (0.02, lemmas),
        ]
        tokens = [
            (0.07, bags["stem"]),
            (0.06, bags["stem"] + bags["gloss"]),
            (0.03, bags["zh"]),
            (0.04, bags["ja"]),
            (0.07, bags["hanzi"]),
            (0.05, bags["last_hanzi"]),
            (0.10, bags["kanji"]),
            (0.10, bags["european"]),
            (0.06, bags["category"]),
            (0.03, binary(bags["around"] @ bags["stem"])),
            (0.04, binary(bags["around"] @ bags["hanzi"])),
            (0.10, binary(bags["around"] @ bags["lineage"])),
        ]
        dense = np.hstack([weight**0.5 * part for weight, part in vectors])
        parts = [weight**0.5 * scaled_rows(bag @ rarity(bag), 2) for weight, bag in tokens]
        joined = sparse.hstack(parts, format="csc")
        # Tokens that many synsets share multiply faster as dense columns.
        common = np.diff(joined.indptr) > COMMON_SHARE * joined.shape[0]
        self.dense = np.hstack([dense @ _axes(dense, DENSE_WIDTH)[1], joined[:, common].toarray()])
        self.sparse = joined[:, ~common].tocsr()


@dataclass(frozen=True)
class Neighbourhood:
    """For each synset, its nearest labelled synsets, best first, and what they suggest."""

    indices: Rows
    similarities: Floats
    scores: Floats


class LocalRegression:
    def __init__(self, similarity: Similarity, train: Labelled) -> None:
        self._similarity = similarity
        self._train = train
        self._dense = similarity.dense[train.rows].T
        self._sparse = similarity.sparse[train.rows].T.tocsr()
        count = len(train.rows)
        self._between = np.empty((count, count), np.uint8)
        for start in range(0, count, 1024):
            block = self._to_labelled(train.rows[start : start + 1024])
            block *= LEVELS
            self._between[start : start + 1024] = np.rint(block, out=block).clip(0, LEVELS, block)

    def predict(self, rows: Rows, own: Rows) -> Neighbourhood:
        """`own` is each synset's index among the labelled ones, which is left out, or -1."""
        labelled = own >= 0
        similarities = np.empty((len(rows), len(self._between)), np.float32)
        similarities[labelled] = self._between[own[labelled]] * np.float32(1 / LEVELS)
        similarities[~labelled] = self._to_labelled(rows[~labelled])
        similarities[labelled, own[labelled]] = -1
        nearest = top_columns(similarities, min(NEIGHBOURS, len(self._between) - 1))
        similarities = np.take_along_axis(similarities, nearest, axis=1).clip(min=0)
        levels = self._between[nearest[:, :, None], nearest[:, None, :]]
        between = np.divide(levels, LEVELS, dtype=np.float32)
        system = _kernel(between) + RIDGE * np.eye(nearest.shape[1], dtype=np.float32)
        weights = np.linalg.solve(system, _kernel(similarities)[..., None])[..., 0]
        scores = weighted_labels(nearest, weights, self._train.matrix)
        return Neighbourhood(nearest, similarities, scores)

    def _to_labelled(self, rows: Rows) -> Floats:
        total: Floats = self._similarity.dense[rows] @ self._dense
        rare = (self._similarity.sparse[rows] @ self._sparse).tocoo()
        total[rare.row, rare.col] += rare.data
        return total


def _kernel(similarities: Floats) -> Floats:
    return similarities * (1 + CURVATURE * similarities)


def _axes(vectors: Floats, count: int) -> tuple[Floats, Floats]:
    """The variances and directions of the main axes, estimated from every eighth row."""
    sample = vectors[::8]
    variances, directions = np.linalg.eigh(sample.T @ sample / len(sample))
    return variances[-count:].clip(min=1e-6), directions[:, -count:]


def _whitened(vectors: np.ndarray) -> Floats:
    """Centre, and even out the axes halfway: a few directions dominate raw sentence vectors."""
    centred = unit_rows(vectors.astype(np.float32))
    centred -= centred.mean(axis=0)
    variances, directions = _axes(centred, 256)
    return unit_rows(centred @ (directions / variances**0.25))
