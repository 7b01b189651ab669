"""A server that plays Wikidata: both query services, the search API, their limits and faults.

`python -m tests.servers.wikidata STORE` runs it over a store and prints the settings to use.
`/stats` counts the requests and sequential round trips since it was last read.
"""

import argparse
import re
import signal
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import parse_qsl, urlsplit
from urllib.request import Request, urlopen

from tests.servers import engines, qlever
from tests.servers.faults import FAULTS, Response, as_json, as_text
from tests.servers.limits import Limits
from tests.servers.search import SearchAPI

_SERVICES = {"/v1/sparql": "v1", "/v2/sparql": "v2", "/w/api.php": "api"}
_RESULTS = "application/sparql-results+json"
_NOT_PORTABLE = re.compile(r"SERVICE |hint:|bd:|isSomeValue|\bINCLUDE %")


@dataclass
class Visit:
    service: str  # "v1", "v2" or "api"
    method: str
    agent: str
    parameters: dict
    started: float
    ended: float = float("inf")
    status: int = 0


class FakeWikidata(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, store, engine_url, *, limits=None, delay=0, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.limits = limits
        self.delay = delay
        self.visits = []
        self.closing = threading.Event()
        self._engine_url = engine_url
        self._search = SearchAPI(store)
        self._faults = defaultdict(deque)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def environment(self):
        """The settings that make `--kb wikidata` mean this server."""
        return {
            "KBQA_SPARQL_URLS": f"{self.url}/v1/sparql {self.url}/v2/sparql",
            "KBQA_SEARCH_URL": f"{self.url}/w/api.php",
        }

    def fail(self, service, fault, times=10_000, after=0):
        """Spoil the service's next replies, with a fault's name or a function like a fault's."""
        spoil = FAULTS.get(fault, fault)
        self._faults[service] += [lambda good: good] * after + [spoil] * times

    def heal(self):
        self._faults.clear()

    def count(self, service):
        return sum(visit.service == service for visit in self.visits)

    def round_trips(self):
        """The longest chain of requests in which each began after the one before had ended."""
        trips, free_at = 0, 0
        for visit in sorted(self.visits, key=lambda visit: visit.ended):
            if visit.started >= free_at:
                trips, free_at = trips + 1, visit.ended
        return trips

    def most_parallel(self):
        return max(
            sum(other.started <= visit.started < other.ended for other in self.visits)
            for visit in self.visits
        )

    def take_stats(self):
        stats = {
            "requests": len(self.visits),
            "round_trips": self.round_trips(),
            "refusals": sum(visit.status == 429 for visit in self.visits),
            "banned": bool(self.limits and self.limits.is_banned),
        }
        self.visits = []
        return stats

    def respond(self, visit, accept):
        self.visits.append(visit)
        response = self.limits and self.limits.admit(visit.service, visit.agent)
        if not response:
            if visit.service == "api":
                response = self._search.respond(visit.parameters)
            else:
                response = self._query(visit.service, visit.parameters.get("query", ""), accept)
            with suppress(IndexError):
                response = self._faults[visit.service].popleft()(response)
            time.sleep(max(0, visit.started + self.delay - time.monotonic()))
            if self.limits:
                self.limits.finish(visit.service, time.monotonic() - visit.started, response.status)
        visit.ended, visit.status = time.monotonic(), response.status
        return response

    def _query(self, service, query, accept):
        """The engine's reply, unless the query has something that a real service would refuse."""
        prefixes = re.findall(r"(?m)^PREFIX (\w*):", query)
        if _RESULTS not in accept:
            return Response(200, b"<?xml version='1.0'?>", "application/sparql-results+xml")
        if len(query) > 1e6:
            return as_text(413, "Request entity too large")
        if _NOT_PORTABLE.search(query) or len(prefixes) != len(set(prefixes)):
            return as_text(400, "MalformedQueryException: not portable")
        if service == "v2" and re.search(r"COUNT\(\s*\*", query):
            return as_json({"errorType": "internal", "message": "COUNT(*)"}, 500)
        headers = {"Content-Type": "application/sparql-query", "Accept": _RESULTS}
        try:
            with urlopen(Request(self._engine_url, query.encode(), headers)) as reply:
                body = reply.read()
        except HTTPError as error:
            return as_text(error.code, error.read().decode())
        return Response(200, qlever.respelled(query, body) if service == "v2" else body, _RESULTS)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._handle(urlsplit(self.path).query)

    def do_POST(self):
        self._handle(self.rfile.read(int(self.headers["Content-Length"])).decode())

    def log_message(self, *args):
        pass

    def _handle(self, form):
        path = urlsplit(self.path).path
        if path in _SERVICES:
            agent, parameters = self.headers.get("User-Agent", ""), dict(parse_qsl(form))
            visit = Visit(_SERVICES[path], self.command, agent, parameters, time.monotonic())
            response = self.server.respond(visit, self.headers.get("Accept", ""))
        elif path == "/stats":
            response = as_json(self.server.take_stats())
        else:
            response = FAULTS["404"](None)
        with suppress(ConnectionError):  # The client has given up.
            self._deliver(response)

    def _deliver(self, response):
        body = response.body
        headers = {"Content-Type": response.content_type, "Content-Length": len(body)}
        lines = [f"{name}: {value}" for name, value in (headers | response.headers).items()]
        head = "\r\n".join([f"HTTP/1.0 {response.status} Status", *lines, "", ""]).encode()
        match response.delivery:
            case "whole":
                self.wfile.write(head + body)
            case "break":
                self.wfile.write(head + body[: len(body) // 2])
            case "hang":
                self.server.closing.wait()
            case "trickle":
                self.wfile.write(head)
                self._trickle(body)
            case "trickle-head":
                self._trickle(head + body)

    def _trickle(self, data):
        for byte in data:
            if self.server.closing.wait(0.1):
                return
            self.wfile.write(bytes([byte]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path, help="a folder built by `kbqa kb load`")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--delay", type=float, default=0, help="the least seconds a request takes")
    parser.add_argument("--no-limits", action="store_true", help="never refuse a request")
    options = parser.parse_args()
    limits = None if options.no_limits else Limits()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the engine is stopped too.
    with (
        suppress(KeyboardInterrupt),
        engines.oxigraph(options.store) as engine,
        FakeWikidata(
            options.store, engine, limits=limits, delay=options.delay, port=options.port
        ) as server,
    ):
        for name, value in server.environment.items():
            print(f"export {name}='{value}'", flush=True)
        server.closing.wait()


if __name__ == "__main__":
    main()
