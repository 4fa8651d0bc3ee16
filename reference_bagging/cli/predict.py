"""reference-bagging predict MODEL DATA"""

from __future__ import annotations

import io
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from ..errors import InputError
from ..estimators.base import Model
from ..estimators.ensemble import EnsembleClassifier, EnsembleRegressor
from ..estimators.loading import load
from ..estimators.trees import DecisionTreeClassifier
from ..formats.text import printable
from ..tables.new_rows import feature_places, new_rows
from ..tables.numerals import is_number
from ..tables.records import Dialect, Records, open_records
from .options import add_csv_options, check_outputs, dialect_of, write_in_pieces
from .terminal import notice

ROWS_AT_ONCE = 2000


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    add = parser.add_argument
    add("model", metavar="MODEL", help="a file from fit --save")
    add("data", metavar="DATA", help="a CSV file with the model's columns, or - for standard input")
    add("-o", "--output", metavar="FILE", help="write to this file, whole or not at all")
    add(
        "--copy",
        action="append",
        default=[],
        metavar="NAME",
        help="carry this column into the output; may be repeated",
    )
    add("--shares", action="store_true", help="add each class's share of the vote")
    add("--standard-error", action="store_true", help="add each number's standard error")
    add(
        "--method",
        choices=["average", "jackknife", "infinitesimal"],
        default="average",
        help="how to estimate that (default: average)",
    )
    add_csv_options(parser)


def run(options: Namespace) -> int:
    """One line out for each row in."""
    check_outputs([options.output], [options.model, options.data])
    model = load(options.model)
    heads, _ = answers(model, [], options)  # refuses at once what this model cannot give
    dialect = Dialect(**dialect_of(options))
    with open_records(options.data, model.columns_.labels, dialect, notice) as records:
        batches = output_batches(model, records, heads, options)
        if options.output is None:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
            sys.stdout.writelines(batches)
        else:
            write_in_pieces(options.output, batches)
    records.report_empty_rows()
    return 0


def output_batches(
    model: Model, records: Records, heads: list[str], options: Namespace
) -> Iterator[str]:
    """The output's text, a few thousand rows at a time, so that memory stays bounded."""
    copied = list(map(records.header.index, options.copy))
    rows = new_rows(records, feature_places(records, model.columns_), model.columns_.columns)
    # The header is held back, so that a file that fails at once prints nothing.
    lines: list[list[Any]] = [[*(records.header.names[place] for place in copied), *heads]]
    while (batch := list(islice(rows, ROWS_AT_ONCE))) or lines:
        _, answered = answers(model, [row for _, row in batch], options)
        for (cells, _), answer in zip(batch, answered):
            lines.append([*(cells[place] or None for place in copied), *answer])
        yield "".join(",".join(map(cell, line)) + "\n" for line in lines)
        lines = []


def answers(model: Model, rows: list[Any], options: Namespace) -> tuple[list[str], list[Any]]:
    """The names of the columns that the options ask for, and each row's values in them."""
    heads, columns = ["prediction"], [model.predict(rows)]
    if options.shares:
        if not isinstance(model, (EnsembleClassifier, DecisionTreeClassifier)):
            raise InputError(f"--shares needs a classifier, but {options.model} predicts numbers")
        heads += [f"share_{label}" for label in model.classes_]
        columns += zip(*model.predict_proba(rows))
    if options.standard_error:
        if not isinstance(model, EnsembleRegressor):
            raise InputError(
                f"--standard-error needs a bagged regressor, which {options.model} is not"
            )
        heads.append("standard_error")
        columns.append(model.predict_standard_error(rows, options.method))
    return heads, list(zip(*columns))


def cell(value: Any) -> str:
    """A number as it is; text made safe."""
    return text_cell(value) if isinstance(value, str) else "" if value is None else repr(value)


@lru_cache(maxsize=4096)
def text_cell(text: str) -> str:
    """Text on one line, which no spreadsheet takes for a formula, whatever its separator."""
    text = re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029]", lambda match: printable(match[0]), text)
    if text.strip("+-") and not is_number(text):  # signs alone, or a number, can run nothing
        text = re.sub(r"""(^|;)(?=[\s"]*[-=+@\uff1d\uff0b\uff0d\uff20])""", r"\1'", text)
    return '"' + text.replace('"', '""') + '"' if re.search('[",;]|^$', text) else text
