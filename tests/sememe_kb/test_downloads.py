import hashlib
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from sememe_kb import SememeKBError
from sememe_kb.downloads import Download, fetch

DIGEST = hashlib.sha256(b"data").hexdigest()


@pytest.fixture
def url(monkeypatch, tmp_path):
    monkeypatch.setenv("KBQA_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("KBQA_DATA", raising=False)
    (tmp_path / "file.txt").write_bytes(b"data")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/file.txt"
        server.shutdown()


def test_a_file_is_downloaded_once(url, closed_url):
    assert fetch(Download("a/file.txt", url, DIGEST)).read_bytes() == b"data"
    assert fetch(Download("a/file.txt", closed_url, DIGEST)).read_bytes() == b"data"


def test_a_changed_file_is_not_kept(url, tmp_path):
    with pytest.raises(SememeKBError, match="wrong checksum"):
        fetch(Download("file.txt", url, "0" * 64))
    assert not list((tmp_path / "cache").rglob("file.txt"))


def test_an_unreachable_server_suggests_a_local_copy(url, closed_url):
    with pytest.raises(SememeKBError, match=r"set KBQA_DATA to a folder that holds it as a/b\.txt"):
        fetch(Download("a/b.txt", closed_url, DIGEST))


def test_a_local_copy_is_used_and_checked(url, closed_url, monkeypatch, tmp_path):
    monkeypatch.setenv("KBQA_DATA", str(tmp_path))
    assert fetch(Download("file.txt", closed_url, DIGEST)) == tmp_path / "file.txt"
    with pytest.raises(SememeKBError, match="has the wrong checksum"):
        fetch(Download("file.txt", closed_url, "0" * 64))
