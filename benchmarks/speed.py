"""The speed of each interface, against two yardsticks that are measured in the same run.

The floor is one int8 encoder pass plus the gold query. The baseline is the paper's procedure: the
same model in eager torch, no beam, and one query for each candidate.

Needs the `bench` extra, and for torch the `train` extra.

python -m benchmarks.speed STORE [--rows ROW...] [--load FILE...]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from benchmarks import speed_processes as processes
from benchmarks import speed_questions as questions
from eval.cases import Case, read_cases
from eval.gold import run_gold
from kbqa import KBQA
from kbqa.errors import KBQAError
from kbqa.result import Status
from sememe_kb.encoder import Encoder
from sememe_kb.errors import SememeKBError

# Whole processes come first, so that no query that this one abandoned can slow them.
ROWS = ("help", "ask", "batch", "eval", "sample", "latency", "baseline")
_IMPORT_TORCH = "import torch; from transformers import AutoModel"
_WARM_UP = questions.ON_THE_SAMPLE[0]


class Row(NamedTuple):
    what: str
    measured: str
    against: str = ""
    ratio: str = ""


class Timing(NamedTuple):
    case: Case
    seconds: float
    floor: float
    status: Status


class Benchmark:
    """Each name in `ROWS` is a method."""

    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self._args, self._scratch = args, scratch
        self._options = ["--kb", args.store, *(["--model", args.model] if args.model else [])]

    def help(self) -> Iterator[Row]:
        commands = [["--help"], ["sememes", "lookup", "apple"]]
        times = processes.median_seconds(
            [[processes.KBQA, *words] for words in commands], 3 * self._args.repeats
        )
        for words, seconds in zip(commands, times, strict=True):
            yield Row(f"`kbqa {' '.join(words)}`", f"{seconds:.2f} s")

    def ask(self) -> Iterator[Row]:
        commands = [self._ask_command, [sys.executable, "-c", _IMPORT_TORCH]]
        ours, theirs = processes.median_seconds(commands, self._args.repeats)
        against = f"importing torch and transformers, {theirs:.2f} s"
        yield Row("`kbqa ask`, whole process", f"{ours:.2f} s", against, f"{ours / theirs:.2f} ×")

    def batch(self) -> Iterator[Row]:
        texts = questions.distinct(self._args.batch)
        source, target = self._scratch / "questions.jsonl", self._scratch / "answers.jsonl"
        source.write_text("".join(json.dumps({"question": text}) + "\n" for text in texts))
        processes.run(self._ask_command)  # Fills the cache of the KB's properties.
        command = [processes.KBQA, "batch", source, "-o", target, *self._options]
        usage = processes.run(command, watch_memory=True, may_fail=True)
        if not target.exists():
            sys.exit("error: kbqa batch stopped before the end of its file")
        with target.open("rb") as lines:
            failed = sum(json.loads(line)["status"] == Status.ERROR for line in lines)
        what = f"`kbqa batch`, {len(texts):,} questions ({failed} failed)"
        yield Row(what, f"{len(texts) / usage.seconds:.1f} a second")
        yield Row("Peak memory of that batch", f"{usage.peak_bytes / 1e6:,.0f} MB")

    def eval(self) -> Iterator[Row]:
        count = self._args.eval
        command = [processes.KBQA, "eval", "wwq", "--split", "dev", "--limit", count]
        usage = processes.run([*command, "-o", self._scratch / "eval", *self._options])
        yield Row(f"`kbqa eval wwq --split dev --limit {count}`", f"{usage.seconds:.1f} s")

    def sample(self) -> Iterator[Row]:
        both = self._answerer, KBQA("sample", model=self._args.model)
        pairs = []
        for question in questions.ON_THE_SAMPLE:
            if all(answerer.ask(question).answers for answerer in both):
                rounds = [
                    [_seconds(answerer.ask, question) for answerer in both]
                    for _ in range(self._args.repeats)
                ]
                pairs.append(np.median(rounds, axis=0))
        if not pairs:
            sys.exit(f"error: {self._args.store} and the sample answer no question in common")
        large, small = np.median(pairs, axis=0)
        ratio = median(ours / theirs for ours, theirs in pairs)
        what = f"Median of {len(pairs)} questions that `sample` answers too"
        yield Row(what, _ms(large), f"on `sample`, {_ms(small)}", f"{ratio:.1f} ×")

    def latency(self) -> Iterator[Row]:
        every = [timing for timings in self._timings.values() for timing in timings]
        floor = median(timing.floor for timing in every)
        failed = sum(timing.status == Status.ERROR for timing in every)
        for what, percentile in (
            (f"Median of {len(every)} questions, loaded ({failed} failed)", 50),
            ("95th percentile", 95),
            ("Slowest", 100),
        ):
            seconds = float(np.percentile([timing.seconds for timing in every], percentile))
            yield _against_floor(what, seconds, floor)
        for name, its in self._timings.items():
            seconds, floor = median(t.seconds for t in its), median(t.floor for t in its)
            yield _against_floor(f"Median of the {len(its)} from {name}", seconds, floor)
        for timing in sorted(every, key=lambda timing: -timing.seconds)[:5]:
            print(f"{_ms(timing.seconds)}: {timing.case.question}", file=sys.stderr)

    def baseline(self) -> Iterator[Row]:
        limit = self._args.baseline_limit
        timings = list(questions.in_turns(*self._timings.values()))[: self._args.baseline]

        from benchmarks.speed_baseline import Baseline

        baseline = Baseline(self._answerer.knowledge_base, self._args.model)
        baseline.attempt(_WARM_UP, limit)
        attempts = [baseline.attempt(timing.case.question, limit) for timing in timings]
        ours, theirs = (median(each.seconds for each in some) for some in (timings, attempts))
        stopped = sum(not attempt.is_finished for attempt in attempts)
        bound = "at least " if 2 * stopped >= len(attempts) else ""
        queries = median(attempt.queries for attempt in attempts)
        yield Row(
            f"Median of {len(timings)} of those questions",
            _ms(ours),
            f"baseline, {bound}{_ms(theirs)} ({queries:,.0f} queries; "
            f"{stopped} stopped at {limit:g} s)",
            f"{bound}{theirs / ours:.1f} × faster",
        )

    @property
    def _ask_command(self) -> processes.Command:
        return [processes.KBQA, "ask", _WARM_UP, *self._options]

    @cached_property
    def _answerer(self) -> KBQA:
        return KBQA(self._args.store, model=self._args.model)

    @cached_property
    def _timings(self) -> dict[str, list[Timing]]:
        """Each question is asked once, so no cache has seen it."""
        answerer, encoder = self._answerer, Encoder.load()
        kb = answerer.knowledge_base
        for question in questions.ON_THE_SAMPLE:
            answerer.ask(question)
            encoder.encode(question)

        def timed(case: Case) -> Timing:
            started = time.perf_counter()
            status = answerer.ask(case.question).status
            seconds = time.perf_counter() - started
            floor = _seconds(encoder.encode, case.question) + _seconds(run_gold, kb, case.sparql)
            return Timing(case, seconds, floor, status)

        own = {path.stem: read_cases(path) for path in self._args.questions}
        sets = own or questions.question_sets()
        chosen = {n: questions.answerable(cases, kb, self._args.each) for n, cases in sets.items()}
        if not any(chosen.values()):
            sys.exit(f"error: no gold query has a result on {self._args.store}")
        return {name: list(map(timed, cases)) for name, cases in chosen.items() if cases}


def _seconds(call: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:,.1f} ms"


def _against_floor(what: str, seconds: float, floor: float) -> Row:
    return Row(what, _ms(seconds), f"floor, {_ms(floor)}", f"{seconds / floor:.1f} ×")


def _positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return number


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", help="a folder from `kbqa kb load`")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--rows", nargs="*", choices=ROWS, default=ROWS)
    for name, default, meaning in (
        ("--each", 100, "questions from each set, for latency"),
        ("--baseline", 30, "how many of those the baseline gets"),
        ("--batch", 10_000, "questions in the batch"),
        ("--eval", 200, "questions for kbqa eval"),
        ("--repeats", 3, "timed runs of a command"),
    ):
        parser.add_argument(name, type=_positive, default=default, help=f"{meaning} ({default})")
    parser.add_argument("--baseline-limit", type=_positive, default=2, help="in seconds (2)")
    parser.add_argument(
        "--questions", nargs="+", type=Path, default=[], help="other files to time latency on"
    )
    parser.add_argument("--load", nargs="+", metavar="FILE", help="time `kb load` on these too")
    return parser


def main() -> None:
    parser = _parser()
    args = parser.parse_args()
    os.environ["KBQA_CACHE_HOURS"] = "0"
    print(f"Cores in use: {processes.cores()}\n")
    print("| What | Measured | Against | Ratio |", "|---|---|---|---|", sep="\n", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(args, Path(scratch))
        try:
            for name in sorted(set(args.rows), key=ROWS.index):
                for row in getattr(benchmark, name)():
                    print(f"| {' | '.join(row)} |", flush=True)
        except (KBQAError, SememeKBError) as error:
            parser.exit(1, f"error: {error}\n")
    if args.load:
        sys.exit(subprocess.call([sys.executable, "-m", "benchmarks.load", *args.load]))


if __name__ == "__main__":
    main()
