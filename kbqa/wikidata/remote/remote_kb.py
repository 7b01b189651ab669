"""Live Wikidata and private endpoints, which differ in their limits and in how they search."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

from kbqa.wikidata import workers
from kbqa.wikidata.deadline import Deadline, TimeLimit
from kbqa.wikidata.kb import Hit, Row
from kbqa.wikidata.name_rules import distinct
from kbqa.wikidata.names import normalise
from kbqa.wikidata.remote import label_lookup, search_api, transport
from kbqa.wikidata.remote.cache import ReplyCache
from kbqa.wikidata.remote.failures import Cause, ServiceError
from kbqa.wikidata.remote.service import Send, Service
from kbqa.wikidata.remote.throttle import Limits
from kbqa.wikidata.results import read_rows
from kbqa.wikidata.settings import Settings

T = TypeVar("T")

# Each is at or under the strictest limit that Wikidata's services are known to enforce.
QUERY_LIMITS = Limits(parallel=4, requests=240, busy_seconds=60, errors=25)
SEARCH_LIMITS = Limits(parallel=8, requests=200)
ANONYMOUS_SEARCH_LIMITS = Limits(
    parallel=8,
    requests=10,
    advice="; set KBQA_CONTACT to your e-mail address for 20 times the rate",
)
PRIVATE_LIMITS = Limits(parallel=8)

_DEFAULT_TIMEOUT = 75  # Outlasts the services' own 60 s, and a Retry-After of a minute.
_LONGEST_NAME = 250  # Wikidata's limit for a label.


def open_wikidata(settings: Settings) -> "RemoteKB":
    search_limits = SEARCH_LIMITS if settings.contact else ANONYMOUS_SEARCH_LIMITS
    return RemoteKB(
        "wikidata",
        settings,
        Service(settings.sparql_urls, _adjusted(QUERY_LIMITS, settings)),
        Service([settings.search_url], _adjusted(search_limits, settings)),
    )


def open_endpoint(url: str, settings: Settings) -> "RemoteKB":
    sparql = Service([url], _adjusted(PRIVATE_LIMITS, settings))
    return RemoteKB(sparql.url, replace(settings, sparql_urls=(url,)), sparql, None)


class RemoteKB:
    def __init__(self, name: str, settings: Settings, sparql: Service, api: Service | None) -> None:
        self.name = name
        self.sparql = sparql
        self.api = api
        self._settings = settings
        self._sparql_key = " ".join(settings.sparql_urls)
        self._agent = transport.user_agent(settings.contact)
        self._cache = ReplyCache(settings.cache_hours, settings.cache_megabytes)
        self._time_limit = TimeLimit(settings.timeout or _DEFAULT_TIMEOUT)

    @cached_property
    def fingerprint(self) -> str:
        return self._cache.generation(self._sparql_key)

    def search(self, names: Sequence[str], lang: str, limit: int) -> list[list[Hit]]:
        deadline = self._time_limit.deadline()
        cleaned = [_cleaned(name) for name in names]
        wanted = list(filter(_is_name, cleaned))
        if self.api is None:
            found = _in_parallel(partial(self._look_up, lang, limit, deadline), wanted)
        else:
            spellings = (spelling for name in wanted for spelling in search_api.spellings(name))
            replies = _in_parallel(partial(self._ask_api, self.api, lang, deadline), spellings)
            found = {
                name: search_api.closest(
                    name, [replies[s] for s in search_api.spellings(name)], limit
                )
                for name in wanted
            }
        return [found.get(name, []) for name in cleaned]

    def complete(self, start: str, lang: str, limit: int) -> list[Hit]:
        if self.api is None:  # SPARQL could match a name's start only by scanning every label.
            return self.search([start], lang, limit)[0]
        if not _is_name(start := _cleaned(start)):
            return []
        return distinct(self._ask_api(self.api, lang, self._time_limit.deadline(), start), limit)

    def select(self, query: str) -> list[Row]:
        return self._select(query, read_rows, self._time_limit.deadline())

    def deadline(self) -> AbstractContextManager[None]:
        return self._time_limit.shared()

    def _select(self, query: str, read: Callable[[Any], T], deadline: Deadline) -> T:
        def send(url: str, end: float) -> transport.Reply:
            return transport.select(url, query, self._agent, end)

        return self._request(self.sparql, (self._sparql_key, query), send, read, deadline)

    def _look_up(self, lang: str, limit: int, deadline: Deadline, name: str) -> list[Hit]:
        return self._select(
            label_lookup.lookup_query(name, lang),
            lambda document: label_lookup.best_hits(read_rows(document), lang, limit),
            deadline,
        )

    def _ask_api(self, api: Service, lang: str, deadline: Deadline, spelling: str) -> list[Hit]:
        parameters = search_api.parameters(spelling, lang)
        return self._request(
            api,
            (self._settings.search_url, *parameters.values()),
            lambda url, end: transport.get(url, parameters, self._agent, end),
            lambda document: search_api.read_hits(document, spelling, lang),
            deadline,
        )

    def _request(
        self,
        service: Service,
        key: Sequence[str],
        send: Send,
        read: Callable[[Any], T],
        deadline: Deadline,
    ) -> T:
        if (document := self._cache.get(key)) is not None:
            return read(document)
        document = service.request(send, deadline)
        try:
            result = read(document)
        except (ValueError, KeyError) as error:
            raise ServiceError(
                service.url, Cause.NOT_SERVING, "sent JSON that is no result"
            ) from error
        self._cache.put(key, document)  # Only now is it known to be an answer.
        return result


def _adjusted(limits: Limits, settings: Settings) -> Limits:
    if settings.rate:  # Whoever is allowed more requests is allowed their time too.
        scale = settings.rate / limits.requests if limits.requests < math.inf else 1
        limits = replace(limits, requests=settings.rate, busy_seconds=limits.busy_seconds * scale)
    return replace(limits, parallel=settings.parallel or limits.parallel)


def _cleaned(name: str) -> str:
    return " ".join("".join(char if char.isprintable() else " " for char in name).split())


def _is_name(text: str) -> bool:
    return len(text) <= _LONGEST_NAME and bool(normalise(text))


def _in_parallel(find: Callable[[str], list[Hit]], names: Iterable[str]) -> dict[str, list[Hit]]:
    searches = {name: workers.start(partial(find, name)) for name in dict.fromkeys(names)}
    for search in searches.values():
        search.exception()  # Let all end, so that a failure leaves no retries running behind it.
    return {name: search.result() for name, search in searches.items()}
