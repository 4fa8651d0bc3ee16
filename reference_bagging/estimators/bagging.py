"""Bagging of any learner: by default, of full trees."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .ensemble import EnsembleClassifier, EnsembleRegressor


@dataclass(eq=False, repr=False)
class BaggingRegressor(EnsembleRegressor):
    """The mean of members that are each fitted to a bootstrap sample of the rows.

    estimator: what to bag: None for a fully grown tree that tries every feature, one of our
        trees with other settings, or anything with `fit` and `predict`.
    n_estimators: the number of members, or "auto" to add them until the OOB error is level.
    max_samples: the draws in a bag: a count, a fraction, or None for as many as there are rows.
    bootstrap: whether a bag is drawn with replacement.
    oob_score: whether to work out the out-of-bag results.
    n_jobs: the number of worker processes; -1 for one a core. The result is the same.
    executor: a concurrent.futures.Executor to fit the members in, instead.
    random_state: the seed; None draws a fresh one, kept as `seed_`.
    categorical: columns, by name or number, to treat as categories even if they hold numbers.
    """

    estimator: Any = None
    n_estimators: int | str = 100
    max_samples: int | float | None = None
    bootstrap: bool = True
    oob_score: bool = True
    n_jobs: int | None = None
    executor: Any = None
    random_state: int | None = 0
    categorical: Any = None


@dataclass(eq=False, repr=False)
class BaggingClassifier(EnsembleClassifier):
    """The vote of members that are each fitted to a bootstrap sample of the rows.

    estimator: what to bag: None for a fully grown tree that tries every feature, one of our
        trees with other settings, or anything with `fit` and `predict`.
    n_estimators: the number of members, or "auto" to add them until the OOB error is level.
    max_samples: the draws in a bag: a count, a fraction, or None for as many as there are rows.
    bootstrap: whether a bag is drawn with replacement.
    oob_score: whether to work out the out-of-bag results.
    n_jobs: the number of worker processes; -1 for one a core. The result is the same.
    executor: a concurrent.futures.Executor to fit the members in, instead.
    random_state: the seed; None draws a fresh one, kept as `seed_`.
    voting: "soft" averages the members' class shares, where they have them; "hard" counts one
        whole vote for each member.
    categorical: columns, by name or number, to treat as categories even if they hold numbers.
    class_weight: multiplies each row's chance of being drawn: a dict by label, or "balanced" to
        give every class the same chance.
    stratify: whether each class keeps exactly its share of every bag.
    """

    estimator: Any = None
    n_estimators: int | str = 100
    max_samples: int | float | None = None
    bootstrap: bool = True
    oob_score: bool = True
    n_jobs: int | None = None
    executor: Any = None
    random_state: int | None = 0
    voting: str = "soft"
    categorical: Any = None
    class_weight: Any = None
    stratify: bool = False
