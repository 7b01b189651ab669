"""A store folder: building one, and opening it.

    STORE/kbqa-store.json       the format's version, and which build is current
    STORE/build-ID/graph/       Oxigraph's database
    STORE/build-ID/names.db     the name index

A load writes a new build beside the old one and then replaces the manifest in one step, so
wherever it stops, the manifest names a whole build.
"""

import json
import re
import shutil
import sqlite3
import uuid
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from pyoxigraph import Store

from kbqa.errors import InputError, KBError
from kbqa.wikidata.embedded import EmbeddedKB, damaged
from kbqa.wikidata.index_builder import build_index
from kbqa.wikidata.name_index import NameIndex
from kbqa.wikidata.rdf_files import check_rdf_file, copy_counts_to_items, load_rdf_files

FORMAT_VERSION = 1  # Also covers `names.normalise`, whose output the index holds.
_MANIFEST = "kbqa-store.json"
_LOCK = "kbqa-store.lock"
_BUILD = re.compile(r"build-[0-9a-f]{32}")


def open_store(folder: Path, timeout: float | None) -> EmbeddedKB:
    """Open the store read-only, so that any number of processes can share it."""
    return open_build(current_build(folder), str(folder), timeout)


def open_build(build: Path, name: str, timeout: float | None) -> EmbeddedKB:
    try:
        graph = Store.read_only(str(build / "graph"))
        uri = (build / "names.db").resolve().as_uri() + "?immutable=1&mode=ro"
        db = sqlite3.connect(uri, uri=True, check_same_thread=False)
        db.execute("SELECT 1 FROM names LIMIT 1")
    except (OSError, RuntimeError, sqlite3.Error) as error:
        raise damaged(name, error) from error
    return EmbeddedKB(name, build.name, graph, NameIndex(db), timeout)


def current_build(folder: Path) -> Path:
    if not (folder / _MANIFEST).exists():
        raise KBError(f"{folder} is not a kbqa store; build one with `kbqa kb load STORE FILE...`")
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        if manifest["version"] != FORMAT_VERSION:
            raise ValueError(f"its format is version {manifest['version']}, not {FORMAT_VERSION}")
        return folder / Path(manifest["build"]).name
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(str(folder), error) from error


def build_store(
    folder: Path,
    files: Sequence[Path],
    on_read: Callable[[int], None] = lambda size: None,
    on_indexing: Callable[[], None] = lambda: None,
) -> int:
    """Make `folder` a store of exactly these files, and return how many names it indexed."""
    from filelock import FileLock, Timeout  # Importing it takes longer than opening a store.

    def fill(graph: Store) -> None:
        load_rdf_files(graph, files, on_read)
        on_indexing()

    for file in files:
        check_rdf_file(file)
    try:
        _claim(folder)
        with FileLock(folder / _LOCK, timeout=0):
            build = folder / f"build-{uuid.uuid4().hex}"
            try:
                names = write_build(build, fill)
                manifest = {"version": FORMAT_VERSION, "build": build.name}
                (build / _MANIFEST).write_text(json.dumps(manifest) + "\n")
            except BaseException:
                shutil.rmtree(build, ignore_errors=True)
                raise
            (build / _MANIFEST).replace(folder / _MANIFEST)
            for old in folder.iterdir():  # The last build, and any that a killed load left.
                if old != build and _BUILD.fullmatch(old.name):
                    shutil.rmtree(old, ignore_errors=True)
            return names
    except Timeout:
        raise KBError(f"another load is writing to {folder}; wait for it to end") from None
    except (OSError, sqlite3.Error) as error:
        raise KBError(
            f"can't write the store {folder} ({error}); check its permissions and the free space"
        ) from error


def _claim(folder: Path) -> None:
    """Make sure that the folder is new, empty, a store, or what a stopped load left."""
    with suppress(FileExistsError):
        folder.mkdir(parents=True)
    if not folder.is_dir() or not (
        (folder / _MANIFEST).exists()
        or all(entry.name == _LOCK or _BUILD.fullmatch(entry.name) for entry in folder.iterdir())
    ):
        raise InputError(f"{folder} exists and is not a kbqa store; name a new or empty folder")


def write_build(build: Path, fill: Callable[[Store], None]) -> int:
    """Create the folder with the graph that `fill` makes, and return the number of its names."""
    build.mkdir()
    graph = Store(build / "graph")
    fill(graph)
    copy_counts_to_items(graph)
    graph.flush()
    graph.optimize()  # First, since it halves the time of reading the names.
    with closing(sqlite3.connect(build / "names.db")) as db:
        names = build_index(graph, db)
    if not names:
        raise InputError("the files hold no Wikidata item with a label; load RDF from Wikidata")
    return names
