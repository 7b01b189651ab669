"""From what the user calls a knowledge base to the knowledge base.

The back ends are imported late, because each would slow the other's start.
"""

import os
from pathlib import Path

from kbqa.errors import KBError
from kbqa.wikidata.kb import KnowledgeBase
from kbqa.wikidata.quoting import quoted
from kbqa.wikidata.settings import Settings


def open_kb(spec: str | Path | None, settings: Settings | None = None) -> KnowledgeBase:
    """Open `wikidata`, `sample`, an endpoint's URL, a store folder or an RDF file.

    None means `KBQA_KB`, or else `wikidata`. A `Path` is always a path. Nothing is sent to a
    remote KB before its first search or query.
    """
    settings = settings or Settings.from_environment()
    if spec is None:
        spec = os.environ.get("KBQA_KB") or "wikidata"
    if spec == "wikidata":
        from kbqa.wikidata.remote.remote_kb import open_wikidata

        return open_wikidata(settings)
    if isinstance(spec, str) and "://" in spec:
        from kbqa.wikidata.remote.remote_kb import open_endpoint

        return open_endpoint(spec, settings)
    if spec == "sample":
        from kbqa.wikidata.sample_store import open_sample

        return open_sample(settings.timeout)
    path = os.path.expanduser(spec)  # noqa: PTH111 - unlike pathlib's, these never raise.
    if os.path.isdir(path):  # noqa: PTH112
        from kbqa.wikidata.store import open_store

        return open_store(Path(path), settings.timeout)
    if os.path.isfile(path):  # noqa: PTH113
        from kbqa.wikidata.in_memory import open_rdf_file

        return open_rdf_file(Path(path), settings.timeout)
    raise KBError(
        f"there is no KB '{quoted(str(spec))}'; name wikidata, sample, a store folder, "
        "an RDF file or an http(s):// endpoint"
    )
