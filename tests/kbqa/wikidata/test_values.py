import pytest

from kbqa.result import Answer
from kbqa.wikidata.kb import Term
from kbqa.wikidata.values import to_answer
from query_graph.schema import Datatype
from query_graph.terms import ENTITY


def literal(value):
    return Term("literal", str(value))


@pytest.mark.parametrize(
    ("stored", "precision", "value", "label"),
    [
        ("1961-08-04", 11, "1961-08-04", "4 August 1961"),
        ("1961-08-01", 10, "1961-08", "August 1961"),
        ("1961-01-01", 9, "1961", "1961"),
        ("1960-01-01", 8, "1960", "1960s"),
        ("0701-01-01", 7, "0701", "8th century"),
        ("2000-01-01", 7, "2000", "20th century"),
        ("-1200-01-01", 7, "-1200", "12th century BCE"),
        ("-2500-01-01", 6, "-2500", "3rd millennium BCE"),
        ("-0043-03-15", 11, "-0043-03-15", "15 March 44 BCE"),
        ("0000-01-01", 9, "0000", "1 BCE"),
        ("-13798000000-01-01", 3, "-13798000000", "about 13,798,000,000 BCE"),
    ],
)
def test_dates_are_cut_to_their_precision(stored, precision, value, label):
    row = {"x": literal(f"{stored}T00:00:00Z"), "precision": literal(precision)}
    assert to_answer(row, Datatype.TIME) == Answer(value, label, "date")


@pytest.mark.parametrize(
    ("stored", "unit", "answer"),
    [
        ("+8848.86", "Q11573", Answer(8848.86, "8,848.86 metre", "number", "metre")),
        ("3700577.0", "Q199", Answer(3700577, "3,700,577", "number")),
        ("5972" + "0" * 21, "Q199", Answer(5.972e24, "5.972e+24", "number")),
    ],
)
def test_numbers_carry_their_unit(stored, unit, answer):
    row = {"x": literal(stored), "unit": Term("iri", ENTITY + unit), "label0": literal("metre")}
    assert to_answer(row, Datatype.QUANTITY) == answer


@pytest.mark.parametrize("stored", ["Point(-58.38 -34.6)", "POINT(-58.38 -34.6)"])
def test_a_point_reads_as_latitude_and_longitude(stored):
    answer = to_answer({"x": literal(stored)}, Datatype.TEXT)
    assert (answer.value, answer.label) == (stored, "34.6° S, 58.38° W")


def test_an_item_takes_its_best_label_or_else_its_id():
    item = {"x": Term("iri", ENTITY + "Q42")}
    labelled = item | {"label2": literal("worse"), "label1": literal("Douglas Adams")}
    assert to_answer(labelled, Datatype.ITEM).label == "Douglas Adams"
    assert to_answer(item, Datatype.ITEM).label == "Q42"
