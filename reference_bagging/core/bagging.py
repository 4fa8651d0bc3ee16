"""Bagging: resample the rows, grow a tree on each resample, and combine the trees' answers.

A *tree* asks yes-or-no questions about a row's *features* (its columns). Each question is a *cut*,
each place in the tree is a *node*, and a node that answers instead of asking is a *leaf*. A leaf
answers with the mean target, or the commonest class, of the training rows that reached it.

Each resample is a *bag*, and each pick of a row for it is a *draw*. The trees, or *members*,
disagree because their bags differ, and their mean varies less than any one of them does.

To try it, start with `from reference_bagging.core.bagging import *`. Here the first feature of X
explains the target y, and the second is noise:

>>> X = [[1, 5], [2, 3], [3, 8], [4, 1], [5, 7], [6, 2], [7, 6], [8, 4]]
>>> table = Table(X, y=[1, 2, 2, 4, 6, 7, 7, 9])
>>> forest = fit_forest(table, n_trees=20, rules=Rules())
>>> predict(forest, [4, 4])
3.2
>>> round(oob_error(forest, table), 2)
2.93
>>> [round(value, 2) for value in impurity_importance(forest.trees, n_features=2)]
[52.03, 6.03]
>>> [round(value, 2) for value in permutation_importance(forest, table)]
[9.72, 0.17]

Both importances put the first feature far ahead. Their units differ, so compare each only with
itself. For classes, number them from 0. With max_features=1, each node may use only one feature,
drawn at random, which turns bagging into a random forest:

>>> table = Table(X, y=[0, 0, 0, 1, 0, 1, 1, 1], n_classes=2)
>>> forest = fit_forest(table, n_trees=20, rules=Rules(criterion="gini", max_features=1))
>>> predict(forest, [6, 4]), probabilities(forest, [6, 4])
(1, [0.2, 0.8])
"""

from __future__ import annotations

from dataclasses import dataclass

from .aggregation import aggregate, shares, support
from .bootstrap import Bag, bag_of, bootstrap, oob_rows
from .importance import error_rise, mean_rise
from .importance import impurity_importance as impurity_importance
from .oob import error, oob_predictions
from .randomness import BAG, FEATURES, PERMUTATION, key_for, shuffled
from .rules import Rules
from .table import Row, Table
from .tree import Tree, grow, leaf_reached


@dataclass(frozen=True)
class Forest:
    """The trees, the bag that each learned from, and how their answers are combined."""

    trees: list[Tree]
    bags: list[Bag]
    voting: str  # "mean" for numbers; for classes "soft", or "hard" (see aggregation.support)
    seed: int


def fit_forest(table: Table, n_trees: int, rules: Rules, seed: int = 0) -> Forest:
    """Draw a bag and grow a tree on it, again and again.

    A *key* is a seed. Each tree gets one for its bag and another for its nodes' features.

    [bagging] for b = 0, ..., B - 1: draw bag b, and grow tree b on it
    """
    n_rows = len(table.y)
    trees, bags = [], []
    for member in range(n_trees):
        drawn_rows = bootstrap(key_for(seed, BAG, member), n_rows, n_draws=n_rows)
        bag = bag_of(drawn_rows, n_rows)
        trees.append(grow(table, bag, rules, key_for(seed, FEATURES, member)))
        bags.append(bag)
    return Forest(trees, bags, "soft" if table.n_classes else "mean", seed)


def predict(forest: Forest, row: Row) -> float:
    """Ask every tree, and combine the answers into a number or a class.

    [bagging] f(x) = the mean or the vote of the B trees' answers for x
    """
    leaves = [leaf_reached(tree, row) for tree in forest.trees]
    return aggregate(leaves, forest.voting)


def probabilities(forest: Forest, row: Row) -> list[float]:
    """Each class's share of the trees' votes.

    [vote-share] share_k(x) = round(votes_k / B)
    """
    leaves = [leaf_reached(tree, row) for tree in forest.trees]
    return shares(support(leaves, forest.voting))


def oob_error(forest: Forest, table: Table) -> float | None:
    """The out-of-bag (OOB) error: predict each training row by the trees that never saw it.

    [oob-error] error = round(the mean of loss(y_i, oob_i) over the rows where oob_i is defined)
    """
    predicted = oob_predictions(forest.trees, forest.bags, table.X, forest.voting)
    return error(table.y, predicted, table.n_classes)


def permutation_importance(forest: Forest, table: Table) -> list[float | None]:
    """For each feature: shuffle it among a tree's OOB rows, and see how much that tree suffers.

    [permutation-importance] importance_j = round(the mean of rise_bj over b)
    """
    rises: list[list[float]] = [[] for _ in table.X[0]]
    for member, (tree, bag) in enumerate(zip(forest.trees, forest.bags)):
        rows = oob_rows(bag)
        if not rows:
            continue
        unseen = Table([table.X[i] for i in rows], [table.y[i] for i in rows], table.n_classes)
        # The shuffle: unseen row i will take its value of the feature from unseen row donors[i].
        donors = shuffled(key_for(forest.seed, PERMUTATION, member), len(rows))
        for feature, feature_rises in enumerate(rises):
            feature_rises.append(error_rise(tree, unseen, [feature], donors))
    return [mean_rise(feature_rises) for feature_rises in rises]
