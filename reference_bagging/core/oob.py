"""A test set for free: judge each row by the trees for which it was out of bag (OOB)."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Optional

from .aggregation import aggregate
from .bootstrap import Bag
from .exact import rounded, variance
from .table import Row, Table
from .tree import Tree, leaf_reached

Predictions = Sequence[Optional[float]]  # None for a row that was in every bag


def oob_predictions(
    trees: Sequence[Tree], bags: Sequence[Bag], X: Sequence[Row], voting: str
) -> Predictions:
    """Predict each training row by a smaller forest: the trees that never drew it.

    [oob-set] O_i = {b : N_bi = 0}
    [oob-prediction] oob_i = the mean or the vote of the members in O_i; undefined if O_i is empty
    """
    predicted = []
    for i, row in enumerate(X):
        leaves = [leaf_reached(tree, row) for tree, bag in zip(trees, bags) if bag[i] == 0]
        predicted.append(aggregate(leaves, voting) if leaves else None)
    return predicted


def loss(truth: float, guess: float, n_classes: int) -> Fraction:
    """The cost of one prediction.

    [oob-error] loss = (y_i - oob_i)^2, or 1 for a wrong class and 0 for the right one
    """
    if n_classes:
        return Fraction(0 if guess == truth else 1)
    return (Fraction(truth) - Fraction(guess)) ** 2


def mean_loss(y: Sequence[float], predicted: Predictions, n_classes: int) -> Fraction | None:
    """The exact error; None if no row has a prediction.

    [oob-error] the mean of loss(y_i, oob_i) over the rows where oob_i is defined
    """
    losses = []
    for truth, guess in zip(y, predicted):
        if guess is not None:
            losses.append(loss(truth, guess, n_classes))
    return sum(losses, Fraction(0)) / len(losses) if losses else None


def error(y: Sequence[float], predicted: Predictions, n_classes: int) -> float | None:
    """The mean squared error, or the share of wrong classes.

    [oob-error] error = round(the mean of loss(y_i, oob_i) over the rows where oob_i is defined)
    """
    exact = mean_loss(y, predicted, n_classes)
    return None if exact is None else rounded(exact)


def oob_curve(
    trees: Sequence[Tree], bags: Sequence[Bag], table: Table, voting: str
) -> list[float | None]:
    """How the OOB error falls as trees are added.

    [oob-curve] curve_k = the OOB error of the first k members, k = 1, ..., B
    """
    curve = []
    for k in range(1, len(trees) + 1):
        predicted = oob_predictions(trees[:k], bags[:k], table.X, voting)
        curve.append(error(table.y, predicted, table.n_classes))
    return curve


def explained(y: Sequence[float], predicted: Predictions) -> float | None:
    """The error against that of always guessing the mean: 1 is perfect, and 0 is no better.

    SST / n is that guess's error: the variance of y.

    [explained] explained = round(1 - error / (SST / n))
    """
    exact, error_of_mean = mean_loss(y, predicted, n_classes=0), variance(y)
    if exact is None or error_of_mean == 0:
        return None
    return rounded(1 - exact / error_of_mean)


def confusion(y: Sequence[float], predicted: Predictions, n_classes: int) -> list[list[int]]:
    """Which classes are mistaken for which.

    [confusion] table[a][b] = the number of rows with y_i = a and oob_i = b
    """
    table = [[0] * n_classes for _ in range(n_classes)]
    for truth, guess in zip(y, predicted):
        if guess is not None:
            table[int(truth)][int(guess)] += 1
    return table
