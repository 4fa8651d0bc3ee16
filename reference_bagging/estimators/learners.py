"""Three tiny base learners to set beside trees. They take numbers only, without gaps."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from heapq import nsmallest
from math import dist, fsum
from operator import mul
from typing import Any

from ..engine.aggregation import hard_support, mean, shares, winner
from ..engine.exact import as_integers, rounded
from ..errors import InputError, NotAvailableError, whole_number
from .base import Parameters
from .inputs import Columns, class_targets, numeric_targets, training_table

Matrix = list[list[Fraction]]


class NumericLearner(Parameters):
    """Reads X for a learner that measures distances or slopes."""

    columns_: Columns

    def _training_rows(self, X: Any) -> list[list[float]]:
        self.columns_ = training_table(X)[0]
        return self._rows(X)

    def _rows(self, X: Any) -> list[list[float]]:
        if not hasattr(self, "columns_"):
            raise NotAvailableError(
                f"this {type(self).__name__} is not fitted yet; call fit(X, y) first"
            )
        rows = self.columns_.encode(X)
        for feature, column in enumerate(zip(*rows)):
            if feature in self.columns_.codes or any(x != x for x in column):
                problem = "text" if feature in self.columns_.codes else "a missing value"
                raise InputError(
                    f"{type(self).__name__} needs numbers, but feature {feature} has {problem}"
                )
        return rows


@dataclass(eq=False, repr=False)
class SampleMean(Parameters):
    """Predicts the mean of y everywhere: the most stable learner there is."""

    def fit(self, X: Any, y: Any) -> SampleMean:
        """Remember the mean."""
        self.mean_ = mean(numeric_targets(y, len(training_table(X)[1])))
        return self

    def predict(self, X: Any) -> list[float]:
        """That mean, once a row."""
        return [self.mean_] * len(X)


@dataclass(eq=False, repr=False)
class LeastSquares(NumericLearner):
    """A linear fit, solved exactly. Of many equally good fits it takes the smallest slopes."""

    def fit(self, X: Any, y: Any) -> LeastSquares:
        """Solve the normal equations of the centred columns."""
        rows = self._training_rows(X)
        columns = [*zip(*rows), numeric_targets(y, len(rows))]
        exact = list(map(as_integers, columns))
        table = [
            [Fraction(len(a) * sum(map(mul, a, b)) - sum(a) * sum(b), c * d) for b, d in exact]
            for a, c in exact[:-1]
        ]
        slopes, unique = solution(table)
        if not unique:  # the shortest solution of G b = t is G z, for any z with G G z = t
            squared = [[dot(row, other[:-1]) for other in table] + row[-1:] for row in table]
            weights = solution(squared)[0]
            slopes = [dot(row, weights) for row in table]
        self.coef_ = [rounded(slope.numerator, slope.denominator) for slope in slopes]
        *self.x_means_, self.y_mean_ = map(mean, columns)
        return self

    def predict(self, X: Any) -> list[float]:
        """The fitted plane's height."""
        return [
            fsum([self.y_mean_, *(b * (x - m) for b, x, m in zip(self.coef_, row, self.x_means_))])
            for row in self._rows(X)
        ]


def dot(first: list[Fraction], second: list[Fraction]) -> Fraction:
    """Over the shorter of the two."""
    return sum(map(mul, first, second), Fraction(0))


def solution(augmented: Matrix) -> tuple[list[Fraction], bool]:
    """A solution of normal equations, and whether it is the only one.

    In such a matrix a zero on the diagonal means a zero row, so no rows need swapping.
    """
    rows = list(augmented)
    for k in range(len(rows)):
        if pivot := rows[k][k]:
            top = [value / pivot for value in rows[k]]
            rows = [[a - row[k] * b for a, b in zip(row, top)] if row[k] else row for row in rows]
            rows[k] = top
    return [row[-1] for row in rows], all(row[k] for k, row in enumerate(rows))


@dataclass(eq=False, repr=False)
class NearestNeighbors(NumericLearner):
    """Looks at the k nearest rows, and at any that are as near as the last of them."""

    n_neighbors: int = 1

    def _remember(self, X: Any) -> int:
        whole_number("n_neighbors", self.n_neighbors, 1)
        self.rows_ = self._training_rows(X)
        return len(self.rows_)

    def _neighbours(self, X: Any, targets: list[Any]) -> list[list[Any]]:
        found = []
        for row in self._rows(X):
            distances = [dist(row, other) for other in self.rows_]
            reach = nsmallest(self.n_neighbors, distances)[-1]
            found.append([y for y, distance in zip(targets, distances) if distance <= reach])
        return found


class NearestNeighborsRegressor(NearestNeighbors):
    """Predicts the neighbours' mean."""

    def fit(self, X: Any, y: Any) -> NearestNeighborsRegressor:
        """Remember the rows."""
        self.y_ = numeric_targets(y, self._remember(X))
        return self

    def predict(self, X: Any) -> list[float]:
        """One number a row."""
        return list(map(mean, self._neighbours(X, getattr(self, "y_", []))))


class NearestNeighborsClassifier(NearestNeighbors):
    """Predicts the neighbours' vote."""

    def fit(self, X: Any, y: Any) -> NearestNeighborsClassifier:
        """Remember the rows."""
        self.classes_, self.y_ = class_targets(y, self._remember(X))
        return self

    def predict_proba(self, X: Any) -> list[list[float]]:
        """Each class's share of the neighbours."""
        neighbours = self._neighbours(X, getattr(self, "y_", []))
        return [shares(hard_support(own, len(self.classes_))) for own in neighbours]

    def predict(self, X: Any) -> list[Any]:
        """One label a row."""
        return [self.classes_[winner(own)] for own in self.predict_proba(X)]
