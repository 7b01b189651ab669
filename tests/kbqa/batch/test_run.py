"""Writing results, resuming, and what may be replaced."""

import csv
import io
import itertools
import json
import os
import signal
import sys
import time
from functools import cache
from pathlib import Path

import openpyxl
import pytest

from kbqa import KBQA, InputError, KBError
from kbqa.batch import journal, output_file
from kbqa.batch.formats import OUTPUT_SUFFIXES, OutputFormat, ReadOptions
from kbqa.batch.question_file import open_questions
from kbqa.batch.run import MAX_FAILURES_IN_A_ROW, Batch
from tests.running import answerer
from tests.servers.wikidata import FakeWikidata

QUESTIONS = ["Who wrote Hamlet?", "What is the population of Germany?", "Who wrote Zzyzx Qwop?"]
FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =A1", "\t=A1", "a;=A1", "a\n=A1", "＝A1", "-1+A1"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_rows(QUESTIONS)


def write_rows(rows):
    objects = ({"question": row} if isinstance(row, str) else row for row in rows)
    Path("in.jsonl").write_text("\n".join(map(json.dumps, objects)))


def run(output, kbqa=None, overwrite=False, **options):
    with open_questions(Path("in.jsonl"), ReadOptions()) as questions:
        format = OUTPUT_SUFFIXES[Path(output).suffix]
        batch = Batch(questions, format, lambda: kbqa or answerer(), **options)
        batch.to_file(Path(output), overwrite=overwrite)
    return batch.summary


def stop_after(rows, output):
    done = itertools.count(1)

    def on_row():
        if next(done) > rows:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(output, on_row=on_row)


def read(name):
    if name.endswith(".xlsx"):
        header, *rows = openpyxl.load_workbook(name).active.values
        return [dict(zip(header, row, strict=True)) for row in rows]
    with Path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file) if name.endswith(".csv") else map(json.loads, file))


def files():
    return sorted(path.name for path in Path().iterdir())


def test_json_lines_keep_ids_and_other_keys():
    others = {"answers": ["Q1"], "deep": {"a": [1.5, None]}, "text": "a\u2028b\ud800"}
    write_rows([{"id": 0, "question": QUESTIONS[0], **others}, "", QUESTIONS[1]])
    summary = run("out.jsonl")
    first, second, third = read("out.jsonl")
    assert first == {"id": 0, **answerer().ask(QUESTIONS[0]).to_dict(), "input": others}
    assert (second["id"], second["status"], third["status"]) == ("2", "error", "answered")
    assert "empty" in second["reason"] and "empty" in summary.first_error
    assert files() == ["in.jsonl", "out.jsonl"]


@pytest.mark.parametrize(("name", "number"), [("out.csv", "83500000"), ("out.xlsx", 83_500_000)])
def test_tables_keep_the_other_columns(name, number):
    write_rows([{"id": 10**18 + 1, "question": QUESTIONS[1], "Answer": "mine", "zip": "007"}])
    run(name, evidence=True)
    (row,) = read(name)
    assert list(row)[:5] == ["id", "question", "input.Answer", "zip", "status"]
    assert (row["id"], row["input.Answer"], row["zip"]) == (str(10**18 + 1), "mine", "007")
    assert (row["answer"], row["value"]) == ("83,500,000", number)
    assert "as of 2024 (https://www.wikidata.org/wiki/Q183#P1082)" in row["evidence"]


def test_no_cell_runs_as_a_formula():
    write_rows({"id": text, "question": text, "=name": text, "n": -1.5} for text in FORMULAS)
    run("out.xlsx")
    run("out.csv")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert all(cell.data_type != "f" for row in sheet for cell in row)
    assert [row["=name"] for row in read("out.xlsx")] == FORMULAS
    assert [row["'=name"].replace("'", "") for row in read("out.csv")] == FORMULAS
    assert {row["n"] for row in read("out.csv")} == {"-1.5"}
    for delimiter in ",;\t":  # A spreadsheet splits by its own locale's.
        with Path("out.csv").open(encoding="utf-8", newline="") as file:
            cells = {cell.lstrip() for row in csv.reader(file, delimiter=delimiter) for cell in row}
        assert {cell for cell in cells if cell.startswith(tuple("=+-@＝"))} <= {"-1.5"}


def test_a_cell_too_long_for_a_sheet_goes_on_in_others():
    write_rows([{"question": QUESTIONS[0], "note": "\x1b" + "§" * 70_000}])
    run("out.xlsx")
    texts = list(map(str, list(openpyxl.load_workbook("out.xlsx").active.values)[1]))
    assert max(map(len, texts)) <= 32_767 and "".join(texts).count("§") == 70_000


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.xlsx"])
def test_a_stopped_run_resumes(name):
    stop_after(2, name)
    assert not Path(name).exists()
    assert run(name).resumed == 2
    run(f"whole-{name}")
    assert read(name) == read(f"whole-{name}")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_kill_9_before_any_line_that_touches_the_disk(monkeypatch):
    monkeypatch.setattr(answerer(), "ask", cache(answerer().ask))  # One pass for each question.
    watched = {journal.__file__, output_file.__file__}
    run("whole.csv")

    def die_at(step):
        seen = set()

        def trace(frame, event, argument):
            if frame.f_code.co_filename not in watched:
                return None
            seen.add((frame.f_code, frame.f_lineno, frame.f_locals.get("number")))
            if len(seen) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            return trace

        return trace

    for step in itertools.count(1):
        Path("out.csv").write_text("old")
        if not (child := os.fork()):
            try:
                sys.settrace(die_at(step))
                run("out.csv", overwrite=True)
            finally:
                os._exit(0)
        if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
            break
        assert Path("out.csv").read_bytes() in (b"old", Path("whole.csv").read_bytes())
        run("out.csv", overwrite=True)
        assert Path("out.csv").read_bytes() == Path("whole.csv").read_bytes(), step
        assert files() == ["in.jsonl", "out.csv", "whole.csv"], step
    assert step > 60


def test_the_input_is_never_replaced():
    before = Path("in.jsonl").read_bytes()
    Path("soft.jsonl").symlink_to("in.jsonl")
    Path("hard.jsonl").hardlink_to("in.jsonl")
    for name in ("in.jsonl", "soft.jsonl", "hard.jsonl"):
        with pytest.raises(InputError, match="is the input"):
            run(name, overwrite=True)
    assert Path("in.jsonl").read_bytes() == before


def test_an_output_is_replaced_only_when_asked():
    Path("out.csv").write_text("mine")
    with pytest.raises(InputError, match=r"exists.*--overwrite"):
        run("out.csv")
    assert (Path("out.csv").read_text(), files()) == ("mine", ["in.jsonl", "out.csv"])
    run("out.csv", overwrite=True)
    assert len(read("out.csv")) == 3


def test_a_file_that_appears_meanwhile_is_kept():
    with pytest.raises(InputError, match="exists"):
        run("out.csv", on_row=lambda: Path("out.csv").write_text("mine"))
    assert Path("out.csv").read_text() == "mine"


def test_another_runs_progress_is_neither_used_nor_dropped():
    stop_after(2, "out.csv")
    write_rows(QUESTIONS[::-1])
    with pytest.raises(InputError, match="unfinished run with another input"):
        run("out.csv")
    write_rows(QUESTIONS)
    with pytest.raises(InputError, match="unfinished run"):
        run("out.csv", evidence=True)
    assert run("out.csv").resumed == 2


def test_two_runs_cannot_share_an_output():
    def intrude():
        with pytest.raises(InputError, match="another run is writing"):
            run("out.csv", overwrite=True)

    run("out.csv", on_row=intrude)
    assert len(read("out.csv")) == 3


def test_a_fault_in_one_row_costs_no_other(monkeypatch):
    ask = answerer().ask
    with monkeypatch.context() as patch:
        patch.setattr(answerer(), "ask", lambda q, *a, **k: 1 / ("Hamlet" not in q) and ask(q))
        assert run("out.csv").failed == 1
    assert [row["status"] for row in read("out.csv")] == ["error", "answered", "not_understood"]
    assert run("out.csv").resumed == 2 and read("out.csv")[0]["status"] == "answered"


def test_a_worker_process_gives_the_same_rows(monkeypatch, request):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    write_rows(QUESTIONS * 1000)
    expected = {question: answerer().ask(question) for question in QUESTIONS}
    asked_here, stream = [], io.BytesIO()

    def ask(question, *arguments, **options):
        asked_here.append(time.sleep(0.05))
        return expected[question]

    def stop_once_the_worker_has_helped():
        if batch.summary.statuses.total() > len(asked_here) + 6:
            raise KeyboardInterrupt

    monkeypatch.setattr(answerer(), "ask", ask)
    with open_questions(Path("in.jsonl"), ReadOptions()) as questions:
        batch = Batch(
            questions, OutputFormat.JSONL, answerer, False, 2, stop_once_the_worker_has_helped
        )
        with pytest.raises(KeyboardInterrupt):
            batch.to_stream(stream)
    for n, row in enumerate(map(json.loads, stream.getvalue().splitlines())):
        assert row == {"id": str(n + 1), **expected[QUESTIONS[n % 3]].to_dict(), "input": {}}


@pytest.fixture(scope="module")
def remote(sample_store, sample_oxigraph):
    with FakeWikidata(sample_store, sample_oxigraph) as server:
        yield server, KBQA(f"{server.url}/v1/sparql")


def test_errors_are_tried_again(remote):
    server, kbqa = remote
    assert run("out.csv", kbqa, on_row=lambda: server.fail("v1", "400")).failed == 2
    assert [row["status"] for row in read("out.csv")] == ["answered", "error", "error"]
    server.heal()
    summary = run("out.csv", kbqa, parallel=2)
    assert (summary.resumed, summary.failed, files()) == (1, 0, ["in.jsonl", "out.csv"])
    run("whole.csv", kbqa)
    assert read("out.csv") == read("whole.csv")


def test_a_run_stops_when_the_kb_is_down(remote):
    server, kbqa = remote
    write_rows(QUESTIONS[:1] * (MAX_FAILURES_IN_A_ROW + 1))
    server.fail("v1", "400")
    with pytest.raises(KBError, match=r"failures in a row.*run the same command"):
        run("out.csv", kbqa)
    server.heal()
    assert not Path("out.csv").exists()
