import shlex
import subprocess
import sys

import pytest
from typer.main import get_command

from cli.main import app


def commands(command, path=()):
    if not hasattr(command, "commands"):
        yield path
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*path, name))


@pytest.mark.parametrize("path", list(commands(get_command(app))), ids=" ".join)
def test_each_command_has_an_example(kbqa, path):
    done = kbqa(*path, "--help")
    assert done.returncode == 0
    assert f"Example: kbqa {shlex.join(path)}" in " ".join(done.stdout.split())


def test_help_imports_nothing_heavy():
    code = """if True:
        import atexit, sys
        atexit.register(lambda: print(*sys.modules, file=sys.stderr))
        from cli.main import main
        main()
    """
    done = subprocess.run([sys.executable, "-c", code, "--help"], capture_output=True, text=True)
    assert done.returncode == 0 and "batch" in done.stdout
    heavy = {"numpy", "onnxruntime", "pyoxigraph", "rich", "prompt_toolkit", "sqlite3", "torch"}
    assert heavy & set(done.stderr.split()) == set()
