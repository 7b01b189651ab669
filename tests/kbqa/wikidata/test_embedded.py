import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from kbqa.errors import KBError
from kbqa.wikidata import sample
from kbqa.wikidata.connect import open_kb
from kbqa.wikidata.kb import Term
from tests.servers.probes import finds_paris

ENDLESS = "{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"


@pytest.fixture(scope="module")
def kb(sample_store):
    return open_kb(sample_store)


def test_each_kind_of_term(kb):
    query = """SELECT * {
        VALUES (?iri ?text ?tagged ?number ?unbound) { (<urn:x> "é\\n" "b"@mul 7 UNDEF) }
        BIND(BNODE() AS ?blank)
    }"""
    [row] = kb.select(query)
    assert row.pop("blank").kind == "blank"
    assert row == {
        "iri": Term("iri", "urn:x"),
        "text": Term("literal", "é\n"),
        "tagged": Term("literal", "b", lang="mul"),
        "number": Term("literal", "7", "http://www.w3.org/2001/XMLSchema#integer"),
    }


@pytest.mark.parametrize("query", ["SELECT {", "ASK {}", "DESCRIBE <urn:x>", "CLEAR ALL"])
def test_only_select_runs(kb, query):
    with pytest.raises(KBError, match="refused a query"):
        kb.select(query)


def test_threads_share_it(kb):
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda service: finds_paris(kb, service), ["v1", "api"] * 200))


def test_a_deadline_covers_its_question_only(sample_store, monkeypatch):
    monkeypatch.setenv("KBQA_TIMEOUT", "0.5")
    kb = open_kb(sample_store)
    with kb.deadline():
        with pytest.raises(KBError, match=r"within 0\.5 s"):
            kb.select(f"SELECT * {ENDLESS}")
        with pytest.raises(KBError, match="within"):
            finds_paris(kb)
    assert finds_paris(kb)


@pytest.mark.parametrize("columns", ["(COUNT(?a) AS ?n)", "*"])
def test_an_abandoned_query_does_not_spoil_the_exit(sample_store, monkeypatch, columns):
    monkeypatch.setenv("KBQA_TIMEOUT", "0.2")
    script = f"""
from kbqa.errors import KBError
from kbqa.wikidata import sample
from kbqa.wikidata.connect import open_kb
try:
    open_kb({str(sample_store)!r}).select("SELECT {columns} {ENDLESS}")
except KBError:
    print("abandoned")
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "abandoned\n", "")


def test_kbqa_kb_is_the_default(monkeypatch):
    assert open_kb(None).name == "wikidata"
    monkeypatch.setenv("KBQA_KB", "sample")
    kb = open_kb(None)
    assert kb.name == "sample" and finds_paris(kb)
    assert kb.fingerprint == open_kb("sample").fingerprint


@pytest.mark.parametrize("spec", ["", "smaple", "~nobody-at-all/x", "x" * 5000, "a\x00b"], ids=len)
def test_an_unknown_kb_lists_the_choices(spec):
    with pytest.raises(KBError, match=r"no KB .*sample"):
        open_kb(spec)


def test_a_folder_that_is_no_store(tmp_path):
    with pytest.raises(KBError, match="not a kbqa store"):
        open_kb(tmp_path)


def test_a_large_file_is_sent_to_kb_load(tmp_path):
    with (tmp_path / "dump.ttl.gz").open("wb") as file:
        file.truncate(11_000_000)
    with pytest.raises(KBError, match=r"over 10 MB.*kbqa kb load"):
        open_kb(tmp_path / "dump.ttl.gz")


def test_the_sample_is_saved_once_and_outlives_a_broken_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KBQA_CACHE", str(tmp_path))
    fingerprint = open_kb("sample").fingerprint
    [saved] = tmp_path.iterdir()
    with monkeypatch.context() as patch:
        patch.delattr(sample, "triples")
        assert finds_paris(open_kb("sample"))
    (saved / "names.db").write_text("garbage" * 100)
    assert finds_paris(open_kb("sample"), "api") and not saved.exists()
    saved.touch()
    monkeypatch.setenv("KBQA_CACHE", str(saved / "no-folder"))
    kb = open_kb("sample")
    assert finds_paris(kb) and kb.fingerprint == fingerprint
