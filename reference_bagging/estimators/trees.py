"""One decision tree."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeVar

from ..core.tree import Tree
from . import fitting, results
from .base import Model

Self = TypeVar("Self", bound="DecisionTree")


class DecisionTree(Model):
    """What the two kinds of lone tree share."""

    def fit(self: Self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. A whole-number `sample_weight` says how many times each row counts."""
        return self._hold(fitting.lone_tree(self, X, y, sample_weight), results.wants_arrays(X))

    @property
    def tree_(self) -> Tree:
        """The nodes, as Leaf and Branch records with the root first."""
        return self.fit_.trees[0]


@dataclass(eq=False, repr=False)
class DecisionTreeRegressor(DecisionTree):
    """A CART tree, grown exactly, that predicts the mean of its leaf.

    criterion: None or "squared_error".
    max_depth: the deepest that a node may lie, where the root is at 0; None for no limit.
    min_samples_split: the fewest draws that a node needs to be cut.
    min_samples_leaf: the fewest draws that a cut may leave on either side.
    max_leaf_nodes: the most leaves, added largest gain first; None for no limit.
    max_features: how many features each node draws: a count, a fraction, "sqrt", "third", "log2",
        or None for all.
    tie_break: which of two equally good features wins: "first" (also None) or "random".
    random_state: the seed; None draws a fresh one, kept as `seed_`.
    categorical: columns, by name or number, to treat as categories even if they hold numbers.
    many_levels: "auto" cuts a category of over ten levels in sorted order unless its levels
        predict the target; "subsets" always tries subsets of levels, as plain CART does.
    """

    _estimator_type = "regressor"

    criterion: str | None = None
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_leaf_nodes: int | None = None
    max_features: int | float | str | None = None
    tie_break: str | None = None
    random_state: int | None = 0
    categorical: Any = None
    many_levels: str = "auto"

    def predict_members(self, X: Any) -> Any:
        """For each row, its one member's prediction."""
        return self._member_predictions(X)


@dataclass(eq=False, repr=False)
class DecisionTreeClassifier(DecisionTree):
    """A CART tree, grown exactly, that predicts the commonest class of its leaf.

    criterion: "gini" (also None) or "entropy".
    max_depth: the deepest that a node may lie, where the root is at 0; None for no limit.
    min_samples_split: the fewest draws that a node needs to be cut.
    min_samples_leaf: the fewest draws that a cut may leave on either side.
    max_leaf_nodes: the most leaves, added largest gain first; None for no limit.
    max_features: how many features each node draws: a count, a fraction, "sqrt", "third", "log2",
        or None for all.
    tie_break: which of two equally good features wins: "first" (also None) or "random".
    random_state: the seed; None draws a fresh one, kept as `seed_`.
    categorical: columns, by name or number, to treat as categories even if they hold numbers.
    many_levels: "auto" cuts a category of over ten levels in sorted order unless its levels
        predict the target; "subsets" always tries subsets of levels, as plain CART does.
    class_weight: a dict of how many times the rows of each class count, in whole numbers.
    """

    _estimator_type = "classifier"

    criterion: str | None = None
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_leaf_nodes: int | None = None
    max_features: int | float | str | None = None
    tie_break: str | None = None
    random_state: int | None = 0
    categorical: Any = None
    many_levels: str = "auto"
    class_weight: Any = None

    def predict_proba(self, X: Any) -> Any:
        """For each row, each class's share of its leaf, in the order of `classes_`."""
        return self._probabilities(X)
