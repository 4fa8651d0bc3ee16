"""Partial dependence: how the mean prediction moves as one feature is set to other values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..errors import InputError
from ..estimators.base import Model
from ..estimators.readings import Dependence, dependence_curve
from ..record import Fit
from .axes import Chart, ColumnScale, Scale, ticks_across
from .drawing import FAINT, PALETTE, WIDTH, Canvas, Figure
from .labels import shortened, text_width
from .models import record_of

MOST_CLASSES = 4
ROW = 21


def dependence_plot(model: Model, X: Any, feature: Any) -> Figure:
    """The mean prediction for the rows X when one feature, by name or number, is varied."""
    fit = record_of(model)
    place = fit.columns.index(feature)
    curve = dependence_curve(fit, fit.columns.encode(X), place)
    if not curve.values:
        raise InputError(f"X has no value of {fit.columns.labels[place]!r}")
    return dependence_figures(fit, {place: curve})[0]


def dependence_figures(fit: Fit, curves: dict[int, Dependence]) -> list[Figure]:
    """One figure for each feature's curve, all on one scale so that they can be compared."""
    outputs = outputs_shown(fit, list(curves.values()))
    span = [means[k] for curve in curves.values() for means in curve.averages for k in outputs]
    names = shortened(fit.columns.labels, WIDTH - 80)
    measure = "mean share of the vote" if fit.classes else "mean prediction"
    figures = []
    for feature, curve in curves.items():
        scale = Scale([0, *span], unit="%") if fit.classes else Scale(span, margin=0.08)
        column, lines = fit.columns.columns[feature], list(zip(*curve.averages))
        shown = [lines[output] for output in outputs]
        if column.kind in ("number", "date"):
            across = ColumnScale(curve.values, column)
            canvas = line_chart(Chart(across, scale, names[feature], measure, 170), curve, shown)
        else:
            levels = list(map(column.shown, curve.values))
            canvas = dot_chart(levels, shown, scale, names[feature], measure)
            if len(levels) < len(column.levels):
                canvas.note(f"{len(levels)} of the {len(column.levels):,} levels.")
        if fit.classes:
            canvas.legend([(fit.classes[k], kind) for kind, k in enumerate(outputs)])
        if fit.n_classes > MOST_CLASSES:
            canvas.note(f"The {MOST_CLASSES} of {fit.n_classes} classes that move most.")
        figures.append(canvas.figure(f"The {measure} as {fit.columns.labels[feature]} varies."))
    return figures


def outputs_shown(fit: Fit, curves: list[Dependence]) -> list[int]:
    """The prediction; the second of two classes, since the first mirrors it; or a few of many."""
    if fit.n_classes == 2:
        return [1]
    each = ([max(line) - min(line) for line in zip(*curve.averages)] for curve in curves)
    moves = list(map(max, zip(*each)))
    return sorted(sorted(range(len(moves)), key=lambda output: -moves[output])[:MOST_CLASSES])


def line_chart(chart: Chart, curve: Dependence, lines: Sequence[Sequence[float]]) -> Canvas:
    """For a feature whose values lie along an axis."""
    for kind, line in enumerate(lines):
        chart.curve(zip(curve.values, line), colour=PALETTE[kind], width=2)
        for x, y in chart.placed(zip(curve.values, line)):
            chart.marker(x, y, kind, 3.5)
    return chart


def dot_chart(
    levels: list[str], lines: Sequence[Sequence[float]], scale: Scale, name: str, measure: str
) -> Canvas:
    """For a feature with levels: one row each, so that their names can be read."""
    labels, bottom = shortened(levels, 150), 28 + ROW * len(levels)
    canvas = Canvas(WIDTH, bottom + 48)
    scale.start, scale.end = max(map(text_width, labels)) + 24, WIDTH - 16
    canvas.text(10, 13, name, "start")
    ticks_across(canvas, scale, 28, bottom)
    canvas.text((scale.start + scale.end) / 2, bottom + 33, measure)
    for order, (level, label) in enumerate(zip(levels, labels)):
        y = 28 + ROW * (order + 0.5)
        canvas.text(scale.start - 12, y, level, "end", short=label)
        canvas.line([(scale.start, y), (scale.end, y)], FAINT)
        for kind, line in enumerate(lines):
            canvas.marker(scale(line[order]), y, kind)
    return canvas
