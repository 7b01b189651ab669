"""What the sememe KB says of words, as the arrays that the network reads."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from kbqa.linking.question import Question
from sememe_kb import SememeKB
from sememe_kb.morphology import UNSPACED_LANGUAGES

SENSES = 3  # Of a word, and below, sememes of a sense, that the sememe channel attends to.
SEMEMES = 4
QUESTION_SEMEMES = 8
FILLERS = frozenset(["a", "an", "the", "of", "in", "or", "and", "is", "has", "s", "to", "for"])

T = TypeVar("T")
Indices = NDArray[np.int64]


class Words:
    def __init__(self, lexicon: SememeKB, sememes: Sequence[str]) -> None:
        """`sememes` are those that the model has vectors for."""
        self.fingerprint = lexicon.fingerprint
        self.senses = lru_cache(maxsize=50_000)(self._senses)
        self.stem = lru_cache(maxsize=50_000)(self._stem)
        self._lexicon = lexicon
        self._rows = rows_of(sememes)

    def question_sememes(self, question: Question) -> Indices:
        """For each word, the sememes of its first senses."""
        words = list(question.words)
        if question.lang in UNSPACED_LANGUAGES:  # Each character gets those of its whole word.
            for term in self._lexicon.segment(question.plain, question.lang):
                for place in range(*question.word_range((term.start, term.end)) or (0, 0)):
                    words[place] = term.text
        tables = (self.senses(word, question.lang) for word in words)
        rows = [[row for row in dict.fromkeys(table.ravel().tolist()) if row] for table in tables]
        return padded(rows, QUESTION_SEMEMES)

    def _senses(self, word: str, lang: str) -> Indices:
        table = np.zeros((SENSES, SEMEMES), np.int64)
        senses = self._lexicon.senses(word, lang) if word and word not in FILLERS else ()
        for row, sense in zip(table, senses, strict=False):
            found = [self._rows.get(sememe.name, 0) for sememe in sense.sememes[:SEMEMES]]
            row[: len(found)] = found
        return table

    def _stem(self, word: str) -> str:
        return min(self._lexicon.base_forms(word), key=len, default=word)


def rows_of(values: Iterable[T]) -> dict[T, int]:
    """Each value's row in a weight matrix whose row 0 is for all others."""
    return {value: n for n, value in enumerate(values, start=1)}


def padded(rows: Sequence[Sequence[int]], width: int) -> Indices:
    return np.array([[*row, *[0] * width][:width] for row in rows], np.int64)
