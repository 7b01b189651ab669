import bz2
import codecs
import gzip
import json
import subprocess
import sys

import pytest

from kbqa.errors import InputError, KBError
from kbqa.wikidata.connect import open_kb
from kbqa.wikidata.store import build_store, current_build


def triple(label):
    item, predicate = "http://www.wikidata.org/entity/Q1", "http://www.w3.org/2000/01/rdf-schema#"
    return f'<{item}> <{predicate}label> "{label}"@en .\n'.encode()


def labels(store):
    kb = open_kb(store)
    found = sorted(row["o"].value for row in kb.select("SELECT ?o { ?s ?p ?o }"))
    assert all(kb.search(found, "en", 1))
    return found


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return write


@pytest.fixture
def store(tmp_path, write):
    build_store(tmp_path / "my store #1?", [write("old.nt", triple("old"))])
    return tmp_path / "my store #1?"


def test_every_format_loads_and_replaces_the_store(store, write):
    reader = open_kb(store)
    files = [
        write("a.ttl", codecs.BOM_UTF8 + triple("ä").replace(b"\n", b"\r\n")),
        write("b.NT.GZ", gzip.compress(triple("b")) + gzip.compress(triple("c"))),
        write("d.ttl.bz2", bz2.compress(triple("d"))),
    ]
    read = []
    assert build_store(store, files, read.append) == 4
    assert sum(read) == sum(file.stat().st_size for file in files)
    assert labels(store) == ["b", "c", "d", "ä"]
    assert len(list(store.glob("build-*"))) == 1
    assert open_kb(store).fingerprint != reader.fingerprint
    assert reader.search(["old"], "en", 1)[0] and reader.select("SELECT * { ?s ?p 'old'@en }")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("bad.ttl", triple("x") + b"<a> \x1b oops", "not valid Turtle.*line 2"),
        ("latin.nt", triple("é").decode().encode("latin-1"), "UTF-8"),
        ("cut.nt.gz", gzip.compress(triple("x") * 99, mtime=0)[:-9], "check that it is whole"),
        ("cut.nt.bz2", bz2.compress(triple("x") * 99)[:-9], "check that it is whole"),
        ("plain.nt.gz", triple("x"), "check that it is whole"),
        ("dump.json", b"{}", "can't tell the format"),
        ("empty.ttl", b"", "no Wikidata item"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_load_leaves_the_store_whole(store, write, name, content, message):
    with pytest.raises(InputError, match=message) as raised:
        build_store(store, [write(name, content)])
    assert str(raised.value).isprintable()
    assert labels(store) == ["old"]
    assert len(list(store.glob("build-*"))) == 1


@pytest.mark.parametrize("stage", ["on_read", "on_indexing"])
def test_an_interrupted_load_leaves_the_store_whole(store, write, stage):
    calls = []

    def interrupt(*_):
        calls.append(1)
        if stage == "on_indexing" or len(calls) == 10:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_store(store, [write("new.nt", triple("new") * 20_000)], **{stage: interrupt})
    assert labels(store) == ["old"]


def test_a_killed_load_leaves_the_store_whole_and_the_next_tidies_up(store, write):
    new = write("new.nt", triple("new"))
    script = (
        "import os, sys; from pathlib import Path; from kbqa.wikidata.store import build_store; "
        "build_store(Path(sys.argv[1]), [Path(sys.argv[2])], on_indexing=lambda: os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", script, store, new]).returncode == 9
    assert labels(store) == ["old"]
    build_store(store, [new])
    assert labels(store) == ["new"]
    assert len(list(store.glob("build-*"))) == 1


def test_the_oddities_of_real_dumps_load(store, write):
    odd = triple("odd").replace(b"@en", b"@zh-classical") + b"<urn:a> <urn:b> <urn:100%[x]> .\n"
    build_store(store, [write("dump.ttl", odd)])
    assert open_kb(store).search(["odd"], "zh-classical", 1)[0]


def test_two_loads_do_not_mix(store, write):
    def second_load():
        with pytest.raises(KBError, match="another load"):
            build_store(store, [write("second.nt", triple("second"))])

    build_store(store, [write("first.nt", triple("first"))], on_indexing=second_load)
    assert labels(store) == ["first"]


def test_only_a_store_is_replaced(tmp_path, write):
    file = write("a.nt", triple("a"))
    for target in (tmp_path, file):
        with pytest.raises(InputError, match="not a kbqa store"):
            build_store(target, [file])
    assert list(tmp_path.iterdir()) == [file]
    assert file.read_bytes() == triple("a")


def test_a_missing_file_is_found_before_any_work(tmp_path, write):
    with pytest.raises(InputError, match=r"absent\.nt is not a file"):
        build_store(tmp_path / "store", [write("a.nt", triple("a")), tmp_path / "absent.nt"])
    assert not (tmp_path / "store").exists()


@pytest.mark.parametrize("part", ["../kbqa-store.json", "names.db", "graph/CURRENT"])
@pytest.mark.parametrize("content", [b"", b"garbage" * 100])
def test_a_damaged_store_says_so(store, part, content):
    (current_build(store) / part).write_bytes(content)
    with pytest.raises(KBError, match=r"can't be read.*kbqa kb load"):
        open_kb(store)


def test_another_format_version_is_refused(store):
    manifest = store / "kbqa-store.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": 99}))
    with pytest.raises(KBError, match="version 99"):
        open_kb(store)
