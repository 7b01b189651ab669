"""The `KBQA_...` environment variables that steer the knowledge bases."""

import math
import os
from dataclasses import dataclass

from kbqa.errors import InputError

# The Blazegraph service ends during 2027, and the QLever one succeeds it.
SPARQL_URLS = ("https://query.wikidata.org/sparql", "https://query-next.wikidata.org/sparql")
SEARCH_URL = "https://www.wikidata.org/w/api.php"


@dataclass(frozen=True)
class Settings:
    """None leaves a value to the back end, since what suits Wikidata doesn't suit a local store."""

    sparql_urls: tuple[str, ...]
    search_url: str
    contact: str = ""
    timeout: float | None = None  # Seconds for one question.
    parallel: int | None = None  # Requests under way at one service.
    rate: float | None = None  # Requests a minute to one service.
    cache_hours: float = 24
    cache_megabytes: float = 200

    @classmethod
    def from_environment(cls) -> "Settings":
        contact = os.environ.get("KBQA_CONTACT", "").strip()
        if not (contact.isascii() and contact.isprintable() and len(contact) <= 200):
            raise InputError("KBQA_CONTACT must be an e-mail address or a URL, in ASCII")
        parallel = _number("KBQA_PARALLEL", 1, 1000)
        hours = _number("KBQA_CACHE_HOURS", 0, 1e6)
        return cls(
            sparql_urls=tuple(os.environ.get("KBQA_SPARQL_URLS", "").split()) or SPARQL_URLS,
            search_url=os.environ.get("KBQA_SEARCH_URL", "").strip() or SEARCH_URL,
            contact=contact,
            timeout=_number("KBQA_TIMEOUT", 0.01, 1e6),
            parallel=None if parallel is None else int(parallel),
            rate=_number("KBQA_RATE", 1, 1e9),
            cache_hours=cls.cache_hours if hours is None else hours,
            cache_megabytes=_number("KBQA_CACHE_MB", 1, 1e6) or cls.cache_megabytes,
        )


def _number(variable: str, low: float, high: float) -> float | None:
    text = os.environ.get(variable, "").strip()
    if not text:
        return None
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        raise InputError(f"{variable} is {text!r}; set it to a number from {low:g} to {high:,.0f}")
    return value
