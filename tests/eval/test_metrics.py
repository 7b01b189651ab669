import pytest

from eval.metrics import Convention, mean, official, score
from eval.values import comparable

NONE, A, AB, BCD = map(frozenset, ("", "a", "ab", "bcd"))


@pytest.mark.parametrize("convention", Convention)
def test_the_conventions_agree_where_there_is_a_gold_answer(convention):
    assert score(AB, BCD, convention) == pytest.approx((1 / 2, 1 / 3, 2 / 5))
    assert score(NONE, A, convention) == (0, 0, 0)


@pytest.mark.parametrize(
    ("convention", "declined", "answered"),
    [
        (Convention.SOROKIN, (0, 1, 0), (0, 1, 0)),
        (Convention.WWQ, (0, 0, 0), (0, 0, 0)),
        (Convention.GERBIL, (1, 1, 1), (0, 0, 0)),
    ],
)
def test_each_convention_scores_an_empty_gold_set_its_own_way(convention, declined, answered):
    assert score(NONE, NONE, convention) == declined
    assert score(A, NONE, convention) == answered
    assert score(None, NONE, convention) == (0, 0, 0)


def test_qalds_f1_rewards_declining_but_not_failing():
    declining = official([(A, A), (NONE, A)], Convention.GERBIL)
    failing = official([(A, A), (None, A)], Convention.GERBIL)
    assert declining["f1"].value == failing["f1"].value == 50
    assert (declining["f1_qald"].value, failing["f1_qald"].value) == (66.7, 50)


def test_exact_match_needs_equal_sets():
    pairs = [(A, A), (AB, A), (NONE, NONE), (None, NONE)]
    assert official(pairs, Convention.WWQ)["exact_match"].value == 50


def test_the_interval_is_the_binomial_one_and_repeats():
    figure = mean([0, 1] * 200)  # The standard error is 2.5 points.
    assert (figure.value, figure.questions) == (50, 400)
    assert (figure.low, figure.high) == pytest.approx((45.1, 54.9), abs=0.5)
    assert mean([0, 1] * 200) == figure


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("http://www.wikidata.org/entity/Q42", "Q42"),
        ("+1961-08-04T00:00:00Z", "1961-08-04"),
        ("1961-08-01T00:00:00Z", "1961-08"),
        ("1961-00-00T00:00:00Z", 1961),
        ("-0044-03-15T00:00:00Z", "-0044-03-15"),
        ("8.848e3", 8848.0),
        ("0.30000000000000004", "+.3"),
        (True, "true"),
    ],
)
def test_spellings_of_one_value_are_equal(first, second):
    assert comparable(first) == comparable(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [("1961-08-04", "1961"), ("1961-01-04", "1961-04"), (8_000_000_001, 8_000_000_002), (True, 1)],
)
def test_different_values_stay_different(first, second):
    assert comparable(first) != comparable(second)
