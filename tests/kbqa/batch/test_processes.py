import itertools
import os
import signal
import time
from functools import partial

import pytest

from kbqa.batch.processes import shared_map


@pytest.fixture(autouse=True)
def importable_by_workers(monkeypatch, request):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))


def signed(number):
    time.sleep(0.002)
    print("A stray line is no reply.")
    return number, os.getpid(), "long" * 50_000


def make_signed():
    return signed


def test_order_is_kept_while_workers_join_and_die():
    results = shared_map(signed, make_signed, itertools.count(), processes=3)
    workers, killed_at = set(), None
    for place, (number, process, _) in enumerate(itertools.islice(results, 20_000)):
        assert number == place
        workers |= {process} - {os.getpid()}
        if len(workers) == 2 and killed_at is None:
            killed_at = place
            os.kill(min(workers), signal.SIGKILL)
        if killed_at is not None and place > killed_at + 100:
            break
    results.close()
    assert len(workers) == 2
    for worker in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)


@pytest.mark.parametrize("start", [partial(time.sleep, 1000), partial(int, "fails")])
def test_nothing_waits_for_a_worker_that_does_not_start(start):
    assert [each[0] for each in shared_map(signed, start, range(100), 2)] == list(range(100))
