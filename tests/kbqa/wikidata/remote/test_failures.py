"""Every failure ends in the right answer or in an error with its cause, and is never cached."""

import socket
import time
from email.utils import formatdate
from urllib.parse import urlencode

import pytest

from kbqa.errors import InputError, KBError
from kbqa.wikidata.connect import open_kb
from kbqa.wikidata.remote import service as service_module
from kbqa.wikidata.remote import transport
from tests.servers import engines
from tests.servers.faults import FAULTS, FINAL, RETRIED, SLOW, Response, too_many_requests
from tests.servers.probes import CAPITAL, finds_paris

GONE = ("404", "410", "502", "html-200")
each_service = pytest.mark.parametrize("service", ["v1", "api"])


def test_each_fault_is_covered():
    assert {*RETRIED, *FINAL, *SLOW} == set(FAULTS)


@each_service
@pytest.mark.parametrize("fault", RETRIED)
def test_a_passing_fault_ends_in_the_right_answer(server, wikidata, service, fault):
    server.fail(service, fault, times=2)
    assert finds_paris(wikidata, service)
    assert [visit.service for visit in server.visits] == [service] * 3


@each_service
@pytest.mark.parametrize(("fault", "cause"), (RETRIED | FINAL).items())
def test_a_lasting_fault_is_an_error_and_is_not_cached(server, wikidata, service, fault, cause):
    server.fail(service, fault)
    server.fail("v2", fault)
    with pytest.raises(KBError, match=cause) as raised:
        finds_paris(wikidata, service)
    assert str(raised.value).isprintable()
    assert server.count(service) == (4 if fault in RETRIED else 1)
    assert bool(server.count("v2")) == (service == "v1" and fault in GONE)
    server.heal()
    assert finds_paris(wikidata, service)


@each_service
@pytest.mark.parametrize("fault", SLOW)
def test_a_slow_server_runs_into_the_deadline(server, cache, monkeypatch, service, fault):
    monkeypatch.setenv("KBQA_TIMEOUT", "0.3")
    server.fail(service, fault, times=1)
    with pytest.raises(KBError, match=r"within 0\.3 s.*KBQA_TIMEOUT"):
        finds_paris(open_kb("wikidata"), service)
    monkeypatch.delenv("KBQA_TIMEOUT")
    assert finds_paris(open_kb("wikidata"), service)
    assert [visit.service for visit in server.visits] == [service] * 2


def test_a_questions_requests_share_the_deadline(server, monkeypatch):
    monkeypatch.setenv("KBQA_TIMEOUT", "1")
    server.delay = 0.2
    kb = open_kb("wikidata")
    with pytest.raises(KBError, match="within 1 s"), kb.deadline():
        for _ in range(6):
            kb.search(["paris"], "en", 1)
    assert finds_paris(kb)


def test_one_failed_name_fails_the_whole_search(server, wikidata):
    server.fail("api", "403", times=1, after=1)
    with pytest.raises(KBError, match="403"):
        wikidata.search(["paris", "france", "mars"], "en", 5)


@pytest.mark.parametrize("fault", GONE)
def test_the_other_service_takes_over_and_stays(server, fault):
    server.fail("v1", fault)
    kb = open_kb("wikidata")
    assert finds_paris(kb)
    tried = server.count("v1")
    assert finds_paris(kb)
    assert (server.count("v1"), server.count("v2")) == (tried, 2)
    server.heal()
    server.fail("v2", fault)
    assert finds_paris(kb)


def test_the_other_service_takes_over_from_an_unreachable_one(server, closed_url, monkeypatch):
    monkeypatch.setenv("KBQA_SPARQL_URLS", f"{closed_url}/sparql {server.url}/v2/sparql")
    assert finds_paris(open_kb("wikidata"))


@each_service
def test_no_network_points_to_the_sample(service):
    kb = open_kb(None)
    for _ in range(30):  # More than the allowance of errors or searches, with no wait for either.
        with pytest.raises(KBError, match=r"can't be reached.*--kb sample"):
            finds_paris(kb, service)


def test_a_network_that_swallows_packets_is_noticed_before_the_deadline(monkeypatch):
    monkeypatch.setattr(service_module, "_CONNECT_SECONDS", 0.2)
    monkeypatch.setenv("KBQA_TIMEOUT", "10")
    with socket.create_server(("127.0.0.1", 0), backlog=0) as listener:
        host, port = listener.getsockname()
        # With its queue full, the listener ignores further attempts to connect.
        with socket.create_connection((host, port)), pytest.raises(KBError, match="be reached"):
            finds_paris(open_kb(f"http://{host}:{port}/sparql"))


def test_a_slow_first_query_is_not_taken_for_a_dead_network(server, monkeypatch):
    monkeypatch.setattr(service_module, "_CONNECT_SECONDS", 0.2)
    server.delay = 0.6
    assert finds_paris(open_kb("wikidata"))
    assert len(server.visits) == 1


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_obeyed(server, wikidata, as_date):
    value = formatdate(time.time() + 2, usegmt=True) if as_date else 1
    server.fail("v1", lambda good: too_many_requests(value), times=1)
    assert finds_paris(wikidata)
    refused, answered = server.visits
    assert answered.started - refused.ended >= 0.9


def test_a_long_retry_after_stops_every_request_to_the_service(server, wikidata):
    server.fail("v1", lambda good: too_many_requests(3600), times=1)
    for kb in (wikidata, wikidata, open_kb("wikidata")):
        with pytest.raises(KBError, match="limiting our rate"):
            finds_paris(kb)
    assert len(server.visits) == 1


def test_a_ban_stops_further_requests(server, wikidata):
    server.fail("v1", "403")
    for _ in range(20):
        with pytest.raises(KBError, match="403"):
            finds_paris(wikidata)
    assert len(server.visits) == 6


@pytest.mark.parametrize("status", [301, 302, 307, 308])
@pytest.mark.parametrize("padding", [0, 5000])
def test_a_redirect_keeps_the_query(server, wikidata, status, padding):
    def redirect(good):
        form = urlencode(server.visits[-1].parameters) if server.visits[-1].method == "GET" else ""
        return Response(status, b"", headers={"Location": f"/v2/sparql?{form}".rstrip("?")})

    server.fail("v1", redirect)
    assert len(wikidata.select(CAPITAL + " " * padding)) == 1
    assert server.visits[-1].method == ("POST" if padding else "GET")


def test_an_oversized_reply_is_refused(server, wikidata, monkeypatch):
    monkeypatch.setattr(transport, "MAX_REPLY_MB", 0.1)
    with pytest.raises(KBError, match=r"over 0\.1 MB"):
        wikidata.select("SELECT * { ?s ?p ?o } LIMIT 5000")


def test_a_real_engines_time_out_is_an_error(sample_store):
    slow = "SELECT ?a { ?a ?b ?c FILTER NOT EXISTS { ?d ?e ?f FILTER(?f = CONCAT(STR(?a), '!')) } }"
    with (
        engines.oxigraph(sample_store, timeout_seconds=1) as url,
        pytest.raises(KBError, match="cut its reply short"),
    ):
        open_kb(url).select(slow)


@pytest.mark.parametrize(
    "url",
    ["ftp://127.0.0.1/x", "http://", "http://127.0.0.1:port/", "http://[/", "http://127.0.0.1/a b"],
)
def test_a_malformed_address_is_refused(url):
    with pytest.raises(InputError, match="must look like"):
        open_kb(url)


def test_secrets_in_an_address_are_never_shown(server):
    with pytest.raises(InputError) as raised:
        open_kb(server.url.replace("//", "//me:secret@"))
    assert "secret" not in str(raised.value)
    kb = open_kb(f"{server.url}/v1/sparql?token=secret")
    server.fail("v1", "404")
    with pytest.raises(KBError) as raised:
        finds_paris(kb)
    assert server.visits[0].parameters["token"] == "secret"
    assert "secret" not in str(raised.value) + kb.name + kb.fingerprint
