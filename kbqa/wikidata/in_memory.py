"""Small knowledge bases that are read into memory each time they are opened."""

import hashlib
import sqlite3
from pathlib import Path

from pyoxigraph import Store

from kbqa.errors import KBError
from kbqa.wikidata.embedded import EmbeddedKB
from kbqa.wikidata.index_builder import build_index
from kbqa.wikidata.name_index import NameIndex
from kbqa.wikidata.rdf_files import copy_counts_to_items, is_compressed, load_rdf_file

# Either is about two million triples of Turtle, which take over a gigabyte of memory.
_MAX_PLAIN_MB = 100
_MAX_COMPRESSED_MB = 10


def open_rdf_file(path: Path, timeout: float | None) -> EmbeddedKB:
    megabytes = _MAX_COMPRESSED_MB if is_compressed(path) else _MAX_PLAIN_MB
    if path.stat().st_size > megabytes * 1e6:
        raise KBError(
            f"{path} is over {megabytes} MB, too large to read for each run; "
            "build a store from it with `kbqa kb load STORE FILE`"
        )
    graph = Store()
    load_rdf_file(graph, path)
    copy_counts_to_items(graph)
    return indexed(str(path), hashlib.sha256(path.read_bytes()).hexdigest(), graph, timeout)


def indexed(name: str, fingerprint: str, graph: Store, timeout: float | None) -> EmbeddedKB:
    db = sqlite3.connect(":memory:", check_same_thread=False)
    if not build_index(graph, db):
        raise KBError(f"{name} holds no Wikidata item with a label; name RDF from Wikidata")
    return EmbeddedKB(name, fingerprint, graph, NameIndex(db), timeout)
