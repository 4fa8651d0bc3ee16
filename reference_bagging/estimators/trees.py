"""One decision tree."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeVar

from ..engine.bagging import member_tree
from ..engine.cuts import Rules
from ..engine.data import training_data
from ..engine.tree import Tree
from .base import Classifier, Model, Regressor
from .inputs import Columns, training_table
from .permutation import fingerprint
from .settings import TreeSettings, seed_from

Self = TypeVar("Self", bound="DecisionTree")


@dataclass(eq=False, repr=False)
class DecisionTree(TreeSettings, Model):
    """CART, grown exactly. After `fit`, `tree_` is its list of nodes."""

    random_state: int | None = 0

    def fit(self: Self, X: Any, y: Any) -> Self:
        """Grow the tree on every row."""
        columns, rows = training_table(X)
        classes, targets = self._targets(y, len(rows))
        rules = self._rules(len(columns.levels), classes is not None, usual_tie_break="first")
        seed = seed_from(self.random_state)
        data = training_data(rows, targets, len(classes or ()), columns.codes)
        tree = member_tree(seed, 0, data, [1] * len(rows), rules)
        self._fingerprint = fingerprint(rows, targets)
        return self._hold(columns, classes, tree, rules, seed)

    def _hold(
        self: Self, columns: Columns, classes: list[Any] | None, tree: Tree, rules: Rules, seed: int
    ) -> Self:
        self._adopt(columns, classes, "mean" if classes is None else "soft", [tree])
        self.tree_, self.rules_, self.seed_ = tree, rules, seed
        return self


class DecisionTreeRegressor(DecisionTree, Regressor):
    """A tree that predicts the mean of its leaf. The criterion is "squared_error"."""


class DecisionTreeClassifier(DecisionTree, Classifier):
    """A tree that predicts its leaf's commonest class. The criterion is "gini" or "entropy"."""
