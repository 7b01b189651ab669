"""A question, split into words and encoded once for every later step."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kbqa.errors import QuestionError
from kbqa.linking.languages import UNSPACED
from sememe_kb.encoder import Encoder, Encoding

Span = tuple[int, int]

# In Chinese and Japanese, a run of katakana or any other single character counts as a word.
_WORD = re.compile(rf"[ァ-ヺー]+|[{UNSPACED}]|[^\W{UNSPACED}]+|\S")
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
    lang: str = "en"  # One of `LANGUAGES`.

    @classmethod
    def parse(cls, text: str, lang: str = "en") -> "Question":
        plain = "".join(c.lower()[0] if c.isprintable() else " " for c in text).translate(_PLAIN)
        if not plain.strip():
            raise QuestionError('the question has no words; ask one, such as "Who wrote Hamlet?"')
        plain = plain.rstrip(" ?？!！.。") or plain
        spans = tuple(word.span() for word in _WORD.finditer(plain))
        return cls(text, plain, spans, tuple(plain[start:end] for start, end in spans), lang)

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

    def respelled(self, words: Sequence[str]) -> "Question":
        plain = self.plain
        for (start, end), word in reversed(list(zip(self.spans, words, strict=True))):
            plain = plain[:start] + word + plain[end:]
        return Question.parse(plain, self.lang)

    def encode(self, encoder: Encoder) -> NDArray[np.float32]:
        """A vector for each word: the mean of its pieces."""
        return self.pool(encoder.encode(self.encoded_text))

    @property
    def encoded_text(self) -> str:
        return self.plain + "?"

    def pool(self, encoding: Encoding) -> NDArray[np.float32]:
        pieces, words = np.array(encoding.offsets).reshape(-1, 2), np.array(self.spans)
        inside = (pieces[:, 0] < words[:, 1:]) & (words[:, :1] < pieces[:, 1])
        shares = (inside / inside.sum(axis=1, keepdims=True).clip(min=1)).astype(np.float32)
        vectors: NDArray[np.float32] = shares @ encoding.vectors
        return vectors


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]
