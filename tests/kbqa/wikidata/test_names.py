import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbqa.wikidata.names import normalise


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The Beatles", "beatles"),
        ("Beyoncé", "BEYONCE"),
        ("U.S.A.", "usa"),
        ("Jay-Z", "jay z"),
        ("O’Neill", "o'neill"),
        ("Łódź", "lodz"),
        ("Straße", "STRASSE"),
        ("İstanbul", "istanbul"),
        ("Tom & Jerry", "tom and jerry"),
        ("ＮＡＳＡ\u00a0", "nasa"),
        ("Пётр", "петр"),
    ],
)
def test_spellings_of_one_name(one, other):
    assert normalise(one) == normalise(other) != ""


@pytest.mark.parametrize(
    ("one", "other"), [("C++", "C"), ("C#", "C"), ("The", ""), ("ガス", "カス"), ("काम", "कम")]
)
def test_different_names(one, other):
    assert normalise(one) != normalise(other)


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)
