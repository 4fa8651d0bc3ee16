"""Predictions along one feature: a few members' and the whole model's."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan
from typing import Any

from ..core.table import Row, Table
from ..engine import api as engine
from ..errors import InputError, whole_number
from ..estimators.base import Model
from ..estimators.importances import learner_values
from ..record import Fit
from .axes import Chart, ColumnScale, Scale
from .drawing import BOLD, INK, THIN, Figure
from .models import record_of
from .wording import Terms, counted, terms_of

STEPS = 400


def staircase_plot(model: Model, X: Any, y: Any, members: int = 15) -> Figure:
    """For one numeric feature: the rows, the first members' predictions, and the whole model's."""
    fit = record_of(model)
    if fit.n_features != 1 or fit.columns.categories or fit.classes:
        raise InputError("staircase_plot needs a regressor fitted on one numeric feature")
    table = fit.test_table(X, y)
    rows, n_members = rows_along(table), len(fit.members)
    shown = min(whole_number("members", members, 0), n_members)
    curves = [member_curve(fit, member, rows) for member in range(shown)]
    return staircases(table, terms_of(fit), rows, curves, fit.predict(rows), n_members)


def member_curve(fit: Fit, member: int, rows: Sequence[Row]) -> list[float]:
    """One member's predictions."""
    if fit.rules:
        return engine.answers(fit.packed_trees[member], rows, "mean")
    return learner_values(fit.learners[member], "mean", rows)


def rows_along(table: Table) -> list[Row]:
    """Where to predict: at even steps, and at every point, since a step may be very narrow."""
    present = [x for (x,) in table.X if not isnan(x)]
    scale = Scale(present)
    steps = [scale.value_at(step / STEPS) for step in range(STEPS + 1)]
    return [[x] for x in sorted({*present, *steps})]


def staircases(
    table: Table,
    terms: Terms,
    rows: Sequence[Row],
    curves: Sequence[Sequence[float]],
    mean: Sequence[float],
    n_members: int,
    frame: Table | None = None,
) -> Figure:
    """Thin `curves` and a bold `mean` at `rows`. The axes cover the points of `frame`, if given."""
    frame = frame or table
    every = [*frame.y, *mean, *(end(curve) for curve in curves for end in (min, max))]
    x = ColumnScale((x for (x,) in frame.X), terms.columns.columns[0])
    chart = Chart(x, Scale(every), terms.columns.labels[0], "y")
    for curve in curves:
        chart.curve(corners(rows, curve), **THIN)
    chart.curve(corners(rows, mean), **BOLD)
    chart.dots(zip((x for (x,) in table.X), table.y), INK)
    if n_members == 1:
        return chart.figure("The data, and the predictions of one model.")
    thin, bold = counted(len(curves), "member"), f"the mean of all {n_members:,}"
    chart.legend([(thin, THIN), (bold, BOLD)])
    return chart.figure(f"The data, {thin}, and {bold}.")


def corners(rows: Sequence[Row], values: Sequence[float]) -> list[tuple[float, float]]:
    """A curve's points, less those in the middle of a flat stretch."""
    last = len(values) - 1
    return [
        (rows[k][0], value)
        for k, value in enumerate(values)
        if k in (0, last) or not values[k - 1] == value == values[k + 1]
    ]
