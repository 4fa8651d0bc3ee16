"""Measures of how good some predictions are, among them those that a rare class cannot flatter."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from fractions import Fraction

from ..core.exact import rounded
from ..engine import api as engine


def accuracy(y: Sequence[float], predicted: Sequence[float], weights: Sequence[int]) -> float:
    """The share of rows that get the right class.

    [score] classes: round(sum of w_i over the rows predicted rightly / sum w_i)
    """
    return sum([w for truth, guess, w in zip(y, predicted, weights) if truth == guess]) / sum(
        weights
    )


def r_squared(y: Sequence[float], predicted: Sequence[float], weights: Sequence[int]) -> float:
    """The share of the variance that is explained.

    [score] numbers: round(1 - sum w_i (y_i - f(x_i))^2 / sum w_i (y_i - mean y)^2)
    """
    values, _ = engine.as_integers([*y, *predicted])
    errors = total = squares = 0
    for truth, guess, weight in zip(values, values[len(y) :], weights):
        errors += weight * (truth - guess) ** 2
        total += weight * truth
        squares += weight * truth * truth
    spread = squares - Fraction(total * total, sum(weights))
    return rounded(1 - errors / spread) if spread else float(errors == 0)


def guessing_error(class_sizes: Sequence[int]) -> float:
    """The error of always naming the commonest class, which a model has to beat.

    [guessing-error] error = round(1 - (the rows of the commonest class) / n)
    """
    return (sum(class_sizes) - max(class_sizes)) / sum(class_sizes)


def balanced_error(confusion: Sequence[Sequence[int]]) -> float:
    """The error if every class were equally common.

    [balanced-error] error = round(the mean, over the classes that have rows, of each class's error)
    """
    errors = [1 - Fraction(row[k], sum(row)) for k, row in enumerate(confusion) if any(row)]
    return rounded(sum(errors, Fraction(0)) / len(errors))


def brier_score(y: Sequence[int], shares: Sequence[Mapping[int, float]], n_classes: int) -> float:
    """The squared error of the probabilities. A class that a row's shares lack has share 0.

    [brier-score] score = round((1/n) sum_i sum_k (share_ik - [y_i = k])^2), halved for two classes
    """
    truths, guesses = [], []
    for label, row in zip(y, shares):
        for k in {label, *row}:
            truths.append(float(k == label))
            guesses.append(row.get(k, 0.0))
    total = engine.total_loss(truths, guesses, 0)
    return rounded(total / len(y) / (2 if n_classes == 2 else 1))


def auc(y: Sequence[int], scores: Sequence[float]) -> float | None:
    """The area under the ROC curve of two classes; None unless both have rows.

    [auc] the chance that a row of class 1 has a higher share of class 1 than a row of class 0,
    a tie counting half
    """
    negatives = sorted(score for label, score in zip(y, scores) if label == 0)
    positives = [score for label, score in zip(y, scores) if label == 1]
    if not negatives or not positives:
        return None
    halves = sum(bisect_left(negatives, s) + bisect_right(negatives, s) for s in positives)
    return halves / (2 * len(negatives) * len(positives))
