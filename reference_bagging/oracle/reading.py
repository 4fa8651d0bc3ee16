"""Reads a dump from parsed JSON, and checks its form. spec/guide/dumps.md is the reference."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, isinf, isnan, nan
from typing import Any

from ..formats.fields import Field
from ..formats.forest import Forest, forest_from_json, read_tree
from ..tables.targets import MOST_CLASSES
from ..tables.training import MOST_DRAWS
from .conventions import read_conventions
from .dump import Dump, Member, OnDemand, Sampling, Settings

FORMAT, VERSION = "reference-bagging dump", 1
PARTS = [
    *["format", "version", "library", "conventions", "settings", "X", "y", "forest", "bags"],
    *["weights", "strata", "groups", "tree_features", "tree_weights", "bin_edges"],
    *["claims", "unchecked"],
]
LIMITS = {  # the least value of each
    "max_depth": 0,
    "min_samples_split": 1,
    "min_samples_leaf": 1,
    "max_leaf_nodes": 1,
    "max_features": 1,
}
SETTINGS = [
    *[*LIMITS, "criterion", "many_levels", "min_gain", "leaf_penalty", "leaf_centre"],
    *["min_leaf_weight", "features_per_tree", "sampling", "draws", "rate", "stratum_draws"],
]
METHODS = ["bootstrap", "subsample", "coin flips", "given", "hidden"]
CLAIMS = [
    *["X", "y", "predictions", "probabilities", "test_error"],
    *["oob_predictions", "oob_probabilities", "oob_error", "explained"],
    *["impurity_importance", "permutation_importance"],
]


def read_dump(document: Any, source: str = "dump") -> Dump:
    """A Dump, or an InputError that names the first thing wrong with the document.

    An adapter may give each list that has an entry for each tree as an OnDemand. The trees are
    then read one at a time, as the audit reaches them.
    """
    top = Field(document, source)
    top.expect_format(FORMAT, VERSION)
    top.mapping(PARTS)
    trees = top["forest"]["trees"]
    on_demand = isinstance(trees.value, OnDemand)
    n_trees = len(trees.value if on_demand else trees.listing())
    first_only = {**top["forest"].value, "trees": list(trees.value[:1])}
    forest = forest_from_json(Field(first_only, top["forest"].place))
    X, n_classes = read_rows(top["X"], forest), len(forest.classes or ())
    Field(n_classes, f"the number of classes in {source}").whole(0, MOST_CLASSES)
    settings = top["settings"].default({})
    settings.mapping(SETTINGS)
    sampling = read_sampling(top, settings, len(X), n_trees)
    members = OnDemand(lambda b: read_member(top, b, n_trees, forest, len(X), sampling), n_trees)
    return Dump(
        X,
        read_targets(top["y"], len(X), n_classes),
        forest.levels,
        forest.classes,
        forest.voting,
        members if on_demand else list(members),
        read_settings(settings, len(forest.levels), n_classes),
        sampling,
        read_claims(top["claims"].default({}), forest, len(X)),
        top["library"].default("an unnamed library").text(),
        read_conventions(top["conventions"].value, top["conventions"].place),
        top["bin_edges"].optional(lambda edges: read_bin_edges(edges, forest)),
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
            level = numbers[feature]
            between_levels = level % 1 == 0.5 and -1 < level < count
            if not isnan(level) and not between_levels:
                Field(level, f"{row.place}[{feature}]").whole(-1, count - 1)
    if not rows:
        raise table.error("has no rows")
    return rows


def read_targets(targets: Field, n: int, n_classes: int) -> Sequence[float]:
    """Numbers, or places in the list of classes."""
    if n_classes:
        return targets.wholes(n, 0, n_classes - 1)
    return [target.finite() for target in targets.items(n)]


def read_amount(amount: Field, most: float = inf) -> float:
    """A finite number that is not negative."""
    if not 0 <= (number := amount.finite()) <= most:
        raise amount.wrong("0 or more" if most == inf else f"a number from 0 to {most:g}")
    return number


def read_weights(weights: Field, n: int) -> list[float]:
    """A weight for each row."""
    values = list(map(read_amount, weights.items(n)))
    if not any(values):
        raise weights.error("gives no row any weight")
    return values


def read_settings(settings: Field, p: int, n_classes: int) -> Settings:
    """How the trees are said to be grown."""
    criteria = ["gini", "entropy"] if n_classes else ["squared_error"]
    limits: dict[str, Any] = {
        name: settings[name].whole(least, p if name == "max_features" else 2**63)
        for name, least in LIMITS.items()
        if settings[name].value is not None
    }
    penalty = read_amount(settings["leaf_penalty"].default(0))
    if penalty and n_classes:
        raise settings["leaf_penalty"].error("needs a regression forest")
    return Settings(
        criterion=settings["criterion"].default(criteria[0]).one_of(criteria),
        many_levels=settings["many_levels"].default("subsets").one_of(["subsets", "auto"]),
        min_gain=read_amount(settings["min_gain"].default(0)),
        min_leaf_weight=read_amount(settings["min_leaf_weight"].default(0)),
        leaf_penalty=penalty,
        leaf_centre=settings["leaf_centre"].optional(Field.finite),
        features_per_tree=settings["features_per_tree"].optional(lambda k: k.whole(1, p)),
        **limits,
    )


def read_sampling(top: Field, settings: Field, n: int, n_trees: int) -> Sampling:
    """How the bags are said to be drawn."""
    has_bags = top["bags"].value is not None
    method = settings["sampling"].default("bootstrap" if has_bags else "given").one_of(METHODS)
    if method == "hidden" and has_bags:
        raise top["bags"].error('cannot be given when settings.sampling is "hidden"')
    if method != "hidden" and not has_bags and n_trees > 1:
        raise top["bags"].wrong(
            'a count for each row, for each tree, unless settings.sampling is "hidden"'
        )
    weights = top["weights"].optional(lambda each: read_weights(each, n))
    strata = top["strata"].optional(lambda each: each.wholes(n, 0, max(n, MOST_CLASSES)))
    groups = top["groups"].optional(lambda each: each.wholes(n, 0, n))
    if method == "coin flips" and (weights or strata):
        raise settings["sampling"].error('is "coin flips", which takes no weights or strata')
    firsts: dict[int, int] = {}
    for row, group in enumerate(groups or ()):
        first = firsts.setdefault(group, row)
        for name, values in ("weights", weights), ("strata", strata):
            if values and values[row] != values[first]:
                raise top[name].error(f"differ between rows {first} and {row}, of one group")
    by_stratum = settings["stratum_draws"].optional(lambda each: each.wholes(None, 0, MOST_DRAWS))
    if by_stratum is not None and (not strata or len(by_stratum) <= max(strata)):
        raise settings["stratum_draws"].error("needs `strata`, and a count for each stratum")
    draws = settings["draws"].default(sum(by_stratum or ()) or len(firsts) or n)
    if by_stratum is not None and draws.whole() != sum(by_stratum):
        raise draws.wrong("the sum of stratum_draws")
    rate = read_amount(settings["rate"], 1) if method == "coin flips" else 1.0
    return Sampling(method, draws.whole(1, MOST_DRAWS), rate, weights, strata, by_stratum, groups)


def read_member(
    top: Field, number: int, n_trees: int, forest: Forest, n: int, sampling: Sampling
) -> Member:
    """One tree, with its entry in each list that has one for every tree."""

    def entry(listing: Field) -> Field:
        values = listing.value
        if values is not None and not isinstance(values, OnDemand):
            values = listing.listing(n_trees)
        return Field(values and values[number], f"{listing.place}[{number}]")

    arrays, p = entry(top["forest"]["trees"]), len(forest.levels)
    tree = read_tree(arrays, forest.levels, len(forest.classes or ()))
    bag = None
    if sampling.method != "hidden":
        counts = Field([1] * n, "bag") if top["bags"].value is None else entry(top["bags"])
        bag = counts.wholes(n, 0, MOST_DRAWS)
        least = 0 if sampling.method == "coin flips" else 1
        Field(sum(bag), f"the sum of {counts.place}").whole(least, MOST_DRAWS)
    drawn = arrays["drawn"].optional(lambda each: each.items(len(tree))) or []
    return Member(
        tree,
        bag,
        read_shares(arrays, forest),
        entry(top["tree_features"]).optional(lambda each: sorted({*each.wholes(None, 0, p - 1)})),
        {at: each.wholes(None, 0, p - 1) for at, each in enumerate(drawn) if each.value},
        entry(top["tree_weights"]).optional(lambda each: read_weights(each, n)),
        frozenset(side for side in ("missing_left", "unseen_left") if arrays[side].value is None),
    )


def read_shares(tree: Field, forest: Forest) -> dict[int, list[float]]:
    """A soft vote needs each leaf's shares, unless it has counts."""
    size, n_classes = len(tree.value["left"]), len(forest.classes or ())
    if not n_classes or (tree["shares"].value is None and forest.voting != "soft"):
        return {}
    counts = tree["counts"].default([None] * size).value
    left = tree["left"].wholes(size, -1, size - 1)
    return {
        place: shares.numbers(n_classes, gap=nan)
        for place, shares in enumerate(tree["shares"].default([None] * size).items(size))
        if left[place] < 0
        and (shares.value is not None or (forest.voting == "soft" and counts[place] is None))
    }


def read_bin_edges(edges: Field, forest: Forest) -> list[list[float] | None]:
    """For each feature that is binned, the thresholds that a cut may use."""
    found: list[list[float] | None] = []
    for feature, levels in zip(edges.items(len(forest.levels)), forest.levels):
        if feature.value is not None and levels is not None:
            raise feature.wrong("null, since this feature is a category")
        found.append(feature.optional(lambda each: sorted({*map(Field.finite, each.items())})))
    return found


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
    for name, length in ("probabilities", asked), ("oob_probabilities", n):
        if claims[name].value is not None:
            if not n_classes:
                raise claims[name].error("needs a forest with classes")
            undefined = [None] * n_classes
            rows = claims[name].items(length)
            found[name] = [row.default(undefined).numbers(n_classes) for row in rows]
    for name in claims.value.keys() & {"oob_error", "explained", "test_error"}:
        found[name] = claims[name].optional(Field.number)
    return found
