"""Questions and names as sequences of comparable words."""

import re
from typing import NamedTuple

from kbqa.wikidata.names import normalise

_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")


class Word(NamedTuple):
    text: str  # Without case or accents.
    start: int
    end: int


def words_of(text: str) -> list[Word]:
    words = (Word(normalise(found[0]), *found.span()) for found in _WORD.finditer(text))
    return [word for word in words if word.text]


def spelled(text: str) -> tuple[str, ...]:
    return tuple(word.text for word in words_of(text))
