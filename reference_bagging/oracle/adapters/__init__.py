"""Fitted Python models as dumps: ours, and scikit-learn's, which is read but never imported."""

from __future__ import annotations

import sys
from math import ceil, isnan
from typing import Any

from ...engine.bootstrap import bag_of
from ...engine.cuts import Rules
from ...errors import InputError
from ...estimators.base import Model
from ...estimators.inputs import Columns, target_cells
from ...formats.forest import Forest
from ..dump import FORMAT, VERSION, Dump, read_dump

# Parameters that the audit accounts for, or that cannot change a result.
MODELLED = {
    *["criterion", "max_depth", "min_samples_split", "min_samples_leaf", "max_leaf_nodes"],
    *["max_features", "n_estimators", "bootstrap", "max_samples", "oob_score", "estimator"],
    *["random_state", "n_jobs", "verbose", "warm_start"],
}
CRITERIA = {
    "squared_error": "squared_error",
    "gini": "gini",
    "entropy": "entropy",
    "log_loss": "entropy",
}


def dump_of(model: Any, X: Any, y: Any) -> Dump:
    """The dump of a fitted model and its training data."""
    if X is None or y is None:
        raise InputError("audit(model, X, y) needs the data that the model was fitted on")
    return (
        own_dump(model, X, y) if isinstance(model, Model) else read_dump(sklearn_dump(model, X, y))
    )


def class_numbers(labels: list[Any], classes: list[Any]) -> list[Any]:
    """Each label's place among the model's classes; None stays None."""
    numbers = {None: None, **{label: number for number, label in enumerate(classes)}}
    for label in labels:
        if label not in numbers:
            raise InputError(f"y holds {label!r}, which is not one of the model's classes")
    return [numbers[label] for label in labels]


def own_claims(model: Any, X: Any) -> dict[str, Any]:
    """What one of our models says about X and about itself."""
    claims = {"predictions": model.predict(X), "impurity_importance": model.impurity_importance_}
    if hasattr(model, "oob_error_"):
        claims.update(oob_predictions=model.oob_prediction_, oob_error=model.oob_error_)
        if not hasattr(model, "classes_"):
            claims["explained"] = model.oob_score_
    if hasattr(model, "classes_"):
        claims["probabilities"] = model.predict_proba(X)
        for name in claims.keys() & {"predictions", "oob_predictions"}:
            claims[name] = class_numbers(claims[name], model.classes_)
    return claims


def own_dump(model: Any, X: Any, y: Any) -> Dump:
    """One of our own models."""
    fit = model.fit_
    table, plan = fit.test_table(X, y), fit.bags.plan
    if len(table.y) != fit.bags.n_rows:
        raise InputError(
            f"X has {len(table.y)} rows, but the model was fitted on {fit.bags.n_rows}"
        )
    levels = [
        list(map(str, column.levels)) if column.kind == "category" else None
        for column in fit.columns.columns
    ]
    forest = Forest(None, levels, list(fit.classes or ()) or None, fit.voting, fit.trees)
    bags = [fit.bags.bag(member) for member in range(len(fit.trees))]
    sampling = "given" if plan is None else "bootstrap" if plan.replace else "subsample"
    draws, rules = plan.n_draws if plan else len(table.y), Rules(**vars(fit.rules))
    rows = list(map(list, table.X))
    return Dump(rows, table.y, bags, forest, rules, sampling, draws, own_claims(model, X))


def refuse_unmodelled(model: Any) -> None:
    """Any other parameter must be switched off."""
    for name, value in model.get_params(deep=False).items():
        if name == "criterion":
            fine = value in CRITERIA
        elif name == "oob_score":
            fine = not callable(value)
        else:
            fine = name in MODELLED or value is None or str(value) in ("0", "0.0", "False", "best")
        if not fine:
            raise InputError(f"cannot audit {name}={value!r}: the audit does not model it")


def sklearn_dump(model: Any, X: Any, y: Any) -> dict[str, Any]:
    """A scikit-learn decision tree, random forest or Bagging of trees, as a dump."""
    kind = type(model).__name__
    members = [model] if hasattr(model, "tree_") else list(getattr(model, "estimators_", ()))
    if not members or not all(hasattr(member, "tree_") for member in members):
        raise InputError(f"cannot audit this {kind}: it is not a fitted tree or forest of trees")
    for part in model, members[0]:
        refuse_unmodelled(part)
    if members[0].n_outputs_ != 1:
        raise InputError("cannot audit multi-output targets: the audit does not model them")
    names = [*map(str, getattr(model, "feature_names_in_", ()))] or None
    rows = Columns(names, [None] * model.n_features_in_).encode(X)
    n, classes = len(rows), model.classes_.tolist() if hasattr(model, "classes_") else None
    samples = (
        [range(n)] if members[0] is model else [own.tolist() for own in model.estimators_samples_]
    )
    if max(map(max, samples)) >= n:
        raise InputError(f"X has {n} rows, fewer than the model was fitted on")
    weighted = getattr(model, "_sample_weight", None) is not None
    if weighted or any(
        m.tree_.weighted_n_node_samples[0] != len(s) for m, s in zip(members, samples)
    ):
        raise InputError("cannot audit sample_weight, or an X other than the training rows")
    offered = [own.tolist() for own in getattr(model, "estimators_features_", ())]
    settings = {
        "criterion": CRITERIA[members[0].criterion],
        "max_features": int(members[0].max_features_),
        "sampling": "given"
        if members[0] is model
        else "bootstrap"
        if model.bootstrap
        else "subsample",
        "draws": len(samples[0]) if getattr(model, "max_samples", None) not in (None, 1.0) else n,
    }
    if type(getattr(model, "max_samples", None)) is int:
        settings["draws"] = model.max_samples
    for name in "max_depth", "max_leaf_nodes", "min_samples_split", "min_samples_leaf":
        if (limit := getattr(members[0], name)) is not None:
            settings[name] = ceil(limit * n) if isinstance(limit, float) else int(limit)
    targets = target_cells(y, n)
    return {
        "format": FORMAT,
        "version": VERSION,
        "library": f"scikit-learn {getattr(sys.modules.get('sklearn'), '__version__', '')} {kind}",
        "conventions": "scikit-learn",
        "settings": settings,
        "X": rows,
        "y": class_numbers(targets, classes) if classes else targets,
        "bags": [bag_of(sample, n) for sample in samples],
        "tree_features": offered or None,
        "forest": {
            "levels": [None] * model.n_features_in_,
            "classes": classes,
            "voting": "soft" if classes else "mean",
            "trees": [
                sklearn_tree(
                    member.tree_, offered[b] if offered else range(len(rows[0])), bool(classes)
                )
                for b, member in enumerate(members)
            ],
        },
        "claims": sklearn_claims(model, X, classes),
    }


def sklearn_tree(tree: Any, features: Any, classifying: bool) -> dict[str, Any]:
    """One tree's arrays, with its features numbered as in X."""
    values = tree.value[:, 0]
    return {
        "left": tree.children_left.tolist(),
        "right": tree.children_right.tolist(),
        "feature": [features[j] if j >= 0 else -1 for j in tree.feature.tolist()],
        "threshold": tree.threshold.tolist(),
        "missing_left": tree.missing_go_to_left.astype(bool).tolist(),
        "value": (values.argmax(axis=1) if classifying else values[:, 0]).tolist(),
        "shares": values.tolist() if classifying else None,
    }


def sklearn_claims(model: Any, X: Any, classes: list[Any] | None) -> dict[str, Any]:
    """What the model reports."""
    claims = {"predictions": model.predict(X).tolist()}
    if hasattr(model, "feature_importances_"):
        claims["impurity_importance"] = model.feature_importances_.tolist()
    if classes:
        claims["predictions"] = class_numbers(claims["predictions"], classes)
        claims["probabilities"] = model.predict_proba(X).tolist()
    if hasattr(model, "oob_score_") and classes:
        claims["oob_error"] = 1 - float(model.oob_score_)
        claims["oob_predictions"] = [
            None if isnan(sum(own)) or not any(own) else own.index(max(own))
            for own in model.oob_decision_function_.tolist()
        ]
    elif hasattr(model, "oob_score_"):
        claims.update(
            oob_predictions=model.oob_prediction_.tolist(), explained=float(model.oob_score_)
        )
    return claims
