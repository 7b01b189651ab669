"""The dates, amounts and ordinals that a question spells out."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from dateutil import parser as date_parser
from text_to_num import Token, find_numbers

from kbqa.linking.languages import DECIMAL_COMMA, SCALES, SPELLED_NUMBERS, UNSPACED
from kbqa.linking.question import Question, Span, overlap
from kbqa.linking.units import to_si
from query_graph.graph import Period, Quantity


@dataclass(frozen=True, slots=True)
class Literal:
    """What some words may stand for: "2000" is a year or an amount, until the ranker decides."""

    span: Span  # In words.
    period: Period | None = None
    quantity: Quantity | None = None
    place: int | None = None  # In an order: the 3 of "third largest" and of "three largest".


_MONTHS = "|".join(name for names in date_parser.parserinfo.MONTHS for name in names).lower()
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"\b(?:\d{{4}}-\d\d-\d\d|(?:{_DAY} +(?:of +)?)?(?:{_MONTHS})\.? +(?:{_DAY},? +)?\d{{4}})\b"
)
_YEAR = r"(?:1\d{3}|20\d\d)"
_YEARS = re.compile(
    rf"(?:(?<=between ){_YEAR} +and +{_YEAR}|\b{_YEAR} *(?:-|to|until|through) *{_YEAR})\b"
)
_DECADE = re.compile(r"\b(\d{3}0|[2-9]0)'?s\b")
_SHORT_YEAR = re.compile(r"(?<!\S)'([3-9]\d)\b")
_ERA = re.compile(r"\b(\d{1,4}) *(bce?|b\.c|ad|ce)\b")
_LETTER = rf"[^\W{UNSPACED}]"
_NUMERAL = (
    rf"(?<!{_LETTER})(?<![.,])((?:(?<!\S)-)?(?:\d{{1,3}}(?:GROUP\d{{3}})+(?!\d)|\d+)(?:POINT\d+)?)"
    r"(st\b|nd\b|rd\b|th\b)?"
)
_WITH_POINT = re.compile(_NUMERAL.replace("GROUP", ",").replace("POINT", r"\."))
_WITH_COMMA = re.compile(_NUMERAL.replace("GROUP", "[. ]").replace("POINT", "[,.]"))
_SCALES = {
    power: re.compile(rf"(?: *(?:{words}){'|k' * (power == 3)})(?!{_LETTER})")
    for power, words in SCALES.items()
}
_CENTURY = re.compile(r"[ -]+century\b")
_MAX_PLACE = 1000


def find_literals(question: Question) -> list[Literal]:
    """Left to right; where two overlap, the more specific one."""
    found: list[Literal] = []
    for literal in (*_periods(question), *_numerals(question), *_number_words(question)):
        if not any(overlap(literal.span, other.span) for other in found):
            found.append(literal)
    return sorted(found, key=lambda literal: literal.span)


def _words(question: Question, characters: Span) -> Span:
    words = question.word_range(characters)
    assert words
    return words


def _periods(question: Question) -> Iterator[Literal]:
    for match in _DATE.finditer(question.plain):
        yield Literal(_words(question, match.span()), _calendar_period(match[0]))
    for match in _YEARS.finditer(question.plain):
        first, last = sorted((int(match[0][:4]), int(match[0][-4:])))
        yield Literal(_words(question, match.span()), Period.years(first, last))
    for match in _DECADE.finditer(question.plain):
        first = int(match[1]) + (1900 if len(match[1]) == 2 else 0)
        length = 100 if first % 100 == 0 and first < 2000 else 10  # "The 1800s".
        yield Literal(_words(question, match.span()), Period.years(first, first + length - 1))
    for match in _SHORT_YEAR.finditer(question.plain):
        yield Literal(_words(question, match.span()), Period.years(1900 + int(match[1])))
    for match in _ERA.finditer(question.plain):
        year = 1 - int(match[1]) if match[2].startswith("b") else int(match[1])
        yield Literal(_words(question, match.span()), Period.years(year))


def _calendar_period(text: str) -> Period | None:
    """A day or a month; None for one that no calendar has."""
    try:
        first = date_parser.parse(text, default=datetime.datetime(2000, 1, 1))
        last = date_parser.parse(text, default=datetime.datetime(2000, 1, 31))
        end = last + datetime.timedelta(days=1)
    except (ValueError, OverflowError):
        return None
    return Period((first.year, first.month, first.day), (end.year, end.month, end.day))


def _numerals(question: Question) -> Iterator[Literal]:
    has_comma = question.lang in DECIMAL_COMMA
    for match in (_WITH_COMMA if has_comma else _WITH_POINT).finditer(question.plain):
        digits = re.sub(r"[. ](?=\d{3}(?!\d))" if has_comma else ",", "", match[1])
        amount = Decimal(digits.replace(",", "."))
        if match[2]:
            yield from _ordinal(question, match.span(), int(amount))
        else:
            yield _cardinal(question, match.span(), amount)


class _Word(Token):  # type: ignore[misc]
    def __init__(self, text: str) -> None:
        self._text = text

    def text(self) -> str:
        return self._text


def _number_words(question: Question) -> Iterator[Literal]:
    if question.lang not in SPELLED_NUMBERS:
        return
    places = [n for n, word in enumerate(question.words) if word != "-"]  # "twenty-first"
    words = [_Word(question.words[n]) for n in places]
    for number in find_numbers(words, question.lang, threshold=0):
        span = question.characters((places[number.start], places[number.end - 1] + 1))
        if number.is_ordinal:
            yield from _ordinal(question, span, int(number.value))
        elif (literal := _cardinal(question, span, Decimal(f"{number.value:.15g}"))).place != 1:
            yield literal  # A bare "one" is most often a pronoun.


def _ordinal(question: Question, span: Span, number: int) -> Iterator[Literal]:
    if century := _CENTURY.match(question.plain, span[1]):
        years = Period.years(100 * number - 99, 100 * number)
        yield Literal(_words(question, (span[0], century.end())), years)
    elif number != 1:  # "First" is an order by itself, like "last".
        yield Literal(_words(question, span), place=number if number <= _MAX_PLACE else None)


def _cardinal(question: Question, span: Span, amount: Decimal) -> Literal:
    start, end = span
    for power, words in _SCALES.items():
        if scale := words.match(question.plain, end):
            amount, end = amount.scaleb(power), scale.end()
            break
    if converted := to_si(amount, question.plain[end:]):
        amount, length = converted
        return Literal(_words(question, (start, end + length)), quantity=Quantity(amount, si=True))
    written = question.plain[start:end]
    is_year = written.isdecimal() and len(written) in (3, 4)
    is_place = amount == int(amount) and 0 < amount <= _MAX_PLACE
    return Literal(
        _words(question, (start, end)),
        Period.years(int(amount)) if is_year else None,
        Quantity(amount),
        int(amount) if is_place else None,
    )
