"""A dump: data, bags, trees and claims from any implementation, read and checked for form."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import isinf, nan
from typing import Any

from ..engine.bootstrap import Bag
from ..engine.cuts import Rules
from ..estimators.inputs import MOST_CLASSES, MOST_DRAWS
from ..formats.fields import Field
from ..formats.forest import Forest, forest_from_json
from .conventions import Conventions, read_conventions

FORMAT, VERSION = "reference-bagging dump", 1
PARTS = ["library", "conventions", "settings", "X", "y", "bags", "forest", "tree_features"]
LIMITS = {  # the least value of each
    "max_depth": 0,
    "min_samples_split": 1,
    "min_samples_leaf": 1,
    "max_leaf_nodes": 1,
    "max_features": 1,
}
CLAIMS = ["X", "y", "predictions", "probabilities", "test_error"]
CLAIMS += [
    "oob_predictions",
    "oob_error",
    "explained",
    "impurity_importance",
    "permutation_importance",
]
Shares = dict[int, list[float]]  # the class probabilities that a tree states, by leaf


@dataclass(frozen=True)
class Dump:
    """Everything an audit needs. A claim that is present and None says "undefined"."""

    X: list[list[float]]
    y: Sequence[float]
    bags: Sequence[Bag]
    forest: Forest
    rules: Rules
    sampling: str  # "bootstrap", "subsample" or "given"
    draws: int
    claims: dict[str, Any]
    library: str = "reference_bagging"
    conventions: Conventions = field(default_factory=Conventions)
    shares: Sequence[Shares] = ()
    tree_features: list[list[int]] | None = None  # if each tree was offered only some
    unchecked: Sequence[str] = ()


def read_dump(document: Any, source: str = "dump") -> Dump:
    """A Dump from parsed JSON, or an InputError that names the first thing wrong with it."""
    top = Field(document, source)
    top.expect_format(FORMAT, VERSION)
    top.mapping(["format", "version", *PARTS, "claims", "unchecked"])
    forest = forest_from_json(top["forest"])
    X, p, n_trees = read_rows(top["X"], forest), len(forest.levels), len(forest.trees)
    n, n_classes = len(X), len(forest.classes or ())
    Field(n_classes, f"the number of classes in {source}").whole(0, MOST_CLASSES)
    if top["bags"].value is None and n_trees > 1:
        raise top["bags"].wrong("a count for each row, for each tree")
    bags = []
    for bag in top["bags"].default([[1] * n]).items(n_trees):
        bags.append(bag.wholes(n, 0, MOST_DRAWS))
        Field(sum(bags[-1]), f"the sum of {bag.place}").whole(1, MOST_DRAWS)
    settings = top["settings"].default({})
    settings.mapping([*LIMITS, "criterion", "sampling", "draws"])
    criteria = ["gini", "entropy"] if n_classes else ["squared_error"]
    limits: dict[str, Any] = {
        name: settings[name].whole(least, p if name == "max_features" else 2**63)
        for name, least in LIMITS.items()
        if settings[name].value is not None
    }
    usual_sampling = "given" if top["bags"].value is None else "bootstrap"
    return Dump(
        X,
        read_targets(top["y"], n, n_classes),
        bags,
        forest,
        Rules(settings["criterion"].default(criteria[0]).one_of(criteria), **limits),
        settings["sampling"].default(usual_sampling).one_of(["bootstrap", "subsample", "given"]),
        settings["draws"].default(n).whole(1, MOST_DRAWS),
        read_claims(top["claims"].default({}), forest, n),
        top["library"].default("an unnamed library").text(),
        read_conventions(top["conventions"].value, top["conventions"].place),
        [read_shares(tree, forest) for tree in top["forest"]["trees"].items()],
        top["tree_features"].optional(
            lambda own: [sorted(set(tree.wholes(None, 0, p - 1))) for tree in own.items(n_trees)]
        ),
        top["unchecked"].default([]).texts(),
    )


def read_rows(table: Field, forest: Forest) -> list[list[float]]:
    """Rows of numbers; a category is its level's number, and null is missing."""
    rows = []
    categories = {j: len(levels) for j, levels in enumerate(forest.levels) if levels is not None}
    for row in table.items():
        rows.append(numbers := row.numbers(len(forest.levels), gap=nan))
        if any(map(isinf, numbers)):
            raise row.wrong("finite numbers")
        for feature, count in categories.items():
            if numbers[feature] == numbers[feature]:
                Field(numbers[feature], f"{row.place}[{feature}]").whole(-1, count - 1)
    if not rows:
        raise table.error("has no rows")
    return rows


def read_targets(targets: Field, n: int, n_classes: int) -> Sequence[float]:
    """Numbers, or places in the list of classes."""
    if n_classes:
        return targets.wholes(n, 0, n_classes - 1)
    return [target.finite() for target in targets.items(n)]


def read_shares(tree: Field, forest: Forest) -> Shares:
    """A soft vote needs each leaf's shares, unless it has counts."""
    size, n_classes = len(tree.value["left"]), len(forest.classes or ())
    if not n_classes or (tree["shares"].value is None and forest.voting != "soft"):
        return {}
    counts = tree["counts"].default([None] * size).value
    return {
        place: own.numbers(n_classes, gap=nan)
        for place, own in enumerate(tree["shares"].default([None] * size).items())
        if Field(tree.value["left"][place], "").whole(-1) < 0
        and (own.value is not None or (forest.voting == "soft" and counts[place] is None))
    }


def read_claims(claims: Field, forest: Forest, n: int) -> dict[str, Any]:
    """What the implementation says follows from its trees."""
    claims.mapping(CLAIMS)
    n_classes, found = len(forest.classes or ()), dict[str, Any]()
    if claims["X"].value is not None:
        found["X"] = read_rows(claims["X"], forest)
    asked = len(found["X"]) if found else n
    if claims["y"].value is not None or "test_error" in claims.value:
        found["y"] = read_targets(claims["y"], asked, n_classes)
    lengths = {"predictions": asked, "oob_predictions": n}
    lengths |= dict.fromkeys(["impurity_importance", "permutation_importance"], len(forest.levels))
    for name, length in lengths.items():
        if claims[name].value is not None:
            found[name] = claims[name].numbers(length)
    if claims["probabilities"].value is not None:
        if not n_classes:
            raise claims["probabilities"].error("needs a forest with classes")
        found["probabilities"] = [
            row.numbers(n_classes) for row in claims["probabilities"].items(asked)
        ]
    for name in claims.value.keys() & {"oob_error", "explained", "test_error"}:
        found[name] = claims[name].optional(Field.number)
    return found
