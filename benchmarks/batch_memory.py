"""The peak memory of `kbqa batch` on a short and a long file, in each streamed format.

The rows repeat 15 questions, and the answerer remembers its results, so 100,000 rows take under a
minute. Every row is still read, shared out, journaled and written by the real command. What the
model itself keeps is left out: `user_questions` measures that, and so does `--no-reuse`, slowly.

python -m benchmarks.batch_memory [--rows 10000 100000] [--no-reuse]
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import kbqa
from benchmarks.speed_questions import ON_THE_SAMPLE
from cli.main import main as run_command

ROOT = Path(__file__).parents[1]
FORMATS = {".txt": ".jsonl", ".csv": ".csv", ".jsonl": ".jsonl"}  # From input to output.
_REAL = "from cli.main import main; main()"
_REUSING = "from benchmarks.batch_memory import reusing_main; reusing_main()"


class Reusing(kbqa.KBQA):
    ask = cache(kbqa.KBQA.ask)


def reusing_main() -> None:
    kbqa.KBQA = Reusing
    run_command()


def write_questions(path: Path, rows: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, ["id", "question", "note"])
        if path.suffix == ".csv":
            table.writeheader()
        for n, question in enumerate(islice(cycle(ON_THE_SAMPLE), rows)):
            row = {"id": f"row-{n}", "question": question, "note": f"Note {n}, " * 10}
            if path.suffix == ".csv":
                table.writerow(row)
            else:
                print(json.dumps(row) if path.suffix == ".jsonl" else question, file=file)


def peak_megabytes(code: str, suffix: str, rows: int) -> float:
    """Of the largest of the run's two processes, by the kernel's count."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, f"in{suffix}"), Path(folder, f"out{FORMATS[suffix]}")
        write_questions(source, rows)
        arguments = ["batch", source, "-o", target, "--kb", "sample", "--parallel", "2"]
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        process = subprocess.Popen([sys.executable, "-c", code, *arguments], env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("error: kbqa batch failed")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--no-reuse", action="store_true", help="Answer every row afresh.")
    args = parser.parse_args()
    code = _REAL if args.no_reuse else _REUSING
    for suffix in FORMATS:
        peaks = (f"{n:,} rows {peak_megabytes(code, suffix, n):.1f} MB" for n in args.rows)
        print(f"{suffix} to {FORMATS[suffix]}: {', '.join(peaks)}", flush=True)


if __name__ == "__main__":
    main()
