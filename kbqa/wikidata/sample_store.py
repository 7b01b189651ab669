"""The sample as a store in the user's cache, which opens far sooner than the sample is built."""

import hashlib
import shutil
import sqlite3
import tempfile
from pathlib import Path

from pyoxigraph import Store

from kbqa.errors import KBError
from kbqa.wikidata import sample
from kbqa.wikidata.embedded import EmbeddedKB
from kbqa.wikidata.in_memory import indexed
from kbqa.wikidata.store import FORMAT_VERSION, open_build, write_build
from sememe_kb.downloads import cache_dir


def open_sample(timeout: float | None) -> EmbeddedKB:
    """Where the cache can't be written or is damaged, the sample is built in memory."""
    build = cache_dir() / f"sample-v{FORMAT_VERSION}-{_digest()}"
    try:
        if not build.exists():
            _save(build)
        return open_build(build, "sample", timeout)
    except KBError:
        shutil.rmtree(build, ignore_errors=True)  # The next run saves it again.
    except (OSError, sqlite3.Error):
        pass
    graph = Store()
    graph.extend(sample.triples())
    return indexed("sample", build.name, graph, timeout)


def _digest() -> str:
    """Of the sample's tables, and of the code that turns them into triples."""
    folder = Path(sample.__file__).parent
    sources = sorted([*folder.glob("*.py"), *folder.glob("data/*")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]


def _save(build: Path) -> None:
    build.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=build.parent, prefix=".partial-") as folder:
        draft = Path(folder, build.name)
        write_build(draft, lambda graph: graph.bulk_extend(sample.triples()))
        draft.rename(build)  # Fails if another process was quicker.
