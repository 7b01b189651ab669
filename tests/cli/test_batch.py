import csv
import io
import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.cli.terminal import Terminal
from tests.running import COMMAND, run_kbqa

COUNTRIES = ("France", "Spain", "Japan", "Peru", "Kenya", "Norway", "India", "Canada")


def test_a_spreadsheets_file_and_a_template(kbqa):
    Path("in.csv").write_bytes("Trip\r\nNo;Country\r\n1;Côte d’Ivoire\r\n2;\r\n".encode("cp1252"))
    template = "What is the capital of {country}?"
    done = kbqa("batch", "in.csv", "--template", template, "--format", "csv")
    first, second = csv.DictReader(io.StringIO(done.stdout))
    assert (first["No"], first["Country"], first["answer"]) == (
        "1",
        "Côte d’Ivoire",
        "Yamoussoukro",
    )
    assert (second["status"], done.returncode) == ("error", 0)
    encoding, title, summary, error = done.stderr.splitlines()
    assert "Windows-1252" in encoding and title == "Skipping 1 row above the header."
    assert re.fullmatch(r"2 rows in [\d.]+ s: 1 answered, 1 error\.", summary)
    assert error == "First error, at id 2: the cell for {country} is empty"


def test_other_keys_never_affect_the_answer(kbqa):
    row = {"question": "Who wrote Hamlet?"}
    others = {"text": "capital of Peru", "sparql": "SELECT", "answers": ["Q1"], "kb": "x"}
    Path("in.jsonl").write_text(f"{json.dumps(row)}\n{json.dumps(others | row)}\n")
    plain, crowded = map(json.loads, kbqa("batch", "in.jsonl").stdout.splitlines())
    assert crowded == plain | {"id": "2", "input": others} and plain["status"] == "answered"


def test_a_kbs_text_stays_text(kbqa, odd_kb):
    Path("in.txt").write_text("What is the capital of France?")
    text = kbqa("batch", "in.txt", "--kb", odd_kb, "--format", "csv", "--evidence").stdout
    assert not re.search("[\x07\x1b\x9b]", text)
    assert next(csv.DictReader(io.StringIO(text)))["answer"].startswith("'=Par")


@pytest.mark.parametrize(
    ("arguments", "status", "phrase"),
    [
        (["none.txt"], 1, "can't read none.txt"),
        (["."], 1, "can't read ."),
        (["in.txt", "-o", "no/out.csv"], 1, "a folder that exists"),
        (["in.txt", "-o", "in.txt", "--format", "csv", "--overwrite"], 1, "is the input"),
        (["in.txt", "-o", "out.csv", "--kb", "none"], 1, "there is no KB"),
        (["in.txt", "--format", "csv", "--kb", "none"], 1, "there is no KB"),
        (["in.txt", "-o", "out.dat"], 2, "end its name in .jsonl"),
        (["in.txt", "-o", "out.csv", "--format", "jsonl"], 2, "contradicts"),
        (["in.txt", "--format", "xlsx"], 2, "name one with -o"),
        (["in.txt", "--encoding", "klingon"], 2, "not an encoding"),
        (["in.txt", "--column", "a", "--template", "{a}"], 2, "pass one"),
    ],
    ids=str,
)
def test_a_refused_run_is_one_line_and_leaves_nothing(kbqa, arguments, status, phrase):
    Path("in.txt").write_text("Who wrote Hamlet?")
    done = kbqa("batch", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert phrase in done.stderr and list(Path().iterdir()) == [Path("in.txt")]


def test_standard_input_in_an_ascii_locale(sample_store):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    question = "What is the capital of Côte d’Ivoire?"
    done = run_kbqa("batch", "-", "--kb", sample_store, input=question, env=environment)
    fields = json.loads(done.stdout)
    assert (fields["question"], fields["answers"][0]["label"]) == (question, "Yamoussoukro")


@pytest.fixture
def long_run(kbqa, sample_store):
    """The arguments of a run in two processes, and the output of one that nothing disturbs."""
    Path("in.txt").write_text("".join(f"What is the capital of {c}?\n" for c in COUNTRIES) * 25)
    arguments = ["batch", "in.txt", "--kb", str(sample_store)]
    return [*arguments, "-o", "out.jsonl", "--parallel", "2"], [*arguments, "--parallel", "1"]


def test_kill_9_and_resume(kbqa, long_run):
    arguments, alone = long_run
    log = Path("out.jsonl.progress-wal")
    with subprocess.Popen([*COMMAND, *arguments]) as process:
        while not (log.exists() and log.stat().st_size > 200_000):
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL and not Path("out.jsonl").exists()
    done = run_kbqa(*arguments)
    assert done.returncode == 0 and "from an earlier run" in done.stderr
    assert Path("out.jsonl").read_text("utf-8") == kbqa(*alone).stdout
    assert sorted(path.name for path in Path().iterdir()) == ["in.txt", "out.jsonl"]


def test_progress_and_ctrl_c(long_run):
    with Terminal(*long_run[0]) as terminal:
        terminal.wait_until(lambda: re.search(r"Answering.* [1-9]\d*/200", terminal.text))
        terminal.child.sendintr()
        assert terminal.wait_for_exit() == 130
    assert "Run the same command to go on" in terminal.text and "Traceback" not in terminal.text


def test_a_reader_that_leaves_early(long_run):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *long_run[1]], **pipes) as process:
        assert b"Paris" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
