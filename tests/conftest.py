import os
import socket

import pytest
from pyoxigraph import RdfFormat, serialize

from kbqa.wikidata import sample, settings
from kbqa.wikidata.store import build_store
from tests.servers import engines

_KB_SETTINGS = ("KB", "CONTACT", "TIMEOUT", "PARALLEL", "RATE", "CACHE_MB")


@pytest.fixture(scope="session")
def closed_url():
    """A loopback port that is ours and refuses connections, as if there were no network."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture(scope="session", autouse=True)
def no_live_wikidata(closed_url):
    """Point `wikidata` at a closed port, for subprocesses too, and ignore the user's settings."""
    resolve = socket.getaddrinfo

    def guarded(host, *args, **kwargs):
        assert not str(host).endswith("wikidata.org"), f"a test tried to reach {host}"
        return resolve(host, *args, **kwargs)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", guarded)
        patch.setattr(settings, "SPARQL_URLS", (f"{closed_url}/sparql",))
        patch.setattr(settings, "SEARCH_URL", f"{closed_url}/w/api.php")
        patch.setenv("KBQA_SPARQL_URLS", f"{closed_url}/sparql")
        patch.setenv("KBQA_SEARCH_URL", f"{closed_url}/w/api.php")
        patch.setenv("KBQA_CACHE_HOURS", "0")
        patch.setenv("no_proxy", f"127.0.0.1,{os.environ.get('no_proxy', '')}")
        for name in _KB_SETTINGS:
            patch.delenv(f"KBQA_{name}", raising=False)
        yield


@pytest.fixture(scope="session")
def sample_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "sample.nt"
    serialize((quad.triple for quad in sample.triples()), path, RdfFormat.N_TRIPLES)
    return path


@pytest.fixture(scope="session")
def sample_store(sample_file):
    build_store(sample_file.parent / "store", [sample_file])
    return sample_file.parent / "store"


@pytest.fixture(scope="session")
def sample_oxigraph(sample_store):
    """The URL of `oxigraph serve` holding the sample."""
    with engines.oxigraph(sample_store) as url:
        yield url


@pytest.fixture(scope="session")
def sample_virtuoso(sample_file, tmp_path_factory):
    """The URL of Virtuoso holding the sample."""
    with engines.virtuoso(sample_file, tmp_path_factory.mktemp("virtuoso")) as url:
        yield url
