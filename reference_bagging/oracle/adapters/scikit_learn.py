"""scikit-learn's decision trees, random forests, extra trees and Bagging of trees."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from copy import copy
from math import ceil, fsum, isclose, isnan
from typing import Any

from ...core.bootstrap import bag_of
from ...errors import InputError
from ...tables.targets import numeric_targets
from .common import (
    Foreign,
    Json,
    Listing,
    class_numbers,
    envelope,
    is_before,
    listed,
    numeric_rows,
    refuse,
    version_of,
)

# Parameters that the audit accounts for, or that cannot change a result.
MODELLED = {
    *["max_depth", "min_samples_split", "min_samples_leaf", "max_leaf_nodes", "max_features"],
    *["min_impurity_decrease", "splitter", "class_weight", "estimator", "n_estimators"],
    *["bootstrap", "max_samples", "random_state", "n_jobs", "verbose", "warm_start"],
}
CRITERIA = {
    "squared_error": "squared_error",
    "gini": "gini",
    "entropy": "entropy",
    "log_loss": "entropy",
}
OTHER_DATA = (
    "cannot audit this model: tree {} does not fit its bag. Pass the X, y and sample_weight that "
    "it was fitted on, and do not change bootstrap, max_samples or the data under warm_start"
)


def sklearn_dump(
    model: Foreign,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    each: Listing = listed,
    with_claims: bool = True,
) -> Json:
    """The dump of a fitted model, with the data and weights that it was fitted on."""
    library = f"{version_of('sklearn', 'scikit-learn', (1, 4))} {type(model).__name__}"
    members = checked_members(model)
    first, lone, p = members[0], members[0] is model, model.n_features_in_
    rows = numeric_rows(X, p, getattr(model, "feature_names_in_", None))
    n, classes = len(rows), model.classes_.tolist() if hasattr(model, "classes_") else None
    targets: Sequence[float] = class_numbers(y, n, classes) if classes else numeric_targets(y, n)
    weights = None if sample_weight is None else numeric_targets(sample_weight, n)
    # Newer ensembles keep their weights, class weights included, and draw their bags by them.
    kept = getattr(model, "_sample_weight", None)
    offered = getattr(model, "estimators_features_", None)
    if kept is not None and len(kept) != n:
        raise InputError(f"X has {n} rows, but the model was fitted on {len(kept)}")
    chances = kept.tolist() if kept is not None and (model.bootstrap or offered) else None

    def bag(number: int) -> Sequence[int]:
        drawn = range(n) if lone else drawn_by(model, number)
        if max(drawn) >= n:
            raise InputError(f"X has {n} rows, fewer than the model was fitted on")
        return bag_of(drawn, n)

    def tree_weights(number: int) -> Sequence[float] | None:
        counts, tree = bag(number), members[number].tree_
        rule = getattr(model, "class_weight", None)
        found = None if chances else weights if kept is None else kept.tolist()
        if rule == "balanced_subsample" and model.bootstrap:
            found = class_weighted("balanced", classes, targets, counts, found)
        elif rule is not None and kept is None:
            found = class_weighted(rule, classes, targets, [1] * n, found)
        parts = [count * weight for count, weight in zip(counts, found)] if found else counts
        same_rows = sum(map(bool, parts)) == tree.n_node_samples[0]
        if not same_rows or not isclose(fsum(parts), tree.weighted_n_node_samples[0]):
            raise InputError(OTHER_DATA.format(number))
        return found

    def tree(number: int) -> Json:
        features = offered[number].tolist() if offered else range(p)
        return tree_arrays(members[number].tree_, features, bool(classes))

    settings = tree_settings(members, n)
    settings.update(sampling="given" if lone else "bootstrap" if model.bootstrap else "subsample")
    settings.update(draws=n if lone else draws_of(model, n, chances))
    random = {"threshold": "random"} if first.splitter == "random" else None
    if random and is_before("sklearn", (1, 6)):  # extra trees then took no missing values
        random["unseen"] = "any"
    return envelope(
        library,
        conventions={"preset": "scikit-learn", **random} if random else "scikit-learn",
        settings=settings,
        X=rows,
        y=targets,
        weights=chances,
        bags=each(bag, len(members)),
        tree_weights=each(tree_weights, len(members)),
        tree_features=offered and each(lambda number: offered[number].tolist(), len(members)),
        forest={
            "levels": [None] * p,
            "classes": classes,
            "voting": "soft" if classes else "mean",
            "trees": each(tree, len(members)),
        },
        claims=sklearn_claims(model, X, classes) if with_claims else None,
    )


def checked_members(model: Foreign) -> list[Any]:
    """The model's trees, once it is clear that they were all grown alike and as modelled."""
    members = [model] if hasattr(model, "tree_") else list(getattr(model, "estimators_", ()))
    if not members or not all(hasattr(member, "tree_") for member in members):
        kind = type(model).__name__
        raise InputError(f"cannot audit this {kind}: it is not a fitted tree or forest of trees")
    first = members[0].get_params()
    for name, value in [*model.get_params(deep=False).items(), *first.items()]:
        if name == "criterion":
            fine = value in CRITERIA
        elif name == "oob_score":
            fine = not callable(value)
        else:
            fine = name in MODELLED or value is None or str(value) in ("0", "0.0", "False")
        if not fine:
            raise refuse(name, value)
    if members[0] is not model and first.get("class_weight") is not None:
        raise refuse("estimator__class_weight", first["class_weight"])
    if members[0].n_outputs_ != 1:
        raise InputError("cannot audit multi-output targets: the audit does not model them")
    for member in members:
        for name, value in member.get_params().items():
            if name != "random_state" and repr(value) != repr(first[name]):  # 1 is not 1.0
                raise InputError(f"cannot audit warm_start with a change of {name} between fits")
    if len(getattr(model, "_seeds", members)) != len(members):
        raise InputError("cannot audit Bagging after warm_start: it forgets its earlier bags")
    return members


def drawn_by(model: Foreign, number: int) -> list[int]:
    """The rows that one tree drew. Asking a copy with that tree alone spares making every bag."""
    alone = copy(model)
    alone.estimators_ = model.estimators_[number : number + 1]
    if hasattr(model, "_seeds"):
        alone._seeds = model._seeds[number : number + 1]
    rows: list[int] = alone.estimators_samples_[0].tolist()
    return rows


def draws_of(model: Foreign, n: int, chances: list[float] | None) -> int:
    """The size that each bag should have. How a fraction is rounded is the library's choice."""
    if model.max_samples is None or (model.max_samples == 1.0 and not chances):
        return 1 if type(model.max_samples) is int else n
    return model.max_samples if type(model.max_samples) is int else len(drawn_by(model, 0))


def class_weighted(
    rule: Any,
    classes: Any,
    y: Sequence[float],
    counts: Sequence[int],
    weights: Sequence[float] | None,
) -> list[float]:
    """Each row's weight times its class's. Balanced classes have equal weight among `counts`."""
    if isinstance(rule, dict):
        by_class = [float(rule.get(label, 1)) for label in classes]
    else:
        sizes: Counter[float] = Counter()
        for label, count in zip(y, counts):
            sizes[label] += count
        even = sum(counts) / len(+sizes)
        by_class = [even / sizes[label] if sizes[label] else 0.0 for label in range(len(classes))]
    return [by_class[int(label)] * weight for label, weight in zip(y, weights or [1] * len(y))]


def tree_settings(members: list[Any], n: int) -> Json:
    """The limits under which the trees grew, as counts."""
    first = members[0]
    settings = {
        "criterion": CRITERIA[first.criterion],
        "max_features": min(int(first.max_features_), first.n_features_in_),
        "min_gain": float(first.min_impurity_decrease * first.tree_.weighted_n_node_samples[0]),
    }
    for name in "max_depth", "max_leaf_nodes", "min_samples_split", "min_samples_leaf":
        if (limit := getattr(first, name)) is not None:
            settings[name] = int(limit) if hasattr(limit, "__index__") else ceil(limit * n)
    totals = [member.tree_.weighted_n_node_samples[0] for member in members]
    if first.min_impurity_decrease and not isclose(min(totals), max(totals)):
        raise InputError("cannot audit min_impurity_decrease on trees of unequal total weight")
    return settings


def tree_arrays(tree: Any, features: Sequence[int], classifying: bool) -> Json:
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


def sklearn_claims(model: Foreign, X: Any, classes: list[Any] | None) -> Json:
    """What the model reports about X and about itself."""
    predictions = model.predict(X).tolist()
    claims = {"predictions": predictions}
    if hasattr(model, "feature_importances_"):
        claims["impurity_importance"] = model.feature_importances_.tolist()
    if classes:
        claims["predictions"] = class_numbers(predictions, len(predictions), classes)
        claims["probabilities"] = model.predict_proba(X).tolist()
    if not (getattr(model, "oob_score", False) and hasattr(model, "oob_score_")):
        return claims  # after warm_start without oob_score, any OOB figures are of fewer trees
    if not classes:
        oob = {"oob_predictions": model.oob_prediction_.tolist()}
        return {**claims, **oob, "explained": float(model.oob_score_)}
    shares = model.oob_decision_function_.tolist()
    shares = [None if isnan(sum(row)) or not any(row) else row for row in shares]
    return {
        **claims,
        "oob_probabilities": shares,
        "oob_predictions": [row and row.index(max(row)) for row in shares],
        "oob_error": 1 - float(model.oob_score_),
    }
