"""Checks what the user asks of a fitted forest, and hands the right numbers to analysis/."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..analysis import dependence as partial
from ..analysis import intervals as spans
from ..analysis import proximity, scores, uncertainty
from ..analysis.roots import square_root
from ..core.exact import rounded
from ..core.table import Row, Table
from ..engine import api as engine
from ..errors import InputError, NotAvailableError, ParameterError, one_of, whole_number
from ..record import Fit, OobResults
from ..tables.cells import CellError
from ..tables.columns import Column
from ..tables.objects import as_list
from . import results
from .bag_settings import checked_weights, in_proportion
from .settings import decimal_share

ROWS_AT_ONCE = 2000  # bounds the memory that every member's answer for every row takes


def score(fit: Fit, X: Any, y: Any, sample_weight: Any) -> float:
    """Accuracy or R squared."""
    table = fit.test_table(X, y)
    weights = [1] * len(table.y)
    if sample_weight is not None:
        weights = in_proportion(checked_weights(sample_weight, len(table.y)))
    measure = scores.accuracy if fit.classes else scores.r_squared
    return measure(table.y, fit.predict(table.X), weights)


def intervals(
    fit: Fit, oob: OobResults, rows: Sequence[Row], level: Any
) -> list[tuple[float, float]]:
    """Each row's prediction, plus two of the OOB residuals."""
    share = decimal_share("level", level)
    if share in (0, 1):
        raise ParameterError("level", f"must be above 0 and below 1; it is {level!r}")
    if oob.residuals is None:
        raise NotAvailableError("this model was saved without its OOB residuals; fit it again")
    low, high = spans.interval_margins(oob.residuals, share)
    return [(value + low, value + high) for value in fit.predict(rows)]


class QuantileReader:
    """The training targets, gathered by leaf once for any number of new rows."""

    def __init__(self, fit: Fit, training: Table, quantiles: Any) -> None:
        asked = [quantiles] if isinstance(quantiles, (int, float)) else quantiles
        self.levels = [decimal_share("each quantile", q) for q in as_list(asked, "quantiles")]
        self.fit, self.contents = fit, []
        for member, tree in enumerate(fit.packed_trees):
            leaves = engine.places(tree, training.X)
            self.contents.append(spans.leaf_contents(leaves, fit.bags.bag(member), training.y))

    def quantiles(self, rows: Sequence[Row]) -> list[list[float]]:
        """For each encoded row, its target's quantiles."""
        found = []
        for leaves in self.fit.places(rows):
            try:
                reached = [contents[leaf] for contents, leaf in zip(self.contents, leaves)]
            except KeyError:
                raise InputError(
                    "this model is damaged: no draw reaches one of its leaves"
                ) from None
            found.append(spans.weighted_quantiles(spans.forest_weights(reached), self.levels))
        return found


class ErrorBars:
    """The bags, arranged by row once for any number of new rows."""

    def __init__(self, fit: Fit, method: str, corrected: bool = True) -> None:
        one_of("method", method, list(uncertainty.CORRECTIONS))
        self.fit, self.corrected = fit, corrected
        plan, n_rows, n_members = fit.bags.plan, fit.bags.n_rows, len(fit.members)
        if plan and (plan.weights or plan.strata or plan.groups):
            raise InputError("error bars need plain bootstrap bags: no weights, strata or groups")
        bags = [fit.bags.bag(member) for member in range(n_members)]
        if (plan and not plan.replace) or any(sum(bag) != n_rows for bag in bags):
            raise InputError(
                "error bars need bootstrap bags of n draws: bootstrap=True, max_samples=None"
            )
        needed = uncertainty.members_for_error_bars(n_rows, method) if corrected else 2
        if n_members < needed:
            raise InputError(
                f"error bars on {n_rows:,} rows need at least {needed} members, "
                f"or they are mostly noise; this model has {n_members}"
            )
        self.omitting = [] if method == "infinitesimal" else uncertainty.members_omitting(bags)
        self.drawing = [] if method == "jackknife" else uncertainty.members_drawing(bags)

    def variances(self, rows: Sequence[Row]) -> list[float]:
        """For each encoded row, the variance of its prediction."""
        return list(map(rounded, self._exact(rows)))

    def standard_errors(self, rows: Sequence[Row]) -> list[float]:
        """Their square roots."""
        return list(map(square_root, self._exact(rows)))

    def _exact(self, rows: Sequence[Row]) -> Iterator[Fraction]:
        for start in range(0, len(rows), ROWS_AT_ONCE):
            for answers in self.fit.answers(rows[start : start + ROWS_AT_ONCE]):
                estimates = []
                if self.omitting:
                    estimates.append(uncertainty.jackknife(answers, self.omitting))
                if self.drawing:
                    estimates.append(uncertainty.infinitesimal_jackknife(answers, self.drawing))
                variance = uncertainty.average(estimates)
                if self.corrected:
                    yield uncertainty.corrected_variance(variance, self.fit.bags.n_rows)
                else:
                    yield variance.uncorrected


def proximities(fit: Fit, X: Any, y: Any, oob: bool) -> Iterator[dict[int, float]]:
    """Each row's proximities, one row at a time."""
    if oob and y is None:
        raise InputError("OOB proximities need the training data: pass y as well as X")
    rows = fit.training_table(X, y).X if oob else fit.columns.encode(X)
    leaves = [engine.places(tree, rows) for tree in fit.packed_trees]
    return proximity.proximities(
        leaves, list(map(fit.bags.bag, range(len(leaves)))) if oob else None
    )


def nearest_rows(fit: Fit, X: Any, y: Any, count: int, oob: bool) -> list[list[tuple[int, float]]]:
    """Each row's closest few."""
    count = whole_number("count", count, 1)
    return [proximity.nearest(others, count) for others in proximities(fit, X, y, oob)]


def outlier_scores(fit: Fit, X: Any, y: Any, oob: bool) -> list[float]:
    """Each row's score within its class or, for a regressor, among all the rows."""
    labels = [int(label) if fit.classes else 0 for label in fit.test_table(X, y).y]
    return proximity.outlier_scores(proximities(fit, X, y, oob), labels)


class Dependence(NamedTuple):
    """A feature's values, and at each the mean prediction or every class's mean share."""

    values: Sequence[Any]
    averages: Sequence[Any]


def dependence_curve(
    fit: Fit, rows: Sequence[Row], feature: int, grid: Sequence[float] | None = None
) -> Dependence:
    """Partial dependence on encoded rows, at encoded values. An average is a list of outputs."""
    if not rows:
        raise InputError("X has no rows to average over")
    if grid is None:
        grid = partial.grid_for([row[feature] for row in rows], feature in fit.columns.categories)

    def outputs(changed: Sequence[Row]) -> Sequence[Sequence[float]]:
        return fit.shares(changed) if fit.classes else list(zip(fit.predict(changed)))

    return Dependence(grid, [partial.partial_dependence(outputs, rows, feature, x) for x in grid])


def as_cell(column: Column, x: float) -> Any:
    """An encoded value as a user would write it."""
    if column.kind == "boolean":
        return bool(x)
    return column.shown(x) if column.kind == "date" else column.decode(x)


def dependence(fit: Fit, X: Any, feature: Any, values: Any) -> Dependence:
    """The same, in the user's own terms."""
    place, as_array = fit.columns.index(feature), results.wants_arrays(X)
    column, cells = (
        fit.columns.columns[place],
        None if values is None else as_list(values, "values"),
    )
    try:
        grid = None if cells is None else list(map(column.encode, cells))
    except CellError as error:
        raise InputError(f"in values, {error}") from None
    curve = dependence_curve(fit, fit.columns.encode(X), place, grid)
    if cells is None:
        cells = [as_cell(column, x) for x in curve.values]
    cells = results.labels(cells, range(len(cells)), as_array)
    if fit.classes:
        return Dependence(cells, results.numbers(curve.averages, as_array, fit.n_classes))
    return Dependence(cells, results.numbers([mean for (mean,) in curve.averages], as_array))
