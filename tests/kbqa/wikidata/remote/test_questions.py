"""Whole questions, with the packaged model, through each remote back end."""

import json
import re

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from pyoxigraph import Literal
from typer.testing import CliRunner

from cli.main import app
from kbqa import KBQA
from kbqa.errors import KBError
from kbqa.result import Status
from kbqa.wikidata.connect import open_kb
from kbqa.wikidata.remote.label_lookup import lookup_query
from query_graph.terms import with_prefixes
from tests.kbqa.sample_questions import CASES
from tests.servers.faults import FAULTS, FINAL, RETRIED, SLOW
from tests.servers.limits import Limits

QUESTIONS = [question for question, _ in CASES]
CAPITAL = "What is the capital of France?"


@pytest.fixture(scope="module")
def embedded():
    answerer = KBQA("sample")
    return {question: answerer.ask(question) for question in QUESTIONS}


@pytest.fixture(scope="module")
def ask():
    """Asks any KB that has the sample's properties, without loading the model each time."""
    answerer = KBQA("sample")

    def ask(kb, question, **options):
        answerer._reader.kb = kb
        return answerer.ask(question, **options)

    return ask


@pytest.fixture
def wikidata_v2(server):
    server.fail("v1", "410")
    return "wikidata"


@pytest.mark.parametrize("backend", ["sample_oxigraph", "sample_virtuoso", "wikidata_v2"])
def test_the_samples_questions_get_the_embedded_answers(backend, request, embedded):
    def gist(result):
        return result.question, result.status, result.answers

    results = KBQA(request.getfixturevalue(backend)).ask_many(QUESTIONS)
    assert list(map(gist, results)) == [gist(embedded[question]) for question in QUESTIONS]


def test_a_repeated_question_makes_no_request_even_in_a_new_run(server, cache):
    first = KBQA("wikidata").ask(CAPITAL, evidence=True)
    assert str(first) == "Paris" and first.evidence
    server.visits.clear()
    assert KBQA("wikidata").ask(CAPITAL, evidence=True) == first
    assert server.visits == []


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_any_request_is_an_error_and_leaves_no_trace(
    ask, server, cache, monkeypatch, set_minute, fault
):
    # It has no answer, so that its rival readings are probed: the likeliest place for a slide.
    question = "When did Barack Obama die?"
    set_minute(0.1)
    with monkeypatch.context() as patch:
        patch.setenv("KBQA_CACHE_HOURS", "0")
        expected = ask(open_kb("wikidata"), question)
    assert expected.status == Status.NO_DATA
    queries = server.count("v1")

    with monkeypatch.context() as patch:
        patch.setenv("KBQA_TIMEOUT", "0.5" if fault in SLOW else "60")
        kb = open_kb("wikidata")
    # The good replies are cached, so each round gets one request further than the last.
    for service, spared in [("api", 0), ("v1", 0), *[("v1", 1)] * (queries - 1)]:
        server.heal()
        server.fail(service, fault, after=spared)
        server.fail("v2", fault)
        result = ask(kb, question)
        assert (result.status, result.reading) == (Status.ERROR, None)
        assert re.search((RETRIED | FINAL).get(fault, "timed out"), result.reason)
    server.heal()
    assert ask(open_kb("wikidata"), question) == expected


@pytest.mark.parametrize("fault", RETRIED)
def test_a_passing_fault_in_every_request_changes_nothing(ask, server, fault):
    expected = ask(open_kb("wikidata"), CAPITAL)
    server.fail("api", fault, times=2)
    for _ in range(server.count("v1")):
        server.fail("v1", fault, times=1)
        server.fail("v1", lambda good: good, times=1)
    assert ask(open_kb("wikidata"), CAPITAL) == expected
    assert str(expected) == "Paris"


def test_without_a_network_the_user_is_sent_to_the_sample():
    with pytest.raises(KBError, match="--kb sample"):
        KBQA("wikidata")


def test_a_batch_at_the_limits_is_answered_and_never_banned(
    server, embedded, set_minute, monkeypatch, tmp_path
):
    monkeypatch.delenv("KBQA_CONTACT")  # For the strictest limit: 10 searches a minute.
    server.limits = Limits(minute=0.3)
    set_minute(0.6)
    questions = QUESTIONS[:20]
    file = tmp_path / "questions.txt"
    file.write_text("\n".join(questions), encoding="utf-8")
    done = CliRunner().invoke(app, ["batch", str(file), "--kb", "wikidata", "--parallel", "8"])
    assert done.exit_code == 0, done.output
    statuses = [json.loads(line)["status"] for line in done.stdout.splitlines()]
    assert statuses == [embedded[question].status for question in questions]
    assert server.count("api") >= 20 and not server.limits.is_banned


_SYNTAX = ['"', "'", "\\", "\\u0022", "\n", "}", "{", "#", "@en", "^^", '"""', " UNION ", "?x", ">"]
_texts = st.lists(st.sampled_from([*_SYNTAX, " France ", "zq"]) | st.text(max_size=3), max_size=6)
_examples = settings(
    max_examples=25,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def _without_strings(query):
    return re.sub(r'(?:"(?:[^"\\\n\r]|\\")*"(?:@[a-z]+)? ?)+', '""', query)


@_examples
@given(_texts)
@example(['zq"@en } ?item ?p ?o } #'])
def test_a_questions_text_enters_only_the_strings_of_a_label_look_up(ask, server, pieces):
    server.visits.clear()
    kb = open_kb(f"{server.url}/v1/sparql")
    result = ask(kb, f"What is the capital of France{''.join(pieces)}zq?", lang="en", evidence=True)
    assert result.status != Status.ERROR and server.visits
    look_up = _without_strings(lookup_query("paris", "en"))
    for query in (visit.parameters["query"] for visit in server.visits):
        assert _without_strings(query) == look_up or (query.isascii() and "zq" not in query.lower())


def _queries_and_result(ask, file, turtle, **options):
    file.write_text(with_prefixes(turtle), encoding="utf-8")
    kb, sent = open_kb(file), []
    select = kb.select
    kb.select = lambda query: sent.append((query, select(query))) or sent[-1][1]
    return sent, ask(kb, CAPITAL, **options)


FRANCE = """wd:Q142 rdfs:label "France"@en; wikibase:sitelinks 400; wdt:P31 wd:Q6256;
    schema:description "country in Western Europe"@en; wdt:P36 wd:Q90;
    p:P36 [ a wikibase:BestRank; ps:P36 wd:Q90 ] ."""


@_examples
@given(_texts)
def test_no_label_enters_a_query(ask, tmp_path, pieces):
    def queries(label):
        turtle = f"{FRANCE} wd:Q90 rdfs:label {Literal(label, language='en')} ."
        sent, result = _queries_and_result(ask, tmp_path / "a.ttl", turtle, evidence=True)
        assert [answer.label for answer in result.answers] == [label]
        return [query for query, _ in sent]

    assert queries("zq" + "".join(pieces).replace("France", "")) == queries("Paris")


def test_a_hubs_edges_and_namesakes_are_never_listed(ask, tmp_path):
    crowd = [f"wd:Q{n} wdt:P17 wd:Q142; wdt:P1376 wd:Q142 ." for n in range(10_000, 13_000)]
    crowd += [f'wd:Q{n} rdfs:label "France"@en; wikibase:sitelinks 3 .' for n in range(1000, 1200)]
    sent, result = _queries_and_result(ask, tmp_path / "a.ttl", "\n".join([FRANCE, *crowd]))
    assert [answer.value for answer in result.answers] == ["Q90"]
    assert sum(len(rows) for _, rows in sent) < 60
