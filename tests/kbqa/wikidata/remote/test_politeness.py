import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from kbqa.errors import InputError, KBError
from kbqa.wikidata.connect import open_kb
from tests.servers.limits import Limits
from tests.servers.probes import CAPITAL, finds_paris


def test_every_request_names_kbqa_and_the_contact(server, wikidata):
    assert finds_paris(wikidata) and finds_paris(wikidata, "api")
    for visit in server.visits:
        assert re.fullmatch(r"kbqa/\S+ \(someone@example\.org\) SPARQLWrapper/\S+", visit.agent)
    assert "maxlag" not in server.visits[1].parameters


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("KBQA_CONTACT", "me@example.org\r\nX-Other: 1"),
        ("KBQA_CONTACT", "mé@example.org"),
        ("KBQA_TIMEOUT", "soon"),
        ("KBQA_TIMEOUT", "nan"),
        ("KBQA_PARALLEL", "0"),
        ("KBQA_RATE", "-1"),
        ("KBQA_CACHE_HOURS", "inf"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(InputError, match=variable):
        open_kb("wikidata")


@pytest.mark.parametrize("spec", ["wikidata", "{url}/v1/sparql"])
def test_one_searchs_names_take_one_round_trip(server, spec):
    server.delay = 0.5
    kb = open_kb(spec.format(url=server.url))
    hits = kb.search(["paris", "france", "mars", "paris", "jupiter"], "en", 1)
    assert [found[0].id for found in hits] == ["Q90", "Q142", "Q111", "Q90", "Q319"]
    assert (len(server.visits), server.round_trips()) == (4, 1)


def test_parallelism_is_bounded_across_kbs(server, set_minute):
    set_minute(60)
    server.delay = 0.3
    kbs = [open_kb("wikidata"), open_kb("wikidata")] * 6
    with ThreadPoolExecutor(12) as pool:
        assert all(pool.map(finds_paris, kbs))
    assert server.most_parallel() == 4


def test_without_a_contact_searches_are_slower_but_never_refused(server, set_minute, monkeypatch):
    monkeypatch.delenv("KBQA_CONTACT")
    monkeypatch.setenv("KBQA_TIMEOUT", "1")  # Waiting one's turn doesn't count.
    server.limits = Limits(minute=1)
    set_minute(1.3)
    kb = open_kb("wikidata")
    with kb.deadline():
        assert all(finds_paris(kb, "api") for _ in range(12))
    assert server.limits.refusals == []


def test_a_large_batch_at_the_limits_is_answered_and_never_banned(server, set_minute):
    server.limits = Limits(minute=1)
    set_minute(1.1)
    kb = open_kb("wikidata")

    def question(_):
        with kb.deadline():
            return finds_paris(kb, "api") and finds_paris(kb) and finds_paris(kb)

    with ThreadPoolExecutor(16) as pool:
        assert all(pool.map(question, range(500)))
    assert not server.limits.is_banned
    assert server.count("v2") == 0


def test_endless_refusals_stay_under_the_number_that_earns_a_ban(server, set_minute):
    minute = 0.1
    set_minute(minute)
    server.fail("api", "429-retry-after")
    kb = open_kb("wikidata")

    def question(_):
        with pytest.raises(KBError, match="429"):
            finds_paris(kb, "api")

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(question, range(55)))
    times = [visit.ended for visit in server.visits]
    assert len(times) > 200
    assert max(sum(t <= other < t + 20 * minute for other in times) for t in times) < 200


def test_the_server_does_ban_a_client_that_ignores_refusals():
    limits = Limits()
    refusals = [limits.admit("api", "tool/1") for _ in range(211)]
    assert [refusal and refusal.status for refusal in refusals] == [None] * 10 + [429] * 200 + [403]


def test_a_query_is_never_sent_as_an_update(server, wikidata):
    query = CAPITAL.replace("\nSELECT", " # add labels\nSELECT")
    assert len(wikidata.select(query)) == 1
    assert server.visits[0].parameters == {"query": query}
