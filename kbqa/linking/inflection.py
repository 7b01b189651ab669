"""Russian names in and out of their cases: labels are in the nominative, and questions are not."""

from collections.abc import Iterator
from functools import cache
from typing import Any

_OF_PEOPLE = {"Name", "Surn", "Patr"}


@cache
def _analyser() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


def in_russian_case(name: str, case: str) -> str:
    """Inflects a name up to its head noun, and a person's name all through."""
    return " ".join(_inflected(name.split(), case))


def russian_nominatives(name: str) -> list[str]:
    """Guesses at an inflected name's label. Only the KB can tell which is right."""
    return [in_russian_case(name, "nomn"), " ".join(map(_uninflected, name.split()))]


def _declinable(word: str) -> list[Any]:
    return [parse for parse in _analyser().parse(word) if parse.tag.case]


def _inflected(words: list[str], case: str) -> Iterator[str]:
    is_person = False
    for place, word in enumerate(words):
        if not (parses := _declinable(word)):
            yield word
            continue
        parse = next((p for p in parses if is_person and "Surn" in p.tag), parses[0])
        yield (parse.inflect({case}) or parse).word
        is_person = is_person or not _OF_PEOPLE.isdisjoint(parse.tag.grammemes)
        if parse.tag.POS == "NOUN" and not is_person:
            yield from words[place + 1 :]
            return


def _uninflected(word: str) -> str:
    """The word's dictionary form, supposing that it is not in it already."""
    forms = (str(parse.normal_form) for parse in _declinable(word))
    return next((form for form in forms if form != word), word)
