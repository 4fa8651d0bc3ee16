"""The random forest of Yggdrasil Decision Forests (YDF), on numbers, booleans and categories."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from math import ceil, isnan, sqrt
from typing import Any

from ...errors import InputError
from ...tables.cells import is_missing
from ...tables.objects import as_list, rows_of
from ...tables.targets import numeric_targets, target_cells
from .common import (
    Foreign,
    Json,
    Listing,
    class_numbers,
    envelope,
    flattened,
    listed,
    numeric_rows,
    refuse,
    require,
    version_of,
)
from .probe import Leaves, recovered_bags, with_bags

MODELLED: dict[str, Sequence[Any]] = {
    "split_axis": ["AXIS_ALIGNED"],
    "growing_strategy": ["LOCAL"],
    "missing_value_policy": ["GLOBAL_IMPUTATION"],
    "in_split_min_examples_check": [True],
    "honest": [False],
    "allow_na_conditions": [False],
    "adapt_bootstrap_size_ratio_for_maximum_training_duration": [False],
    "task": ["REGRESSION", "CLASSIFICATION"],
    "weighted training": [False],
    "model": ["RANDOM_FOREST"],
}
SAMPLING = ["random_seed", "bootstrap_size_ratio", "sampling_with_replacement"]


def ydf_dump(model: Foreign, X: Any, y: Any, learner: Any = None, each: Listing = listed) -> Json:
    """The dump of a model. Its settings come from its `learner`, and are the defaults without."""
    library, task = version_of("ydf", "YDF", (0, 17)), model.task().name
    weighted = getattr(model._model, "weighted_training", bool)()
    require({"model": model.name(), "task": task, "weighted training": weighted}, MODELLED)
    features, spec, n_trees = model.input_features(), model.data_spec().columns, model.num_trees()
    classes = model.label_classes() if task == "CLASSIFICATION" else None
    if not features or (classes is not None and len(classes) < 2):
        raise InputError("cannot audit a YDF model that has no feature, or only one class")
    data = columns_of(X, model.input_feature_names())
    n, numpy = len(data[features[0].name]), sys.modules["numpy"]
    if learner is None:
        learner = default_learner(model, {**data, model.label(): numpy.array(target_cells(y, n))})
    require(given := learner.hyperparameters, MODELLED)
    encoded = [
        encode(feature, spec[feature.column_idx], data[feature.name]) for feature in features
    ]
    levels = [names for names, _ in encoded]
    places = {feature.column_idx: j for j, feature in enumerate(features)}
    labels = [text_of(label) for label in target_cells(y, n)]

    def tree(number: int) -> Json:
        return flattened(model.get_tree(number).root, lambda node: entries(node, places, levels))

    exhaustive = given["categorical_algorithm"] == "CART" and len(classes or ()) <= 2
    exhaustive = exhaustive and all(len(names or ()) < 300 for names in levels)
    plain = envelope(
        library,
        conventions={"preset": "YDF", "level_subsets": "searched" if exhaustive else "sampled"},
        settings=settings_of(given, len(features), bool(classes)),
        X=[list(row) for row in zip(*(column for _, column in encoded))],
        y=class_numbers(labels, n, classes) if classes else numeric_targets(y, n),
        forest={
            "levels": levels,
            "classes": classes,
            "voting": ("hard" if model.winner_takes_all() else "soft") if classes else "mean",
            "trees": each(tree, n_trees),
        },
        claims=claims_of(model, data, classes, given),
    )
    sizes = [round(model.get_tree(0).root.value.num_examples)] * n_trees
    if not given["bootstrap_training_dataset"]:
        every_row = [[1] * n] * n_trees if sizes[0] == n else None
        return with_bags(plain, every_row, {"sampling": "given"}, each)
    method = "bootstrap" if given["sampling_with_replacement"] else "subsample"
    bags = recovered_bags(n, sizes, lambda numbers: probe(given, numbers, n_trees))
    return with_bags(plain, bags, {"sampling": method, "draws": sizes[0]}, each)


def columns_of(X: Any, names: list[str]) -> Json:
    """The features by name, as YDF takes them, from a dict of columns or from any table."""
    if hasattr(X, "keys") and all(name in X for name in names):
        return {name: sys.modules["numpy"].asarray(X[name]) for name in names}
    return dict(zip(names, map(sys.modules["numpy"].array, zip(*rows_of(X, names, len(names))))))


def default_learner(model: Foreign, data: Json) -> Any:
    """A learner with default settings, if that gives this very model again."""
    learner = sys.modules["ydf"].RandomForestLearner(
        label=model.label(), task=model.task(), num_trees=model.num_trees()
    )
    again = learner.train(data, verbose=0)
    same_size = again.num_nodes() == model.num_nodes()
    if not same_size or (again.predict(data) != model.predict(data)).any():
        raise InputError(
            "a YDF model does not record its settings, and the defaults do not give this model "
            "from X and y; pass the training data and the learner, as audit(..., learner=learner)"
        )
    return learner


def text_of(value: Any) -> str:
    """A label or a level as YDF spells it."""
    if isinstance(value, bytes):
        return value.decode()
    return str(value).lower() if isinstance(value, bool) else str(value)


def encode(feature: Any, spec: Any, column: Any) -> tuple[list[str] | None, list[float]]:
    """A feature's levels and values. YDF fills a gap with the mean or with the commonest value."""
    kind, cells = feature.semantic.name, as_list(column, "X")
    if kind == "CATEGORICAL" and not spec.categorical.is_already_integerized:
        codes = {level: item.index for level, item in spec.categorical.items.items()}
        usual = spec.categorical.most_frequent_value
        gaps = [is_missing(cell) or cell in ("", b"") for cell in cells]
        numbers = [usual if gap else codes.get(text_of(cell), 0) for cell, gap in zip(cells, gaps)]
        return sorted(codes, key=codes.__getitem__), numbers
    if kind not in ("NUMERICAL", "BOOLEAN"):
        raise refuse(f"the semantic of {feature.name}", kind)
    usual = spec.numerical.mean
    if kind == "BOOLEAN":
        usual = float(spec.boolean.count_true >= spec.boolean.count_false)
    return None, [usual if isnan(x) else x for (x,) in numeric_rows([[x] for x in cells], 1)]


def entries(node: Any, places: dict[int, int], levels: list[Any]) -> tuple[Json, list[Any]]:
    """One node, and its children. A row that meets the condition goes right."""
    entry: Json = {"draws": round(node.value.num_examples) if node.value else -1}
    if node.is_leaf and hasattr(node.value, "probability"):
        shares = list(map(float, node.value.probability))
        return {**entry, "value": shares.index(max(shares)), "shares": shares}, []
    if node.is_leaf:
        return {**entry, "value": node.value.value}, []
    condition = node.condition
    entry["feature"] = places[condition.attribute]
    if hasattr(condition, "mask"):
        others = set(range(len(levels[entry["feature"]]))) - set(condition.mask)
        entry.update(left_levels=sorted(others), right_levels=list(condition.mask))
    else:
        entry["threshold"] = getattr(condition, "threshold", 0.5)  # a boolean has none
    return entry, [node.neg_child, node.pos_child]


def settings_of(given: Json, p: int, classifying: bool) -> Json:
    """The limits as YDF documents them. It counts the root as depth 1."""
    m, ratio = given.get("num_candidate_attributes"), given.get("num_candidate_attributes_ratio")
    if ratio is not None and ratio >= 0:
        m = ceil(ratio * p)
    m = p if m == -1 else m or ceil(sqrt(p) if classifying else p / 3)
    return {
        "criterion": "entropy" if classifying else "squared_error",
        "max_features": min(m, p),
        "min_samples_leaf": given["min_examples"],
        "max_depth": given["max_depth"] - 1 if given["max_depth"] > 0 else None,
    }


def claims_of(model: Foreign, data: Json, classes: list[str] | None, given: Json) -> Json:
    """The predictions and the OOB error."""
    predicted = model.predict(data).tolist()
    if classes and len(classes) == 2:
        predicted = [[1 - share, share] for share in predicted]
    claims = {"probabilities" if classes else "predictions": predicted}
    if given["bootstrap_training_dataset"] and given["compute_oob_performances"]:
        oob = model.self_evaluation()
        if oob and oob.num_examples:
            claims["oob_error"] = 1 - oob.accuracy if classes else oob.rmse**2
    return claims


def probe(given: Json, numbers: list[float], n_trees: int) -> Iterator[Leaves]:
    """Full trees on the same bags."""
    ydf, column = sys.modules["ydf"], sys.modules["numpy"].array(numbers)
    settings = {"max_depth": -1, "min_examples": 1, **{name: given[name] for name in SAMPLING}}
    learner = ydf.RandomForestLearner("y", ydf.Task.REGRESSION, num_trees=n_trees, **settings)
    for tree in learner.train({"x": column, "y": column}, verbose=0).iter_trees():
        arrays = flattened(tree.root, lambda node: entries(node, {0: 0, 1: 0}, []))
        nodes = zip(arrays["value"], arrays["draws"])
        yield [(value, draws) for value, draws in nodes if value is not None]
