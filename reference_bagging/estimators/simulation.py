"""Measures bias, s squared and rho by drawing fresh training sets."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import Any

from ..analysis.components import Components, variance_components
from ..errors import whole_number
from ..tables.targets import numeric_targets
from .bagging import BaggingRegressor


def measure_variance(
    generate: Callable[[Random, int], tuple[Any, Any]],
    learner: Any = None,
    *,
    truth: Callable[[Any], float] | None = None,
    rows: int = 50,
    training_sets: int = 40,
    members: int = 20,
    test_rows: int = 50,
    random_state: int = 0,
) -> Components:
    """Bag `learner` (by default a tree) on many training sets from `generate(rng, n) -> (X, y)`.

    `truth(row)` is the noise-free target; without it, `bias_squared` includes the noise.
    """
    whole_number("members", members, 2)
    whole_number("training_sets", training_sets, 2)
    whole_number("rows", rows, 1)
    rng = Random(whole_number("random_state", random_state, 0))
    X_test, y_test = generate(rng, whole_number("test_rows", test_rows, 1))
    truths = numeric_targets(list(map(truth, X_test)) if truth else y_test, len(X_test))
    by_set = []
    for _ in range(training_sets):
        model = BaggingRegressor(
            learner, members, oob_score=False, random_state=rng.getrandbits(64)
        )
        by_set.append(model.fit(*generate(rng, rows)).predict_members(X_test))
    return variance_components(list(zip(*by_set)), truths)
