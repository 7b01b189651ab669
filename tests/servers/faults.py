"""Replies, and each way in which Wikidata's services are known to spoil one."""

import json
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes
    content_type: str = "application/json"
    headers: dict = field(default_factory=dict)
    # "whole", "drop" (no reply), "break" (half the promised body), "hang" (silence), or a byte
    # at a time: "trickle" (the body) and "trickle-head" (the headers too).
    delivery: str = "whole"


def as_json(document, status=200, **headers):
    return Response(status, json.dumps(document).encode(), headers=headers)


def as_text(status, text, **headers):
    return Response(status, text.encode(), "text/plain", headers)


def as_html(status, text):
    return Response(status, f"<!DOCTYPE html>\n<p>{text}</p>".encode(), "text/html")


def too_many_requests(retry_after):
    return as_text(429, "You are making too many requests.", **{"Retry-After": str(retry_after)})


def api_error(code):
    document = {"error": {"code": code, "info": "The request was not carried out."}}
    return as_json(document, **{"MediaWiki-API-Error": code})


def _cut(good, trailer):
    return replace(good, body=good.body[: len(good.body) // 2] + trailer)


_TRACE = "java.util.concurrent.TimeoutException\n\tat java.util.concurrent.FutureTask.get"

# Each turns the good reply into the faulty one.
FAULTS = {
    "429": lambda good: as_html(429, "Too many requests"),
    "429-retry-after": lambda good: too_many_requests(0),
    "time-out-500": lambda good: as_text(500, f"SPARQL-QUERY: queryStr=SELECT\n{_TRACE}"),
    "time-out-504": lambda good: as_json({"errorType": "timeout", "message": "Too slow."}, 504),
    "time-out-429": lambda good: as_json({"exception": "Operation timed out."}, 429),
    "cut-200": lambda good: _cut(good, b""),
    "cut-200-trace": lambda good: _cut(good, _TRACE.encode()),
    "cut-200-marker": lambda good: replace(good, body=good.body + b"\n !!!!>># An error occurred"),
    "empty-200": lambda good: replace(good, body=b""),
    "broken-200": lambda good: replace(good, delivery="break"),
    "partial-200": lambda good: replace(good, headers={"X-SQL-State": "S1TAT"}),
    "html-200": lambda good: as_html(200, "Sign in to use this network"),
    "other-json-200": lambda good: as_json({"success": 1}),
    "api-maxlag": lambda good: api_error("maxlag"),
    "api-ratelimited": lambda good: api_error("ratelimited"),
    "api-badvalue": lambda good: api_error("badvalue"),
    "400": lambda good: as_json({"errorType": "syntax", "message": "Bad\n\x1b[31mquery"}, 400),
    "403": lambda good: as_text(403, "Unauthorized User-Agent"),
    "404": lambda good: as_html(404, "Not found"),
    "410": lambda good: as_html(410, "This service has ended"),
    "500": lambda good: as_text(500, "java.lang.NullPointerException"),
    "502": lambda good: as_html(502, "Bad gateway"),
    "503": lambda good: as_html(503, "Overloaded"),
    "dropped": lambda good: replace(good, delivery="drop"),
    "hang": lambda good: replace(good, delivery="hang"),
    "trickle": lambda good: replace(good, delivery="trickle"),
    "trickle-head": lambda good: replace(good, delivery="trickle-head"),
}

# What the user must be told, for the faults that are worth a retry and for those that are not.
RETRIED = {
    "429": "limiting our rate",
    "429-retry-after": "limiting our rate",
    "html-200": "text/html, not JSON",
    "api-maxlag": "maxlag",
    "api-ratelimited": "ratelimited",
    "500": "NullPointerException",
    "502": "is down",
    "503": "overloaded",
    "dropped": "dropped the connection",
}
FINAL = {
    "time-out-500": "timed out",
    "time-out-504": "timed out",
    "time-out-429": "timed out",
    "cut-200": "cut its reply short",
    "cut-200-trace": "cut its reply short",
    "cut-200-marker": "cut its reply short",
    "empty-200": "cut its reply short",
    "broken-200": "cut its reply short",
    "partial-200": "partial result",
    "other-json-200": "no result",
    "api-badvalue": "badvalue",
    "400": "HTTP 400: Bad .*query",
    "403": "denied access.*KBQA_CONTACT",
    "404": "HTTP 404",
    "410": "HTTP 410",
}
SLOW = ("hang", "trickle", "trickle-head")
