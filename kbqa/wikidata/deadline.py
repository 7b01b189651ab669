"""The time limit that all of one question's requests share."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from kbqa.errors import KBError


class TimeLimit:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._thread = threading.local()

    def end(self) -> float:
        """When, by `time.monotonic`, a request that this thread makes now has to be over."""
        shared: float | None = getattr(self._thread, "end", None)
        return time.monotonic() + self._seconds if shared is None else shared

    @contextmanager
    def shared(self) -> Iterator[None]:
        """Start the clock for the calling thread, unless it is running already."""
        outer = getattr(self._thread, "end", None)
        self._thread.end = self.end()
        try:
            yield
        finally:
            self._thread.end = outer

    def exceeded(self, kb_name: str) -> KBError:
        return KBError(
            f"{kb_name} did not answer within {self._seconds:g} s; "
            "ask a narrower question, or raise KBQA_TIMEOUT"
        )
