"""Options that more than one command takes."""

from __future__ import annotations

import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence

from ..errors import InputError


def add_csv_options(parser: ArgumentParser) -> None:
    """How to read a CSV file when the file itself cannot say."""
    parser.add_argument("--encoding", default="utf-8", help="such as cp1252 (default: utf-8)")
    parser.add_argument(
        "--decimal", type=decimal_mark, metavar="{point,comma}", help="if 1,234 is ambiguous"
    )


def add_grading_options(parser: ArgumentParser) -> None:
    """How much rounding to forgive, and how to report."""
    add = parser.add_argument
    add("--tolerance", type=float, default=1e-9, help="the rounding allowed (default: 1e-9)")
    add("--strict", dest="tolerance", action="store_const", const=0.0, help="allow no rounding")
    add("--json", action="store_true", help="print the whole report as JSON")


def decimal_mark(name: str) -> str:
    """The mark, from its name or itself."""
    marks = {"point": ".", "comma": ",", ".": ".", ",": ","}
    if name not in marks:
        raise ArgumentTypeError("must be point or comma")
    return marks[name]


def number_or_word(text: str) -> int | float | str:
    """A count, a fraction, or the name of a rule; the estimator checks which are allowed."""
    for kind in int, float:
        try:
            return kind(text)
        except ValueError:
            continue
    return text


def check_outputs(outputs: Sequence[str | None], inputs: Sequence[str | None]) -> None:
    """Refuse, before the work, an output that cannot be written or would replace another file."""
    taken = {os.path.realpath(path) for path in inputs if path}
    for path in filter(None, outputs):
        real = os.path.realpath(path)
        if real in taken:
            raise InputError(f"{path} is already used by this command and would be overwritten")
        if os.path.isdir(real) or not os.path.isdir(os.path.dirname(real)):
            raise InputError(f"cannot write {path}: it must be a file in a folder that exists")
        taken.add(real)
