from dataclasses import replace

import pytest

from kbqa.wikidata.connect import open_kb
from kbqa.wikidata.remote import remote_kb, service
from tests.servers.wikidata import FakeWikidata

_LIMITS = ("QUERY_LIMITS", "SEARCH_LIMITS", "ANONYMOUS_SEARCH_LIMITS", "PRIVATE_LIMITS")


@pytest.fixture
def set_minute(monkeypatch):
    """Shorten the client's minute, and with it every pause that it takes."""
    usual = {name: getattr(remote_kb, name) for name in _LIMITS}

    def set_minute(seconds):
        for name, limits in usual.items():
            busy_seconds = limits.busy_seconds * seconds / 60
            short = replace(limits, minute=seconds, busy_seconds=busy_seconds)
            monkeypatch.setattr(remote_kb, name, short)

    return set_minute


@pytest.fixture
def server(sample_store, sample_oxigraph, monkeypatch, set_minute):
    set_minute(0.6)
    service._throttle.cache_clear()  # A port may come round again.
    with FakeWikidata(sample_store, sample_oxigraph) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("KBQA_CONTACT", "someone@example.org")
        yield server


@pytest.fixture
def cache(monkeypatch, tmp_path):
    """Switch the reply cache on, in a folder of its own."""
    monkeypatch.setattr("kbqa.wikidata.remote.cache.cache_dir", lambda: tmp_path)
    monkeypatch.setenv("KBQA_CACHE_HOURS", "1")
    return tmp_path / "replies-v1"


@pytest.fixture
def wikidata(server, cache):
    return open_kb("wikidata")
