"""A saved model of format 1, rewritten in memory as format 2, which is then read as usual."""

from __future__ import annotations

from typing import Any

from ..core.tree import Leaf
from ..tables.training import MOST_DRAWS
from .columns import columns_from_levels, columns_to_json
from .fields import Field
from .forest import forest_from_json, tree_to_json
from .saved_results import counts_to_json


def from_format_1(top: Field) -> Field:
    """The same model. Its trees were grown by plain CART, so its settings now say that."""
    forest = forest_from_json(top["forest"])
    leaf_counts: list[list[float]] = []
    for tree in forest.trees if forest.classes else ():
        for place, node in enumerate(tree):
            if isinstance(node, Leaf):
                tree[place] = Leaf(node.draws, len(leaf_counts))
                leaf_counts.append(counts_to_json(dict(enumerate(node.counts))))
    results = top["results"].default({})
    document = {
        "estimator": with_plain_subsets(top["estimator"]),
        "seed": top["seed"].value,
        "rules": {**top["rules"].mapping(), "many_levels": "subsets"},
        "fingerprint": top["fingerprint"].value,
        "columns": columns_to_json(columns_from_levels(forest.names, forest.levels)),
        "classes": forest.classes,
        "voting": forest.voting,
        "bags": top["bags"].optional(bags) or {"n_rows": forest.trees[0][0].draws},
        "oob": oob(results, forest.classes) if results["oob_curve"].value else None,
        "tuning": results["tuning"].value,
        "leaf_counts": leaf_counts,
        "trees": list(map(tree_to_json, forest.trees)),
    }
    return Field(document, top.place)


def with_plain_subsets(estimator: Field, may_nest: bool = True) -> dict[str, Any]:
    """Parameters that would grow the same trees again, where the class has such a parameter."""
    parameters = dict(estimator["parameters"].mapping())
    if "criterion" in parameters:
        parameters["many_levels"] = "subsets"
    elif may_nest and parameters.get("estimator") is not None:
        parameters["estimator"] = with_plain_subsets(estimator["parameters"]["estimator"], False)
    return {"class": estimator["class"].value, "parameters": parameters}


def bags(field: Field) -> dict[str, Any]:
    """An ensemble's bags."""
    n_rows = field["n_rows"].value
    if field["given"].value is not None:
        return {"n_rows": n_rows, "given": field["given"].value}
    plan = {"n_units": n_rows, "n_draws": field["n_draws"].value, "replace": field["replace"].value}
    return {"n_rows": n_rows, "plan": plan}


def oob(results: Field, classes: list[Any] | None) -> dict[str, Any]:
    """The OOB results. Format 1 held no residuals."""
    figures = {"curve": results["oob_curve"].value, "score": results["oob_score"].value}
    if classes is None:
        return {**figures, "predictions": results["oob_prediction"].value}
    place_of = {None: None, **{label: place for place, label in enumerate(classes)}}
    labels = [None, *classes]
    shares = [row.default([]).numbers() for row in results["oob_decision_function"].items()]
    confusion = [row.wholes(None, 0, MOST_DRAWS) for row in results["oob_confusion"].items()]
    return {
        **figures,
        "predictions": [place_of[row.one_of(labels)] for row in results["oob_prediction"].items()],
        "shares": list(range(len(shares))),
        "share_table": [counts_to_json(dict(enumerate(row))) for row in shares],
        "confusion": [counts_to_json(dict(enumerate(row))) for row in confusion],
    }
