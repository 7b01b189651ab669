"""One HTTP exchange, whatever its status. No retries, and no judgement of the reply."""

import ast
import math
import socket
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPException
from importlib.metadata import version
from typing import Any
from urllib.error import HTTPError
from urllib.parse import parse_qsl, quote, urlencode, urljoin, urlsplit
from urllib.request import Request, getproxies, proxy_bypass, urlopen

from SPARQLWrapper import GET, JSON, POST, SELECT, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

from kbqa.errors import InputError, KBError

MAX_REPLY_MB = 64
_MAX_GET_LENGTH = 3500  # Servers cache a GET, but some refuse a request line over 4 kB.


@dataclass(frozen=True)
class Reply:
    url: str  # After redirects.
    status: int
    headers: Message
    body: bytes
    is_whole: bool


def user_agent(contact: str) -> str:
    """The form that Wikimedia's User-Agent policy asks for."""
    comment = f" ({contact})" if contact else ""
    return f"kbqa/{version('kbqa')}{comment} SPARQLWrapper/{version('SPARQLWrapper')}"


def public_url(url: str) -> str:
    """The URL without its parameters, which may hold a token. Refuses one that can't be used."""
    try:
        parts = urlsplit(url)
        (parts.hostname or "").encode("idna")
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if not (is_usable and url.isascii() and url.isprintable() and " " not in url):
        raise InputError("a service's address must look like http://HOST:PORT/PATH, in ASCII")
    if parts.username is not None:
        raise InputError("a user name or password in a service's address is not supported")
    return parts._replace(query="", fragment="").geturl()


def get(url: str, parameters: Mapping[str, str], agent: str, end: float) -> Reply:
    query = urlencode([*parse_qsl(urlsplit(url).query), *parameters.items()])
    request = Request(f"{public_url(url)}?{query}", headers={"User-Agent": agent})
    return _exchange(lambda: urlopen(request, timeout=_seconds_until(end)), end)


def select(url: str, query: str, agent: str, end: float) -> Reply:
    if len(quote(query)) <= _MAX_GET_LENGTH:
        return _select(url, query, GET, agent, end)
    reply = _select(url, query, POST, agent, end)
    # urllib follows 301 to 303 without the query, and doesn't follow 307 or 308 at all.
    moved = (
        urljoin(reply.url, reply.headers["Location"]) if reply.status in (307, 308) else reply.url
    )
    return reply if moved == public_url(url) else _select(moved, query, POST, agent, end)


def check_connection(url: str, seconds: float) -> None:
    """Raise `OSError` unless the URL's host accepts a connection. Behind a proxy, do nothing."""
    parts = urlsplit(url)
    if parts.scheme not in getproxies() or proxy_bypass(parts.netloc):
        port = parts.port or (443 if parts.scheme == "https" else 80)
        socket.create_connection((parts.hostname, port), seconds).close()


def _select(url: str, query: str, method: str, agent: str, end: float) -> Reply:
    wrapper = SPARQLWrapper(public_url(url), returnFormat=JSON, agent=agent)
    for name, value in parse_qsl(urlsplit(url).query):
        wrapper.addParameter(name, value)
    wrapper.setOnlyConneg(True)
    wrapper.addCustomHttpHeader("Accept", "application/sparql-results+json")
    wrapper.setTimeout(_seconds_until(end))
    wrapper.setMethod(method)
    wrapper.setQuery(query)
    wrapper.queryType = SELECT  # Its own guess can take a query for an update.
    return _exchange(lambda: wrapper.query().response, end)


def _exchange(send: Callable[[], Any], end: float) -> Reply:
    try:
        response = send()
    except HTTPError as error:
        response = error
    except SPARQLWrapperException as error:
        # It has read the body into its message, and left the status in the error it replaced.
        cause = error.__context__
        assert isinstance(cause, HTTPError)
        body = ast.literal_eval(str(error).partition("Response:\n")[2] or "b''")
        cause.close()
        return Reply(cause.url, cause.code, cause.headers, body, True)
    with response:
        return Reply(response.url, response.status, response.headers, *_read(response, end))


def _read(response: Any, end: float) -> tuple[bytes, bool]:
    """The body, and whether it is whole. A socket's time-out starts anew with each byte."""
    body = bytearray()
    try:
        while piece := response.read1(1 << 16):
            body += piece
            if time.monotonic() > end:
                raise TimeoutError
            if len(body) > MAX_REPLY_MB * 1e6:
                raise KBError(f"the KB's reply is over {MAX_REPLY_MB} MB; ask a narrower question")
    except (HTTPException, ConnectionError):
        return bytes(body), False
    return bytes(body), not response.length  # What Content-Length still promises.


def _seconds_until(end: float) -> int:
    return max(1, math.ceil(end - time.monotonic()))  # To SPARQLWrapper, under 1 means never.
