import pytest

from kbqa import Conversation, InputError, Status
from kbqa.conversation.completion import suggest
from tests.running import answerer

PRESIDENT = "Who was US president in 1971?"
CAPITAL = "What is the capital of France?"


def talk(*questions):
    conversation = Conversation(answerer())
    return [conversation.ask(question) for question in questions][-1]


@pytest.mark.parametrize(
    ("questions", "asked", "answer"),
    [
        ([PRESIDENT, "where was he born?"], "where was Richard Nixon born?", "Yorba Linda"),
        ([PRESIDENT, "and his wife?"], "What is Richard Nixon's wife?", "Pat Nixon"),
        ([PRESIDENT, "and in 1990?"], "Who was US president in 1990?", "George H. W. Bush"),
        ([PRESIDENT, "WHAT ABOUT 1863"], "Who was US president in 1863?", "Abraham Lincoln"),
        (
            [PRESIDENT, "where was he born?", "and in 1990?"],
            "Who was US president in 1990?",
            "George H. W. Bush",
        ),
        ([CAPITAL, "what about Spain?"], "What is the capital of Spain?", "Madrid"),
        ([CAPITAL, "and Georgia?"], "What is the capital of Georgia?", "Tbilisi"),
        (["What is the capital of Texas?", "and Georgia?"], None, "Atlanta"),
        (
            ["What is the capital of Germany?", "and the population?"],
            "What is the population of Germany?",
            "83,500,000",
        ),
        (
            ["What is the population of Japan?", "what is its capital?", "and its currency?"],
            "What is Japan's currency?",
            "Japanese yen",
        ),
        (
            ["Who was the wife of Richard Nixon?", "When was he born?"],
            "When was Richard Nixon born?",
            "9 January 1913",
        ),
        ([CAPITAL, "And who wrote Hamlet?"], "who wrote Hamlet?", "William Shakespeare"),
    ],
)
def test_follow_ups(questions, asked, answer):
    result = talk(*questions)
    assert str(result) == answer
    assert asked in (None, result.question)


@pytest.mark.parametrize(
    ("questions", "reason"),
    [
        (["and in 1990?"], "no earlier question"),
        (["Where was he born?"], 'nothing said so far fits "he"'),
        ([PRESIDENT, "Where was she born?"], 'nothing said so far fits "she"'),
        ([PRESIDENT, "Who wrote Zzyzx Qwop?", "Where was he born?"], "nothing said so far"),
        (["Who wrote Zzyzx Qwop?", "what about Hamlet?"], "was not understood"),
    ],
)
def test_an_unclear_follow_up_is_not_guessed(questions, reason):
    result = talk(*questions)
    assert result.status == Status.NOT_UNDERSTOOD and reason in result.reason


def test_one_of_several_is_not_guessed():
    result = talk("What languages are spoken in Switzerland?", "Where is it spoken?")
    assert result.status == Status.NOT_UNDERSTOOD and '"it" could be French, ' in result.reason


@pytest.mark.parametrize("question", ["How many planets are there?", "Who wrote It?"])
def test_not_every_pronoun_refers_back(question):
    assert talk(CAPITAL, question).question == question


def test_a_namesake_can_be_picked_and_unpicked():
    conversation = Conversation(answerer())
    first = str(conversation.ask("What is the capital of Georgia?"))
    assert {first, str(conversation.choose_namesake(1))} == {"Atlanta", "Tbilisi"}
    assert str(conversation.choose_namesake(1)) == first
    with pytest.raises(InputError, match="no namesake 9"):
        conversation.choose_namesake(9)


def test_a_picked_reading_stays_picked_until_all_is_forgotten():
    conversation = Conversation(answerer())
    second = conversation.ask(CAPITAL).explanation.readings[1].reading
    assert conversation.choose_reading(2).reading == second
    assert conversation.with_evidence().reading == second
    conversation.forget()
    with pytest.raises(InputError, match="nothing has been asked"):
        conversation.with_evidence()


def test_completion_takes_in_the_words_already_typed():
    best = suggest(answerer().knowledge_base, "when was abraham lin", "en")[0]
    assert best == ("Abraham Lincoln", len("abraham lin"))
    assert suggest(answerer().knowledge_base, "", "en") == []
