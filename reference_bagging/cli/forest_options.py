"""The options of `fit` that choose the estimator and its parameters."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from math import inf
from typing import Any

from ..errors import InputError, between
from ..estimators import learners
from ..estimators.bagging import BaggingClassifier, BaggingRegressor
from ..estimators.ensemble import Ensemble
from ..estimators.forests import RandomForestClassifier, RandomForestRegressor
from ..tables.cells import CellError
from ..tables.columns import LEVELLED, Column
from ..tables.training_file import Table
from .options import number_or_word

LEARNERS = {
    "mean": learners.SampleMean,
    "linear": learners.LeastSquares,
    "neighbors": learners.NearestNeighborsRegressor,
}
# The estimator's parameter behind each option.
FOR_ANY = {
    "n_estimators": "--trees",
    "random_state": "--seed",
    "n_jobs": "--jobs",
    "max_samples": "--max-samples",
}
FOR_TREES = {
    "max_features": "--max-features",
    "criterion": "--criterion",
    "max_depth": "--max-depth",
    "min_samples_split": "--min-samples-split",
    "min_samples_leaf": "--min-samples-leaf",
    "max_leaf_nodes": "--max-leaf-nodes",
    "many_levels": "--many-levels",
}
FOR_CLASSES = {"voting": "--voting", "class_weight": "--class-weight", "stratify": "--stratify"}
OPTIONS = {**FOR_ANY, **FOR_TREES, **FOR_CLASSES}


def add_forest_options(parser: ArgumentParser) -> None:
    """An option that is not given is None, which leaves the estimator's own default."""
    add = parser.add_argument_group("the forest").add_argument
    add("--trees", type=number_or_word, default=100, metavar="B", help="a number (100), or auto")
    add(
        "--max-features",
        type=number_or_word,
        metavar="M",
        help="features drawn at each node: a count, a fraction, sqrt, third, log2 or tune "
        "(default: all, which is plain bagging)",
    )
    add("--max-samples", type=number_or_word, metavar="N", help="draws in a bag, or a fraction")
    add("--seed", type=int, default=0, metavar="S", help="default 0")
    add("--jobs", type=int, metavar="N", help="worker processes; -1 for one a core")
    add("--criterion", choices=["squared_error", "gini", "entropy"])
    add("--max-depth", type=int, metavar="N")
    add("--min-samples-split", type=int, metavar="N", help="draws needed to cut a node (2)")
    add("--min-samples-leaf", type=int, metavar="N", help="draws needed in a leaf (1)")
    add("--max-leaf-nodes", type=int, metavar="N")
    add(
        "--many-levels",
        choices=["auto", "subsets"],
        help="how to cut a category of over ten levels",
    )
    add("--learner", choices=["tree", *LEARNERS], default="tree", help="what to bag (tree)")

    add = parser.add_argument_group("classes").add_argument
    add("--voting", choices=["soft", "hard"], help="average the shares (default), or count votes")
    add(
        "--class-weight",
        type=class_weights,
        metavar="balanced|LABEL=W,...",
        help="draw the rows of some classes more often",
    )
    add(
        "--stratify",
        action="store_true",
        default=None,
        help="keep class sizes the same in each bag",
    )


def class_weights(text: str) -> str | list[tuple[str, float]]:
    """The word "balanced", or labels with their weights. A label may itself hold commas."""
    if text == "balanced":
        return text
    weights, entry = [], ""
    for piece in text.split(","):
        entry += piece
        label, equals, weight = entry.rpartition("=")
        if equals and not isinstance(number_or_word(weight), str):
            weights.append((label.strip(), float(weight)))
            entry = ""
        else:
            entry += ","
    if entry:
        raise ArgumentTypeError("must be balanced, or labels with weights, as in yes=5,no=1")
    return weights


def unfitted_model(options: Namespace, table: Table) -> Ensemble:
    """The estimator that the options ask for."""
    settings, classifying = given(options, FOR_ANY), table.task == "classification"
    for_trees, for_classes = given(options, FOR_TREES), given(options, FOR_CLASSES)
    if classifying:
        if isinstance(options.class_weight, list):
            for_classes["class_weight"] = by_class(options.class_weight, table)
        settings.update(for_classes)
    elif unusable := [FOR_CLASSES[name] for name in for_classes if name != "voting"]:
        raise InputError(f"{unusable[0]} needs classes, but {table.target!r} is numeric")
    if options.learner == "tree":
        forest = RandomForestClassifier if classifying else RandomForestRegressor
        return forest(**{"max_features": None, **settings, **for_trees})
    unusable = [FOR_TREES[name] for name in for_trees]
    unusable += [f"--{name}" for name in ("save", "given") if getattr(options, name)]
    if unusable:
        raise InputError(f"{unusable[0]} needs trees, not --learner {options.learner}")
    if classifying and options.learner != "neighbors":
        raise InputError(f"--learner {options.learner} predicts numbers, not classes")
    if options.learner != "mean":
        check_numeric(table, options.learner)
    if classifying:
        return BaggingClassifier(learners.NearestNeighborsClassifier(), **settings)
    return BaggingRegressor(LEARNERS[options.learner](), **settings)


def given(options: Namespace, flags: dict[str, str]) -> dict[str, Any]:
    """The parameters whose options have a value."""
    values = {name: getattr(options, flag[2:].replace("-", "_")) for name, flag in flags.items()}
    return {name: value for name, value in values.items() if value is not None}


def by_class(weights: list[tuple[str, float]], table: Table) -> dict[Any, float]:
    """The weights under the target's own labels, which are matched as levels are."""
    classes, matched = Column("ordered", tuple(sorted(set(table.y)))), {}
    for text, weight in weights:
        try:
            label = classes.decode(classes.encode(text))
        except CellError:
            label = None
        if label is None:
            raise InputError(
                f"--class-weight names {text!r}, but {table.target!r} has no such class"
            )
        if label in matched:
            raise InputError(f"--class-weight names {text!r} twice")
        matched[label] = between(f"the --class-weight of {text!r}", weight, 0, inf)
    return matched


def check_numeric(table: Table, learner: str) -> None:
    """Refuse a column that only trees can use."""
    for name, column in zip(table.columns.labels, table.columns.columns):
        if column.kind in LEVELLED or any(row[name] is None for row in table.X):
            raise InputError(f"--learner {learner} needs numbers without gaps; --ignore {name!r}")
