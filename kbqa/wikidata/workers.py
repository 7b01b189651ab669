"""Running calls that can't be interrupted, on threads that can be left behind.

`ThreadPoolExecutor` won't do: the interpreter waits for its threads before it exits.
"""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
_Inbox = SimpleQueue[tuple[Callable[[], Any], Future[Any]]]

_idle: list[_Inbox] = []
if hasattr(os, "register_at_fork"):  # Threads don't survive a fork.
    os.register_at_fork(after_in_child=_idle.clear)


def start(call: Callable[[], T]) -> Future[T]:
    """Start `call` on an idle daemon thread, or on a new one."""
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        threading.Thread(target=_serve, args=(inbox,), name="kbqa-worker", daemon=True).start()
    future: Future[T] = Future()
    inbox.put((call, future))
    return future


def wait(future: Future[T], end: float) -> T:
    """The call's result, or `TimeoutError` once `time.monotonic()` has passed `end`."""
    return future.result(max(0.0, end - time.monotonic()))


def _serve(inbox: _Inbox) -> None:
    while True:
        _run(*inbox.get())
        _idle.append(inbox)


def _run(call: Callable[[], T], future: Future[T]) -> None:
    try:
        future.set_result(call())
    except BaseException as error:  # Rust's panics are no `Exception`.
        future.set_exception(error)
