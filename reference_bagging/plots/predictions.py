"""Predictions beside the truth: a scatter for numbers, and a confusion table for classes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..core.oob import Predictions, confusion, error
from ..estimators.base import Model
from ..formats.text import figure
from ..record import Fit
from ..tables.targets import numeric_targets, target_cells
from .axes import Chart, Scale
from .drawing import BLUE, DASHED, GREY, ORANGE, Canvas, Figure
from .labels import shortened, text_width
from .models import oob_of, record_of

MOST_CLASSES = 30


def predictions_plot(model: Model, y: Any, X: Any = None) -> Figure:
    """Predicted against actual, or a confusion table: out of bag, or for the rows X if given."""
    fit = record_of(model)
    predicted = oob_of(fit).predictions if X is None else fit.predict(fit.columns.encode(X))
    name = "OOB prediction" if X is None else "prediction"
    if fit.classes:
        return confusion_figure(confusion_of(fit, y, predicted), name)
    return scatter(numeric_targets(y, len(predicted)), predicted, name)


def scatter(
    actual: Sequence[float], predicted: Predictions, name: str, span: Predictions = ()
) -> Figure:
    """Both axes have one scale, which also covers `span`."""
    every = [*span, *actual, *predicted]
    chart = Chart(Scale(every), Scale(every), "actual", name, height=320)
    chart.dots(zip(actual, predicted))
    chart.line([(chart.x.start, chart.y.start), (chart.x.end, chart.y.end)], **DASHED)
    loss = figure(error(actual, predicted, 0))
    return chart.figure(
        f"The {name} against the actual value of {len(actual):,} rows; mean squared error {loss}."
    )


@dataclass(frozen=True)
class Confusion:
    """counts[a][b] is the number of rows of class a that were called b."""

    classes: Sequence[Any]
    counts: Sequence[Sequence[int]]

    def commonest(self) -> list[int]:
        """The classes that there is room to show, in their own order."""
        by_size = sorted(range(len(self.classes)), key=lambda k: -sum(self.counts[k]))
        return sorted(by_size[:MOST_CLASSES])

    def shade(self, actual: int, called: int) -> tuple[str, float]:
        """A cell's colour, and an opacity that grows with its share of the actual class."""
        share = self.counts[actual][called] / (sum(self.counts[actual]) or 1)
        return BLUE if actual == called else ORANGE, 0.06 + 0.6 * share**0.5


def confusion_of(fit: Fit, y: Any, predicted: Predictions) -> Confusion:
    """Labels that the model never saw come after its own."""
    actual = target_cells(y, len(predicted))
    classes = list(dict.fromkeys([*(fit.classes or ()), *actual]))
    numbers = {label: number for number, label in enumerate(classes)}
    truths = [numbers[label] for label in actual]
    return Confusion(classes, confusion(truths, predicted, len(classes)))


def confusion_figure(table: Confusion, name: str) -> Figure:
    """Actual classes down, predicted across. Columns are numbered unless the labels are short."""
    kept, classes, counts = table.commonest(), table.classes, table.counts
    cell = max(24, 300 / max(len(kept), 4), 6 + text_width(str(max(map(max, counts)))))
    numbered = any(text_width(str(classes[k])) > cell - 4 for k in kept)
    labels = [
        f"{classes[k]} ({order})" if numbered else classes[k] for order, k in enumerate(kept, 1)
    ]
    short = shortened(labels, 210)
    left, tall = 18 + max(map(text_width, [*short, "actual"])), min(cell, 44)
    canvas = Canvas(max(left + cell * len(kept) + 8, left + 130), 52 + tall * len(kept))
    canvas.text(left + max(cell * len(kept), 120) / 2, 12, name, fill=GREY)
    canvas.text(left - 8, 33, "actual", "end", fill=GREY)
    for down, a in enumerate(kept):
        y = 44 + tall * down
        canvas.text(left - 8, y + tall / 2, labels[down], "end", short=short[down])
        canvas.text(left + cell * (down + 0.5), 33, down + 1 if numbered else classes[a])
        for across, b in enumerate(kept):
            x, (colour, opacity) = left + cell * across, table.shade(a, b)
            canvas.box(x, y, cell - 1, tall - 1, colour, fill_opacity=opacity)
            if counts[a][b]:
                canvas.text(x + cell / 2, y + tall / 2, counts[a][b])
    if len(kept) < len(classes):
        canvas.note(f"The {len(kept)} commonest of {len(classes)} classes.")
    right = sum(row[k] for k, row in enumerate(counts))
    return canvas.figure(
        f"Confusion table: the {name} is right for {right:,} of {sum(map(sum, counts)):,} rows."
    )
