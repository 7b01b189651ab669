"""`from kbqa import KBQA`, as a program or a notebook uses it."""

import itertools
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.resources import files
from urllib.parse import unquote

import pandas as pd
import pytest

import kbqa
from kbqa import KBQA, Answer, Entity, Result, Status
from tests.running import answerer

QUESTIONS = {
    "What is the capital of France?": "Paris",
    "Who wrote Hamlet?": "William Shakespeare",
    "When was Abraham Lincoln born?": "12 February 1809",
    "What is the population of Germany?": "83,500,000",
    "What is the capital of Côte d'Ivoire?": "Yamoussoukro",
    "Who was Barack Obama's wife?": "Michelle Obama",
    "What currency does Japan use?": "Japanese yen",
}
HABITS = {
    "no question mark": lambda text: text.rstrip("?"),
    "many question marks": lambda text: text + " ?? ",
    "capitals": str.upper,
    "lower case": str.lower,
    "curly quotes": lambda text: text.replace("'", "’"),
    "odd spaces": lambda text: "\t" + text.replace(" ", " \u00a0") + "\u200b\r\n",
    "courtesy": lambda text: f"pls tell me {text[0].lower()}{text[1:]} thanks!",
}


def test_a_result_has_the_documented_fields():
    result = answerer().ask("What is the capital of France?")
    fields = json.loads(json.dumps(result.to_dict()))
    assert fields["status"] == "answered"
    assert fields["answers"] == [{"value": "Q90", "label": "Paris", "kind": "item"}]
    assert fields["entities"][0].items() >= {"id": "Q142", "start": 23, "end": 29}.items()
    assert (fields["kb"], fields["lang"], fields["format_version"]) == ("sample", "en", 1)
    assert "France" in fields["reading"] and 0.3 < fields["confidence"] <= 1


def test_the_sparql_gives_the_answers_and_the_link_holds_it():
    result = answerer().ask("What languages are spoken in Switzerland?")
    rows = answerer().knowledge_base.select(result.sparql)
    assert len(rows) == 4
    assert {row["x"].value.rpartition("/")[2] for row in rows} == {a.value for a in result.answers}
    site, _, query = result.query_url.partition("#")
    assert (site, unquote(query)) == ("https://query.wikidata.org/", result.sparql)


@pytest.mark.parametrize("habit", HABITS)
def test_questions_as_people_type_them(habit):
    for question, label in QUESTIONS.items():
        clean, typed = answerer().ask(question), answerer().ask(HABITS[habit](question))
        assert str(typed) == label
        assert (typed.sparql, typed.confidence) == (clean.sparql, clean.confidence)


def test_curly_and_straight_quotation_marks_are_alike():
    straight, curly = (answerer().ask(f"Who wrote {name}?") for name in ('"Hamlet"', "“Hamlet”"))
    assert straight.entities and replace(curly, question=straight.question) == straight


def test_a_name_is_located_in_the_text_as_typed():
    result = answerer().ask("  pls tell me the capital of  Co\u0302te d’Ivoire")
    assert [result.question[e.start : e.end] for e in result.entities] == ["Co\u0302te d’Ivoire"]


def test_a_declined_question_says_what_was_and_was_not_understood():
    result = answerer().ask("What is the capital of Zzyzxland?")
    assert (result.status, result.answers, result.sparql) == (Status.NOT_UNDERSTOOD, (), None)
    assert "Zzyzxland" in result.reason
    result = answerer().ask("What is the capital of France 7654321?")
    assert result.status == Status.NOT_UNDERSTOOD and "7654321" in result.reason
    assert "France" in result.reading and result.entities[0].id == "Q142"


def test_names_can_be_settled():
    question = "What is the capital of Georgia?"
    assert str(answerer().ask(question, items={"georgia": "Q230"})) == "Tbilisi"
    assert str(answerer().ask(question, items={"Georgia": "Q1428"})) == "Atlanta"


def test_another_reading_can_be_chosen():
    first = answerer().ask("What is the capital of France?", explain=True)
    readings = [each.reading for each in first.explanation.readings]
    assert first.reading == readings[0]
    assert answerer().ask(first.question, reading=2).reading == readings[1] != readings[0]


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: answerer().ask(" "), kbqa.QuestionError),
        (lambda: answerer().ask(None), kbqa.QuestionError),
        (lambda: answerer().ask("Who wrote Hamlet?", "English"), kbqa.InputError),
        (lambda: answerer().ask("Who wrote Hamlet?", reading=99), kbqa.InputError),
        (lambda: answerer().ask("Who wrote Hamlet?", items={"Ham": "Q1"}), kbqa.InputError),
        (lambda: answerer().ask("Who wrote Hamlet?", items={"Hamlet": "} x"}), kbqa.InputError),
        (lambda: answerer().ask_many("Who wrote Hamlet?"), kbqa.InputError),
        (lambda: answerer().ask_many([], parallel=0), kbqa.InputError),
        (lambda: KBQA("no-such-store"), kbqa.KBError),
        (lambda: KBQA("sample", model="no-such-model"), kbqa.ModelError),
    ],
)
def test_errors_are_one_family(call, error):
    with pytest.raises(kbqa.KBQAError) as caught:
        call()
    assert caught.type is error and "\n" not in str(caught.value)


@pytest.mark.parametrize("parallel", [1, 3])
def test_ask_many_is_lazy_and_keeps_the_order(parallel):
    read = []
    endless = (read.append(question) or question for question in itertools.cycle(QUESTIONS))
    results = answerer().ask_many(endless, parallel=parallel)
    assert read == []
    assert [str(result) for result in itertools.islice(results, 7)] == list(QUESTIONS.values())
    assert len(read) < 7 + parallel


def test_threads_share_an_answerer():
    def ask(question):
        return answerer().ask(question, explain=True, evidence=True)

    alone = list(map(ask, QUESTIONS))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, [*QUESTIONS] * 8)) == alone * 8


def test_results_go_into_a_data_frame():
    column = pd.Series(["What is the population of Germany?", None, "Who wrote Hamlet?"])
    frame = pd.DataFrame(result.to_row() for result in answerer().ask_many(column))
    assert list(frame.status) == ["answered", "error", "answered"]
    assert (frame.value[0], frame.answer[2]) == (83_500_000, "William Shakespeare")
    whole = pd.DataFrame(answerer().ask_many(column))
    assert whole.answers[2][0]["value"] == "Q692"


def test_results_can_be_kept():
    result = answerer().ask("Who wrote Hamlet?", explain=True, evidence=True)
    assert {pickle.loads(pickle.dumps(result))} == {result}


def test_a_notebook_shows_links_and_runs_nothing():
    html = answerer().ask("Who wrote Hamlet?", evidence=True)._repr_html_()
    assert '<a href="https://www.wikidata.org/wiki/Q692">William Shakespeare</a>' in html
    assert "Hamlet, author: William Shakespeare" in html
    tag = "<script>"
    answers, entities = (Answer(tag, tag, "item"),) * 25, (Entity(tag, tag, tag, 0, 8),)
    html = Result(tag, Status.ANSWERED, tag, answers, tag, tag, 1, entities, tag)._repr_html_()
    assert tag not in html and "&lt;script&gt;" in html and "25 in all" in html


def test_a_program_can_end_with_questions_under_way():
    code = """if True:
        import time
        from kbqa.streams import ordered_map
        from sememe_kb.encoder import Encoder

        encoder = Encoder.load()

        def work(seconds):
            end = time.monotonic() + seconds
            while time.monotonic() < end:
                encoder.encode("Who wrote Hamlet?")

        results = ordered_map(work, [0.6, 1.2, 1.2, 1.2], parallel=4)
        next(results)
    """
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_importing_is_silent_and_light():
    code = """if True:
        import sys, kbqa
        assert "numpy" not in sys.modules
        assert str(kbqa.KBQA("sample").ask("Who wrote Hamlet?")) == "William Shakespeare"
        assert not {"torch", "transformers", "rdflib", "rich", "typer"} & set(sys.modules)
    """
    answerer()  # A machine's first run reports its download.
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert files("kbqa").joinpath("py.typed").is_file()
