"""Which files a command may write. Each is checked before the work begins."""

from __future__ import annotations

import os
import re
import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from ..errors import InputError

# How each kind of file that we write can be told from its first lines.
MARKS = {
    "saved model": rb'\A\s*\{\s*"format":\s*"reference-bagging model"',
    "report": rb"\A<!doctype html>[\s\S]*<title>Bagging report",
    "lesson": rb"\A<!doctype html>[\s\S]*<title>Bagging, ",
    "exported predictor": rb"\A.*exported by reference_bagging",
    "table of predictions": rb'\A(.*,)?prediction(,"?(share_|standard_|low|quantile_|leaf_).*)?\n',
}


def add_force_option(parser: ArgumentParser) -> None:
    """For the user who does mean to replace some other file."""
    parser.add_argument("--force", action="store_true", help="replace a file of another kind")


def check_outputs(outputs: Sequence[str | None], inputs: Sequence[str | None]) -> None:
    """Refuse an output that cannot be written, or that this command also reads or writes."""
    taken = {os.path.realpath(path) for path in inputs if path and path != "-"}
    for path in outputs:
        if path is None:
            continue
        real = os.path.realpath(path)
        if (
            not os.path.basename(path)
            or os.path.isdir(real)
            or not os.path.isdir(os.path.dirname(real))
        ):
            raise InputError(f"cannot write {path!r}: it must name a file in a folder that exists")
        if real in taken or ("-" in inputs and is_standard_input(real)):
            raise InputError(f"{path} is already used by this command and would be overwritten")
        taken.add(real)


def is_standard_input(path: str) -> bool:
    """Whether the shell feeds us this very file."""
    try:
        return os.path.samestat(os.stat(path), os.fstat(sys.stdin.fileno()))
    except OSError:
        return False


def check_replaceable(path: str | None, kind: str, force: bool) -> None:
    """Refuse to replace a file unless it is empty or of the kind that is about to be written."""
    if path is None or force or not os.path.isfile(path):
        return
    with open(path, "rb") as file:
        start = file.read(4096) + file.readline(2**20)
    if start and not re.search(MARKS[kind], start):
        raise InputError(f"{path} exists and is no {kind} of ours; add --force to replace it")
