import os
import time
from pathlib import Path

import diskcache

from kbqa.wikidata.connect import open_kb
from kbqa.wikidata.remote.cache import ReplyCache, _digest, clear_cache
from tests.servers.probes import finds_paris


def ask(spec="wikidata"):
    kb = open_kb(spec)
    assert finds_paris(kb) and finds_paris(kb, "api")
    return kb.fingerprint


def test_a_repeat_makes_no_request_until_the_cache_is_cleared(server, cache):
    fingerprint = ask()
    assert ask() == fingerprint
    assert len(server.visits) == 2
    clear_cache()
    assert ask() != fingerprint
    assert len(server.visits) == 4


def test_replies_expire(server, cache, monkeypatch):
    fingerprint = ask()
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 3601)
    assert ask() != fingerprint
    assert len(server.visits) == 4


def test_switched_off_it_writes_nothing(server, cache, monkeypatch):
    monkeypatch.setenv("KBQA_CACHE_HOURS", "0")
    assert ask() != ask()
    assert len(server.visits) == 4
    assert not cache.exists()


def test_endpoints_do_not_share_replies(server, cache):
    assert ask(f"{server.url}/v1/sparql") != ask(f"{server.url}/v2/sparql")
    assert server.count("v1") == server.count("v2") == 2


def test_it_is_bounded_and_private(cache):
    replies = ReplyCache(hours=1, megabytes=1)
    for number in range(100):
        replies.put([str(number)], os.urandom(50_000).hex())
    assert sum(path.stat().st_size for path in cache.rglob("*.val")) < 1.1e6
    assert replies.get(["99"]) and not replies.get(["0"])
    assert cache.stat().st_mode & 0o077 == 0


def test_a_broken_cache_costs_only_a_warning(server, cache, caplog):
    cache.mkdir()
    (cache / "cache.db").write_text("not a database" * 100)
    ask()
    assert caplog.text.count("not caching") == 1


def test_a_pickle_is_never_loaded(cache):
    class Marker:
        def __reduce__(self):
            return Path.touch, (cache / "loaded",)

    with diskcache.Cache(cache) as disk:
        disk.set(_digest(["key"]), Marker())
    assert ReplyCache(hours=1, megabytes=1).get(["key"]) is None
    assert not (cache / "loaded").exists()
