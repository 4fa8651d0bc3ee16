"""Random forests: bagged trees whose nodes each choose among a few drawn features."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .ensemble import EnsembleClassifier, EnsembleRegressor


@dataclass(eq=False, repr=False)
class RandomForestRegressor(EnsembleRegressor):
    """The mean of bagged trees whose nodes each draw a third of the features.

    n_estimators: the number of members, or "auto" to add them until the OOB error is level.
    max_samples: the draws in a bag: a count, a fraction, or None for as many as there are rows.
    bootstrap: whether a bag is drawn with replacement.
    oob_score: whether to work out the out-of-bag results.
    n_jobs: the number of worker processes; -1 for one a core. The result is the same.
    executor: a concurrent.futures.Executor to fit the members in, instead.
    random_state: the seed; None draws a fresh one, kept as `seed_`.
    criterion: None or "squared_error".
    max_depth: the deepest that a node may lie, where the root is at 0; None for no limit.
    min_samples_split: the fewest draws that a node needs to be cut.
    min_samples_leaf: the fewest draws that a cut may leave on either side.
    max_leaf_nodes: the most leaves in a tree, added largest gain first; None for no limit.
    max_features: how many features each node draws: a count, a fraction, "sqrt", "third", "log2",
        None for all, or "tune" to choose by the OOB error.
    tie_break: which of two equally good features wins: "random" (also None) or "first".
    categorical: columns, by name or number, to treat as categories even if they hold numbers.
    many_levels: "auto" cuts a category of over ten levels in sorted order unless its levels
        predict the target; "subsets" always tries subsets of levels, as plain CART does.
    """

    n_estimators: int | str = 100
    max_samples: int | float | None = None
    bootstrap: bool = True
    oob_score: bool = True
    n_jobs: int | None = None
    executor: Any = None
    random_state: int | None = 0
    criterion: str | None = None
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_leaf_nodes: int | None = None
    max_features: int | float | str | None = "third"
    tie_break: str | None = None
    categorical: Any = None
    many_levels: str = "auto"


@dataclass(eq=False, repr=False)
class RandomForestClassifier(EnsembleClassifier):
    """The vote of bagged trees whose nodes each draw the square root of the features.

    n_estimators: the number of members, or "auto" to add them until the OOB error is level.
    max_samples: the draws in a bag: a count, a fraction, or None for as many as there are rows.
    bootstrap: whether a bag is drawn with replacement.
    oob_score: whether to work out the out-of-bag results.
    n_jobs: the number of worker processes; -1 for one a core. The result is the same.
    executor: a concurrent.futures.Executor to fit the members in, instead.
    random_state: the seed; None draws a fresh one, kept as `seed_`.
    criterion: "gini" (also None) or "entropy".
    max_depth: the deepest that a node may lie, where the root is at 0; None for no limit.
    min_samples_split: the fewest draws that a node needs to be cut.
    min_samples_leaf: the fewest draws that a cut may leave on either side.
    max_leaf_nodes: the most leaves in a tree, added largest gain first; None for no limit.
    max_features: how many features each node draws: a count, a fraction, "sqrt", "third", "log2",
        None for all, or "tune" to choose by the OOB error.
    tie_break: which of two equally good features wins: "random" (also None) or "first".
    voting: "soft" averages the members' class shares, where they have them; "hard" counts one
        whole vote for each member.
    categorical: columns, by name or number, to treat as categories even if they hold numbers.
    many_levels: "auto" cuts a category of over ten levels in sorted order unless its levels
        predict the target; "subsets" always tries subsets of levels, as plain CART does.
    class_weight: multiplies each row's chance of being drawn: a dict by label, or "balanced" to
        give every class the same chance.
    stratify: whether each class keeps exactly its share of every bag.
    """

    n_estimators: int | str = 100
    max_samples: int | float | None = None
    bootstrap: bool = True
    oob_score: bool = True
    n_jobs: int | None = None
    executor: Any = None
    random_state: int | None = 0
    criterion: str | None = None
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_leaf_nodes: int | None = None
    max_features: int | float | str | None = "sqrt"
    tie_break: str | None = None
    voting: str = "soft"
    categorical: Any = None
    many_levels: str = "auto"
    class_weight: Any = None
    stratify: bool = False
