"""reference-bagging predict MODEL DATA"""

from __future__ import annotations

import io
import re
import sys
from argparse import ArgumentParser, Namespace
from functools import cache
from itertools import islice
from typing import Any

from ..errors import InputError
from ..estimators.base import load
from ..formats.cells import is_number
from ..formats.records import Records, folded, open_records
from ..formats.rows import read_rows
from ..formats.text import printable
from .options import add_csv_options
from .terminal import notice

ROWS_AT_ONCE = 2000


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    add = parser.add_argument
    add("model", metavar="MODEL", help="a file from fit --save")
    add("data", metavar="DATA", help="a CSV file with the model's columns, or - for standard input")
    add("--shares", action="store_true", help="add each class's share of the vote")
    add("--standard-error", action="store_true", help="add each number's standard error")
    add("--method", choices=["jackknife", "infinitesimal"], default="jackknife", help="for that")
    add_csv_options(parser)


def run(options: Namespace) -> int:
    """One line out for each row in, a batch at a time."""
    model = load(options.model)
    header, classifying = ["prediction"], hasattr(model, "classes_")
    if options.shares and not classifying:
        raise InputError(f"--shares needs a classifier, but {options.model} predicts numbers")
    if options.standard_error and not hasattr(model, "predict_standard_error"):
        raise InputError(f"--standard-error needs a bagged regressor, which {options.model} is not")
    header += [f"share_{label}" for label in model.classes_] if options.shares else []
    header += ["standard_error"] * options.standard_error
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    with open_records(options.data, model.columns_.labels, options.encoding) as records:
        rows = read_rows(
            records, column_names(model, records), model.columns_.levels, options.decimal
        )
        lines = [list(header)]  # held back, so that a file that fails at once prints nothing
        while (batch := list(islice(rows, ROWS_AT_ONCE))) or lines:
            extras = model.predict_proba(batch) if options.shares else [[] for _ in batch]
            if options.standard_error:
                extras = [[error] for error in model.predict_standard_error(batch, options.method)]
            lines += [[answer, *extra] for answer, extra in zip(model.predict(batch), extras)]
            sys.stdout.write("".join(",".join(map(cell, line)) + "\n" for line in lines))
            lines = []
    for message in records.notices:
        notice(message)
    return 0


def column_names(model: Any, records: Records) -> list[str]:
    """A model fitted without names takes x0, x1, ... if they are there, otherwise every column."""
    labels: list[str] = model.columns_.labels
    if model.columns_.names or set(labels) <= set(map(folded, records.header)):
        return labels
    if len(records.header) != len(labels) or all(map(is_number, records.header)):
        raise InputError(
            f"the model has no column names, so {records.source} must have a header "
            f"and exactly its {len(labels)} columns, in order"
        )
    return records.names


def cell(value: Any) -> str:
    """A number as it is; text made safe."""
    return text_cell(value) if isinstance(value, str) else "" if value is None else repr(value)


@cache
def text_cell(text: str) -> str:
    """Text on one line, which no spreadsheet takes for a formula, whatever its separator."""
    text = re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029]", lambda match: printable(match[0]), text)
    text = re.sub(r"""(^|;)(?=[\s"]*[-=+@\uff1d\uff0b\uff0d\uff20])""", r"\1'", text)
    return '"' + text.replace('"', '""') + '"' if re.search('[",;]|^$', text) else text
