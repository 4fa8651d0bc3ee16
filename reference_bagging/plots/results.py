"""How a fitted ensemble did: its OOB curve, and the importance of its features."""

from __future__ import annotations

from collections.abc import Sequence
from math import isfinite
from typing import Any

from ..errors import whole_number
from ..estimators.base import Model
from ..formats.text import figure, percent
from .axes import Chart, Scale, ticks_across
from .drawing import BLUE, INK, ORANGE, WIDTH, Canvas, Figure
from .labels import shortened, text_width
from .models import ensemble_of, oob_of
from .summary import Summary, importance_entries, ranked

ROW = 21


def oob_curve_plot(model: Model) -> Figure:
    """The OOB error after 1, 2, ... members."""
    fit = ensemble_of(model)
    return oob_curve_figure(oob_of(fit).curve, bool(fit.classes))


def oob_curve_figure(curve: Sequence[float | None], classifying: bool) -> Figure:
    """The same, from the errors themselves."""
    y = Scale([0, *curve], unit="%" if classifying else "amount")
    name = "OOB error (misclassified)" if classifying else "OOB error (mean squared)"
    chart = Chart(Scale([0, len(curve)], 0, "count"), y, "members (B)", name)
    chart.curve(enumerate(curve, 1), colour=BLUE, width=2)
    chart.dots([(len(curve), curve[-1])])
    first, last = map(percent if classifying else figure, (curve[0], curve[-1]))
    return chart.figure(
        f"The OOB error goes from {first} with one member to {last} with {len(curve)}."
    )


def importance_plot(model: Model, X: Any, y: Any, top: int = 25) -> Figure:
    """Permutation and impurity importance side by side, for the `top` features."""
    fit = ensemble_of(model)
    return importance_bars(importance_entries(fit, fit.training_table(X, y)), top)


def importance_bars(entries: Summary, top: int = 25) -> Figure:
    """The same, from a summary's entries."""
    shown = ranked(entries)[: whole_number("top", top, 1)]
    measures = ["permutation"] if shown[0][1]["impurity"] is None else ["permutation", "impurity"]
    labels = dict(zip(entries, shortened(list(entries), 150)))
    names = max(text_width(labels[name]) for name, _ in shown) + 16
    panel, bottom = (WIDTH - names + 14) / len(measures), 28 + ROW * len(shown)
    canvas = Canvas(WIDTH, bottom + 28)
    for order, (name, _) in enumerate(shown):
        canvas.text(names - 8, 28 + ROW * (order + 0.5), name, "end", short=labels[name])
    for side, (measure, colour) in enumerate(zip(measures, [BLUE, ORANGE])):
        values = [entry[measure] or 0 for _, entry in shown]
        errors = [0 if side else entry["permutation_standard_error"] or 0 for _, entry in shown]
        scale = Scale(
            [0, *(v + sign * e for v, e in zip(values, errors) for sign in (-1, 1))], unit="amount"
        )
        scale.start, scale.end = names + side * panel, names + (side + 1) * panel - 30
        canvas.text(scale.start, 13, measure, "start")
        ticks_across(canvas, scale, 28, bottom)
        for order, (value, spread) in enumerate(zip(values, errors)):
            y = 28 + ROW * (order + 0.5)
            left, right = sorted([scale(0), scale(value) if isfinite(value) else scale.end])
            canvas.box(
                left, y - 7, right - left, 14, colour, hint=f"{shown[order][0]}: {figure(value)}"
            )
            if spread and isfinite(abs(value) + spread):
                canvas.line([(scale(value - spread), y), (scale(value + spread), y)], INK, 1.5)
    canvas.note("Black lines: one standard error each way.")
    if len(shown) < len(entries):
        canvas.note(f"The top {len(shown)} of {len(entries):,} features.")
    return canvas.figure(
        f"Feature importance. The most important are {', '.join(name for name, _ in shown[:3])}."
    )
