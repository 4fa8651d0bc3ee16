"""reference-bagging fit DATA --target NAME"""

from __future__ import annotations

import shlex
from argparse import ArgumentParser, Namespace
from typing import Any

from ..errors import InputError
from ..estimators import learners
from ..estimators.ensembles import (
    BaggingClassifier,
    BaggingRegressor,
    Ensemble,
    RandomForestClassifier,
    RandomForestRegressor,
)
from ..estimators.settings import TreeSettings
from ..estimators.summary import summarize, summary_text
from ..formats.files import to_json
from ..formats.records import Records, open_records
from ..formats.rows import read_rows
from ..formats.table import LARGEST_FILE, Choices, Table, read_table
from ..formats.totals import without_totals
from .options import add_csv_options, check_outputs, number_or_word
from .terminal import Progress, notice

LEARNERS = {
    "mean": learners.SampleMean,
    "linear": learners.LeastSquares,
    "neighbors": learners.NearestNeighborsRegressor,
}
# The estimator's parameter behind each option.
PARAMETERS = {
    "n_estimators": "--trees",
    "max_features": "--max-features",
    "random_state": "--seed",
    "n_jobs": "--jobs",
    "criterion": "--criterion",
    "max_depth": "--max-depth",
    "min_samples_split": "--min-samples-split",
    "min_samples_leaf": "--min-samples-leaf",
    "max_leaf_nodes": "--max-leaf-nodes",
}


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    add = parser.add_argument
    add("data", metavar="DATA", help="a CSV file with a header, or - for standard input")
    add("--target", required=True, metavar="NAME", help="the column to predict")
    add("--test", metavar="FILE", help="a second CSV file to measure the error on")
    add("--task", choices=["regression", "classification"], help="if the target could be either")
    add("--save", metavar="MODEL", help="write the fitted model, for predict and export")
    add("--report", metavar="PAGE", help="write the results and figures as one HTML page")
    add("--json", action="store_true", help="print the results as JSON")

    add = parser.add_argument_group("the forest").add_argument
    add("--trees", type=number_or_word, default=100, metavar="B", help="a number (100), or auto")
    add(
        "--max-features",
        type=number_or_word,
        metavar="M",
        help="features drawn at each node: a count, a fraction, sqrt, third, log2 or tune "
        "(default: all, which is plain bagging)",
    )
    add("--seed", type=int, default=0, metavar="S", help="default 0")
    add("--jobs", type=int, metavar="N", help="worker processes; -1 for one a core")
    add("--criterion", choices=["squared_error", "gini", "entropy"])
    add("--voting", choices=["hard", "soft"], default="hard", help="for classes (default: hard)")
    add("--max-depth", type=int, metavar="N")
    add("--min-samples-split", type=int, default=2, metavar="N", help="draws needed to cut a node")
    add("--min-samples-leaf", type=int, default=1, metavar="N", help="draws needed in a leaf")
    add("--max-leaf-nodes", type=int, metavar="N")

    add(
        "--learner",
        choices=["tree", *LEARNERS],
        default="tree",
        help="what to bag instead of trees",
    )

    add = parser.add_argument_group("permutation importance").add_argument
    add(
        "--group",
        action="append",
        nargs="+",
        default=[],
        metavar="NAME",
        help="also move these together",
    )
    add("--given", action="append", default=[], metavar="NAME", help="condition on this column")
    add("--per-class", action="store_true", help="also show it within each class")

    add = parser.add_argument_group("columns (each option may be repeated)").add_argument
    for option, meaning in {
        "--ignore": "leave this column out",
        "--keep": "use this column though it looks like an index or an identifier",
        "--categorical": "read this column as text levels; in the target, even NA is then a class",
    }.items():
        add(option, action="append", default=[], metavar="NAME", help=meaning)
    add_csv_options(parser)


def run(options: Namespace) -> int:
    """Read, fit, and report."""
    check_outputs([options.save, options.report], [options.data, options.test])
    choices = Choices(
        options.target,
        options.task,
        options.ignore,
        options.keep,
        options.categorical,
        options.decimal,
    )
    with open_records(options.data, [options.target], options.encoding, LARGEST_FILE) as records:
        try:
            table = read_table(records, choices)
        finally:
            for message in records.notices:
                notice(message)
    if options.per_class and table.task != "classification":
        raise InputError(f"--per-class needs classes, but {table.target!r} is numeric")
    asked = {
        "groups": [feature_names(records, table, group) for group in options.group],
        "given": feature_names(records, table, options.given),
    }
    X, test = table.rows, read_test(options, table) if options.test else None
    model = fitted_model(options, table, X)
    if options.save:
        model.save(options.save)
    summary = summarize(model, X, table.y, table.target, test, **asked)
    if options.report:
        from ..plots.report import report_page

        command = shlex.join(["reference-bagging", *options.arguments])
        report_page(model, summary, table.y, test, command, records.notices).save(options.report)
    print(to_json(summary, indent=2) if options.json else summary_text(summary, options.per_class))
    return 0


def feature_names(records: Records, table: Table, names: list[str]) -> list[str]:
    """Names as the file spells them, checked before the fit."""
    spelled = [records.names[records.index(name)] for name in names]
    for name in set(spelled) - table.features.keys():
        raise InputError(f"{name!r} is not one of the features in use")
    return spelled


def unfitted_model(options: Namespace, table: Table) -> Ensemble:
    """The estimator that the options ask for."""
    given, classifying = vars(options), table.task == "classification"
    settings = {name: given[flag[2:].replace("-", "_")] for name, flag in PARAMETERS.items()}
    settings.update({"voting": options.voting} if classifying else {})
    if options.learner == "tree":
        return (RandomForestClassifier if classifying else RandomForestRegressor)(**settings)
    for_trees = [
        PARAMETERS[k]
        for k, usual in vars(TreeSettings()).items()
        if settings.pop(k, usual) != usual
    ]
    if for_trees := for_trees + [f"--{name}" for name in ("save", "given") if given[name]]:
        raise InputError(f"{for_trees[0]} needs trees, not --learner {options.learner}")
    if classifying and options.learner != "neighbors":
        raise InputError(f"--learner {options.learner} predicts numbers, not classes")
    for name, column in table.features.items():
        if options.learner != "mean" and not all(isinstance(x, float) for x in column):
            raise InputError(
                f"--learner {options.learner} needs numbers without gaps; --ignore {name!r}"
            )
    if classifying:
        return BaggingClassifier(learners.NearestNeighborsClassifier(), **settings)
    return BaggingRegressor(LEARNERS[options.learner](), **settings)


def fitted_model(options: Namespace, table: Table, X: Any) -> Ensemble:
    """Fit with progress, and speak of options rather than parameters if one is wrong."""
    model = unfitted_model(options, table)
    progress = Progress(options.trees)
    try:
        return model.fit(X, table.y, progress=progress)
    except InputError as error:
        name, _, rest = str(error).partition(" ")
        raise InputError(f"{PARAMETERS.get(name, name)} {rest}") from None
    finally:
        progress.show("")


def read_test(options: Namespace, table: Table) -> tuple[list[list[Any]], list[Any]]:
    """The test file's rows that have a target, read before the fit so that a fault shows early."""
    columns = {**table.features, table.target: table.y}
    levels = [[*{x for x in own if isinstance(x, str)}] or None for own in columns.values()]
    with open_records(options.test, list(columns), options.encoding) as records:
        target = records.index(table.target)
        records.rows = iter(without_totals(records, list(records.rows), target))
        rows = list(read_rows(records, list(columns), levels, options.decimal))
    for message in records.notices:
        notice(message)
    usable = [row for row in rows if row[-1] is not None]
    if not usable:
        raise InputError(f"{records.source} has no row with a value for {table.target!r}")
    if len(usable) < len(rows):
        notice(f"{records.source}: dropped {len(rows) - len(usable)} row(s) without a target")
    return [row[:-1] for row in usable], [row[-1] for row in usable]
