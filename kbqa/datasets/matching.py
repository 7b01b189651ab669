"""The places where a question may name an item, as people write names: short, plural, misspelt."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import OSA

from kbqa.datasets.words import Word, spelled, words_of

FUNCTION_WORDS = frozenset(
    spelled(
        "a an the of in on at to for from by with and or as is are was were be been do does did "
        "has have had what which who whom whose where when how that this it its s i me my he his "
        "her she they their you we no not can"
    )
)
_MAX_WORDS = 16
_ADJECTIVE = re.compile(r"(.{3,}?)(?:ian|ean|an|ese|ish|ic|i)s?")
_QUALIFIED = re.compile(r"\s*\(.*\)$|, .*")  # As in "Paris, Texas" and "Heat (film)".
# Scores count the letters matched, less these.
_TYPO_COST = 2.0
_PARTIAL_COST = 1.5
_FORM_COST = 0.5


class Match(NamedTuple):
    score: float
    first: int  # Word indices; `last` is included.
    last: int
    name: str


class Matcher:
    """Finds names in one question."""

    def __init__(self, question: str) -> None:
        self.words = words_of(question)
        self._question = question
        self._texts = [word.text for word in self.words]
        # Spacing doesn't count: "superbowl" is "Super Bowl", and "cs lewis" "C. S. Lewis".
        self._runs = [
            ("".join(self._texts[first : last + 1]), first, last)
            for first in range(len(self.words))
            if not self._is_possessive(first)
            for last in range(first, min(first + _MAX_WORDS, len(self.words)))
        ]

    def matches(self, names: Sequence[str], is_class: bool) -> list[Match]:
        """Best first. A class is named whole or by its head noun; a proper name by any part.

        The first of `names` is the label.
        """
        whole: list[Match] = []
        partial: list[Match] = []
        jumbled: list[Match] = []
        for rank, name in enumerate(dict.fromkeys(names)):
            if not (parts := spelled(name)):
                continue
            core = spelled(_QUALIFIED.sub("", name)) or parts
            whole += self._whole(name, parts, is_label=rank == 0)
            if is_class:
                partial += self._head(name, core)
                continue
            partial += self._derived(name, core)
            for match, in_order in self._parts(name, parts):
                if match.first == match.last and rank:  # Such as "king", of the alias "King Tut".
                    match = match._replace(score=match.score / 2)
                (partial if in_order else jumbled).append(match)
        # "The parent company of Gatorade" is not "The Gatorade Company".
        found = whole + partial + ([] if whole else jumbled)
        return sorted(found, key=lambda match: (-match.score, match.first, match.last))

    def _is_possessive(self, index: int) -> bool:
        word = self.words[index]
        return word.text == "s" and self._question[word.start - 1 : word.start] in ("'", "’", "`")

    def _whole(self, name: str, parts: tuple[str, ...], is_label: bool) -> Iterator[Match]:
        key = "".join(parts)
        plurals, typos = _plurals(key), _typos_allowed(key)
        for text, first, last in self._runs:
            if abs(len(text) - len(key)) > max(typos, 2):
                continue
            if self._is_possessive(last) and parts[-1] != "s":
                continue
            if text == key:
                # The country codes "IN" and "IS" are aliases; "It" may be a title.
                if is_label or not FUNCTION_WORDS.issuperset(self._texts[first : last + 1]):
                    yield Match(len(key), first, last, name)
            elif (
                text[0] != key[0]
                or self._is_stray(first, parts[0])
                or self._is_stray(last, parts[-1])
            ):
                continue
            elif text in plurals:
                yield Match(len(text) - _FORM_COST, first, last, name)
            elif (distance := OSA.distance(text, key, score_cutoff=typos)) <= typos:
                yield Match(min(len(text), len(key)) - _TYPO_COST * distance, first, last, name)

    def _is_stray(self, index: int, expected: str) -> bool:
        return self._texts[index] in FUNCTION_WORDS and self._texts[index] != expected

    def _head(self, name: str, parts: tuple[str, ...]) -> Iterator[Match]:
        head = _head_noun(parts)
        for index, text in enumerate(self._texts):
            if text not in FUNCTION_WORDS and (text == head or text in _plurals(head)):
                yield Match(len(head) - _PARTIAL_COST, index, index, name)

    def _parts(self, name: str, parts: tuple[str, ...]) -> Iterator[tuple[Match, bool]]:
        """Runs of the name's words ("Obama", "NY Giants"), and whether they keep their order."""
        content = [part for part in parts if part not in FUNCTION_WORDS]
        initials = "".join(part[0] for part in content)
        for first, opening in enumerate(self._texts):
            if opening in FUNCTION_WORDS:
                continue
            used: list[int] = []
            letters, strangers = 0.0, 0
            for last, text in enumerate(self._texts[first:], first):
                if text in FUNCTION_WORDS:
                    if text in parts or text in ("of", "the", "and"):
                        continue
                    break
                like = (n for n, part in enumerate(content) if _is_like(text, part))
                if (place := next((n for n in like if n not in used), None)) is not None:
                    used.append(place)
                    letters += len(text) - (text != content[place]) * _TYPO_COST
                elif text in initials:
                    letters += _FORM_COST
                elif used == [0] and last == first + 1:  # A middle name that the KB doesn't know.
                    strangers += 1
                    continue
                else:
                    break
                if letters >= 3 and not (first == last and self._is_generic(first, parts)):
                    match = Match(letters - _PARTIAL_COST - strangers, first, last, name)
                    yield match, used == sorted(used)

    def _is_generic(self, index: int, parts: tuple[str, ...]) -> bool:
        """Whether one word can't stand for the name: "president" for "President of Peru"."""
        is_cased = any(map(str.isupper, self._question[1:]))
        is_lower = self._question[self.words[index].start].islower()
        return (is_cased and is_lower) or parts[:2] == (self._texts[index], "of")

    def _derived(self, name: str, parts: tuple[str, ...]) -> Iterator[Match]:
        """Acronyms, and adjectives such as "Egyptian"."""
        key = "".join(parts)
        content = (part for part in parts if part not in FUNCTION_WORDS)
        acronyms = {"".join(part[0] for part in words) for words in (parts, content)}
        for text, first, last in self._runs:
            if self._texts[first] in FUNCTION_WORDS or self._texts[last] in FUNCTION_WORDS:
                continue
            if len(text) > 1 and text in acronyms:
                yield Match(len(text) - _FORM_COST, first, last, name)
            elif text[:3] == key[:3] and (adjective := _ADJECTIVE.fullmatch(text)):
                stem = adjective[1]
                if key.startswith(stem) and len(key) - len(stem) <= 3:
                    yield Match(len(stem) - _FORM_COST, first, last, name)


def span_of(question: str, words: Sequence[Word], match: Match) -> tuple[int, int]:
    """The match in characters, with the punctuation that ends its name: "U.S.", "C++"."""
    start, end = words[match.first].start, words[match.last].end
    closing = match.name[words_of(match.name)[-1].end :]
    if closing != "?" and question.startswith(closing, end):
        end += len(closing)
    if question.count("(", start, end) > question.count(")", start, end):
        end += question.startswith(")", end)
    return start, end


def _head_noun(parts: tuple[str, ...]) -> str:
    """The "state" of "federated state", the "president" of "President of France"."""
    ends = (n for n, part in enumerate(parts) if n and part in FUNCTION_WORDS)
    return parts[next(ends, 0) - 1]


def _plurals(key: str) -> tuple[str, ...]:
    if len(key) < 3:
        return ()
    return f"{key}s", f"{key}es", re.sub("y$", "ies", key), re.sub("man$", "men", key)


def _typos_allowed(key: str) -> int:
    return min(len(key) // 5, 4)


def _is_like(text: str, part: str) -> bool:
    if text == part or text in _plurals(part):
        return True
    return text[0] == part[0] and OSA.distance(text, part) <= _typos_allowed(part)
