"""The packaged model on the sample KB."""

import pytest

from kbqa import Status
from tests.kbqa.sample_questions import ROWS
from tests.running import answerer

CONSTRAINTS = ("entity", "type", "temporal", "order", "compare")


def values(result):
    return {answer.value for answer in result.answers}


def leaves(tree):
    return [tree.text, *(text for child in tree.children for text in leaves(child))]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["question"])
def test_questions_that_training_never_saw(row):
    assert values(answerer().ask(row["question"])) == set(row["answers"])


@pytest.mark.parametrize("kind", CONSTRAINTS)
def test_each_constraint_is_at_work(kind):
    results = (answerer().ask(r["question"], explain=True) for r in ROWS if r["kind"] == kind)
    nodes = [text for result in results for text in leaves(result.explanation.graph)]
    assert any(text.startswith(f"{kind}: ") for text in nodes)


@pytest.mark.parametrize(
    "question", ["When did Barack Obama die?", "Where did Joe Biden die?", "Who discovered Mars?"]
)
def test_a_missing_fact_does_not_slide_to_another(question):
    assert answerer().ask(question).status == Status.NO_DATA


@pytest.mark.parametrize(
    "question",
    [
        "tell me a joke",
        "what is 17 times 4",
        "What is the capital of Zxqvlandia?",
        "What was the capital of Peru in 1800?",
        "Who did not write Emma?",
        "List the mountainous countries in Africa",
        "Where was Gwendolyn Obama born?",
    ],
)
def test_no_answer_is_better_than_a_wrong_one(question):
    assert not answerer().ask(question).answers


@pytest.mark.parametrize(
    ("lang", "question"),
    [
        ("en", "What is the captial of Peru?"),
        ("en", "what is the capital of peru"),
        ("de", "Was ist die Hauptstadt von Peru?"),
        ("es", "¿Cuál es la capital de Perú?"),
        ("fr", "Quelle est la capitale de Peru ?"),
        ("it", "Qual è la capitale del Perù?"),
        ("nl", "Wat is de hoofdstad van Peru?"),
        ("pt", "Qual é a capital do Peru?"),
    ],
)
def test_the_language_is_detected_and_a_slip_forgiven(lang, question):
    result = answerer().ask(question)
    assert (result.lang, [answer.label for answer in result.answers]) == (lang, ["Lima"])


@pytest.mark.parametrize(
    ("lang", "question"),
    [
        ("ru", "Какая столица Перу?"),
        ("zh", "秘鲁的首都是哪里"),
        ("ja", "ペルーの首都はどこ"),
    ],
)
def test_other_scripts_are_read_given_the_item(lang, question):
    name = {"ru": "Перу", "zh": "秘鲁", "ja": "ペルー"}[lang]  # The sample has no such labels.
    result = answerer().ask(question, items={name: "Q419"})
    assert (result.lang, [answer.label for answer in result.answers]) == (lang, ["Lima"])
