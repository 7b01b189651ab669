import subprocess
import sys

import pytest

from tests.servers.wikidata import FakeWikidata


def kb(*arguments):
    command = [sys.executable, "-c", "from cli.main import main; main()", "kb", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def failed_checks(done):
    return [line.split()[1] for line in done.stdout.splitlines() if line.startswith("FAILED")]


@pytest.fixture
def server(sample_store, sample_oxigraph, monkeypatch):
    with FakeWikidata(sample_store, sample_oxigraph) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


def test_load_then_info(tmp_path, sample_file):
    assert kb("load", tmp_path / "store", sample_file).returncode == 0
    done = kb("info", "--kb", tmp_path / "store")
    assert done.returncode == 0
    assert "is Paris" in done.stdout and '"France" finds Q142' in done.stdout


def test_a_bad_file_is_one_line(tmp_path):
    (tmp_path / "bad.ttl").write_text("oops")
    done = kb("load", tmp_path / "store", tmp_path / "bad.ttl")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "bad.ttl is not valid Turtle" in done.stderr


def test_info_names_what_a_graph_lacks(tmp_path):
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    instance = "<http://www.wikidata.org/prop/direct/P31>"
    item = "<http://www.wikidata.org/entity/Q1>"
    (tmp_path / "a.ttl").write_text(f'{item} {label} "Weltall"@de; {instance} {item} .')
    done = kb("info", "--kb", tmp_path / "a.ttl")
    assert (done.returncode, failed_checks(done)) == (1, ["Properties"])
    assert '"Weltall" finds Q1' in done.stdout


def test_info_without_a_network():
    done = kb("info")
    assert (done.returncode, failed_checks(done)) == (1, ["SPARQL", "Search"])
    assert "--kb sample" in done.stdout


def test_info_shows_the_service_in_use_and_bypasses_the_cache(server, monkeypatch, tmp_path):
    monkeypatch.setenv("KBQA_CACHE", str(tmp_path))
    monkeypatch.setenv("KBQA_CACHE_HOURS", "1")
    server.fail("v1", "410")
    done = kb("info")
    assert done.returncode == 0
    assert "/v2/sparql answers" in done.stdout and "KBQA_CONTACT" in done.stdout
    server.fail("api", "403")
    assert failed_checks(kb("info")) == ["Search"]


def test_clear_cache_spares_the_models(monkeypatch, tmp_path):
    monkeypatch.setenv("KBQA_CACHE", str(tmp_path))
    for folder in ("replies-v1", "encoder"):
        (tmp_path / folder).mkdir()
    assert kb("clear-cache").returncode == kb("clear-cache").returncode == 0
    assert [path.name for path in tmp_path.iterdir()] == ["encoder"]
