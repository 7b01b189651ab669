"""Sharing work with other processes, since threads would take turns at the interpreter.

`ProcessPoolExecutor` won't do: its workers outlive a parent that is killed, and one that dies
takes the whole run with it.
"""

import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, suppress
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_QUEUED = 8  # For each worker: enough to last while this process does an item of its own.
_AHEAD = 256  # How far the others may get beyond a slow item.


def shared_map(
    function: Callable[[T], R],
    make_function: Callable[[], Callable[[T], R]],
    items: Iterable[T],
    processes: int,
) -> Iterator[R]:
    """`map(function, items)`, in this process and in others that each call `make_function`.

    Nothing waits for a worker to start, and the items of one that dies are done here.
    """
    pending: deque[tuple[T, Future[R]]] = deque()

    def oldest() -> R:
        item, future = pending.popleft()
        return function(item) if future.exception() else future.result()

    with ExitStack() as stack:
        workers = [
            stack.enter_context(closing(_Worker(make_function))) for _ in range(processes - 1)
        ]
        for item in items:
            future: Future[R] = Future()
            if worker := next((each for each in workers if each.has_room()), None):
                worker.send(item, future)
            else:
                future.set_result(function(item))
            pending.append((item, future))
            while pending and (pending[0][1].done() or len(pending) > _AHEAD):
                yield oldest()
        while pending:
            yield oldest()


class _Worker:
    def __init__(self, make_function: Callable[[], object]) -> None:
        # -P keeps the working directory, which may hold anything, off the import path.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._unanswered: SimpleQueue[Future[Any] | None] = SimpleQueue()
        self._latest: deque[Future[Any]] = deque(maxlen=_QUEUED)
        self._receiver = threading.Thread(target=self._receive, daemon=True)
        self._receiver.start()
        self.send(make_function, Future())
        self._latest *= _QUEUED  # No room until it has started.

    def has_room(self) -> bool:
        return self._latest[0].done() and not self._latest[0].exception()

    def send(self, item: object, future: Future[Any]) -> None:
        assert self._process.stdin
        self._latest.append(future)
        self._unanswered.put(future)
        with suppress(OSError):  # It has died, which `_receive` reports.
            pickle.dump(item, self._process.stdin)
            self._process.stdin.flush()

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()
            self._unanswered.put(None)
            self._receiver.join()

    def _receive(self) -> None:
        assert self._process.stdout
        for future in iter(self._unanswered.get, None):
            try:
                future.set_result(pickle.load(self._process.stdout))
            except Exception as error:  # A reply that was cut short can raise almost anything.
                self._process.kill()
                future.set_exception(error)


def _serve() -> None:
    """Ends with an error once the parent, and so the other end of the pipes, is gone."""
    requests, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    function, reply = pickle.load(requests)(), None
    while True:
        pickle.dump(reply, replies)
        replies.flush()
        reply = function(pickle.load(requests))


if __name__ == "__main__":
    _serve()
