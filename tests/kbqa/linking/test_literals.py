from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbqa.errors import QuestionError
from kbqa.linking.literals import find_literals
from kbqa.linking.question import Question
from query_graph.graph import Period, Quantity


def only(text):
    (literal,) = find_literals(Question.parse(text))
    return literal


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("in 1971?", Period.years(1971)),
        ("between 1990 and 1995", Period.years(1990, 1995)),
        ("from 1914–1918", Period.years(1914, 1918)),
        ("the 1980s", Period.years(1980, 1989)),
        ("the 80’s", Period.years(1980, 1989)),
        ("the 1800s", Period.years(1800, 1899)),
        ("the 19th century", Period.years(1801, 1900)),
        ("the twenty-first century", Period.years(2001, 2100)),
        ("in 44 BC", Period.years(-43)),
        ("on July 20, 1969", Period((1969, 7, 20), (1969, 7, 21))),
        ("on 4th of July 1776", Period((1776, 7, 4), (1776, 7, 5))),
        ("in February 2024", Period((2024, 2, 1), (2024, 3, 1))),
        ("on 1999-12-31", Period((1999, 12, 31), (2000, 1, 1))),
        ("on 30 February 1999", None),
    ],
)
def test_periods(text, period):
    assert only(text).period == period


@pytest.mark.parametrize(
    ("text", "amount", "si"),
    [
        ("over 50 million people", "5e7", False),
        ("over 1,250,000", "1250000", False),
        ("more than two hundred thousand", "2e5", False),
        ("over a million", "1e6", False),
        ("more than one million", "1e6", False),
        ("1.5 billion", "1.5e9", False),
        ("below -20", "-20", False),
        ("longer than 6000km", "6e6", True),
        ("over 7 feet", "2.1336", True),
        ("taller than 6'2\"", "1.8796", True),
        ("under 2 million square kilometres", "2e12", True),
        ("under 500 km²", "5e8", True),
        ("over three hours", "10800", True),
    ],
)
def test_amounts(text, amount, si):
    assert only(text).quantity == Quantity(Decimal(amount), si)


@pytest.mark.parametrize(("text", "place"), [("the third", 3), ("the 22nd", 22), ("top five", 5)])
def test_places(text, place):
    assert only(text).place == place


@pytest.mark.parametrize("text", ["the first one", "who founded U2", "what is H2O"])
def test_words_that_only_look_like_numbers(text):
    assert find_literals(Question.parse(text)) == []


PIECES = ["1990", "-", ",", ".", " ", "and", "between ", "may", "0", "9" * 40, "th", "km", "İ", "٣"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=12).map("".join))
def test_any_text_gives_ordered_literals_inside_it_or_a_clear_error(text):
    try:
        question = Question.parse(text)
    except QuestionError:
        assert not any(c.isprintable() and not c.isspace() for c in text)
        return
    edges = [0, *(n for lit in find_literals(question) for n in lit.span), len(question.words)]
    assert question.words and all(a <= b for a, b in pairwise(edges))


@pytest.mark.parametrize(
    ("text", "lang", "amount"),
    [
        ("mehr als 1.500.000 Einwohner", "de", 1_500_000),
        ("mehr als 2,5 Millionen Einwohner", "de", 2_500_000),
        ("plus de 500 000 habitants", "fr", 500_000),
        ("más de 2 mil millones", "es", 2_000_000_000),
        ("больше 3 миллионов жителей", "ru", 3_000_000),
        ("выше 8 км", "ru", 8000),
        ("人口超过100万的城市", "zh", 1_000_000),
        ("人口が1億を超える国", "ja", 100_000_000),
    ],
)
def test_amounts_as_each_language_writes_them(text, lang, amount):
    (literal,) = find_literals(Question.parse(text, lang))
    assert literal.quantity.amount == amount


def test_years_cut_short_or_set_in_chinese():
    assert only("back in '87").period == Period.years(1987)
    (literal,) = find_literals(Question.parse("谁是1971年的总统", "zh"))
    assert literal.period == Period.years(1971)
