"""reference-bagging fit DATA --target NAME"""

from __future__ import annotations

import warnings
from argparse import ArgumentParser, Namespace

from ..errors import InputError, OobWarning, ParameterError
from ..estimators.ensemble import Ensemble
from ..formats.files import to_json
from ..plots.summary import summarize
from ..plots.summary_tables import summary_text
from ..tables.reading import read_csv
from ..tables.training_file import Table
from .forest_options import OPTIONS, add_forest_options, unfitted_model
from .options import add_csv_options, dialect_of
from .outputs import add_force_option, check_outputs, check_replaceable
from .terminal import Progress, notice

COLUMN_OPTIONS = "task", "ignore", "keep", "categorical", "weights", "groups"


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    add = parser.add_argument
    add("data", metavar="DATA", help="a CSV file, or - for standard input")
    add("--target", required=True, metavar="NAME", help="the column to predict")
    add("--test", metavar="FILE", help="a second CSV file to measure the error on")
    add("--task", choices=["regression", "classification"], help="if the target could be either")
    add("--save", metavar="MODEL", help="write the fitted model, for predict and export")
    add("--report", metavar="PAGE", help="write the results and figures as one HTML page")
    add("--json", action="store_true", help="print the results as JSON")
    add_force_option(parser)
    add_forest_options(parser)

    add = parser.add_argument_group(
        "how rows are drawn (these columns are not features)"
    ).add_argument
    add(
        "--weights", metavar="NAME", help="draw each row with a chance in proportion to this column"
    )
    add("--groups", metavar="NAME", help="draw together the rows that agree in this column")

    add = parser.add_argument_group("permutation importance").add_argument
    add(
        "--group",
        action="append",
        nargs="+",
        default=[],
        metavar="NAME",
        help="also move these columns together",
    )
    add("--given", action="append", default=[], metavar="NAME", help="condition on this column")
    add("--per-class", action="store_true", help="also show it within each class")

    add = parser.add_argument_group("columns (each option may be repeated)").add_argument
    for option, meaning in {
        "--ignore": "leave this column out",
        "--keep": "use this column though it looks like a row counter or an identifier",
        "--categorical": "read this column as levels or classes, of which NA may be one",
    }.items():
        add(option, action="append", default=[], metavar="NAME", help=meaning)
    add_csv_options(parser)


def run(options: Namespace) -> int:
    """Read, fit, and report."""
    check_outputs([options.save, options.report], [options.data, options.test])
    check_replaceable(options.save, "saved model", options.force)
    check_replaceable(options.report, "report", options.force)
    reading = {"notice": notice, **dialect_of(options)}
    choices = {name: getattr(options, name) for name in COLUMN_OPTIONS}
    table = read_csv(options.data, options.target, **choices, **reading)
    target = str(table.target)
    if options.per_class and table.task != "classification":
        raise InputError(f"--per-class needs classes, but {target!r} is numeric")
    asked = {
        "groups": [feature_names(table, group) for group in options.group],
        "given": feature_names(table, options.given),
    }
    test = None
    if options.test:  # read before the fit, so that a fault in it shows early
        held_out = read_csv(options.test, target, like=table, **reading)
        test = held_out.X, held_out.y
    model = fitted_model(options, table)
    if options.save:
        model.save(options.save)
    summary = summarize(model.fit_, table.X, table.y, target, test, **asked)
    if options.report:
        from ..plots.report_page import report_page

        X, y = table
        page = report_page(model.fit_, summary, X, y, test, options.arguments, table.notices)
        page.save(options.report)
    print(to_json(summary, indent=2) if options.json else summary_text(summary, options.per_class))
    return 0


def feature_names(table: Table, names: list[str]) -> list[str]:
    """Names as the file spells them, checked before the fit."""
    spelled = [table.header.names[table.header.index(name)] for name in names]
    for name in spelled:
        if name not in table.X[0]:
            raise InputError(f"{name!r} is not one of the features in use")
    return spelled


def fitted_model(options: Namespace, table: Table) -> Ensemble:
    """Fit with progress, and speak of options rather than parameters if one is wrong."""
    model, progress = unfitted_model(options, table), Progress(options.trees)
    plan = {"sample_weight": table.weights, "groups": table.groups}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", OobWarning)  # the summary says it
            return model.fit(table.X, table.y, progress=progress, **plan)
    except ParameterError as error:
        raise ParameterError(OPTIONS.get(error.name, error.name), error.problem) from None
    finally:
        progress.show("")
