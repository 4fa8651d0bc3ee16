"""reference-bagging predict MODEL DATA"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from ..errors import InputError
from ..estimators.base import Model
from ..estimators.ensemble import EnsembleClassifier, EnsembleRegressor
from ..estimators.loading import load
from ..estimators.readings import ErrorBars, QuantileReader
from ..estimators.trees import DecisionTreeClassifier
from ..formats.files import write_whole
from ..tables.columns import Columns
from ..tables.new_rows import feature_places, new_rows
from ..tables.reading import read_csv
from ..tables.records import Dialect, Records, open_records
from .csv_output import csv_text, print_csv
from .options import add_csv_options, dialect_of
from .outputs import add_force_option, check_outputs, check_replaceable
from .terminal import notice

ROWS_AT_ONCE = 2000


class Output(NamedTuple):
    """Some columns of the output: their names, and a function from rows to their values."""

    heads: list[str]
    values: Callable[[list[Any]], Iterable[Iterable[Any]]]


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
    add("--interval", type=float, metavar="LEVEL", help="add a range for the target, such as 0.9")
    add("--quantiles", type=shares, metavar="Q,...", help="add these, such as 0.1,0.5,0.9")
    add("--train", metavar="FILE", help="the training file, which --quantiles needs")
    add("--target", metavar="NAME", help="its target")
    add("--leaves", action="store_true", help="add the leaf that the row reaches in each tree")
    add_force_option(parser)
    add_csv_options(parser)


def shares(text: str) -> list[float]:
    """Numbers with commas between them."""
    return list(map(float, text.split(",")))


def run(options: Namespace) -> int:
    """One line out for each row in."""
    check_outputs([options.output], [options.model, options.data, options.train])
    check_replaceable(options.output, "table of predictions", options.force)
    model = load(options.model)
    wanted = outputs(model, options)
    dialect = Dialect(**dialect_of(options))
    with open_records(options.data, model.columns_.labels, dialect, notice) as records:
        batches = output_batches(model.columns_, records, wanted, options.copy)
        if options.output is None:
            print_csv(batches)
        else:
            write_whole(options.output, batches)
    records.report_empty_rows()
    return 0


def output_batches(
    columns: Columns, records: Records, wanted: list[Output], copy: list[str]
) -> Iterator[str]:
    """The output's text, a few thousand rows at a time, so that memory stays bounded."""
    copied = list(map(records.header.index, copy))
    rows = new_rows(records, feature_places(records, columns), columns.columns)
    # The header is held back, so that a file that fails at once prints nothing.
    lines: list[list[Any]] = [[records.header.names[place] for place in copied]]
    for output in wanted:
        lines[0] += output.heads
    while (batch := list(islice(rows, ROWS_AT_ONCE))) or lines:
        answers = [output.values([row for _, _, row in batch]) for output in wanted]
        for (_, cells, _), *parts in zip(batch, *answers):
            lines.append([*(cells[place] or None for place in copied), *chain(*parts)])
        yield csv_text(lines)
        lines = []


def outputs(model: Model, options: Namespace) -> list[Output]:
    """What the options ask for, or a refusal of what this model cannot give."""
    wanted = [Output(["prediction"], lambda rows: zip(model.predict(rows)))]
    if options.shares:
        if not isinstance(model, (EnsembleClassifier, DecisionTreeClassifier)):
            raise InputError(f"--shares needs a classifier, but {options.model} predicts numbers")
        wanted.append(Output([f"share_{label}" for label in model.classes_], model.predict_proba))
    if options.standard_error or options.interval is not None or options.quantiles:
        if not isinstance(model, EnsembleRegressor):
            raise InputError(
                "--standard-error, --interval and --quantiles need a bagged regressor, "
                f"which {options.model} is not"
            )
        wanted += spreads(model, options)
    if options.leaves:
        wanted.append(Output([f"leaf_{b}" for b in range(len(model.fit_.members))], model.apply))
    return wanted


def spreads(model: EnsembleRegressor, options: Namespace) -> Iterator[Output]:
    """The outputs that say how uncertain a number is."""
    fit, encode = model.fit_, model.columns_.encode
    if options.standard_error:
        bars = ErrorBars(fit, options.method)
        yield Output(["standard_error"], lambda rows: zip(bars.standard_errors(encode(rows))))
    if options.interval is not None:
        yield Output(["low", "high"], partial(model.predict_interval, level=options.interval))
    if options.quantiles:
        if options.train is None or options.target is None:
            raise InputError("--quantiles needs the training data: add --train FILE --target NAME")
        X, y = read_csv(
            options.train, options.target, like=model, notice=notice, **dialect_of(options)
        )
        reader = QuantileReader(fit, fit.training_table(X, y), options.quantiles)
        heads = [f"quantile_{level}" for level in options.quantiles]
        yield Output(heads, lambda rows: reader.quantiles(encode(rows)))
