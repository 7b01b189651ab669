"""`kbqa kb load` against Oxigraph's own bulk loader, on the same files.

python -m benchmarks.load FILE...
"""

import argparse
import os
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path


def timed(program: str, *arguments: str | Path) -> tuple[float, float]:
    """Runs an installed program in an empty folder, and returns its wall and CPU seconds."""
    command = [Path(sysconfig.get_path("scripts"), program), *arguments]
    with tempfile.TemporaryDirectory() as folder:
        start, cpu_before = time.perf_counter(), sum(os.times()[2:4])
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        wall, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - cpu_before
    print(f"{program:<9} {wall:6.1f} s, {cpu:6.1f} s of CPU", flush=True)
    return wall, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    files = [file.resolve() for file in parser.parse_args().files]
    bare = timed("oxigraph", "load", "--lenient", "--location", "store", "--file", *files)
    ours = timed("kbqa", "kb", "load", "store", *files)
    print(f"kb load   {ours[0] / bare[0]:6.2f} x, {ours[1] / bare[1]:6.2f} x the CPU")


if __name__ == "__main__":
    main()
