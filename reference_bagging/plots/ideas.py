"""Figures of the ideas: bags, omission, and the variance that averaging leaves."""

from __future__ import annotations

from collections.abc import Sequence
from math import e
from typing import Any

from ..analysis.bags import omission
from ..analysis.theory import bagged_variance, variance_floor
from ..core.bootstrap import Bag
from ..errors import whole_number
from ..estimators.base import Model
from ..formats.text import figure
from .axes import Chart, Scale
from .drawing import BLUE, BOLD, DASHED, GREY, ORANGE, WIDTH, Canvas, Figure
from .models import ensemble_of
from .wording import counted


def bags_plot(model: Model, members: int = 8, rows: int = 14) -> Figure:
    """How often each of the first rows is in each of the first bags."""
    fit = ensemble_of(model)
    count = min(whole_number("members", members, 1), len(fit.members))
    return bag_counts(list(map(fit.bags.bag, range(count))), whole_number("rows", rows, 1))


def bag_counts(bags: Sequence[Bag], rows: int) -> Figure:
    """The same, for any bags."""
    n, count = len(bags[0]), len(bags)
    shown = min(rows, n)
    cell, left = max(25 if shown <= 100 else 32, min(42, (WIDTH - 70) / shown)), 62
    canvas = Canvas(max(WIDTH, left + cell * shown + 8), 32 + 27 * count)
    canvas.text(left - 8, 13, "row", "end", fill=GREY)
    for row in range(shown):
        canvas.text(left + cell * (row + 0.5), 13, row, fill=GREY)
    for member, bag in enumerate(bags):
        y = 26 + 27 * member
        canvas.text(left - 8, y + 13, f"bag {member}", "end", fill=GREY)
        for row, times in enumerate(bag[:shown]):
            style = (
                {"fill_opacity": min(0.7, 0.2 * times)}
                if times
                else {"fill_opacity": 0, "stroke": ORANGE}
            )
            canvas.box(left + cell * row + 1, y + 1, cell - 3, 24, BLUE, rx=3, **style)
            if times:
                canvas.text(left + cell * (row + 0.5), y + 13, times)
    canvas.note("An empty box is a row that the bag missed.")
    if shown < n:
        canvas.note(f"The first {shown} of {n:,} rows.")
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
    entries: list[tuple[str, Any]] = [("formula", BOLD), ("floor", DASHED)]
    chart.legend([*entries, ("measured", 1)] if len(measured) else entries)
    return chart.figure(f"The variance falls from {figure(float(s2))} towards {figure(floor)}.")
