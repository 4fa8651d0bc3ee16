"""How a fitted ensemble did."""

from __future__ import annotations

from collections.abc import Sequence
from math import isfinite
from typing import Any

from ..engine.oob import confusion, error
from ..errors import whole_number
from ..estimators.inputs import numeric_targets, target_cells
from ..estimators.summary import Summary, importance_entries, ranked
from ..formats.text import figure, percent
from .axes import Chart, Scale, ticks_across
from .drawing import BLUE, GREY, INK, ORANGE, WIDTH, Canvas, Figure, text_width

MOST_CLASSES = 30
ROW = 21
DASHED: dict[str, Any] = {"colour": GREY, "width": 1.5, "stroke_dasharray": "5 4"}


def oob_curve_plot(model: Any) -> Figure:
    """The OOB error after 1, 2, ... members."""
    curve, classifying = model.oob_curve_, hasattr(model, "classes_")
    y = Scale([0, *curve], unit="%" if classifying else "amount")
    name = "OOB error (misclassified)" if classifying else "OOB error (mean squared)"
    chart = Chart(Scale([0, len(curve)], 0, "count"), y, "members (B)", name)
    chart.curve(enumerate(curve, 1), colour=BLUE, width=2)
    chart.dots([(len(curve), curve[-1])])
    first, last = map(percent if classifying else figure, (curve[0], curve[-1]))
    return chart.figure(
        f"The OOB error goes from {first} with one member to {last} with {len(curve)}."
    )


def importance_plot(model: Any, X: Any, y: Any, top: int = 25) -> Figure:
    """Permutation and impurity importance side by side, for the `top` features."""
    return importance_bars(importance_entries(model, X, y), top)


def importance_bars(entries: Summary, top: int = 25) -> Figure:
    """The same, from a summary's entries."""
    shown = ranked({"importance": entries})[: whole_number("top", top, 1)]
    measures = ["permutation"] + ["impurity"] * (shown[0][1]["impurity"] is not None)
    names = min(130, max(text_width(name) for name, _ in shown)) + 16
    panel, bottom = (WIDTH - names + 14) / len(measures), 28 + ROW * len(shown)
    canvas = Canvas(WIDTH, bottom + 28)
    for order, (name, _) in enumerate(shown):
        canvas.text(names - 8, 28 + ROW * (order + 0.5), name, "end", 130)
    for side, (measure, colour) in enumerate(zip(measures, [BLUE, ORANGE])):
        values = [own[measure] or 0 for _, own in shown]
        errors = [0 if side else own["permutation_standard_error"] or 0 for _, own in shown]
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


def predictions_plot(model: Any, y: Any, X: Any = None) -> Figure:
    """Predicted against actual, or a confusion table: out of bag, or for the rows X if given."""
    predicted = model.oob_prediction_ if X is None else model.predict(X)
    name = "OOB prediction" if X is None else "prediction"
    if hasattr(model, "classes_"):
        actual = target_cells(y, len(predicted))
        classes = list(dict.fromkeys([*model.classes_, *actual]))
        number: dict[Any, Any] = {None: None, **{label: k for k, label in enumerate(classes)}}
        truths, guesses = ([number[label] for label in own] for own in (actual, predicted))
        return confusion_plot(confusion(truths, guesses, len(classes)), classes, name)
    actual = numeric_targets(y, len(predicted))
    both = [*actual, *predicted]
    chart = Chart(Scale(both), Scale(both), "actual", name, height=320)
    chart.dots(zip(actual, predicted))
    chart.line([(chart.x.start, chart.y.start), (chart.x.end, chart.y.end)], **DASHED)
    loss = figure(error(actual, predicted, 0))
    return chart.figure(
        f"The {name} against the actual value of {len(actual):,} rows; mean squared error {loss}."
    )


def confusion_plot(table: list[list[int]], classes: Sequence[Any], name: str) -> Figure:
    """Shaded by each row's shares. Columns are numbered unless the labels are short."""
    kept = sorted(sorted(range(len(classes)), key=lambda k: -sum(table[k]))[:MOST_CLASSES])
    cell = max(24, 300 / max(len(kept), 4), 6 + text_width(str(max(map(max, table)))))
    numbered = any(text_width(str(classes[k])) > cell - 4 for k in kept)
    labels = [
        f"{classes[k]} ({order})" if numbered else str(classes[k])
        for order, k in enumerate(kept, 1)
    ]
    left, tall = 18 + min(210, max(map(text_width, [*labels, "actual"]))), min(cell, 44)
    canvas = Canvas(max(left + cell * len(kept) + 8, left + 130), 52 + tall * len(kept))
    canvas.text(left + max(cell * len(kept), 120) / 2, 12, name, fill=GREY)
    canvas.text(left - 8, 33, "actual", "end", fill=GREY)
    for down, a in enumerate(kept):
        y = 44 + tall * down
        canvas.text(left - 8, y + tall / 2, labels[down], "end", 210)
        canvas.text(left + cell * (down + 0.5), 33, down + 1 if numbered else classes[a])
        for across, b in enumerate(kept):
            share, x = table[a][b] / (sum(table[a]) or 1), left + cell * across
            canvas.box(
                x,
                y,
                cell - 1,
                tall - 1,
                BLUE if a == b else ORANGE,
                fill_opacity=0.06 + 0.6 * share**0.5,
            )
            if table[a][b]:
                canvas.text(x + cell / 2, y + tall / 2, table[a][b])
    if len(kept) < len(classes):
        canvas.note(f"The {len(kept)} commonest of {len(classes)} classes.")
    right = sum(row[k] for k, row in enumerate(table))
    return canvas.figure(
        f"Confusion table: the {name} is right for {right:,} of {sum(map(sum, table)):,} rows."
    )
