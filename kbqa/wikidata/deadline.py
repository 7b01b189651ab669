"""The time limit that all of one question's requests share."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from kbqa.errors import KBError


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._lock = threading.Lock()
        self._excused_until = time.monotonic()
        self.end = self._excused_until + seconds  # By `time.monotonic`.

    def remaining(self) -> float:
        return self.end - time.monotonic()

    def excuse(self, since: float) -> None:
        """Give back the time from `since` to now: once, however many requests waited through it."""
        with self._lock:
            now = time.monotonic()
            self.end += now - max(since, self._excused_until)
            self._excused_until = now

    def exceeded(self, kb_name: str) -> KBError:
        return KBError(
            f"timed out: {kb_name} did not answer within {self._seconds:g} s; "
            "ask a narrower question, or raise KBQA_TIMEOUT"
        )


class TimeLimit:
    """Hands each thread the deadline of the question that it is answering."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._thread = threading.local()

    def deadline(self) -> Deadline:
        """The question's deadline; outside a question, a new one for a single call."""
        return getattr(self._thread, "deadline", None) or Deadline(self._seconds)

    @contextmanager
    def shared(self) -> Iterator[None]:
        """Start the clock for the calling thread, unless it is running already."""
        outer = getattr(self._thread, "deadline", None)
        self._thread.deadline = self.deadline()
        try:
            yield
        finally:
            self._thread.deadline = outer
