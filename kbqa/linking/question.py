"""A question, split into words and encoded once for every later step."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kbqa.errors import QuestionError
from sememe_kb.encoder import Encoder

MAX_CHARACTERS = 1000

Span = tuple[int, int]

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Kana and Han: each character counts as a word.
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+|\S")
_PLAIN = str.maketrans("’‘`´“”„–—", "''''\"\"\"--")


@dataclass(frozen=True, slots=True)
class Name:
    """Words that may name an item, or a class of them."""

    span: Span  # In words.
    is_class: bool


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    plain: str  # Lower case, with plain quotes and spaces; as long as `text`, less its last "?".
    spans: tuple[Span, ...]  # Of each word, in characters.
    words: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "Question":
        if len(text) > MAX_CHARACTERS:
            raise QuestionError(
                f"the question has {len(text):,} characters; shorten it to {MAX_CHARACTERS:,}"
            )
        plain = "".join(c.lower()[0] if c.isprintable() else " " for c in text).translate(_PLAIN)
        if not plain.strip():
            raise QuestionError('the question is empty; ask one, such as "Who wrote Dracula?"')
        plain = plain.rstrip(" ?？!.") or plain
        spans = tuple(word.span() for word in _WORD.finditer(plain))
        return cls(text, plain, spans, tuple(plain[start:end] for start, end in spans))

    def characters(self, words: Span) -> Span:
        return self.spans[words[0]][0], self.spans[words[1] - 1][1]

    def word_range(self, characters: Span) -> Span | None:
        """The words that the characters touch."""
        inside = [n for n, span in enumerate(self.spans) if overlap(span, characters)]
        return (inside[0], inside[-1] + 1) if inside else None

    def phrase(self, words: Span) -> str:
        return self.plain[slice(*self.characters(words))]

    def as_typed(self, words: Span) -> str:
        return self.text[slice(*self.characters(words))]

    def encode(self, encoder: Encoder) -> NDArray[np.float32]:
        """A vector for each word: the mean of its pieces."""
        encoding = encoder.encode(self.plain + "?")
        pieces, words = np.array(encoding.offsets).reshape(-1, 2), np.array(self.spans)
        inside = (pieces[:, 0] < words[:, 1:]) & (words[:, :1] < pieces[:, 1])
        shares = (inside / inside.sum(axis=1, keepdims=True).clip(min=1)).astype(np.float32)
        vectors: NDArray[np.float32] = shares @ encoding.vectors
        return vectors


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]
