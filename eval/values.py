"""Answers in one spelling, so that a benchmark's can be compared with kbqa's."""

import re
from collections.abc import Iterable
from decimal import Decimal

from query_graph.terms import ENTITY, ID

Values = frozenset[str]

_DATE = re.compile(r"\+?(-?\d{4,16})-(\d\d)(?:-(\d\d))?(?:T.*|Z)?", re.ASCII)
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?", re.ASCII)
_EXACT_BELOW = 2**53  # Beyond it, an integer may have passed through a float.
_DIGITS = 9


def comparable(value: object) -> str:
    """Wikidata's RDF pads a year or a month with ones, so a date loses its trailing ones.

    >>> [comparable(value) for value in ("1961-01-01T00:00:00Z", "+8848.0", True)]
    ['1961', '8848', 'true']
    """
    text = str(value).strip().removeprefix(ENTITY)
    if ID.fullmatch(text):
        return text
    if date := _DATE.fullmatch(text):
        parts = [int(date[1]), *(max(int(part or 1), 1) for part in date.groups()[1:])]
        while len(parts) > 1 and parts[-1] == 1:
            parts.pop()
        return "-".join([str(parts[0]), *(f"{part:02d}" for part in parts[1:])])
    if _NUMBER.fullmatch(text):
        amount = Decimal(text)
        is_exact = abs(amount) < _EXACT_BELOW and amount == int(amount)
        return str(int(amount)) if is_exact else f"{float(amount):.{_DIGITS}g}"
    return text.casefold()


def value_set(values: Iterable[object]) -> Values:
    return frozenset(map(comparable, values))
