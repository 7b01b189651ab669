"""The command on a real pseudo-terminal, and what a person would see there."""

import os
import time
from contextlib import suppress

import pexpect
import pyte

from tests.running import COMMAND

_PATIENCE = 120


class Terminal:
    def __init__(self, *arguments, columns=100, **environment):
        inherited = {name: value for name, value in os.environ.items() if "COLOR" not in name}
        size = {"COLUMNS": str(columns), "LINES": "200"}
        self.child = pexpect.spawn(
            COMMAND[0],
            [*COMMAND[1:], *map(str, arguments)],
            env=inherited | size | {"TERM": "xterm-256color"} | environment,
            dimensions=(200, columns),
            encoding="utf-8",
        )
        self.screen = pyte.Screen(columns, 200)
        self.screen.write_process_input = self.child.send  # Replies to "where is the cursor?"
        self._stream = pyte.Stream(self.screen)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).strip()

    def wait_until(self, condition):
        end = time.monotonic() + _PATIENCE
        while not condition():
            assert time.monotonic() < end, self.text
            with suppress(pexpect.TIMEOUT):
                self._stream.feed(self.child.read_nonblocking(1 << 16, timeout=0.2))

    def wait_for(self, text):
        self.wait_until(lambda: text in self.text)

    def wait_for_exit(self):
        with suppress(pexpect.EOF):
            self.wait_until(lambda: False)
        return self.child.wait()
