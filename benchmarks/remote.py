"""Gold questions through the server that plays Wikidata, against the same store embedded.

python -m benchmarks.remote STORE GOLD.jsonl [--delay 0.25] [--out FOLDER]
python -m benchmarks.remote STORE GOLD.jsonl... --at-the-limits 500
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock
from urllib.parse import urljoin
from urllib.request import urlopen

from eval.cases import Case, read_cases
from eval.metrics import score
from eval.values import value_set
from kbqa import KBQA
from kbqa.result import Result

_REPEATS = 20


@contextmanager
def wikidata_played(store: Path, *options: str) -> Iterator[None]:
    """Make `wikidata` mean the test server, which gets a process of its own."""
    command = [sys.executable, "-m", "tests.servers.wikidata", str(store), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            for _ in ("KBQA_SPARQL_URLS", "KBQA_SEARCH_URL"):
                name, _, value = shlex.split(server.stdout.readline())[1].partition("=")
                os.environ[name] = value
            os.environ.update(KBQA_CONTACT="benchmark@example.org", KBQA_CACHE_HOURS="0")
            yield
        finally:
            server.terminate()


def take_stats() -> Any:
    with urlopen(urljoin(os.environ["KBQA_SEARCH_URL"], "/stats")) as reply:
        return json.load(reply)


def cold(cases: Sequence[Case]) -> list[Result]:
    """Each question on its own, with no cache at all."""
    answerer, results, costs = KBQA("wikidata"), [], []
    print(f"requests on opening: {take_stats()['requests']}", flush=True)
    for case in cases:
        start = time.perf_counter()
        results.append(answerer.ask(case.question))
        costs.append({"seconds": time.perf_counter() - start, **take_stats()})
    for measure in ("round_trips", "requests", "seconds"):
        values = [cost[measure] for cost in costs]
        median, mean = statistics.median(values), statistics.mean(values)
        print(f"{measure}: median {median:.3g}, mean {mean:.3g}, most {max(values):.3g}")
    trips = Counter(cost["round_trips"] for cost in costs)
    print(f"questions by round trips: {dict(sorted(trips.items()))}")
    return results


def repeated(cases: Sequence[Case]) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, KBQA_CACHE_HOURS="1"),
        mock.patch("kbqa.wikidata.remote.cache.cache_dir", return_value=Path(folder)),
    ):
        for run in ("first", "second"):
            list(KBQA("wikidata").ask_many((case.question for case in cases), parallel=4))
            print(
                f"{run} cached run of {len(cases)} questions: {take_stats()['requests']} requests"
            )


def report(name: str, cases: Sequence[Case], results: Sequence[Result], out: Path | None) -> None:
    pairs = list(zip(cases, results, strict=True))
    f1 = statistics.mean(
        score(value_set(answer.value for answer in result.answers), case.expected).f1
        for case, result in pairs
        if case.expected
    )
    statuses = dict(Counter(result.status.value for result in results))
    print(f"{name}: f1 {100 * f1:.1f} on the answerable questions; {statuses}", flush=True)
    if out:
        out.mkdir(parents=True, exist_ok=True)
        lines = (json.dumps({"id": case.id, **result.to_dict()}) for case, result in pairs)
        (out / f"{name}.jsonl").write_text("\n".join(lines) + "\n")


def at_the_limits(cases: Sequence[Case]) -> None:
    """`kbqa batch` as a user runs it, against the real limits in real time."""
    command = [Path(sysconfig.get_path("scripts"), "kbqa"), "batch", "-", "--kb", "wikidata"]
    lines = "".join(json.dumps({"question": case.question}) + "\n" for case in cases)
    done = subprocess.run(
        [*command, "--parallel", "16"], input=lines, text=True, capture_output=True
    )
    print(done.stderr.splitlines()[-1], take_stats())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("gold", type=Path, nargs="+")
    parser.add_argument("--gold-field", default="on_slice", help="holds the store's answers")
    parser.add_argument("--delay", default="0.25", help="the least seconds that a request takes")
    parser.add_argument("--at-the-limits", type=int, metavar="N", help="a batch of N questions")
    parser.add_argument("--out", type=Path, help="a folder for both sets of answers")
    options = parser.parse_args()
    cases = [case for path in options.gold for case in read_cases(path, None, options.gold_field)]
    if options.at_the_limits:
        with wikidata_played(options.store, "--delay", options.delay):
            at_the_limits(cases[: options.at_the_limits])
        return

    os.environ["KBQA_RATE"] = "1000000"
    embedded = list(KBQA(options.store).ask_many(case.question for case in cases))
    report("embedded", cases, embedded, options.out)
    with wikidata_played(options.store, "--delay", options.delay, "--no-limits"):
        remote = cold(cases)
        report("remote", cases, remote, options.out)
        repeated(cases[:_REPEATS])
    same = sum(
        ours.answers == theirs.answers for ours, theirs in zip(embedded, remote, strict=True)
    )
    print(f"same answers: {same} of {len(cases)}")


if __name__ == "__main__":
    main()
