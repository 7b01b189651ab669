"""Wikidata's rate limits and its ban, with a minute that tests can shorten."""

import math
import re
import threading
import time
from collections import Counter, defaultdict

from tests.servers.faults import as_html, as_text, too_many_requests


class _Bucket:
    def __init__(self, burst, per_second):
        self._burst = self._level = burst
        self._per_second = per_second
        self._filled = time.monotonic()

    def take(self, amount=0):
        """Take the amount, and return the seconds until the bucket is no longer empty."""
        now = time.monotonic()
        refill = (now - self._filled) * self._per_second
        self._level, self._filled = min(self._burst, self._level + refill) - amount, now
        return max(0, -self._level / self._per_second)


class Limits:
    def __init__(self, minute=60):
        self.refusals = []
        self.is_banned = False
        self._minute = minute
        self._lock = threading.Lock()
        self._running = Counter()
        self._query_time = defaultdict(lambda: _Bucket(2 * minute, 1))
        self._errors = defaultdict(lambda: _Bucket(60, 30 / minute))
        self._searches = defaultdict(list)

    def admit(self, service, agent):
        """The refusal, or None; in that case `finish` must follow."""
        with self._lock:
            if self.is_banned or not agent or agent.startswith("Python-urllib"):
                return as_text(403, "Forbidden")
            refusal = self._refuse_search(agent) if service == "api" else self._refuse(service)
            if refusal:
                now = time.monotonic()
                self.refusals.append(now)
                self.is_banned = sum(t > now - 20 * self._minute for t in self.refusals) >= 200
            else:
                self._running[service] += 1
            return refusal

    def finish(self, service, seconds, status):
        with self._lock:
            self._running[service] -= 1
            self._query_time[service].take(seconds)
            self._errors[service].take(status >= 400)

    def _refuse(self, service):
        if self._running[service] >= 5:
            return as_html(429, "Too many requests")
        wait = max(self._query_time[service].take(), self._errors[service].take())
        return self._retry_in(wait) if wait else None

    def _refuse_search(self, agent):
        contact = re.search(r"\((.*(@|https?://).*)\)", agent)
        now = time.monotonic()
        recent = self._searches[contact and contact[1]]
        recent[:] = [t for t in recent if t > now - self._minute]
        if len(recent) >= (200 if contact else 10):
            return self._retry_in(recent[0] + self._minute - now)
        recent.append(now)
        return None

    def _retry_in(self, seconds):
        return too_many_requests(math.ceil(seconds))
