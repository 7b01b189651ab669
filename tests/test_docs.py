"""The examples in the README and under docs/.

A `console` block is run: each `$ ` line is a command, and the lines below it must appear in its
output, in order. `...` matches anything, and `$ cat FILE` writes a file that is not there yet.
A `pycon` block is a doctest. Of other blocks, only the `kbqa` commands' options are checked.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from cli.main import app
from tests.running import answerer

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_CALL = re.compile(r"^(?:\$ | {4})?(?:\w+=\S+ )*(?:uv run |\S*/)?kbqa (.*)", re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8").replace("\\\n", " ")


def blocks(page, language):
    return [body for name, body in _BLOCK.findall(text_of(page)) if name == language]


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def as_a_newcomer(tmp_path, monkeypatch):
    answerer()  # A machine's first run reports its download.
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KBQA_KB", "sample")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def first_missing(expected, output):
    lines = (" ".join(line.split()) for line in output.splitlines())
    for wanted in filter(str.strip, expected):
        pattern = ".*".join(map(re.escape, " ".join(wanted.split()).split("...")))
        if pattern != ".*" and not any(re.fullmatch(pattern, line) for line in lines):
            return wanted
    return None


def test_output_is_matched_in_order():
    assert first_missing(["a  ... d", "...", "e"], "a b c d\ne") is None
    assert first_missing(["e", "a ..."], "a b c d\ne") == "a ..."


@pages_with("console")
def test_commands(page, as_a_newcomer):
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, *expected = example.splitlines()
        if (shown := re.fullmatch(r"cat (\S+)", command)) and not Path(shown[1]).exists():
            Path(shown[1]).write_text("\n".join(expected) + "\n", encoding="utf-8")
            continue
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        should_fail = any(line.startswith("error:") for line in expected)
        assert bool(done.returncode) == should_fail, f"{command}\n{done.stdout}"
        assert first_missing(expected, done.stdout) is None, f"{command}\n{done.stdout}"


@pages_with("pycon")
def test_python(page, as_a_newcomer):
    source = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(source, {}, page.name, str(page), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    outcome = runner.run(examples)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_options_and_links_exist(page):
    text = text_of(page)
    code = [*blocks(page, "sh"), *re.findall(r"^ {4}.*", text, re.MULTILINE)]
    for call in _CALL.findall("\n".join(code)):
        command, words = get_command(app), shlex.split(call.partition(" | ")[0], comments=True)
        while hasattr(command, "commands") and words and not words[0].startswith("-"):
            assert words[0] in command.commands, call
            command = command.commands[words.pop(0)]
        known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        used = {word.partition("=")[0] for word in words if re.match("--?[a-z]", word)}
        assert used <= {"--help", *known}, call
    for target in re.findall(r"\]\(([^)#:]+)[)#]", _BLOCK.sub("", text)):
        assert (page.parent / target).exists(), target
