"""One RDF file as a KB in each back end."""

from contextlib import ExitStack, contextmanager

import pytest

from kbqa.wikidata.connect import open_kb
from kbqa.wikidata.store import build_store
from tests.servers import engines
from tests.servers.wikidata import FakeWikidata

BACKENDS = ("store", "file", "oxigraph", "virtuoso", "wikidata", "wikidata-v2")


@contextmanager
def kb_holding(turtle, backend, folder):
    file, store = folder / "input.ttl", folder / "store"
    file.write_text(turtle, encoding="utf-8")
    build_store(store, [file])
    with ExitStack() as stack:
        match backend:
            case "store" | "file":
                kb = open_kb(store if backend == "store" else file)
            case "oxigraph":
                kb = open_kb(stack.enter_context(engines.oxigraph(store)))
            case "virtuoso":
                kb = open_kb(stack.enter_context(engines.virtuoso(file, folder)))
            case "wikidata" | "wikidata-v2":
                engine = stack.enter_context(engines.oxigraph(store))
                server = stack.enter_context(FakeWikidata(store, engine))
                if backend == "wikidata-v2":
                    server.fail("v1", "410")
                with pytest.MonkeyPatch.context() as patch:
                    for name, value in server.environment.items():
                        patch.setenv(name, value)
                    patch.setenv("KBQA_CONTACT", "someone@example.org")
                    kb = open_kb("wikidata")
        yield kb
