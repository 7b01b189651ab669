"""Starting real SPARQL engines on loopback."""

import shutil
import socket
import subprocess
import sysconfig
import time
from contextlib import contextmanager

import pytest

from kbqa.wikidata.store import current_build

_VIRTUOSO_INI = """\
[Database]
DatabaseFile = virtuoso.db
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
DirsAllowed = .
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerThreads = 10
[SPARQL]
DefaultGraph = urn:kb
ResultSetMaxRows = 10000
"""


@contextmanager
def oxigraph(store, timeout_seconds=60):
    """Serve the graph of a kbqa store, and yield the endpoint's URL."""
    port = _free_port()
    command = [
        shutil.which("oxigraph", path=sysconfig.get_path("scripts")) or "oxigraph",
        "serve-read-only",
        *("--location", current_build(store) / "graph"),
        *("--bind", f"127.0.0.1:{port}"),
        *("--timeout-s", str(timeout_seconds)),
    ]
    with _running(command, port):
        yield f"http://127.0.0.1:{port}/query"


@contextmanager
def virtuoso(rdf_file, folder):
    """Serve a Turtle or N-Triples file from a new database in `folder`, and yield the URL."""
    if not (shutil.which("virtuoso-t") and shutil.which("isql-vt")):
        pytest.skip("Virtuoso is not installed (Debian: virtuoso-opensource-7-bin)")
    sql_port, http_port = _free_port(), _free_port()
    shutil.copy(rdf_file, folder / "graph.ttl")
    ini = _VIRTUOSO_INI.format(sql_port=sql_port, http_port=http_port)
    (folder / "virtuoso.ini").write_text(ini)
    with _running(["virtuoso-t", "-f", "-c", "virtuoso.ini"], sql_port, folder):
        load = "exec=DB.DBA.TTLP(file_to_string_output('graph.ttl'), '', 'urn:kb', 0);"
        command = ["isql-vt", f"127.0.0.1:{sql_port}", "dba", "dba", load]
        done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120)
        assert "Error" not in done.stdout + done.stderr, done.stdout + done.stderr
        yield f"http://127.0.0.1:{http_port}/sparql"


@contextmanager
def _running(command, port, folder=None):
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as process:
        try:
            end = time.monotonic() + 120
            while not _is_listening(port):
                assert process.poll() is None and time.monotonic() < end, f"{command} didn't start"
                time.sleep(0.02)
            yield
        finally:
            process.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
