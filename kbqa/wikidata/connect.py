"""From what the user calls a knowledge base to the knowledge base."""

import hashlib
import os
import sqlite3
from pathlib import Path

from pyoxigraph import RdfFormat, Store, serialize

from kbqa.errors import KBError
from kbqa.wikidata.embedded import EmbeddedKB
from kbqa.wikidata.index_builder import build_index
from kbqa.wikidata.kb import KnowledgeBase
from kbqa.wikidata.name_index import NameIndex
from kbqa.wikidata.rdf_files import copy_counts_to_items, load_rdf_file
from kbqa.wikidata.store import open_store


def open_kb(spec: str | Path | None) -> KnowledgeBase:
    """Open `sample`, a store folder or an RDF file. None means `KBQA_KB`."""
    if spec is None:
        spec = os.environ.get("KBQA_KB") or "wikidata"
    if spec == "sample":
        from kbqa.wikidata.sample import triples

        quads = list(triples())
        graph = Store()
        graph.extend(quads)
        digest = hashlib.sha256(serialize(quads, format=RdfFormat.N_QUADS) or b"").hexdigest()
        return _in_memory("sample", digest, graph)
    path = Path(spec).expanduser()
    if path.is_dir():
        return open_store(path, 30)
    if path.is_file():
        graph = Store()
        load_rdf_file(graph, path, lambda size: None)
        copy_counts_to_items(graph)
        return _in_memory(str(path), hashlib.sha256(path.read_bytes()).hexdigest(), graph)
    raise KBError(f"there is no KB {spec}; name wikidata, sample, a store, an RDF file or a URL")


def _in_memory(name: str, fingerprint: str, graph: Store) -> EmbeddedKB:
    db = sqlite3.connect(":memory:", check_same_thread=False)
    build_index(graph, db)
    return EmbeddedKB(name, fingerprint, graph, NameIndex(db), 30)
