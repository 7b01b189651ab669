"""Reading lines: with editing, history and completion on a terminal, and plainly from a pipe."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import platformdirs
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.patch_stdout import patch_stdout

from cli import render
from cli.repl.shell import Shell
from cli.text import printable
from kbqa.conversation.completion import suggest
from kbqa.errors import KBQAError

_PROMPT = "kbqa> "


class _Completer(Completer):
    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        if typed.startswith("/"):
            for name, command in self._shell.commands.items():
                if name.startswith(typed):
                    yield Completion(name, -len(typed), display_meta=command.help)
        else:
            with suppress(KBQAError):  # Asking will say what is wrong.
                talk = self._shell.conversation()
                for name, replaces in suggest(talk.kbqa.knowledge_base, typed, talk.lang or "en"):
                    yield Completion(printable(name), -replaces)


def run(shell: Shell) -> NoReturn:
    for line in _typed_lines(shell) if sys.stdin.isatty() else _piped_lines():
        if line.strip():
            shell.handle(line)
        if shell.is_done:
            break
    # A thread that is still loading the model would abort an orderly shutdown.
    sys.stdout.flush()
    os._exit(0)


def _piped_lines() -> Iterator[str]:
    return (line.decode("utf-8-sig", errors="replace") for line in sys.stdin.buffer)


def _typed_lines(shell: Shell) -> Iterator[str]:
    shell.out.print(render.plain("Ask a question. /help lists the commands; Ctrl-D leaves.", "dim"))
    session: PromptSession[str] = PromptSession(
        [("bold", _PROMPT)],
        history=_history(shell),
        completer=_Completer(shell),
        complete_in_thread=True,
        # Names wait for Tab, since a search may be a request to Wikidata.
        complete_while_typing=Condition(lambda: session.default_buffer.text.startswith("/")),
    )
    while True:
        try:
            with patch_stdout(raw=True):  # A first run reports its download from another thread.
                line = session.prompt(pre_run=shell.start_loading)
            yield line
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _history(shell: Shell) -> History:
    default = platformdirs.user_state_path("kbqa") / "history"
    path = Path(os.environ.get("KBQA_HISTORY") or default).expanduser()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))  # Questions are private.
    except OSError as error:
        shell.out.print(render.plain(f"History is not saved: {path}: {error.strerror}", "yellow"))
        return InMemoryHistory()
    return FileHistory(path)
