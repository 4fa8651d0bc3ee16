"""Three tiny base learners to set beside trees. They take numbers only, without gaps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from heapq import nsmallest
from math import dist, fsum
from typing import Any

from ..analysis.least_squares import slopes
from ..core.aggregation import shares, winner
from ..core.exact import rounded
from ..core.table import Row
from ..engine.api import mean
from ..errors import InputError, whole_number
from ..tables.columns import Columns
from ..tables.targets import class_targets, numeric_targets
from ..tables.training import training_table
from .parameters import Parameters
from .scikit_learn import not_fitted


class NumericLearner(Parameters):
    """Reads X for a learner that measures distances or slopes."""

    columns_: Columns

    def _training_rows(self, X: Any) -> list[list[float]]:
        self.columns_ = training_table(X)[0]
        return self._rows(X)

    def _rows(self, X: Any) -> list[list[float]]:
        if not hasattr(self, "columns_"):
            raise not_fitted(self)
        rows = self.columns_.encode(X)
        for feature, column in enumerate(zip(*rows)):
            if feature in self.columns_.categories or any(x != x for x in column):
                problem = "text" if feature in self.columns_.categories else "a missing value"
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
        """Find the slopes, and the means that the plane passes through."""
        rows = self._training_rows(X)
        targets = numeric_targets(y, len(rows))
        self.coef_ = list(map(rounded, slopes(rows, targets)))
        self.x_means_, self.y_mean_ = list(map(mean, zip(*rows))), mean(targets)
        return self

    def predict(self, X: Any) -> list[float]:
        """The fitted plane's height."""
        return [
            fsum([self.y_mean_, *(b * (x - m) for b, x, m in zip(self.coef_, row, self.x_means_))])
            for row in self._rows(X)
        ]


@dataclass(eq=False, repr=False)
class NearestNeighbors(NumericLearner):
    """Looks at the k nearest rows, and at any that are as near as the last of them."""

    n_neighbors: int = 1

    def _remember(self, X: Any) -> int:
        whole_number("n_neighbors", self.n_neighbors, 1)
        self.rows_ = list(map(list, self._training_rows(X)))
        return len(self.rows_)

    def _neighbours(self, X: Any, targets: list[Any]) -> list[list[Any]]:
        return [
            [targets[place] for place in nearest(self.rows_, row, self.n_neighbors)]
            for row in self._rows(X)
        ]


def nearest(rows: Sequence[Row], point: Row, count: int) -> list[int]:
    """The `count` nearest rows and any that tie with the last, by exact distance."""
    distances = [dist(point, row) for row in rows]
    # math.dist differs between Pythons in its last bits, so it only draws up a short list.
    reach = nsmallest(count, distances)[-1] * (1 + 2.0**-40) + 1e-320
    close = [place for place, distance in enumerate(distances) if distance <= reach]
    distinct = {tuple(rows[place]) for place in close}
    if len(close) <= count or len(distinct) == 1:
        return close
    exact = {
        row: sum((Fraction(a) - Fraction(b)) ** 2 for a, b in zip(point, row)) for row in distinct
    }
    squares = [exact[tuple(rows[place])] for place in close]
    last = sorted(squares)[count - 1]
    return [place for place, square in zip(close, squares) if square <= last]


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
        return [shares([near.count(k) for k in range(len(self.classes_))]) for near in neighbours]

    def predict(self, X: Any) -> list[Any]:
        """One label a row."""
        return [self.classes_[winner(row)] for row in self.predict_proba(X)]
