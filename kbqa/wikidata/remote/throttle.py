"""Keeping all of a process's requests to one service within that service's limits."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from kbqa.errors import KBError
from kbqa.wikidata.remote.failures import Cause, ServiceError

_log = logging.getLogger(__name__)

_LONGEST_WAIT = 3  # Minutes. A longer pause is an error, rather than a hang.
_DENIALS_OF_A_BAN = 6  # More than one question's parallel requests can collect.
_BAN_PAUSE = 10  # Minutes.
_NOTICEABLE_WAIT = 5  # Seconds.


@dataclass(frozen=True)
class Limits:
    """What we allow ourselves at once, and in any one minute."""

    parallel: int
    requests: float = math.inf
    busy_seconds: float = math.inf
    errors: float = math.inf
    advice: str = ""  # What the user can do about a long wait.
    minute: float = 60.5  # A little over, since the service counts by its own clock.


class _Allowance:
    """An amount that may be spent within any span of so many seconds."""

    def __init__(self, amount: float, seconds: float) -> None:
        self._amount = amount
        self._seconds = seconds
        self._spent: deque[tuple[float, float]] = deque()  # When it comes back, and how much.

    def spend(self, amount: float = 1) -> None:
        if self._amount < math.inf:
            self._spent.append((time.monotonic() + self._seconds, amount))

    def refund(self) -> None:
        if self._spent:
            self._spent.pop()

    def available_at(self) -> float:
        while self._spent and self._spent[0][0] <= time.monotonic():
            self._spent.popleft()
        total = 0.0
        for returns_at, amount in reversed(self._spent):
            total += amount
            if total >= self._amount:
                return returns_at
        return 0


class Throttle:
    def __init__(self, url: str, limits: Limits) -> None:
        self._url = url
        self._limits = limits
        self._queue = threading.Lock()  # Held by the request that goes next.
        self._slots = threading.Semaphore(limits.parallel)
        self._state = threading.Lock()
        self._requests = _Allowance(limits.requests, limits.minute)
        self._busy = _Allowance(limits.busy_seconds, limits.minute)
        self._errors = _Allowance(limits.errors, limits.minute)
        # Wikidata bans a client for about 200 refusals in 20 minutes; this allows at most 170.
        self._refusals = _Allowance(20, _LONGEST_WAIT * limits.minute)
        self._denials = 0
        self._paused_until = 0.0
        self._pause_reason = ""

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait until a request may be sent; then count it, and the error that it ends in."""
        with self._queue:
            self._slots.acquire()
            try:
                self._wait_for_allowance()
            except BaseException:
                self._slots.release()
                raise
        started = time.monotonic()
        failure = None
        try:
            yield
        except ServiceError as error:
            failure = error
            raise
        finally:
            self._count(time.monotonic() - started, failure)
            self._slots.release()

    def _wait_for_allowance(self) -> None:
        allowances = (self._requests, self._busy, self._errors, self._refusals)
        while True:
            with self._state:
                opens_at = max(self._paused_until, *(each.available_at() for each in allowances))
                wait = opens_at - time.monotonic()
                if wait <= 0:
                    self._requests.spend()
                    return
            if wait > _LONGEST_WAIT * self._limits.minute:
                raise KBError(f"{self._pause_reason} (kbqa leaves it alone for {wait:.0f} s more)")
            if wait > _NOTICEABLE_WAIT:
                _log.warning(
                    "waiting %.0f s for the rate limit of %s%s",
                    wait,
                    self._url,
                    self._limits.advice,
                )
            time.sleep(wait)

    def _count(self, seconds: float, failure: ServiceError | None) -> None:
        with self._state:
            is_denied = failure is not None and failure.cause is Cause.FORBIDDEN
            self._denials = self._denials + 1 if is_denied else 0
            if failure and failure.cause is Cause.UNREACHABLE:
                self._requests.refund()  # Offline, a batch must fail at once and not be paced.
                return
            self._busy.spend(seconds)
            if failure is None:
                return
            self._errors.spend()
            pause = failure.retry_after or 0
            if failure.cause is Cause.RATE_LIMIT:
                self._refusals.spend()
                pause = pause or self._limits.minute / 60
            elif self._denials >= _DENIALS_OF_A_BAN:
                pause = max(pause, _BAN_PAUSE * self._limits.minute)
            if (until := time.monotonic() + pause) > self._paused_until:
                self._paused_until, self._pause_reason = until, str(failure)
