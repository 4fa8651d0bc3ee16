"""Fits members in other processes. Each is a function of its number, so any schedule will do."""

from __future__ import annotations

import copyreg
import gc
import multiprocessing
import os
import pickle
import signal
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import fields
from io import BytesIO
from multiprocessing.connection import wait
from operator import attrgetter
from threading import Thread
from typing import Any

from ..engine.cuts import ThresholdCut
from ..engine.oob import OobAnswers
from ..engine.tree import Branch, Leaf
from ..errors import InputError, WorkerError
from .collector import uncollected
from .members import Job, Member

BATCHES_PER_WORKER = 6  # and a few short ones; enough to show progress


def usable_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def process_pool(workers: int) -> Iterator[Executor]:
    """A pool whose workers stop at once if the fit is abandoned or this process dies."""
    alarm, ring = multiprocessing.Pipe(duplex=False)
    with (
        alarm,
        ring,
        ProcessPoolExecutor(workers, initializer=start_worker, initargs=(alarm,)) as pool,
    ):
        try:
            yield pool
        except BaseException:
            ring.send_bytes(b"stop")  # nobody reads it, so every worker sees it
            raise


def start_worker(alarm: Any) -> None:
    """Leave Ctrl-C to the parent, and watch for its alarm or its death."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(gc, "freeze"):  # or the collector would copy all that a fork inherited
        gc.freeze()
    parent: Any = multiprocessing.parent_process()

    def watch() -> None:
        wait([alarm, parent.sentinel])
        os._exit(1)

    Thread(target=watch, daemon=True).start()


def by_constructor(kind: Any) -> Callable[[Any], Any]:
    """Pickles a dataclass as its field values, which is quicker and smaller than as its dict."""
    values = attrgetter(*[field.name for field in fields(kind)])
    return lambda node: (kind, values(node))


NODE_REDUCERS: dict[type, Any] = {
    kind: by_constructor(kind) for kind in (Leaf, Branch, ThresholdCut)
}


def fit_batch(pickled_job: bytes, members: range) -> list[bytes]:
    """Several members for one copy of the data. Bytes travel through any executor untouched."""
    job: Job = pickle.loads(pickled_job)
    results = [BytesIO() for _ in members]
    for member, result in zip(members, results):
        pickler = pickle.Pickler(result)
        pickler.dispatch_table = {**copyreg.dispatch_table, **NODE_REDUCERS}
        pickler.dump(job.fit(member))
    return [result.getvalue() for result in results]


def batches(members: range, workers: int) -> Iterator[range]:
    """Runs of members that get shorter near the end, so that the workers finish together."""
    longest = -(-len(members) // (workers * BATCHES_PER_WORKER))
    while members:
        size = min(longest, max(len(members) // (2 * workers), -(-longest // 4)))
        yield members[:size]
        members = members[size:]


def fitted_by(
    executor: Executor, workers: int, is_ours: bool, job: Job, members: range
) -> Iterator[tuple[Member, OobAnswers]]:
    """The members, in order."""
    try:
        pickled_job = pickle.dumps(job)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(f"the estimator cannot be sent to another process: {error}") from None
    pending: deque[Future[list[bytes]]] = deque()
    try:
        for batch in batches(members, workers):
            pending.append(executor.submit(fit_batch, pickled_job, batch))
        while pending:
            yield from (uncollected(pickle.loads, own) for own in pending[0].result())
            pending.popleft()
    except BrokenExecutor:
        raise WorkerError(
            "a worker process died. It may have been killed or run out of memory; "
            "a script that starts workers needs `if __name__ == '__main__':`"
        ) from None
    except BaseException:
        if not is_ours:  # our own pool is about to be stopped whole
            for future in pending:
                future.cancel()
        raise
