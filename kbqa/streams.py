"""Working through a long input a few items at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from kbqa.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

MAX_PARALLEL = 64


def ordered_map(function: Callable[[T], R], items: Iterable[T], parallel: int) -> Iterator[R]:
    """Like `Executor.map`, but it reads no further ahead than the calls under way."""
    if not 1 <= parallel <= MAX_PARALLEL:
        raise InputError(f"parallel is {parallel}; choose from 1 to {MAX_PARALLEL}")
    return map(function, items) if parallel == 1 else _threaded(function, items, parallel)


def _threaded(function: Callable[[T], R], items: Iterable[T], parallel: int) -> Iterator[R]:
    under_way: deque[Future[R]] = deque()
    # No daemon threads: one that is inside ONNX Runtime when the program ends aborts it.
    with ThreadPoolExecutor(parallel) as pool:
        for item in items:
            under_way.append(pool.submit(function, item))
            if len(under_way) == parallel:
                yield under_way.popleft().result()
        yield from (future.result() for future in under_way)
