"""Options that more than one command takes."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from typing import Any

from ..tables.dates import ORDERS
from .outputs import check_outputs as check_outputs


def add_csv_options(parser: ArgumentParser) -> None:
    """How to read a CSV file when the file itself cannot say."""
    add = parser.add_argument_group("how the file is written").add_argument
    add("--encoding", default="utf-8", help="such as cp1252 (default: utf-8)")
    add("--decimal", type=decimal_mark, metavar="{point,comma}", help="if 1,234 is ambiguous")
    add("--date-order", choices=ORDERS, help="if 01/02/2024 is ambiguous")
    add(
        "--header",
        action=BooleanOptionalAction,
        help="the first row holds names though it looks like data; "
        "or there is no header, and columns go by number from 1",
    )


def dialect_of(options: Namespace) -> dict[str, Any]:
    """What those options say, as keywords for the reader."""
    return {
        name: getattr(options, name) for name in ("encoding", "decimal", "date_order", "header")
    }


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
