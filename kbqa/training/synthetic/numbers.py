"""Times, amounts and places in an order, as people write them."""

import math
import re
from decimal import Decimal

from kbqa.training.synthetic.phrase import Unfit, in_words, ordinal
from kbqa.training.synthetic.phrasebook import Relation
from kbqa.training.synthetic.writer import Writer
from query_graph.graph import EventTime, Period, Quantity, When

_SCALES = {"trillion": 10**12, "billion": 10**9, "million": 10**6}
# What can date something else: a kind of thing, its date, and how that is said.
_MOMENTS = (
    *[("person", "P569", "was born"), ("person", "P570", "(died|died|passed away)")] * 2,
    ("film", "P577", "(was released|came out|premiered)"),
    ("album", "P577", "(was released|came out)"),
    ("book", "P577", "(was published|came out)"),
    ("company", "P571", "was (founded|established)"),
    ("organisation", "P571", "was (founded|created|formed)"),
    ("building", "P571", "was built"),
    ("battle", "P585", "(happened|took place)"),
)

Time = tuple[str, When, Period | EventTime]


def year_of(date: str) -> int:
    if not re.match(r"(1\d|20)\d\d-", date):
        raise Unfit
    return int(date[:4])


def in_year(w: Writer, year: int) -> Time:
    words = w.vary("(in|in|in|in|in|in|in the year|during|back in)")
    written = f"'{year % 100}" if 1950 <= year < 2000 and w.chance(0.04) else year
    return f"{words} {written}", When.DURING, Period.years(year)


def some_time(w: Writer, year: int, pointed: float) -> Time:
    """A time that fits the year; with the probability `pointed`, just that year."""
    if w.chance(pointed):
        return in_year(w, year)
    earlier, later = (year + sign * w.rng.randint(1, 12) for sign in (-1, 1))
    if w.chance(0.5):
        earlier, later = earlier // 10 * 10, later // 10 * 10 + 10
    later = min(later, max(year + 1, 2025))
    match w.pick(["before", "after", "since", "between", "decade", "century", "event"] * 2 + [""]):
        case "before":
            return f"{w.vary('(before|before|prior to)')} {later}", When.BEFORE, Period.years(later)
        case "after":
            words = w.vary("(after|after|after|later than)")
            return f"{words} {earlier}", When.AFTER, Period.years(earlier)
        case "since":
            words = w.vary("since {}", "since {}", "in {} or later", "from {} onwards")
            return words.format(earlier), When.SINCE, Period.years(earlier)
        case "between":
            words = w.vary("between {} and {}", "between {} and {}", "from {} to {}")
            return words.format(earlier, later), When.DURING, Period.years(earlier, later)
        case "decade" if year >= 1810 and year % 100 >= 10:
            first = year // 10 * 10
            written = first % 100 if 1950 <= first < 2000 and w.chance(0.3) else first
            words = f"{w.vary('(in|in|during)')} the {written}s"
            return words, When.DURING, Period.years(first, first + 9)
        case "century" | "decade":
            n = (year + 99) // 100
            return f"in the {nth(w, n)} century", When.DURING, Period.years(100 * n - 99, 100 * n)
        case "event":
            return event_time(w)
        case _:
            words = w.vary("up to {}", "until {}", "in {} or earlier")
            return words.format(later), When.UNTIL, Period.years(later)


def event_time(w: Writer) -> Time:
    """A time given by an event, or by someone's birth or death."""
    when = w.pick([When.DURING] * 4 + [When.BEFORE, When.AFTER])
    word = when.value
    if w.chance(0.35):
        event = w.favourite(w.facts.subjects("P580", w.book.kinds["war"]))
        if when == When.DURING and w.chance(0.3):
            property, verb = w.pick([("P580", "(began|started|broke out)"), ("P582", "ended")])
            return f"when {w.name(event)} {w.vary(verb)}", when, EventTime(event, property)
        return f"{word} {w.name(event)}", when, EventTime(event)
    kind, property, verb = w.pick(_MOMENTS)
    item = w.favourite(w.facts.subjects(property, w.book.kinds[kind]))
    word = w.vary("(when|when|when|when|in the year|at the time)") if when == When.DURING else word
    return f"{word} {w.name(item)} {w.vary(verb)}", when, EventTime(item, property)


def nth(w: Writer, number: int) -> str:
    return in_words(ordinal(number)) if w.chance(0.7 if number < 6 else 0.2) else ordinal(number)


def cardinal(w: Writer, number: int) -> str:
    return in_words(str(number)) if number <= 10 and w.chance(0.5) else str(number)


def some_amount(w: Writer, measure: Relation) -> tuple[str, Quantity]:
    """A round number that is typical of the measure, in one of its units."""
    if not measure.typical:
        raise Unfit
    low, high = measure.typical
    unit, factor = w.pick(list(measure.units.items()) or [("", 1)])
    drawn = math.exp(w.rng.uniform(math.log(low), math.log(high))) / factor
    digits = 2 if high < 3 * low and factor < 1000 and unit not in ("feet", "ft") else 1
    digits += drawn >= 100 and w.chance(0.25)
    amount = Decimal(f"{drawn:.{digits}g}")
    written = f"{amount:,f}" if w.chance(0.6) else f"{amount:f}"
    for word, scale in _SCALES.items():
        if amount >= scale and (scale > 10**6 or w.chance(0.8)):
            written = f"{(amount / scale).normalize():f} {word}"
            break
    else:
        if 1 < amount <= 10 and amount == int(amount):
            written = cardinal(w, int(amount))
    return f"{written} {unit}".strip(), Quantity(amount * Decimal(str(factor)), si=bool(unit))
