"""Worker processes of our own. Each has its own pipe, so a death mid-message cannot hang us."""

from __future__ import annotations

import gc
import multiprocessing
import os
import pickle
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Thread
from typing import Any, NamedTuple

from ..errors import InputError, WorkerError

DIED = (
    "a worker process died. It may have been killed or run out of memory; "
    "a script that starts workers needs `if __name__ == '__main__':`"
)
UNSENDABLE = pickle.PicklingError, AttributeError, TypeError
STOPS = {signal.SIGINT, signal.SIGTERM}
# A fork server would outlive the fit, and pass our held-back signals on to the program's processes.
START_METHODS = {"fork": "fork", "spawn": "spawn", "forkserver": "spawn"}


class Worker(NamedTuple):
    """A process, and our end of its pipe."""

    process: Any
    pipe: Any


def usable_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def pickled(value: object) -> bytes:
    """A value as bytes for another process."""
    try:
        return pickle.dumps(value)
    except UNSENDABLE as error:
        raise InputError(f"the estimator cannot be sent to another process: {error}") from None


def start_method() -> str | None:
    """None inside another pool's worker that is a daemon, or that starts processes its own way."""
    chosen = multiprocessing.get_start_method(allow_none=True)
    method = START_METHODS.get(chosen or multiprocessing.get_all_start_methods()[0])
    return None if multiprocessing.current_process().daemon else method


@contextmanager
def started(
    count: int, function: Callable[..., Any], shared: Any, items: Sequence[Any]
) -> Iterator[list[Worker]]:
    """Workers that take the items in turn, and end with the block; none where they cannot start."""
    workers: list[Worker] = []
    try:
        try:
            for turn in range(count if count > 1 and start_method() else 0):
                with stops_held_back():
                    workers.append(start_one(function, shared, items[turn::count]))
        except (ImportError, OSError):  # as in a browser, or at the limit of processes
            stop(workers)
        yield workers
    finally:
        stop(workers)


@contextmanager
def stops_held_back() -> Iterator[None]:
    """Delay Ctrl-C, so that it finds no worker half started."""
    can_hold = hasattr(signal, "pthread_sigmask")
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOPS) if can_hold else ()
    try:
        yield
    finally:
        if can_hold:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def start_one(function: Callable[..., Any], shared: Any, items: Sequence[Any]) -> Worker:
    """One running worker."""
    context: Any = multiprocessing.get_context(start_method())
    pipe, its_end = context.Pipe(duplex=False)
    with its_end:  # once only the worker holds this, its death ends the pipe
        process = context.Process(target=work, args=(function, shared, items, its_end), daemon=True)
        try:
            process.start()
        except UNSENDABLE:
            pickled(shared)
            raise
    return Worker(process, pipe)


def stop(workers: list[Worker]) -> None:
    """End and forget every worker."""
    for worker in workers:
        worker.process.kill()
    while workers:
        process, pipe = workers.pop()
        process.join()
        pipe.close()


def results(workers: list[Worker], count: int) -> Iterator[Any]:
    """The results in order. A full pipe makes its worker wait, so few are ever held at once."""
    for place in range(count):
        pipe = workers[place % len(workers)].pipe
        try:
            while not pipe.poll(0.2):
                if any(worker.process.exitcode for worker in workers):
                    raise WorkerError(DIED)
            message = pipe.recv_bytes()
        except (EOFError, OSError):
            raise WorkerError(DIED) from None
        succeeded, result = pickle.loads(message)
        if not succeeded:
            raise result
        yield result


def work(function: Callable[..., Any], shared: Any, items: Sequence[Any], pipe: Any) -> None:
    """A worker's life. It leaves Ctrl-C to its parent, and does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOPS)
    if hasattr(gc, "freeze"):  # or the collector would copy all that a fork inherited
        gc.freeze()
    Thread(target=end_with_parent, daemon=True).start()
    with suppress(BrokenPipeError):
        try:
            for item in items:
                pipe.send_bytes(pickled((True, function(shared, item))))
        except Exception as error:
            pipe.send_bytes(failure_message(error))


def failure_message(error: Exception) -> bytes:
    """The error itself if it can make the journey, and otherwise its text."""
    try:
        message = pickle.dumps((False, error))
        pickle.loads(message)
    except Exception:
        return pickle.dumps((False, WorkerError(f"a worker failed with {error!r}")))
    return message


def end_with_parent() -> None:
    """Wait for the parent's death."""
    parent: Any = multiprocessing.parent_process()
    parent.join()
    os._exit(1)
