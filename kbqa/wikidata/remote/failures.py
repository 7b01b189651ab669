"""Telling an answer from each way in which a service fails, many of which come with status 200."""

import json
import re
import time
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

from kbqa.errors import KBError
from kbqa.wikidata.quoting import quoted
from kbqa.wikidata.remote.transport import Reply


class Cause(Enum):
    RATE_LIMIT = auto()
    BUSY = auto()  # Overloaded, or failed in a way that may pass.
    NOT_SERVING = auto()  # Something answers at the address, but not the service.
    GONE = auto()
    UNREACHABLE = auto()
    FORBIDDEN = auto()
    TIME_OUT = auto()
    REFUSED = auto()  # The request itself is at fault.


_ADVICE = {
    Cause.RATE_LIMIT: "try again later, or use a local store for large jobs",
    Cause.BUSY: "try again later",
    Cause.NOT_SERVING: "check the address and any proxy, or try again later",
    Cause.GONE: "check the address",
    Cause.UNREACHABLE: "check the network and the address, or work offline with --kb sample",
    Cause.FORBIDDEN: "set KBQA_CONTACT to your e-mail address; a ban ends after 24 hours",
    Cause.TIME_OUT: "ask a narrower question, or use a local store",
    Cause.REFUSED: "`kbqa kb info` checks that the service suits kbqa",
}
_TIMED_OUT = re.compile(r"TimeoutException|timed out|timeout|exceeds the limit", re.IGNORECASE)
_PASSING_API_ERROR = re.compile(r"maxlag|readonly|internal_api_error|search.*(busy|backend|error)")


class ServiceError(KBError):
    def __init__(self, url: str, cause: Cause, what: str, retry_after: float | None = None) -> None:
        super().__init__(f"{url} {what}; {_ADVICE[cause]}")
        self.cause = cause
        self.retry_after = retry_after


def read_document(url: str, reply: Reply) -> dict[str, Any]:
    """The JSON object in a good reply from the service at `url`, or a `ServiceError`."""
    try:
        document = json.loads(reply.body) if reply.is_whole else None
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict):
        document = None
    if failure := _failure(reply, document):
        raise ServiceError(url, *failure, _retry_after(reply))
    assert document is not None
    return document


def _failure(reply: Reply, document: dict[str, Any] | None) -> tuple[Cause, str] | None:
    if reply.status != 200:
        return _error_status(reply, document)
    if document is None:
        if reply.body.lstrip()[:1] in (b"", b"{"):  # This is how a time-out ends a stream.
            return Cause.TIME_OUT, "cut its reply short, as it does when a query has timed out"
        return Cause.NOT_SERVING, f"sent {quoted(reply.headers.get_content_type())}, not JSON"
    if isinstance(error := document.get("error"), dict):
        return _api_error(str(error.get("code")), str(error.get("info")))
    # Virtuoso returns what it has found so far, and admits it only in a header.
    if reply.headers["X-SQL-State"] == "S1TAT":
        return Cause.TIME_OUT, "timed out and sent a partial result"
    if reply.headers["X-SPARQL-MaxRows"]:
        return Cause.REFUSED, "cut the result at its ResultSetMaxRows, which must be raised"
    return None


def _error_status(reply: Reply, document: dict[str, Any] | None) -> tuple[Cause, str]:
    status = reply.status
    if document is not None:
        message = str(document.get("exception") or document.get("message") or "")
    elif reply.body.lstrip().startswith(b"<"):
        message = ""
    else:
        message = reply.body.decode(errors="replace")
    # QLever reports a time-out as 429 with JSON; a rate limit's 429 is never JSON.
    may_be_time_out = status == 500 or (status == 429 and document is not None)
    if status in (408, 504) or (may_be_time_out and _TIMED_OUT.search(message)):
        return Cause.TIME_OUT, f"timed out (HTTP {status})"
    match status:
        case 429:
            return Cause.RATE_LIMIT, "is limiting our rate (HTTP 429)"
        case 403:
            return Cause.FORBIDDEN, "denied access (HTTP 403)"
        case 401 | 407:
            return Cause.REFUSED, f"needs a login, which kbqa can't give (HTTP {status})"
        case 404 | 410:
            return Cause.GONE, f"is not there (HTTP {status})"
        case 502:
            return Cause.NOT_SERVING, "is down (HTTP 502)"
        case 503:
            return Cause.BUSY, "is overloaded (HTTP 503)"
    detail = f"HTTP {status}: {quoted(message)}" if message.strip() else f"HTTP {status}"
    if status >= 500:
        return Cause.BUSY, f"failed ({detail})"
    return Cause.REFUSED, f"refused the request ({detail})"


def _api_error(code: str, info: str) -> tuple[Cause, str]:
    what = f"reported an error ({quoted(f'{code}: {info}')})"
    if code == "ratelimited":
        return Cause.RATE_LIMIT, what
    return Cause.BUSY if _PASSING_API_ERROR.search(code) else Cause.REFUSED, what


def _retry_after(reply: Reply) -> float | None:
    """The header in seconds. It holds either those or a date."""
    value = reply.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", value):
        return float(value)
    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
