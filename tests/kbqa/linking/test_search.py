import pytest

from kbqa.linking.question import Name, Question
from kbqa.linking.search import spellings
from sememe_kb import SememeKB


@pytest.mark.parametrize(
    ("typed", "lang", "is_class", "label"),
    [
        ("bodies of water", "en", True, "body of water"),
        ("Queens", "en", False, "queens"),
        ("Städte", "de", True, "stadt"),
        ("Чёрного моря", "ru", False, "чёрное море"),
        ("Анны Ахматовой", "ru", False, "анна ахматова"),
        ("Норвегии", "ru", False, "норвегия"),
    ],
)
def test_a_name_is_sought_as_its_label_spells_it(typed, lang, is_class, label):
    question = Question.parse(typed, lang)
    name = Name((0, len(question.words)), is_class)
    assert label in spellings(question, name, SememeKB.open())
