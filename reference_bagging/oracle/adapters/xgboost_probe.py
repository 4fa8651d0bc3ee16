"""Reads a Booster, and recovers its bags by training others from the same random numbers."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from .common import Json, is_before
from .probe import BLOCK, Leaves, recovered_bags


def leaves_of(config: Json) -> Json:
    """Every setting in the nested configuration, by its own name."""
    found = {}
    for name, value in config.items():
        found.update(leaves_of(value) if isinstance(value, dict) else {name: value})
    return found


def trees_of(booster: Any) -> list[Json]:
    """The trees, class by class, as XGBoost's own arrays."""
    learner = json.loads(booster.save_raw("json"))["learner"]
    return list(learner["gradient_booster"]["model"]["trees"])


def first_shares(scores: list[float]) -> list[float]:
    """The probability of each class at these scores, rounded as XGBoost itself rounds it."""
    data = sys.modules["xgboost"].DMatrix([[0.0]], [0.0], base_margin=[scores])
    settings = {"objective": "multi:softprob", "num_class": len(scores), "eta": 0}
    return list(trained(settings, 1, data, "").predict(data)[0].tolist())


def bags_of(
    given: Json, n: int, trees: list[Json], sizes: list[int | None], n_forests: int
) -> tuple[Sequence[Any] | None, Json]:
    """The bags, and how they were drawn: a coin for each row."""
    if (rate := float(given["subsample"])) == 1:
        return [[1] * n] * len(trees) if set(sizes) <= {n, None} else None, {"sampling": "given"}
    xgboost, numpy = sys.modules["xgboost"], sys.modules["numpy"]
    names = "subsample", "seed", "seed_per_iteration", "nthread"
    settings = {name: given[name] for name in names}
    settings.update(eta=1, reg_lambda=0, max_depth=0, max_bin=8 * BLOCK, base_score=BLOCK / 2)
    n_trees, n_targets, states = len(trees) // n_forests, n_forests, [""]
    if "rng_state" in given:  # one generator draws both rows and features, so probe tree by tree
        n_trees = n_targets = 1
        states = generator_states(settings, [feature_draws(given, tree) for tree in trees])

    def fit(numbers: list[float]) -> Iterator[Leaves]:
        column = numpy.array(numbers).reshape(-1, 1)
        data = xgboost.DMatrix(column, column.repeat(n_targets, axis=1))  # a target for each class
        for state in states:
            for tree in trees_of(trained(settings, n_trees, data, state)):
                nodes = zip(tree["left_children"], tree["split_conditions"], tree["sum_hessian"])
                yield [
                    (BLOCK / 2 + n_trees * v, size) for left, v, size in nodes if left < 0 and size
                ]

    return recovered_bags(n, sizes, fit), {"sampling": "coin flips", "rate": rate}


def trained(settings: Json, n_trees: int, data: Any, state: str) -> Any:
    """A Booster after one round. Its generator starts from `state`, or else from the seed."""
    booster = sys.modules["xgboost"].Booster({**settings, "num_parallel_tree": n_trees}, [data])
    if state:
        config = json.loads(booster.save_config())
        config["learner"]["generic_param"]["rng_state"] = state
        booster.load_config(json.dumps(config))
    booster.update(data, 0)
    return booster


def feature_draws(given: Json, tree: Json) -> int:
    """How often a tree drew features: once for itself, and once for each node that it searched."""
    depths, most_leaves = {0: 0}, int(given["max_leaves"])
    below_cuts = []  # the depth of each cut's children, and the larger of their hessians
    for node, parent in enumerate(tree["parents"][1:], 1):
        depths[node] = depths[parent] + 1
        if node % 2:
            below_cuts.append((depths[node], max(tree["sum_hessian"][node : node + 2])))
    unsearched = {int(given["max_depth"])}
    if below_cuts and len(below_cuts) + 1 == most_leaves:  # nor are the last children searched
        last, _ = below_cuts.pop()
        if given["grow_policy"] == "depthwise":
            unsearched.add(last)
    least = 0 if is_before("xgboost", (3, 5)) else 2 * float(given["min_child_weight"])
    pairs = sum(depth not in unsearched and hessian >= least for depth, hessian in below_cuts)
    searched = 1 + 2 * pairs
    by_tree, by_node = (float(given[f"colsample_by{each}"]) < 1 for each in ("tree", "node"))
    return by_tree + by_node * searched


def generator_states(settings: Json, draws: list[int]) -> list[str]:
    """The generator's state before each tree. A draw of features moves it as far as a bag does."""
    one_row, states = sys.modules["xgboost"].DMatrix([[0.0]], [0.0]), [""]
    for count in draws[:-1]:
        booster = trained(settings, 1 + count, one_row, states[-1])
        states.append(leaves_of(json.loads(booster.save_config()))["rng_state"])
    return states
