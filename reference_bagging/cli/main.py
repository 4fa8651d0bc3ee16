"""Finds the command, runs it, and turns bad input into one line and an exit status."""

from __future__ import annotations

import io
import signal
import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module

from .. import __version__
from ..errors import InputError, WorkerError
from .terminal import abandon, notice

COMMANDS = {
    "fit": "bag trees on a CSV file; print the OOB error and what matters",
    "predict": "apply a saved model to a CSV file",
    "inspect": "read a saved model: partial dependence, importance, nearest rows, outliers",
    "export": "turn a saved model into one Python or C file",
    "audit": "check another implementation's forest, node by node",
    "conform": "run the conformance vectors, or a search for faults, against a program",
    "lesson": "write an interactive lesson on bagging, as one HTML page",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit status: 0 fine, 1 faults found, 2 bad input, 3 the run failed, 128 + a signal."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = ArgumentParser("reference-bagging", description="Exact bagging and random forests.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if arguments[:1] == [name]:  # only the chosen command's code is loaded
            module = import_module(f".{name}", __package__)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    options.arguments = arguments
    try:
        with ended_by_exception():
            check_streams(arguments)
            status: int = options.run(options)
            sys.stdout.flush()
        return status
    except BrokenPipeError:  # the reader, such as head, has left; the result was not delivered
        abandon(sys.stdout)
        return 141
    except InputError as error:
        return failure(str(error), 2)
    except OSError as error:
        return failure(f"{error.filename}: {error.strerror}" if error.filename else str(error), 2)
    except WorkerError as error:
        return failure(str(error), 3)
    except MemoryError:
        return failure("out of memory", 3)
    except KeyboardInterrupt:
        return failure("interrupted", 130)
    except Terminated as signalled:
        return failure("terminated", 128 + signalled.args[0])


class Terminated(BaseException):
    """A signal asked us to end."""


def terminate(number: int, _: object) -> None:
    """Handle such a signal."""
    raise Terminated(number)


@contextmanager
def ended_by_exception() -> Iterator[None]:
    """Make a request to end unwind the stack, so that no worker, peer or partial file is left."""
    handled = []
    with suppress(ValueError):  # only the main thread may set handlers
        for number in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, terminate)
                handled.append(number)
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)


def check_streams(arguments: list[str]) -> None:
    """Python gives None for a stream that was closed before it started."""
    if sys.stdout is None:
        raise InputError("standard output is closed")
    if sys.stdin is None and "-" in arguments:
        raise InputError("standard input is closed")


def failure(message: str, status: int) -> int:
    """Report why the command stopped."""
    notice(f"error: {message}")
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        abandon(sys.stdout)
    return status
