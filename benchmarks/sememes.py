"""Times the sememe KB: `python -m benchmarks.sememes [--openhownet]`.

Wall-clock times are medians, and CPU times means. Opening is timed in new processes, after the
imports. With --openhownet, OpenHowNet is timed too, on an export of the same KB.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from time import perf_counter

from sememe_kb import SememeKB
from sememe_kb.export import export_openhownet
from sememe_kb.kb import PACKAGED_KB

RUNS = 7
WORDS = 5000
HUSBANDS = {"en": "husbands", "zh": "丈夫", "fr": "maris", "de": "Ehemänner", "ru": "мужья"}
# VmHWM, unlike getrusage's peak, does not count the memory of the parent process.
PROBE = """
import pathlib, re, time
{imports}
start = time.perf_counter()
{work}
seconds, status = time.perf_counter() - start, pathlib.Path("/proc/self/status")
print(seconds, re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1] if status.exists() else "nan")
"""


def seconds(call: Callable[..., object], *arguments: object) -> float:
    start = perf_counter()
    call(*arguments)
    return perf_counter() - start


def run(command: Sequence[str]) -> str:
    return subprocess.run(
        [sys.executable, *command], check=True, capture_output=True
    ).stdout.decode()


def time_opening(title: str, imports: str, work: str, runs: int = RUNS) -> None:
    script = PROBE.format(imports=imports, work=work)
    probes = [run(["-c", script]).split()[-2:] for _ in range(runs)]
    elapsed, kilobytes = (median(map(float, column)) for column in zip(*probes, strict=True))
    print(f"{title:<44}{1000 * elapsed:9.1f} ms{kilobytes / 1024:7.0f} MB")


def time_lookups() -> None:
    kb = SememeKB.open(PACKAGED_KB)
    known = kb.contents().words
    for lang in kb.languages:
        kb = SememeKB.open(PACKAGED_KB)
        words = random.Random(0).sample(sorted({word.spelling for word in known[lang]}), WORDS)
        kb.senses(words.pop(), lang)  # Loads the language's table.
        first, again = (median(seconds(kb.senses, w, lang) for w in words) for _ in range(2))
        print(f"{f'senses(), {lang}: first time, then again':<44}{1e6 * first:9.1f} µs", end="")
        print(f"{1e6 * again:7.2f} µs")


def children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def time_command(*arguments: str) -> None:
    command = ["-c", "from cli.main import main; main()", "sememes", *arguments]
    run(command)  # Fills the caches on disk.
    start = children_cpu()
    elapsed = median(seconds(run, command) for _ in range(RUNS))
    cpu = (children_cpu() - start) / RUNS
    print(f"{'kbqa sememes ' + ' '.join(arguments[:4]):<44}{1000 * elapsed:9.1f} ms", end="")
    print(f"{1000 * cpu:7.0f} ms of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--openhownet", action="store_true", help="time OpenHowNet too")
    options = parser.parse_args()

    imports, opening = "from sememe_kb import SememeKB", f"SememeKB.open({str(PACKAGED_KB)!r})"
    time_opening("Open", imports, opening)
    time_opening("Open, and look up a first word", imports, f"{opening}.senses('husband')")
    if options.openhownet:
        with tempfile.TemporaryDirectory() as folder:
            export_openhownet(SememeKB.open(PACKAGED_KB), Path(folder))
            imports = f"import OpenHowNet as o; o.Download.OPENHOWNET_RESOURCE_PATH = {folder!r}"
            time_opening("The same in OpenHowNet", imports, "o.HowNetDict()['husband']", runs=3)
    time_lookups()
    for lang, word in HUSBANDS.items():
        time_command("lookup", word, "--lang", lang, "--sememes", str(PACKAGED_KB))
    time_command("predict", "vlogger")


if __name__ == "__main__":
    main()
