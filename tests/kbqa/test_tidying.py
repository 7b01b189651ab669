import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbqa import InputError, QuestionError
from kbqa.tidying import MAX_CHARACTERS, language_code, tidy


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("  who\u00a0wrote \t Hamlet?\r\n", "who wrote Hamlet?"),
        ("pls tell me who wrote Hamlet", "who wrote Hamlet"),
        ("Hi, can you please tell me: who wrote Hamlet? Thanks!", "who wrote Hamlet"),
        ("PLEASE TELL ME WHO WROTE HAMLET", "WHO WROTE HAMLET"),
        ("I’d like to know the capital of Spain please", "the capital of Spain"),
        ("“Who wrote Hamlet?”", "Who wrote Hamlet?"),
        ("\ufeffwho wrote Ham\u00adlet\u200b", "who wrote Hamlet"),
        ("who wrote \x1b[1mHamlet\x1b[0m", "who wrote Hamlet"),
        ("ｗｈｏ wrote Les Mise\u0301rables", "who wrote Les Misérables"),
    ],
)
def test_noise_goes(typed, text):
    assert tidy(typed).text == text


@pytest.mark.parametrize(
    "question",
    [
        "Who wrote Yes Please",
        "Tell Me Why release date",
        "Please Please Me singer",
        "Hello Kitty creator",
        "tell me about Spain",
        '"Jaws" or "Alien"',
    ],
)
def test_titles_stay(question):
    assert tidy(question).text == question


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "empty; ask one"),
        (" \n\u200b\x00", "empty; ask one"),
        ("x" * 1001, "has 1,001 characters; shorten it to 1,000"),
        (None, "NoneType, not text"),
    ],
)
def test_what_is_no_question(typed, message):
    with pytest.raises(QuestionError, match=message):
        tidy(typed)


def test_the_limit_itself_is_allowed():
    assert len(tidy("x" * MAX_CHARACTERS).text) == MAX_CHARACTERS


_PIECES = st.sampled_from(["pls ", "tell me ", " thanks", '"', "?", " ", "e\u0301", "\x1b[0m"])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(_PIECES | st.text(max_size=3), max_size=8).map("".join))
def test_each_character_leads_back_to_what_was_typed(typed):
    try:
        tidied = tidy(typed)
    except QuestionError:
        assert not any(char.isalpha() for char in typed.replace("\x1b[0m", ""))
        return
    assert len(tidied.origins) == len(tidied.text) > 0
    assert list(tidied.origins) == sorted(tidied.origins)
    for place, char in enumerate(tidied.text):
        if char.isascii() and char.isalnum():
            assert tidy(typed[slice(*tidied.typed_span(place, place + 1))]).text == char


def test_language_codes():
    assert [language_code(code) for code in (" DE ", "pt_BR")] == ["de", "pt-br"]
    assert [language_code(code) for code in (None, "", "auto")] == [None] * 3
    with pytest.raises(InputError, match="not a language code"):
        language_code('en") } DROP')
