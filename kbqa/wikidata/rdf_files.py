"""Reading RDF files, plain or compressed, into a graph."""

import bz2
import codecs
import gzip
import io
import threading
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import IO, Any

from pyoxigraph import Quad, QueryTriples, RdfFormat, Store

from kbqa.errors import InputError
from kbqa.wikidata.quoting import quoted
from query_graph.terms import PREFIXES

_FORMATS = {".ttl": RdfFormat.TURTLE, ".nt": RdfFormat.N_TRIPLES}
_DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {".gz": gzip.open, ".bz2": bz2.open}
_FILES_AT_ONCE = 2  # Each keeps two cores busy, except at its start and end, and takes over 1 GB.

# Dumps keep an item's counts on a separate data node; the query services put them on the item.
_COUNTS_ON_ITEMS = (
    "CONSTRUCT {{ ?item wikibase:{0} ?n }} {{ ?data schema:about ?item; wikibase:{0} ?n }}"
)


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in _DECOMPRESSORS


def check_rdf_file(path: Path) -> RdfFormat:
    """The file's format by its name, or an `InputError` if it can't be loaded."""
    if not path.is_file():
        raise InputError(f"{path} is not a file; name a Turtle or N-Triples file")
    inner = path.with_suffix("") if is_compressed(path) else path
    if inner.suffix.lower() not in _FORMATS:
        raise InputError(
            f"can't tell the format of {path}; "
            "its name must end in .ttl or .nt, with .gz or .bz2 after that if it is compressed"
        )
    return _FORMATS[inner.suffix.lower()]


def load_rdf_file(
    graph: Store, path: Path, on_read: Callable[[int], None] = lambda size: None
) -> None:
    """Stream the file into the graph, telling `on_read` the size of each piece read from disk."""
    rdf_format = check_rdf_file(path)
    decompress = _DECOMPRESSORS.get(path.suffix.lower(), io.BufferedReader)
    try:
        with _WatchedFile(path, on_read) as file, decompress(file) as stream:
            _skip_byte_order_mark(stream)
            # Wikidata has malformed URLs, and language codes such as zh-classical.
            graph.bulk_load(stream, rdf_format, lenient=True)
    except SyntaxError as error:
        raise InputError(
            f"{path} is not valid {rdf_format.name} in UTF-8 ({quoted(error.msg)}); "
            "correct it or download it again"
        ) from error
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"can't load {path} ({error}); check that it is whole and that the disk has room"
        ) from error


def load_rdf_files(graph: Store, paths: Sequence[Path], on_read: Callable[[int], None]) -> None:
    """Load several at a time. A failure, or Ctrl-C, stops the others at their next read."""
    is_stopped = threading.Event()

    def watch(size: int) -> None:
        if is_stopped.is_set():
            raise CancelledError
        on_read(size)

    with ThreadPoolExecutor(_FILES_AT_ONCE) as pool:
        try:
            largest_first = sorted(paths, key=lambda path: -path.stat().st_size)
            loads = [pool.submit(load_rdf_file, graph, path, watch) for path in largest_first]
            for load in as_completed(loads):
                load.result()
        finally:
            is_stopped.set()


def copy_counts_to_items(graph: Store) -> None:
    for count in ("sitelinks", "statements"):
        triples = graph.query(_COUNTS_ON_ITEMS.format(count), prefixes=PREFIXES)
        assert isinstance(triples, QueryTriples)
        graph.bulk_extend(Quad(t.subject, t.predicate, t.object) for t in triples)


def _skip_byte_order_mark(stream: IO[bytes]) -> None:
    if stream.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
        stream.seek(0)


class _WatchedFile(io.FileIO):
    def __init__(self, path: Path, on_read: Callable[[int], None]) -> None:
        super().__init__(path)
        self._on_read = on_read
        self._reported = 0

    def read(self, size: int | None = -1, /) -> bytes:
        self._report()
        return super().read(size)

    def readinto(self, buffer: Any, /) -> int:
        self._report()
        return super().readinto(buffer)

    def _report(self) -> None:
        position = self.tell()
        self._on_read(position - self._reported)
        self._reported = position
