"""LightGBM's random forest, boosting="rf": a Booster, or a scikit-learn wrapper of one."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence
from math import fsum, isclose, isnan, log, nan
from typing import Any

from ...errors import InputError
from ..dump import narrowed
from .common import (
    Foreign,
    Json,
    Listing,
    envelope,
    flattened,
    listed,
    numeric_rows,
    require,
    version_of,
)
from .gradients import LINK, Step, forest_targets
from .probe import BLOCK, Leaves, recovered_bags, with_bags

OFF = [
    *["lambda_l1", "max_delta_step", "path_smooth", "extra_trees", "linear_tree", "reg_sqrt"],
    *["use_quantized_grad", "zero_as_missing", "is_unbalance", "cegb_penalty_split"],
    *["monotone_constraints", "interaction_constraints", "feature_contri", "categorical_feature"],
    *["forcedsplits_filename", "forcedbins_filename", "max_bin_by_feature", "bagging_by_query"],
    *["cegb_penalty_feature_lazy", "cegb_penalty_feature_coupled"],
]
ONE = ["pos_bagging_fraction", "neg_bagging_fraction", "scale_pos_weight", "sigmoid", "use_missing"]
MODELLED: dict[str, Sequence[Any]] = {
    "boosting": ["rf"],
    "objective": ["regression", "binary", "multiclass"],
    "data_sample_strategy": ["bagging"],
    "boost_from_average": ["1"],
    **{name: ["0", ""] for name in OFF},
    **{name: ["1"] for name in ONE},
}
FULL_TREE = {"min_data_in_leaf": 1, "feature_pre_filter": False, "verbosity": -1, "num_threads": 1}
ZERO = 1.0000000180025095e-35  # LightGBM keeps a bin for zero, between minus this and this


def lightgbm_dumps(model: Foreign, X: Any, y: Any, each: Listing = listed) -> list[Json]:
    """One dump or, with three classes or more, one for each class."""
    library = version_of("lightgbm", "LightGBM", (4, 0))
    booster = model.booster_ if hasattr(model, "booster_") else model
    given = dict(re.findall(r"^\[(\w+): (.*)\]$", booster.model_to_string(1), re.MULTILINE))
    require(given, MODELLED)
    document, p = booster.dump_model(), booster.num_feature()
    rows, n_forests = numeric_rows(X, p), document["num_tree_per_iteration"]
    classes = None if given["objective"] == "regression" else range(max(2, n_forests))
    classes = model.classes_.tolist() if hasattr(model, "classes_") else classes
    roots = [tree["tree_structure"] for tree in document["tree_info"]]
    n_trees, numpy = len(roots) // n_forests, sys.modules["numpy"]
    scores = booster.predict(numpy.array(rows), raw_score=True).reshape(len(rows), -1) / n_trees
    usable = [
        j for j, name in enumerate(booster.feature_name()) if name in document["feature_infos"]
    ]
    bags, sampling = bags_of(given, len(rows), roots[::n_forests])
    edges = [bin_edges(given, [row[j] for row in rows]) for j in range(p)]

    def dump(label: int, targets: list[float]) -> Json:
        step, ours = first_step(targets, classes is not None, n_forests), roots[label::n_forests]
        settings = settings_of(given, step, len(usable))
        claims = {"predictions": list(map(step.value, scores[:, label].tolist()))}
        trees = each(lambda b: flattened(ours[b], lambda node: entries(node, step)), n_trees)
        offers_all = usable and "features_per_tree" not in settings
        parts: Json = {"settings": settings, "X": rows, "y": targets, "bin_edges": edges}
        parts["tree_features"] = [usable] * n_trees if offers_all else None
        parts["forest"] = {"levels": [None] * p, "trees": trees}
        parts["unchecked"] = [LINK] if classes else []
        plain = envelope(library, conventions="LightGBM", claims=claims, **parts)
        return with_bags(plain, bags, sampling, each)

    return list(map(dump, range(n_forests), forest_targets(y, len(rows), classes, n_forests)))


def first_step(targets: list[float], classifying: bool, n_forests: int) -> Step:
    """Every tree starts from the mean target."""
    mean = fsum(narrowed(targets, "y")) / len(targets)
    if not classifying:
        return Step(mean, mean)
    if not 0 < mean < 1:
        raise InputError("cannot audit a LightGBM classifier unless y holds each of its classes")
    if n_forests == 1:
        return Step(log(mean / (1 - mean)), mean, mean * (1 - mean))
    return Step(log(mean), mean, mean * (1 - mean) * n_forests / (n_forests - 1))


def settings_of(given: Json, step: Step, usable: int) -> Json:
    """The limits, with each fraction of the usable features as a count."""
    names = "lambda_l2", "min_gain_to_split", "min_sum_hessian_in_leaf"
    settings = step.settings(*(float(given[name]) for name in names))
    settings["min_samples_leaf"] = max(settings["min_samples_leaf"], int(given["min_data_in_leaf"]))
    offered = max(1, int(usable * float(given["feature_fraction"]) + 0.5))
    if offered < usable:
        settings["features_per_tree"] = offered
    settings["max_features"] = max(1, int(offered * float(given["feature_fraction_bynode"]) + 0.5))
    depth = int(given["max_depth"])
    return {**settings, "max_leaf_nodes": given["num_leaves"], "max_depth": max(depth, 0) or None}


def entries(node: Json, step: Step) -> tuple[Json, list[Json]]:
    """One node of the model's JSON, and its children. Its gain has too few digits to check."""
    if "leaf_index" in node:
        if not isclose(node["leaf_weight"], node["leaf_count"] * step.hessian, rel_tol=1e-4):
            raise InputError("cannot audit sample_weight, class_weight, or a y not trained on")
        return {"value": step.value(node["leaf_value"]), "draws": node["leaf_count"]}, []
    if "leaf_value" in node:  # an uncut tree, whose count is of every row
        return {"value": step.value(node["leaf_value"])}, []
    require(node, {"decision_type": ["<="]})  # or else a categorical feature
    learned = node["missing_type"] == "NaN"  # otherwise a missing value is read as 0
    return {
        "feature": node["split_feature"],
        "threshold": node["threshold"],
        "missing_left": node["default_left"] if learned else node["threshold"] >= 0,
        "draws": node["internal_count"],
    }, [node["left_child"], node["right_child"]]


def probe(settings: Json, x: list[float], y: list[float], n_trees: int) -> Iterator[dict[str, Any]]:
    """Full trees on one column. Each is given as the lines of the model's text, by their names."""
    lightgbm, numpy = sys.modules["lightgbm"], sys.modules["numpy"]
    data = lightgbm.Dataset(numpy.array(x).reshape(-1, 1), numpy.array(y))
    text = lightgbm.train({**FULL_TREE, **settings}, data, n_trees).model_to_string()
    for tree in text.partition("end of trees")[0].split("\nTree=")[1:]:
        lines = re.findall(r"^(threshold|leaf_value|leaf_count)=(.*)", tree, re.MULTILINE)
        yield {name: list(map(float, values.split())) for name, values in lines}


def bin_edges(given: Json, column: list[float]) -> list[float]:
    """A full tree that predicts a column's ranks cuts it at every edge."""
    ranks = {x: float(rank) for rank, x in enumerate(sorted({x for x in column if not isnan(x)}))}
    names = "max_bin", "min_data_in_bin", "bin_construct_sample_cnt", "data_random_seed"
    settings = {"num_leaves": int(given["max_bin"]) + 2, **{name: given[name] for name in names}}
    (tree,) = probe(settings, column, [ranks.get(x, -1.0) for x in column], 1)
    return sorted({-ZERO, ZERO, *(edge for edge in tree["threshold"] if edge < 1e300)})


def bags_of(given: Json, n: int, roots: list[Json]) -> tuple[Sequence[Any] | None, Json]:
    """The bags, and how they were drawn: a coin for each row, perhaps not for every tree."""
    rate, every = float(given["bagging_fraction"]), int(given["bagging_freq"])
    if rate == 1 or every <= 0:
        return [[1] * n] * len(roots), {"sampling": "given"}
    names = "boosting", "bagging_fraction", "bagging_freq", "bagging_seed"
    settings = {name: given[name] for name in names}
    settings.update(num_leaves=BLOCK + 2, max_bin=BLOCK + 9, min_data_in_bin=1)
    settings.update(bin_construct_sample_cnt=max(n, 200_000))

    def fit(numbers: list[float]) -> Iterator[Leaves]:
        for tree in probe(settings, numbers, numbers, len(roots)):
            if tree["threshold"]:
                yield zip(tree["leaf_value"], tree["leaf_count"])
            else:  # an uncut tree's value is not its rows' mean. It drew one row, or none of these
                yield [(nan, 0.0)] if n <= BLOCK else []

    bags = recovered_bags(n, [root.get("internal_count") for root in roots], fit)
    return bags, {"sampling": "coin flips", "rate": rate} if every == 1 else {"sampling": "given"}
