import json
import subprocess
import time

import pytest

from tests.running import COMMAND, run_kbqa

EVAL = ["eval", "--kb", "sample"]


@pytest.fixture
def evaluate(tmp_path):
    return lambda *arguments: run_kbqa(*EVAL, *arguments, cwd=tmp_path)


def test_the_report_is_printed_and_saved(evaluate, mixed_file, tmp_path):
    done = evaluate(mixed_file)
    assert done.returncode == 0, done.stderr
    rows = [line.split() for line in done.stdout.splitlines()]
    assert [row[1] for row in rows if row[:1] == ["recall"]] == ["50.0", "44.4"]
    (saved,) = tmp_path.glob("kbqa-eval/questions-*/report.json")
    assert json.loads(saved.read_text())["gold_query"]["f1"]["value"] == 50


def test_a_killed_run_goes_on(evaluate, write_lines, tmp_path):
    row = {"question": "What is the capital of France?", "here": ["Q90"]}
    arguments = [write_lines([row] * 100), "--gold-field", "here", "-o", tmp_path / "out"]
    log = tmp_path / "out" / "progress.sqlite-wal"
    with subprocess.Popen([*COMMAND, *EVAL, *arguments]) as first:
        while first.poll() is None and not (log.exists() and log.stat().st_size > 50_000):
            time.sleep(0.01)
        first.kill()
    done = evaluate(*arguments, "--format", "json")
    assert "came from an earlier run" in done.stderr
    f1 = json.loads(done.stdout)["gold_query"]["f1"]
    assert (f1["value"], f1["questions"]) == (100, 100)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["nothing"], 2, "there is no benchmark 'nothing'"),
        (["wwq", "--split", "paper"], 2, "choose from test, dev"),
        (["questions.jsonl", "--split", "dev"], 2, "a file has no splits"),
        (["questions.jsonl", "--channels", "word"], 1, "kbqa train --channels word"),
        (["questions.jsonl", "-o", "questions.jsonl"], 1, "can't write in questions.jsonl"),
    ],
)
def test_a_wrong_call_gets_one_line(evaluate, mixed_file, arguments, status, message):
    done = evaluate(*arguments)
    assert (done.returncode, done.stderr.count("\n")) == (status, 1)
    assert message in done.stderr
