"""A knowledge base inside this process: an Oxigraph graph and an index of its names."""

import io
import json
import sqlite3
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from pyoxigraph import QueryResultsFormat, QuerySolutions, Store

from kbqa.errors import KBError
from kbqa.wikidata import workers
from kbqa.wikidata.deadline import TimeLimit
from kbqa.wikidata.kb import Hit, Row
from kbqa.wikidata.name_index import NameIndex
from kbqa.wikidata.quoting import quoted
from kbqa.wikidata.results import read_rows

_DEFAULT_TIMEOUT = 30


class EmbeddedKB:
    def __init__(
        self, name: str, fingerprint: str, graph: Store, index: NameIndex, timeout: float | None
    ) -> None:
        self.name = name
        self.fingerprint = fingerprint
        self._graph = graph
        self._index = index
        self._time_limit = TimeLimit(timeout or _DEFAULT_TIMEOUT)

    def search(self, names: Sequence[str], lang: str, limit: int) -> list[list[Hit]]:
        try:
            return [self._index.search(name, lang, limit) for name in names]
        except sqlite3.Error as error:
            raise damaged(self.name, error) from error

    def complete(self, start: str, lang: str, limit: int) -> list[Hit]:
        try:
            return self._index.complete(start, lang, limit)
        except sqlite3.Error as error:
            raise damaged(self.name, error) from error

    def select(self, query: str) -> list[Row]:
        deadline = self._time_limit.deadline()
        end = deadline.end
        if deadline.remaining() <= 0:
            raise deadline.exceeded(self.name)
        try:
            # Oxigraph can't be interrupted, so it runs where it can be left behind.
            reply = workers.wait(workers.start(lambda: self._run(query, end)), end)
        except TimeoutError:
            raise deadline.exceeded(self.name) from None
        except SyntaxError as error:
            raise KBError(f"{self.name} refused a query: {quoted(str(error))}") from error
        except (OSError, RuntimeError) as error:
            raise damaged(self.name, error) from error
        return read_rows(json.loads(reply))

    def deadline(self) -> AbstractContextManager[None]:
        return self._time_limit.shared()

    def _run(self, query: str, end: float) -> bytes:
        solutions = self._graph.query(query)
        try:
            if not isinstance(solutions, QuerySolutions):
                raise SyntaxError("only SELECT is supported")
            reply = _ExpiringBuffer(end)
            solutions.serialize(reply, QueryResultsFormat.JSON)
            return reply.getvalue()
        finally:
            del solutions  # Only its own thread may free it, and a traceback would carry it off.


class _ExpiringBuffer(io.BytesIO):
    """Refuses rows after `end`, which stops an abandoned query that still yields some."""

    def __init__(self, end: float) -> None:
        self._end = end

    def write(self, data: Any, /) -> int:
        if time.monotonic() > self._end:
            raise TimeoutError
        return super().write(data)


def damaged(store_name: str, error: Exception) -> KBError:
    return KBError(
        f"the store {store_name} can't be read ({quoted(str(error))}); "
        "build it again with `kbqa kb load`"
    )
