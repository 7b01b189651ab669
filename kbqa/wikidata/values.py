"""Rows of a query's result as answers: items with labels, dates at their precision, units."""

import calendar
import re
from decimal import Decimal, InvalidOperation

from kbqa.result import Answer
from kbqa.wikidata.items import entity_id
from kbqa.wikidata.kb import Row
from query_graph.schema import Datatype
from query_graph.wording import year_name

_DATE = re.compile(r"\+?(-?\d+)-(\d\d)-(\d\d)")
_DECADE, _YEAR, _MONTH, _DAY = range(8, 12)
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
    return Answer(term.value, term.value, "text")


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
    if precision < _YEAR:
        # Wikidata shifts BCE years to count from 0 only where the year itself is known.
        label = f"{abs(year):,} BCE" if year < 0 else label
        label = f"{year // 10}0s" if precision == _DECADE and year > 0 else f"about {label}"
    return Answer(value, label, "date")
