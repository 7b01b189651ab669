"""SPBS-SR, the predictor that compares synsets' semantic representations."""

import numpy as np
from scipy import sparse

from sememe_kb.encoder import Floats, unit_rows
from sememe_kb.spbs.lexicon import Labelled, Lexicon, Rows
from sememe_kb.spbs.ranking import Chosen, select, top_columns

LAST_LAYER = 1


def representations(lexicon: Lexicon, rows: Rows) -> Floats:
    return unit_rows(lexicon.vectors[rows, LAST_LAYER].astype(np.float32))


class SemanticRecommender:
    """SPBS-SR: similar synsets recommend their sememes (equation 2)."""

    THRESHOLD = 0.77
    DECAY = 0.8  # c
    NEIGHBOURS = 100  # c^100 is 2e-10, so the rest of the sum is left out.

    def __init__(self, lexicon: Lexicon, train: Labelled) -> None:
        self._lexicon = lexicon
        self._known = representations(lexicon, train.rows)
        self._labels = train.matrix

    def scores(self, rows: Rows) -> Floats:
        cosines = representations(self._lexicon, rows) @ self._known.T
        nearest = top_columns(cosines, self.NEIGHBOURS)
        ranks = np.arange(1, nearest.shape[1] + 1, dtype=np.float32)
        weights = np.take_along_axis(cosines, nearest, axis=1) * self.DECAY**ranks
        return weighted_labels(nearest, weights, self._labels)

    def choose(self, scores: Floats) -> Chosen:
        return select(scores, self.THRESHOLD)


def weighted_labels(neighbours: Rows, weights: Floats, labels: sparse.csr_array) -> Floats:
    """For each row of neighbours, the weighted sum of their rows of `labels`."""
    count, width = neighbours.shape
    starts = np.arange(count + 1) * width
    mixture = sparse.csr_array(
        (weights.ravel(), neighbours.ravel(), starts), (count, labels.shape[0])
    )
    total: Floats = (mixture @ labels).toarray()
    return total
