"""`audit`: from the data, the bags and their trees to a verdict."""

from __future__ import annotations

import os
from array import array
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from math import inf, isinf, nextafter
from typing import Any

from ..engine.cuts import ThresholdCut
from ..engine.data import root_sample, training_data
from ..engine.impurity import impurity
from ..engine.levels import MOST_LEVELS_FOR_SUBSETS
from ..engine.tree import Branch, Tree
from ..errors import InputError
from ..formats.files import read_json
from .adapters import dump_of
from .checks.budget import check_open_leaves
from .checks.chance import AlwaysBest, check_bags, check_draws_per_node
from .checks.claims import ClaimsAudit, can_answer, check_importance, with_shares_as_counts
from .checks.nodes import TreeAudit
from .conventions import read_conventions, sizes_count_rows
from .dump import Dump, read_dump
from .findings import Report, largest_finite

TOLERANCE = 1e-9


def audit(
    model: Any,
    X: Any = None,
    y: Any = None,
    *,
    strict: bool = False,
    tolerance: float = TOLERANCE,
    conventions: Any = None,
) -> Report:
    """Check a fitted model, ours or scikit-learn's, against the X and y it was fitted on.

    `model` may also be a dump, or the path of one, which carries its own data. A shortfall within
    `tolerance` of its scale counts as rounding; `strict` allows none. `conventions`, a preset's
    name or a Conventions, replaces the library's own.
    """
    if not isinstance(tolerance, (int, float)) or not 0 <= tolerance < 1:
        raise InputError(f"tolerance must be at least 0 and below 1; it is {tolerance!r}")
    if isinstance(model, (str, os.PathLike)):
        dump = read_dump(read_json(model), os.fspath(model))
    elif isinstance(model, dict):
        dump = read_dump(model if X is None else {**model, "X": X, "y": y})
    else:
        dump = model if isinstance(model, Dump) else dump_of(model, X, y)
    if conventions is not None:
        dump = replace(dump, conventions=read_conventions(conventions))
    dump = as_they_see_it(dump)
    report = Report(dump.library, 0.0 if strict else tolerance, unchecked=list(dump.unchecked))
    check_trees(dump, report)
    check_bags(dump, report)
    check_claims(dump, report)
    return report


def as_they_see_it(dump: Dump) -> Dump:
    """The dump with x in their precision, and `x < t` rewritten as `x <= the double below t`."""
    if dump.conventions.x_precision == "float32":
        tables = {"X": dump.claims["X"]} if "X" in dump.claims else {}
        tables = {name: narrowed(rows) for name, rows in tables.items()}
        dump = replace(dump, X=narrowed(dump.X), claims={**dump.claims, **tables})
    if dump.conventions.comparison == "<":
        trees: list[Tree] = [
            [
                replace(node, cut=replace(node.cut, threshold=nextafter(node.cut.threshold, -inf)))
                if isinstance(node, Branch) and isinstance(node.cut, ThresholdCut)
                else node
                for node in tree
            ]
            for tree in dump.forest.trees
        ]
        dump = replace(dump, forest=replace(dump.forest, trees=trees))
    return dump


def narrowed(rows: list[list[float]]) -> list[list[float]]:
    """Rows rounded to float32."""
    rows = [array("f", row).tolist() for row in rows]
    for place, row in enumerate(rows):
        if any(map(isinf, row)):
            raise InputError(f"X[{place}] is too large for float32, this library's precision")
    return rows


def check_trees(dump: Dump, report: Report) -> None:
    """Every node of every tree, and then the importance that their gains add up to."""
    forest, n_classes = dump.forest, len(dump.forest.classes or ())
    categories = {j: len(levels) for j, levels in enumerate(forest.levels) if levels is not None}
    data = training_data(dump.X, dump.y, n_classes, categories)
    rules = replace(dump.rules, size_in_rows=sizes_count_rows(dump.conventions, bool(n_classes)))
    # Features seldom cut near the top are the quickest proof that a winner had weaker rivals.
    use: Counter[int] = Counter()
    for node in (node for tree in forest.trees for node in tree[:31] if isinstance(node, Branch)):
        use[node.cut.feature] += 1
    regained: list[Tree] = []
    largest_y, impurities, always_best = largest_finite(dump.y), Fraction(0), AlwaysBest()
    for number, (tree, bag) in enumerate(zip(forest.trees, dump.bags)):
        offered = dump.tree_features[number] if dump.tree_features else range(len(forest.levels))
        shares, features = (
            dump.shares[number] if dump.shares else {},
            sorted(offered, key=use.__getitem__),
        )
        own = TreeAudit(report, dump.conventions, rules, number, tree, shares, features, largest_y)
        root, drawing = root_sample(data, bag, own.m), own.m < len(features)
        own.walk(root, keep_cuts=drawing or rules.max_leaf_nodes is not None)
        check_open_leaves(own)
        if drawing:
            check_draws_per_node(own, len(forest.trees))
            always_best.look_at(own)
            report.cannot_check(
                "which features each node drew: each cut is checked within its own feature, "
                f"and for being a possible winner among {own.m}"
            )
        report.checked.update(trees=1, cuts=len(tree) // 2, leaves=len(tree) // 2 + 1)
        impurities = max(impurities, impurity(rules.criterion, root))
        regained.append(
            [
                Branch(node.cut, 0, 0, 0, own.gains.get(at, 0.0))
                for at, node in enumerate(tree)
                if isinstance(node, Branch)
            ]
        )
    check_importance(dump, report, regained, impurities)
    many = n_classes > 2 and max(categories.values(), default=0) > MOST_LEVELS_FOR_SUBSETS
    if categories and (many or rules.min_samples_leaf > 1):
        report.cannot_check("subsets of levels beyond our candidates, one of which might gain more")


def check_claims(dump: Dump, report: Report) -> None:
    """What they say follows from the trees."""
    trees = dump.forest.trees
    if dump.forest.voting == "soft" and dump.shares:
        trees = list(map(with_shares_as_counts, trees, dump.shares))
    if all(can_answer(tree, dump.forest.voting) for tree in trees):
        claims = ClaimsAudit(dump, report, trees)
        claims.check_predictions()
        claims.check_oob()
    else:
        report.cannot_check("predictions and OOB figures, since some leaf holds no usable value")
    absent = [
        name
        for name in ("predictions", "oob_error", "impurity_importance")
        if name not in dump.claims
    ]
    if absent:
        report.cannot_check(f"what was not claimed: {', '.join(absent)}")
    if "permutation_importance" in dump.claims:
        report.cannot_check("permutation importance, which depends on their permutations")
