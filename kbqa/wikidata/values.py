"""Rows of a query's result as answers: items with labels, dates at their precision, units."""

import calendar
import math
import re
from decimal import Decimal, InvalidOperation

from kbqa.result import Answer
from kbqa.wikidata.items import entity_id
from kbqa.wikidata.kb import Row, Term
from query_graph.schema import Datatype
from query_graph.wording import year_name

_DATE = re.compile(r"\+?(-?\d+)-(\d\d)-(\d\d)")
_POINT = re.compile(r"point\((-?[\d.]+) (-?[\d.]+)\)", re.IGNORECASE)  # On Earth.
_MILLENNIUM, _CENTURY, _DECADE, _YEAR, _MONTH, _DAY = range(6, 12)
_ERAS = {_MILLENNIUM: (1000, "millennium"), _CENTURY: (100, "century")}
_ENDINGS = {1: "st", 2: "nd", 3: "rd"}
_UNITLESS = "Q199"


def to_answer(row: Row, datatype: Datatype) -> Answer:
    """Reads a row of `answers_query`."""
    term = row["x"]
    label = next((row[key].value for key in sorted(row) if key.startswith("label")), None)
    if id := entity_id(term):
        return Answer(id, label or id, "item")
    if datatype == Datatype.TIME and (date := _DATE.match(term.value)):
        precision = int(float(row["precision"].value)) if "precision" in row else _DAY
        return _date(int(date[1]), int(date[2]), int(date[3]), precision)
    if datatype == Datatype.QUANTITY:
        unit = entity_id(row["unit"]) if "unit" in row else None
        try:
            return number(Decimal(term.value), None if unit in (None, _UNITLESS) else label or unit)
        except InvalidOperation:
            pass  # The KB put text where the property wants a number.
    if point := _POINT.fullmatch(term.value):
        where = f"{_degrees(point[2], 'N', 'S')}, {_degrees(point[1], 'E', 'W')}"
        return Answer(term.value, where, "text")
    return Answer(term.value, term.value, "text")


def magnitude(term: Term) -> tuple[float, ...]:
    """Sorts numbers by value and dates by time, however an engine writes them."""
    if date := _DATE.match(term.value):
        return tuple(map(int, date.groups()))
    try:
        return (float(term.value),)
    except ValueError:
        return ()


def number(amount: Decimal, unit: str | None = None) -> Answer:
    is_plain = not amount or Decimal("1e-6") <= abs(amount) < Decimal("1e15")
    digits = format(amount.normalize(), ",f" if is_plain else "e")
    value = int(amount) if is_plain and amount == int(amount) else float(amount)
    return Answer(value, f"{digits} {unit}" if unit else digits, "number", unit)


def _date(year: int, month: int, day: int, precision: int) -> Answer:
    value, label = f"{'-' if year < 0 else ''}{abs(year):04d}", year_name(year)
    if precision >= _MONTH:
        value, label = f"{value}-{month:02d}", f"{calendar.month_name[month]} {label}"
    if precision >= _DAY:
        value, label = f"{value}-{day:02d}", f"{day} {label}"
    return Answer(value, label if precision >= _YEAR else _vague_date(year, precision), "date")


def _vague_date(year: int, precision: int) -> str:
    # Wikidata shifts BCE years to count from 0 only where the year itself is known.
    years, era = abs(year), " BCE" if year < 0 else ""
    if precision == _DECADE:
        return f"{years // 10 * 10}s{era}"
    if precision not in _ERAS:
        return f"about {years:,}{era}"
    length, name = _ERAS[precision]
    place = max(1, math.ceil(years / length))  # The 20th century ends with 2000.
    ending = "th" if place % 100 in (11, 12, 13) else _ENDINGS.get(place % 10, "th")
    return f"{place}{ending} {name}{era}"


def _degrees(angle: str, positive: str, negative: str) -> str:
    return f"{angle.removeprefix('-')}° {negative if angle.startswith('-') else positive}"
