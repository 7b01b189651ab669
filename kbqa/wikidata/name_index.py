"""Finding items by name in the index that `index_builder` makes."""

import json
import math
import re
import sqlite3
import string
import threading
from collections.abc import Iterable, Iterator
from itertools import chain
from os.path import commonprefix
from typing import NamedTuple

from kbqa.wikidata.kb import Hit
from kbqa.wikidata.name_rules import distinct, merit, name_languages
from kbqa.wikidata.names import normalise

_SPELLING = "replace(key, ' ', '')"
_COLUMNS = "names.key, item, text, lang, is_alias, popularity"
_IN_LANGUAGES = "lang IN (SELECT value FROM json_each(:languages))"
_ROWS_PER_HIT = 8  # An item often matches by several of its names.
_COMPLETIONS = 2000  # Names in any language, of which those in the right ones are offered.
_RESPACING_COST = math.log(3)  # "spiderman" is Spider-Man before it is an obscure Spiderman.
_NUMBER = re.compile(r"\d+")
_TYPO_LENGTHS = range(5, 61)  # One letter away from a shorter name lies another name.
_ALPHABETS = (string.ascii_lowercase, "абвгдежзиклмнопрстуфхцчшщъыьэюя", "αβγδεζηθικλμνξοπρστυφχψω")


class _Name(NamedTuple):
    key: str
    item: int
    text: str
    lang: str
    is_alias: int
    popularity: float


class NameIndex:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._lock = threading.Lock()

    def search(self, name: str, lang: str, limit: int) -> list[Hit]:
        """Items of that name, then items whose name has all its words; failing both, one typo.

        Within each of these groups the best known item comes first.
        """
        key = normalise(name)
        if not key:
            return []
        spelling = key.replace(" ", "")
        with self._lock:
            exact = self._spelled([spelling], key, lang, limit)
            hits = distinct(chain(exact, self._containing(key, lang, limit)), limit)
            if hits or len(spelling) not in _TYPO_LENGTHS:
                return hits
            corrections = list(_corrections(spelling, self._known_prefix(spelling)))
            return distinct(self._spelled(corrections, key, lang, limit), limit)

    def complete(self, start: str, lang: str, limit: int) -> list[Hit]:
        """The best known items with a name that begins with `start`."""
        key = normalise(start)
        if not key:
            return []
        source = (
            f"names WHERE rowid IN (SELECT rowid FROM names WHERE {_SPELLING} "
            f"BETWEEN :sought AND :sought || char(0x10FFFF) ORDER BY +rowid LIMIT {_COMPLETIONS})"
        )
        with self._lock:
            names = self._read(source, "rowid", key.replace(" ", ""), lang, limit)
        return distinct(_ranked((n for n in names if n.key.startswith(key)), None, lang), limit)

    def _spelled(self, spellings: list[str], key: str, lang: str, limit: int) -> Iterator[Hit]:
        """Names that are one of the spellings once their spaces are gone."""
        source = f"names WHERE {_SPELLING} IN (SELECT value FROM json_each(:sought))"
        names = self._read(source, "+rowid", json.dumps(spellings), lang, limit)
        numbers = _NUMBER.findall(key)  # "Apollo 1 3" and "Apollo 12" are not "Apollo 13".
        yield from _ranked((n for n in names if _NUMBER.findall(n.key) == numbers), key, lang)

    def _containing(self, key: str, lang: str, limit: int) -> Iterator[Hit]:
        source = "words CROSS JOIN names ON names.rowid = words.rowid WHERE words MATCH :sought"
        words = " ".join(f'"{word}"' for word in key.split())  # A key holds no quotes.
        yield from _ranked(self._read(source, "words.rowid", words, lang, limit), key, lang)

    def _known_prefix(self, spelling: str) -> int:
        """How many of the first letters also begin some name. A typo lies no further in."""
        neighbours = (
            row[0]
            for side, order in (("<", "DESC"), (">=", "ASC"))
            for row in self._db.execute(
                f"SELECT {_SPELLING} FROM names WHERE {_SPELLING} {side} ? "
                f"ORDER BY {_SPELLING} {order} LIMIT 1",
                (spelling,),
            )
        )
        shared = (commonprefix([spelling, name]) for name in neighbours)  # noqa: RUF071
        return max(map(len, shared), default=0)

    def _read(self, source: str, order: str, sought: str, lang: str, limit: int) -> list[_Name]:
        rows = self._db.execute(
            f"SELECT {_COLUMNS} FROM {source} AND {_IN_LANGUAGES} ORDER BY {order} LIMIT :rows",
            {
                "sought": sought,
                "languages": json.dumps(name_languages(lang)),
                "rows": (limit + 4) * _ROWS_PER_HIT,
            },
        )
        return list(map(_Name._make, rows))


def _ranked(names: Iterable[_Name], key: str | None, lang: str) -> Iterator[Hit]:
    def score(name: _Name) -> float:
        closeness = 0 if name.key == key else -_RESPACING_COST
        return closeness + merit(name.popularity, bool(name.is_alias), name.lang, lang)

    for name in sorted(names, key=score, reverse=True):
        yield Hit(f"Q{name.item}", name.text, bool(name.is_alias))


def _corrections(spelling: str, last_position: int) -> Iterator[str]:
    """The spellings with one letter dropped, swapped with the next, added or replaced."""
    letters = "".join(alphabet for alphabet in _ALPHABETS if not set(alphabet).isdisjoint(spelling))
    for position in range(last_position + 1):
        head, tail = spelling[:position], spelling[position:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in letters:
            yield head + letter + tail
            yield head + letter + tail[1:]
