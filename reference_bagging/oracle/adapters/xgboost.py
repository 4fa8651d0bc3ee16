"""XGBoost's random forest, which is one round of many trees: a Booster, or an XGBRF estimator."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from math import exp, log
from typing import Any

from ...errors import InputError
from ..dump import narrowed
from .common import (
    Foreign,
    Json,
    Listing,
    envelope,
    listed,
    numeric_rows,
    refuse,
    require,
    version_of,
)
from .gradients import LINK, Step, forest_targets
from .probe import with_bags
from .xgboost_probe import bags_of, leaves_of, trees_of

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
    given = leaves_of(json.loads(booster.save_config()))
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
    sizes = [round(t["sum_hessian"][0] / steps[b // n_trees].hessian) for b, t in enumerate(trees)]
    bags, sampling = bags_of(given, len(rows), trees, sizes, n_forests)

    def dump(label: int, targets: list[float]) -> Json:
        step, part = steps[label], slice(label * n_trees, (label + 1) * n_trees)
        arrays = each(lambda b: tree_arrays(trees[part][b], step, n_trees, bool(bags)), n_trees)
        predictions = margins.reshape(len(rows), -1)[:, label].tolist()
        growth = "best first" if given["grow_policy"] == "lossguide" else "breadth first"
        plain = envelope(
            library,
            conventions={"preset": "XGBoost", "growth": growth},
            settings=settings_of(given, step, p),
            X=rows,
            y=targets,
            bin_edges=edges,
            forest={"levels": [None] * p, "trees": arrays},
            claims={"predictions": list(map(step.value, predictions))},
            unchecked=[LINK] if classes else [],
        )
        return with_bags(plain, bags and bags[part], sampling, each)

    return list(map(dump, range(n_forests), forest_targets(y, len(rows), classes, n_forests)))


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
    shares = [exp(base) / sum(map(exp, bases)) for base in bases]
    return [Step(base, share, 2 * share * (1 - share)) for base, share in zip(bases, shares)]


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
