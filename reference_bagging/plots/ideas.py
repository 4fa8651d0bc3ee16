"""Figures of the ideas: bags, omission, averaging, and the variance that remains."""

from __future__ import annotations

from collections.abc import Sequence
from math import e
from typing import Any

from ..analysis.bags import omission
from ..analysis.theory import bagged_variance, variance_floor
from ..errors import InputError, whole_number
from ..estimators.inputs import numeric_targets
from ..formats.text import figure
from .axes import Chart, Scale
from .drawing import BLUE, GREY, INK, ORANGE, WIDTH, Canvas, Figure
from .results import DASHED
from .wording import counted

BOLD = {"colour": BLUE, "width": 2.5}
THIN = {"colour": ORANGE, "width": 1.2, "stroke_opacity": 0.6}


def bags_plot(model: Any, members: int = 8, rows: int = 14) -> Figure:
    """How often each of the first rows is in each of the first bags."""
    n, count = model.bags_.n_rows, min(whole_number("members", members, 1), model.n_estimators_)
    shown = min(whole_number("rows", rows, 1), n)
    cell, left = max(25 if shown <= 100 else 32, min(42, (WIDTH - 70) / shown)), 62
    canvas = Canvas(max(WIDTH, left + cell * shown + 8), 32 + 27 * count)
    canvas.text(left - 8, 13, "row", "end", fill=GREY)
    for row in range(shown):
        canvas.text(left + cell * (row + 0.5), 13, row, fill=GREY)
    for member in range(count):
        y = 26 + 27 * member
        canvas.text(left - 8, y + 13, f"bag {member}", "end", fill=GREY)
        for row, times in enumerate(model.bags_.bag(member)[:shown]):
            style = (
                {"fill_opacity": min(0.7, 0.2 * times)}
                if times
                else {"fill_opacity": 0, "stroke": ORANGE}
            )
            canvas.box(left + cell * row + 1, y + 1, cell - 3, 24, BLUE, rx=3, **style)
            if times:
                canvas.text(left + cell * (row + 0.5), y + 13, times)
    canvas.note("Empty: out of bag." + f" The first {shown} of {n:,} rows." * (shown < n))
    return canvas.figure(
        f"How often each of {counted(shown, 'row')} was drawn into each of {counted(count, 'bag')}."
    )


def omission_plot(largest: int = 40) -> Figure:
    """The chance that a bag leaves a given row out, against n."""
    sizes = sorted(
        {1 + (whole_number("largest", largest, 2, 10_000) - 1) * step // 99 for step in range(100)}
    )
    chart = Chart(
        Scale([0, largest], 0, "count"),
        Scale([0, 0.4], unit="%"),
        "rows (n)",
        "chance of being left out",
    )
    chart.curve([(0, 1 / e), (largest, 1 / e)], **DASHED)
    chart.curve([(n, float(omission(n))) for n in sizes], **BOLD)
    chart.legend([("(1 - 1/n)ⁿ", BOLD), ("1/e = 36.8%", DASHED)])
    return chart.figure(
        "The chance that a row is left out of a bag rises quickly with n, towards 36.8%."
    )


def staircase_plot(model: Any, X: Any, y: Any, members: int = 15) -> Figure:
    """For one numeric feature: the rows, the first members' predictions, and the whole model's."""
    rows = model.columns_.encode(X)
    if model.n_features_in_ != 1 or model.columns_.codes or hasattr(model, "classes_"):
        raise InputError("staircase_plot needs a regressor fitted on one numeric feature")
    x, targets = Scale(row[0] for row in rows), numeric_targets(y, len(rows))
    grid = [[x.value_at(step / 400)] for step in range(401)]
    each = list(zip(*model.predict_members(grid)))[: whole_number("members", members, 0)]
    average = model.predict(grid)
    heights = Scale([*targets, *average, *(value for own in each for value in own)])
    chart = Chart(x, heights, model.columns_.labels[0], "y")
    for values, style in [*((own, THIN) for own in each), (average, BOLD)]:
        corners = [
            k
            for k in range(401)
            if k in (0, 400) or not values[k - 1] == values[k] == values[k + 1]
        ]
        chart.curve([(grid[k][0], values[k]) for k in corners], **style)
    chart.dots(zip((row[0] for row in rows), targets), INK)
    count = getattr(model, "n_estimators_", 1)
    if count > 1:
        chart.legend([(counted(len(each), "member"), THIN), (f"the mean of all {count:,}", BOLD)])
    return chart.figure(f"The data, {counted(len(each), 'member')}, and the mean of {count}.")


def variance_plot(
    s2: float, rho: float, members: int = 20, measured: Sequence[float] = ()
) -> Figure:
    """The mean's variance against B, with its floor and any measured values for B = 1, 2, ..."""
    floor, count = (
        float(variance_floor(s2, rho)),
        max(whole_number("members", members, 2, 10_000), len(measured)),
    )
    chart = Chart(
        Scale([0, count], 0.02, "count"),
        Scale([0, float(s2), *measured], unit="amount"),
        "members (B)",
        "variance",
    )
    chart.curve([(0, floor), (count, floor)], **DASHED)
    chart.curve([(k, float(bagged_variance(s2, rho, k))) for k in range(1, count + 1)], **BOLD)
    for x, y in chart.placed(enumerate(measured, 1)):
        chart.marker(x, y, 1, 3.0)
    chart.legend([("formula", BOLD), ("floor", DASHED), *[("measured", 1)] * bool(measured)])
    return chart.figure(f"The variance falls from {figure(float(s2))} towards {figure(floor)}.")
