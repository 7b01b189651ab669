"""Every predictor behind one interface, and the paper's ensemble."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Protocol

import numpy as np

from sememe_kb.encoder import Encoder, Floats
from sememe_kb.errors import SememeKBError
from sememe_kb.sources.annotations import Labels
from sememe_kb.spbs.classifiers import LogisticRegression, TextClassifier
from sememe_kb.spbs.evidence import Signals
from sememe_kb.spbs.fusion import Fusion
from sememe_kb.spbs.lexicon import Lexicon, Rows
from sememe_kb.spbs.ranking import RANK_THRESHOLD, Chosen, ranks, select
from sememe_kb.spbs.relational import RelationalPredictor
from sememe_kb.spbs.semantic import SemanticRecommender
from sememe_kb.spbs.split import Triple


class Predictor(Protocol):
    def scores(self, rows: Rows) -> Floats:
        """P(s|b), or a score in its order, for these synsets of the lexicon and every sememe."""

    def choose(self, scores: Floats) -> Chosen:
        """The predicted sets (equation 1). Thresholds are constants, so no gold is needed."""


class Ensemble:
    """The weighted sum of SPBS-SR's and SPBS-RR's reciprocal ranks (equation 8)."""

    WEIGHTS = (0.45, 0.55)  # λc, λr

    def __init__(self, semantic: Predictor, relational: Predictor) -> None:
        self._parts = tuple(zip(self.WEIGHTS, (semantic, relational), strict=True))

    def scores(self, rows: Rows) -> Floats:
        terms = [weight / ranks(part.scores(rows)) for weight, part in self._parts]
        total: Floats = np.sum(terms, axis=0, dtype=np.float32)
        return total

    def choose(self, scores: Floats) -> Chosen:
        return select(scores, RANK_THRESHOLD)


class Predictors:
    """Trains each predictor when it is first asked for. It is never given a held-out label."""

    def __init__(
        self,
        lexicon: Lexicon,
        encoder: Encoder,
        train: Labels,
        extra: Labels,
        relations: Sequence[Triple],
    ) -> None:
        self._lexicon, self._encoder, self._relations = lexicon, encoder, relations
        self._train, self._extra = lexicon.labelled(train), lexicon.labelled(extra)
        self.get = cache(self._build)

    @cached_property
    def _signals(self) -> Signals:
        return Signals(self._lexicon)

    def _build(self, name: str) -> Predictor:
        lexicon, train = self._lexicon, self._train
        match name:
            case "lr":
                return LogisticRegression(lexicon, train)
            case "transe":
                return RelationalPredictor(lexicon, train, self._relations, equivalence=0)
            case "sr":
                return SemanticRecommender(lexicon, train)
            case "rr":
                return RelationalPredictor(lexicon, train, self._relations)
            case "ensemble":
                return Ensemble(self.get("sr"), self.get("rr"))
            case "best":
                return Fusion(self._signals, train)
            case "best-extra":
                return Fusion(self._signals, train, self._extra)
            case "text":
                return TextClassifier(lexicon, train + self._extra, self._encoder)
            case _:
                raise SememeKBError(f"There is no predictor called {name!r}.")
