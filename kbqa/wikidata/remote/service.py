"""The politeness policy, which every request to a remote service goes through."""

import functools
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from concurrent.futures import wait as wait_for
from http.client import HTTPException
from typing import Any
from urllib.error import URLError

from tenacity import RetryCallState, Retrying, retry_if_exception, wait_exponential, wait_random

from kbqa.wikidata import workers
from kbqa.wikidata.deadline import Deadline
from kbqa.wikidata.quoting import quoted
from kbqa.wikidata.remote.failures import Cause, ServiceError, read_document
from kbqa.wikidata.remote.throttle import Limits, Throttle
from kbqa.wikidata.remote.transport import Reply, check_connection, public_url

Send = Callable[[str, float], Reply]  # From a URL and the deadline's end.

# A time-out is not among them: the same query would only burden the service again.
_WORTH_RETRYING = (Cause.RATE_LIMIT, Cause.BUSY, Cause.NOT_SERVING)
# Nor is a rate limit, an overload or a ban among these: going elsewhere would dodge it.
_WORTH_LEAVING = (Cause.NOT_SERVING, Cause.GONE, Cause.UNREACHABLE)
_ATTEMPTS = 4
_CONNECT_SECONDS = 1.5

_throttle = functools.cache(Throttle)  # Every KB in the process shares a service's allowance.


class Service:
    """A service at one or more addresses, of which the next is used when one is gone."""

    def __init__(self, urls: Sequence[str], limits: Limits) -> None:
        self._addresses = [_Address(url, limits) for url in urls]
        self._current = 0

    @property
    def url(self) -> str:
        return self._addresses[self._current].name

    def request(self, send: Send, deadline: Deadline) -> dict[str, Any]:
        """The JSON object that the service replies with, or a `KBError`."""
        first, count = self._current, len(self._addresses)
        order = [(first + step) % count for step in range(count)]
        for position in order:
            try:
                document = self._addresses[position].request(send, deadline)
            except ServiceError as error:
                if error.cause not in _WORTH_LEAVING or position == order[-1]:
                    raise
            else:
                self._current = position
                break
        return document


class _Address:
    def __init__(self, url: str, limits: Limits) -> None:
        self.name = public_url(url)
        self._url = url
        self._throttle = _throttle(self.name, limits)
        second = limits.minute / 60
        self._backoff = wait_exponential(second / 2) + wait_random(0, second / 2)
        self._is_answering = False

    def request(self, send: Send, deadline: Deadline) -> dict[str, Any]:
        def pause(state: RetryCallState) -> float:
            error = state.outcome and state.outcome.exception()
            assert isinstance(error, ServiceError)
            return max(error.retry_after or 0, self._backoff(state))

        def is_hopeless(state: RetryCallState) -> bool:
            return state.attempt_number >= _ATTEMPTS or state.upcoming_sleep >= deadline.remaining()

        retrying = Retrying(
            retry=retry_if_exception(
                lambda error: isinstance(error, ServiceError) and error.cause in _WORTH_RETRYING
            ),
            wait=pause,
            stop=is_hopeless,
            reraise=True,
        )
        return retrying(self._attempt, send, deadline)

    def _attempt(self, send: Send, deadline: Deadline) -> dict[str, Any]:
        if deadline.remaining() <= 0:
            raise deadline.exceeded(self.name)
        queued = time.monotonic()
        with self._throttle.turn():
            deadline.excuse(queued)  # Or a long batch would fail for being polite.
            return read_document(self.name, self._exchange(send, deadline))

    def _exchange(self, send: Send, deadline: Deadline) -> Reply:
        end = deadline.end
        exchange = workers.start(lambda: send(self._url, end))
        try:
            if not self._is_answering:
                self._check_route(exchange, end)
            reply = workers.wait(exchange, end)
        except TimeoutError:
            self._is_answering = False
            raise deadline.exceeded(self.name) from None
        except (OSError, HTTPException) as error:
            # urllib wraps what happens up to the end of sending, and not what happens after.
            reason = error.reason if isinstance(error, URLError) else error
            if isinstance(reason, HTTPException | ConnectionResetError | BrokenPipeError):
                raise ServiceError(self.name, Cause.BUSY, "dropped the connection") from error
            raise self._unreachable(reason) from error
        self._is_answering = True
        return reply

    def _check_route(self, exchange: Future[Reply], end: float) -> None:
        """Tell a slow query from a network that swallows packets, without a long wait."""
        if time.monotonic() + 2 * _CONNECT_SECONDS >= end:
            return
        if wait_for([exchange], _CONNECT_SECONDS).done:
            return
        check = workers.start(lambda: check_connection(self._url, _CONNECT_SECONDS))
        try:
            workers.wait(check, time.monotonic() + _CONNECT_SECONDS)
        except OSError as error:
            if not exchange.done():
                raise self._unreachable(str(error) or "no connection") from error

    def _unreachable(self, reason: object) -> ServiceError:
        return ServiceError(
            self.name, Cause.UNREACHABLE, f"can't be reached ({quoted(str(reason))})"
        )
