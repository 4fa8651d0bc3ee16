"""reference-bagging inspect MODEL DATA"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

from ..errors import InputError
from ..estimators.base import Model
from ..estimators.ensemble import Ensemble
from ..estimators.loading import load
from ..tables.reading import read_csv
from ..tables.training_file import Table
from .csv_output import csv_text, print_csv
from .options import add_csv_options, dialect_of
from .terminal import notice

Lines = list[list[Any]]


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    add = parser.add_argument
    add("model", metavar="MODEL", help="a file from fit --save")
    add("data", metavar="DATA", help="a CSV file with the model's columns, or - for standard input")
    ask = parser.add_mutually_exclusive_group(required=True).add_argument
    ask("--dependence", metavar="NAME", help="the mean prediction at each value of this column")
    ask("--importance", action="store_true", help="what shuffling each column costs on these rows")
    ask("--nearest", type=int, metavar="N", help="each row's N closest rows, by shared leaves")
    ask("--outliers", action="store_true", help="how far each row lies from its class")
    add("--target", metavar="NAME", help="needed for --importance, --outliers and --oob")
    add("--oob", action="store_true", help="judge closeness out of bag; DATA is the training file")
    add("--repeats", type=int, default=5, metavar="N", help="shuffles for --importance (5)")
    add_csv_options(parser)


def run(options: Namespace) -> int:
    """Print one reading of the forest as CSV."""
    for name in "importance", "outliers", "oob":
        if getattr(options, name) and options.target is None:
            raise InputError(f"--{name} needs --target, the column that holds the right answers")
    model = load(options.model)
    table = read_csv(options.data, options.target, like=model, notice=notice, **dialect_of(options))
    if options.dependence is not None:
        lines = dependence(model, table, options.dependence)
    elif options.importance:
        found = model.held_out_importance(table.X, table.y, options.repeats)
        lines = [["feature", "importance", "standard_error"]]
        lines += map(list, zip(found.names, found.raw, found.standard_error))
    elif not isinstance(model, Ensemble):
        raise InputError(f"closeness needs a forest, but {options.model} is a lone tree")
    elif options.outliers:
        scores = model.outlier_scores(table.X, table.y, options.oob)
        lines = [["line", "outlier_score"], *map(list, zip(table.lines, scores))]
    else:
        lines = nearest(model, table, options.nearest, options.oob)
    print_csv([csv_text(lines)])
    return 0


def dependence(model: Model, table: Table, name: str) -> Lines:
    """A line for each value of the column."""
    values, averages = model.partial_dependence(table.X, name)
    if model.fit_.classes is None:
        return [[name, "mean_prediction"], *map(list, zip(values, averages))]
    heads = [f"mean_share_{label}" for label in model.fit_.classes]
    return [[name, *heads], *([value, *shares] for value, shares in zip(values, averages))]


def nearest(model: Ensemble, table: Table, count: int, oob: bool) -> Lines:
    """A line for each pair. Rows go by their lines in the file, which no dropped row can shift."""
    lines: Lines = [["line", "nearby_line", "proximity"]]
    for line, pairs in zip(table.lines, model.nearest_rows(table.X, table.y, count, oob)):
        lines += [[line, table.lines[row], proximity] for row, proximity in pairs]
    return lines
