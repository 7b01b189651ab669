"""Timing whole commands, start-up included."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

KBQA = str(Path(sys.executable).with_name("kbqa"))
_SAMPLING_SECONDS = 0.25

Command = Sequence[object]


class Usage(NamedTuple):
    seconds: float
    peak_bytes: int


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def run(command: Command, *, watch_memory: bool = False, may_fail: bool = False) -> Usage:
    """The peak is over the process and its children, and counts the pages they share once."""
    # An installed package has its bytecode cached.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    words, sizes, done = list(map(str, command)), [0], threading.Event()
    with tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        with subprocess.Popen(words, env=env, stdout=subprocess.DEVNULL, stderr=errors) as child:
            if watch_memory:
                threading.Thread(target=_watch, args=(child.pid, sizes, done), daemon=True).start()
            status = child.wait()
        seconds = time.perf_counter() - started
        done.set()
        errors.seek(0)
        if status and not (may_fail and status == 1):
            sys.exit(f"error: {' '.join(words)} failed: {errors.read().strip()}")
    return Usage(seconds, max(sizes))


def median_seconds(commands: Sequence[Command], repeats: int) -> list[float]:
    """After one run that fills the caches. They take turns, so that all meet the same noise."""
    rounds = [[run(command).seconds for command in commands] for _ in range(1 + repeats)]
    return [median(times) for times in zip(*rounds[1:], strict=True)]


def _watch(pid: int, sizes: list[int], done: threading.Event) -> None:
    while not done.wait(_SAMPLING_SECONDS):
        with suppress(psutil.Error):  # A process may end meanwhile.
            parent = psutil.Process(pid)
            uses = [each.memory_full_info() for each in (parent, *parent.children(recursive=True))]
            sizes.append(sum(getattr(use, "pss", use.rss) for use in uses))
