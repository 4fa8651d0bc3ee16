"""Runs a function over many items: in this process, in processes of ours, or by an executor."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeVar

from ..errors import ParameterError, whole_number

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_WORKERS = 1024


def mapped(
    function: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Sequence[Item],
    n_jobs: Any = None,
    executor: Any = None,
) -> Generator[Result, None, None]:
    """function(shared, item) for each item, in order. Closing the generator stops the work."""
    if n_jobs is not None and whole_number("n_jobs", n_jobs, -1, MOST_WORKERS) == 0:
        raise ParameterError("n_jobs", "must be at least 1, or -1 for one worker a core; it is 0")
    if executor is not None and not hasattr(executor, "submit"):
        problem = f"must be a concurrent.futures.Executor; it is {executor!r}"
        raise ParameterError("executor", problem)
    if executor is not None or n_jobs not in (None, 1):
        from . import executors, processes  # loaded only by those who ask for workers

        count = processes.usable_cores() if n_jobs in (None, -1) else int(n_jobs)
        if executor is not None:
            yield from executors.mapped(executor, count, function, shared, items)
            return
        with processes.started(min(count, len(items)), function, shared, items) as workers:
            if workers:
                yield from processes.results(workers, len(items))
                return
    for item in items:
        yield function(shared, item)
