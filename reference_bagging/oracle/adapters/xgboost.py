"""XGBoost's random forest, which is one round of many trees: a Booster, or an XGBRF estimator."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from math import isclose, log
from operator import mul
from typing import Any

from ...errors import InputError
from ..dump import narrowed
from .common import (
    Foreign,
    Json,
    Listing,
    envelope,
    is_before,
    listed,
    numeric_rows,
    refuse,
    require,
    version_of,
)
from .gradients import LINK, Step, forest_targets
from .probe import with_bags
from .xgboost_probe import bags_of, first_shares, leaves_of, trees_of

MODELLED: dict[str, Sequence[Any]] = {
    "booster": ["gbtree"],
    "objective": ["reg:squarederror", "binary:logistic", "multi:softprob", "multi:softmax"],
    "tree_method": ["auto", "hist"],
    "updater_seq": ["grow_quantile_histmaker"],  # "hist" on the CPU
    "multi_strategy": ["one_output_per_tree"],
    "sampling_method": ["uniform"],
    "monotone_constraints": ["()"],
    "interaction_constraints": [""],
    **{name: ["0"] for name in ("reg_alpha", "max_delta_step")},
    **{name: ["1"] for name in ("eta", "colsample_bylevel", "num_target", "scale_pos_weight")},
}


def xgboost_dumps(model: Foreign, X: Any, y: Any, each: Listing = listed) -> list[Json]:
    """One dump or, with three classes or more, one for each class."""
    library, xgboost = version_of("xgboost", "XGBoost", (2, 1)), sys.modules["xgboost"]
    booster = model.get_booster() if hasattr(model, "get_booster") else model
    config = json.loads(booster.save_config())
    given = leaves_of(config) | config["learner"]["learner_model_param"]  # as fitted, not as asked
    require(given, MODELLED)
    if booster.num_boosted_rounds() != 1:
        raise refuse("num_boost_round", booster.num_boosted_rounds())
    if (missing := getattr(model, "missing", None)) is not None and missing == missing:
        raise refuse("missing", missing)
    if "c" in (booster.feature_types or ()):
        raise refuse("enable_categorical", True)
    p, n_forests = booster.num_features(), max(1, int(given["num_class"]))
    rows, trees = numeric_rows(X, p, booster.feature_names), trees_of(booster)
    table, n_trees = sys.modules["numpy"].array(rows), len(trees) // n_forests
    classes = None if given["objective"].startswith("reg") else range(max(2, n_forests))
    margins = booster.inplace_predict(table, predict_type="margin", validate_features=False)
    starts, cuts = xgboost.QuantileDMatrix(table, max_bin=int(given["max_bin"])).get_quantile_cut()
    edges = [cuts[int(starts[j]) + 1 : int(starts[j + 1])].tolist() for j in range(p)]
    steps = first_steps(given, n_forests)
    targets = forest_targets(y, len(rows), classes, n_forests)
    weights = [[s.weights[int(y)] for y in ys] for s, ys in zip(steps, targets) if s.weights]
    totals = [t["sum_hessian"][0] / steps[b // n_trees].hessian for b, t in enumerate(trees)]
    for number, tree in enumerate(trees):
        sharpen_hessians(tree, steps[number // n_trees], n_trees, float(given["lambda"]))
    sizes = [None if weights else round(total) for total in totals]
    bags, sampling = bags_of(given, len(rows), trees, sizes, n_forests)
    if bags and weights:
        fits = (weighs(bag, weights[b // n_trees], totals[b]) for b, bag in enumerate(bags))
        bags = bags if all(fits) else None

    def dump(label: int) -> Json:
        step, part = steps[label], slice(label * n_trees, (label + 1) * n_trees)
        counted = bool(bags) and not step.weights
        arrays = each(lambda b: tree_arrays(trees[part][b], step, n_trees, counted), n_trees)
        predictions = margins.reshape(len(rows), -1)[:, label].tolist()
        growth = "best first" if given["grow_policy"] == "lossguide" else "breadth first"
        plain = envelope(
            library,
            conventions={"preset": "XGBoost", "growth": growth},
            settings=settings_of(given, step, p),
            X=rows,
            y=targets[label],
            bin_edges=edges,
            forest={"levels": [None] * p, "trees": arrays},
            claims={"predictions": list(map(step.value, predictions))},
            unchecked=[LINK] if classes else [],
        )
        if step.weights:
            plain["tree_weights"] = each(lambda _: weights[label], n_trees)
        return with_bags(plain, bags and bags[part], sampling, each)

    return list(map(dump, range(n_forests)))


def sharpen_hessians(tree: Json, step: Step, n_trees: int, penalty: float) -> None:
    """Undo the rounding of each leaf's hessian, which can decide whether it drew features.

    With two weights, a leaf's value and hessian tell how many rows of each it has.
    """
    if not step.weights:
        return
    low, high = (weight * step.hessian for weight in step.weights)
    for node, (left, total) in enumerate(zip(tree["left_children"], tree["sum_hessian"])):
        if left < 0:
            lead = n_trees * tree["split_conditions"][node] * (total + penalty)
            n_low, n_high = round((total - lead) / 2 / low), round((total + lead) / 2 / high)
            tree["sum_hessian"][node] = n_low * low + n_high * high


def weighs(bag: Sequence[int], weights: list[float], total: float) -> bool:
    """Whether a bag's weights add up to a root's total, as they do if it is that tree's own."""
    return isclose(sum(map(mul, bag, weights)), total, rel_tol=1e-5, abs_tol=min(weights) / 2)


def first_steps(given: Json, n_forests: int) -> list[Step]:
    """Every tree starts from base_score: a mean, a probability, or a score for each class."""
    bases = narrowed(list(map(float, given["base_score"].strip("[]").split(","))), "base_score")
    if given["objective"].startswith("reg"):
        return [Step(bases[0], bases[0])]
    if n_forests == 1:
        if not 0 < bases[0] < 1:
            raise InputError("cannot audit an XGBoost classifier that saw only one class")
        return [Step(log(bases[0] / (1 - bases[0])), bases[0], bases[0] * (1 - bases[0]))]
    bases *= n_forests // len(bases)
    shares = first_shares(bases)
    if is_before("xgboost", (3, 5)):
        return [Step(base, p, 2 * p * (1 - p)) for base, p in zip(bases, shares)]
    # The hessian is |p - y|, so the gradient p - y is that times 2 (1/2 - y).
    rests = narrowed([1 - p for p in shares], "base_score")
    return [Step(base, 0.5, 0.5, (2 * p, 2 * q)) for base, p, q in zip(bases, shares, rests)]


def settings_of(given: Json, step: Step, p: int) -> Json:
    """The limits, with each fraction of the features as a count, rounded down in float32."""

    def count(name: str, total: int) -> int:
        (fraction,) = narrowed([float(given[name])], name)
        return max(1, int(narrowed([fraction * total], name)[0]))

    offered = count("colsample_bytree", p)
    return {
        **step.settings(*(float(given[name]) for name in ("lambda", "gamma", "min_child_weight"))),
        "features_per_tree": offered if offered < p else None,
        "max_features": count("colsample_bynode", offered),
        "max_depth": int(given["max_depth"]) or None,
        "max_leaf_nodes": int(given["max_leaves"]) or None,
    }


def tree_arrays(tree: Json, step: Step, n_trees: int, counted: bool) -> Json:
    """One tree. A leaf keeps its value where a branch keeps its threshold, divided by B."""
    numbers = narrowed(tree["split_conditions"], "a threshold")
    return {
        "left": tree["left_children"],
        "right": tree["right_children"],
        "feature": tree["split_indices"],
        "threshold": numbers,
        "missing_left": list(map(bool, tree["default_left"])),
        "value": [step.value(step.score + n_trees * number) for number in numbers],
        "gain": [gain * step.hessian for gain in tree["loss_changes"]],
        "draws": [round(total / step.hessian) for total in tree["sum_hessian"]]
        if counted
        else None,
    }
