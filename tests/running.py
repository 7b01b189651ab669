"""The packaged model on the sample KB, and the command that runs it."""

import subprocess
import sys
from functools import cache

from kbqa import KBQA

COMMAND = [sys.executable, "-P", "-c", "from cli.main import main; main()"]


_load = cache(KBQA)


def answerer(kb="sample", model=None):
    return _load(kb, model=model)


def run_kbqa(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)
