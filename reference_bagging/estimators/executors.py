"""Work for a user's executor, sent in batches so that the shared data travels seldom."""

from __future__ import annotations

import pickle
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..errors import WorkerError
from .processes import DIED, pickled

BATCHES_PER_WORKER = 6  # and a few short ones; enough to show progress


def batches(items: Sequence[Any], workers: int) -> Iterator[Sequence[Any]]:
    """Runs of items that get shorter near the end, so that the workers finish together."""
    longest = -(-len(items) // (workers * BATCHES_PER_WORKER))
    while items:
        size = min(longest, max(len(items) // (2 * workers), -(-longest // 4)))
        yield items[:size]
        items = items[size:]


def run_batch(work: bytes, items: Sequence[Any]) -> bytes:
    """One batch's results. Bytes travel through any executor untouched."""
    function, shared = pickle.loads(work)
    return pickled([function(shared, item) for item in items])


def mapped(
    executor: Any, workers: int, function: Callable[..., Any], shared: Any, items: Sequence[Any]
) -> Iterator[Any]:
    """The results, in order. Batches that have not begun are cancelled if the caller leaves."""
    from concurrent.futures import BrokenExecutor

    work = pickled((function, shared))
    pending: deque[Any] = deque()
    try:
        for batch in batches(items, workers):
            pending.append(executor.submit(run_batch, work, batch))
        while pending:
            yield from pickle.loads(pending[0].result())
            pending.popleft()
    except BrokenExecutor:
        raise WorkerError(DIED) from None
    finally:
        for future in pending:
            future.cancel()
