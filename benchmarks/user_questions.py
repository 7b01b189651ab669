"""The 5,231 questions that people typed into WDAqua, junk included: crashes, times and memory.

The log holds some benchmarks' questions. They are run and counted, but never printed.
Needs the `bench` extra. Exits with 1 if a question crashes, fails or takes over 2 s.

python -m benchmarks.user_questions STORE [--limit N] [--lines N...] [--slowest N] [-o TIMES.jsonl]
"""

import argparse
import io
import json
import multiprocessing
import sys
import time
import traceback
from collections import Counter
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import psutil
from rich.console import Console

from cli import render
from cli.text import printable
from kbqa import KBQA, QuestionError, Status
from kbqa.datasets import files
from kbqa.datasets.held_out import held_out_questions, question_key
from kbqa.json_text import to_json
from sememe_kb.downloads import Download

LOG = Download(
    "questions/raw/wdaqua/questions_wikidata_wdaqua_core0_26_06_2017.txt",
    "https://raw.githubusercontent.com/WDAqua/WDAquaCore0Questions/"
    "22d26f39f3072165ad8f33084cecd30e98a2cbb7/questions_wikidata_wdaqua_core0_26_06_2017.txt",
    "e76d05afacdb296ebefd75b16bb6966a5a4dd1046dc8bf31d71debee42f109a2",
)
MAX_SECONDS = 2
_CRASH, _REFUSED = "crash", "refused"
_QUICK = 0.1  # Seconds. Keeping such queries would pass for the answerer's memory.


@dataclass
class Trial:
    line: int
    question: str
    status: str = _CRASH
    seconds: float = 0
    cpu_seconds: float = 0
    megabytes: float = 0
    detail: str = ""  # The traceback, or the question's slowest query.


def ask(kbqa: KBQA, trial: Trial, queries: list[tuple[float, str]]) -> None:
    """Asks, and prints the result as text and as JSON."""
    queries.clear()
    started, cpu_started = time.perf_counter(), time.process_time()
    try:
        result = kbqa.ask(trial.question)
        trial.seconds = time.perf_counter() - started
        trial.cpu_seconds = time.process_time() - cpu_started
        to_json(result.to_dict()).encode()
        render.show(Console(file=io.StringIO()), result)
    except QuestionError:
        trial.status = _REFUSED
    except Exception:
        trial.detail = traceback.format_exc()
    else:
        seconds, query = max(queries, default=(0, ""))
        body = query[query.find("SELECT") :] if seconds > _QUICK else ""
        trial.status = result.status
        trial.detail = f"slowest of {len(queries)} queries, {seconds:.2f} s:\n{body}"


def record_queries(kbqa: KBQA) -> list[tuple[float, str]]:
    queries, select = [], kbqa.knowledge_base.select

    def timed(query: str) -> object:
        started = time.perf_counter()
        try:
            return select(query)
        finally:
            queries.append((time.perf_counter() - started, query))

    kbqa.knowledge_base.select = timed
    return queries


def ask_until_a_failure(store: str, trials: list[Trial]) -> list[Trial]:
    """A query that timed out may run on for minutes, so the rest need a new process."""
    kbqa = KBQA(store)
    kbqa.ask("What is the capital of France?")
    queries = record_queries(kbqa)
    for done, trial in enumerate(trials, 1):
        ask(kbqa, trial, queries)
        trial.megabytes = psutil.Process().memory_info().rss / 1e6
        if trial.status == Status.ERROR:
            return trials[:done]
    return trials


def report(trials: list[Trial], slowest: int) -> None:
    print(", ".join(f"{n:,} {name}" for name, n in Counter(t.status for t in trials).most_common()))
    for clock in ("seconds", "cpu_seconds"):
        times = np.array([getattr(trial, clock) for trial in trials])
        median, p95, p99, most = np.percentile(times, [50, 95, 99, 100])
        print(
            f"{clock}: median {median:.3f}, mean {times.mean():.3f}, 95% {p95:.3f}, "
            f"99% {p99:.3f}, most {most:.2f}; {sum(times > MAX_SECONDS)} over {MAX_SECONDS} s"
        )
    by_time = sorted(trials, key=lambda trial: -trial.seconds)
    for trial in [*(t for t in trials if t.status == _CRASH), *by_time[:slowest]]:
        print(f"\nline {trial.line}, {trial.seconds:.2f} s, {trial.status}: ", end="")
        print(printable(trial.question), trial.detail, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store")
    parser.add_argument("--limit", type=int, help="Only the first so many.")
    parser.add_argument("--lines", type=int, nargs="+", help="Only these, counted from 1.")
    parser.add_argument("--slowest", type=int, default=10)
    parser.add_argument("-o", "--output", type=Path, help="Keep each question's figures here.")
    args = parser.parse_args()

    lines = enumerate(files.read_lines(LOG)[: args.limit], 1)
    waiting = [Trial(n, text) for n, text in lines if not args.lines or n in args.lines]
    stretches = []
    while waiting:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            stretches.append(pool.apply(ask_until_a_failure, (args.store, waiting)))
        waiting = waiting[len(stretches[-1]) :]
        print(f"{len(waiting):,} to go", file=sys.stderr)
    trials, held_out = list(chain(*stretches)), held_out_questions()
    for trial in trials:
        if question_key(trial.question) in held_out:
            trial.question = "(a benchmark's question)"
            trial.detail = trial.detail if trial.status == _CRASH else ""
    longest = max(stretches, key=len)
    sizes = (f"{t.megabytes:.0f}" for t in longest[:: len(longest) // 5 + 1])
    print(f"MB at even steps through {len(longest):,} questions in one process:", *sizes)
    if args.output:
        args.output.write_text("".join(json.dumps(asdict(trial)) + "\n" for trial in trials))
    report(trials, args.slowest)
    sys.exit(any(t.status in (_CRASH, Status.ERROR) or t.seconds > MAX_SECONDS for t in trials))


if __name__ == "__main__":
    main()
