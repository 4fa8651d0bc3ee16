"""A map of the vote over two features."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan, nan
from statistics import median_low, mode
from typing import Any

from ..core.aggregation import winner
from ..errors import InputError
from ..estimators.base import Model
from ..tables.columns import Column
from .axes import Chart, ColumnScale
from .drawing import INK, PALETTE, Figure
from .models import record_of

CELLS = 42
MOST_POINTS = 300
KEY = "Colour is the winning class; pale is a close vote."


def cell_centres(chart: Chart, cells: int) -> list[tuple[float, float]]:
    """The data coordinates of a square grid's cells, row by row from the bottom."""
    middles = [(step + 0.5) / cells for step in range(cells)]
    return [
        (chart.x.value_at(across), chart.y.value_at(up)) for up in middles for across in middles
    ]


def shade(shares: Sequence[float]) -> dict[str, Any]:
    """The winner's colour, from white for a dead heat to strong for a unanimous vote."""
    lead = max(shares) - (sorted(shares)[-2] if len(shares) > 1 else 0)
    return {"fill": PALETTE[winner(shares) % len(PALETTE)], "fill_opacity": round(27 * lead) / 50}


def draw_cells(chart: Chart, cells: int, shades: Sequence[dict[str, Any]], **more: Any) -> None:
    """Fill the grid."""
    wide, tall = (chart.x.end - chart.x.start) / cells, (chart.y.start - chart.y.end) / cells
    for place, style in enumerate(shades):
        x, y = chart.x.start + wide * (place % cells), chart.y.start - tall * (place // cells + 1)
        chart.box(x, y, wide, tall, **style, shape_rendering="crispEdges", **more)


def vote_map(model: Model, X: Any, y: Any, features: Sequence[int | str] = (0, 1)) -> Figure:
    """Shares of the vote over two numeric features, the others held at their typical values."""
    fit = record_of(model)
    columns, classes = fit.columns, fit.classes
    if classes is None:
        raise InputError("vote_map needs a classifier")
    pair = [columns.index(feature) for feature in features]
    if len(set(pair)) != 2 or len(pair) != 2 or columns.categories.intersection(pair):
        raise InputError(f"features must name two different numeric columns, not {features!r}")
    table = fit.test_table(X, y)
    present = [[x for x in column if not isnan(x)] or [nan] for column in zip(*table.X)]
    typical = [
        mode(values) if feature in columns.categories else median_low(values)
        for feature, values in enumerate(present)
    ]
    names = [columns.labels[feature] for feature in pair]
    across, up = (ColumnScale(present[feature], columns.columns[feature]) for feature in pair)
    chart = Chart(across, up, names[0], names[1], height=330)
    grid = []
    for centre in cell_centres(chart, CELLS):
        point = list(typical)
        for feature, x in zip(pair, centre):
            point[feature] = nearest_value(x, columns.columns[feature])
        grid.append(point)
    shares = fit.shares(grid)
    draw_cells(chart, CELLS, list(map(shade, shares)))
    stride = -(-len(table.y) // MOST_POINTS)
    for row, label in zip(table.X[::stride], table.y[::stride]):
        if label < len(classes):
            for x, height in chart.placed([(row[pair[0]], row[pair[1]])]):
                chart.marker(x, height, int(label), 3.5)
    numbered = len(classes) > len(PALETTE)  # colours repeat, so numbers tell regions apart
    if numbered:
        number_regions(chart, list(map(winner, shares)))
    chart.legend(
        [(f"{k + 1}: {label}" if numbered else label, k) for k, label in enumerate(classes[:40])]
    )
    if stride > 1:
        chart.note(f"One row in {stride:,} is marked.")
    if len(typical) > 2:
        chart.note("Other features are held at their median or mode.")
    return chart.figure(f"The vote over {names[0]} and {names[1]}. {KEY}")


def nearest_value(x: float, column: Column) -> float:
    """A value that the column could hold: there is nothing between two ordered levels."""
    return min(max(round(x), 0), len(column.levels) - 1) if column.levels else x


def number_regions(chart: Chart, winners: list[int]) -> None:
    """Write each class's number near the middle of its cells, where there is room."""
    spots, taken = chart.placed(cell_centres(chart, CELLS)), list[tuple[float, float]]()
    for label in sorted(set(winners)):
        cells = [spot for spot, k in zip(spots, winners) if k == label]
        middle = [sum(axis) / len(cells) for axis in zip(*cells)]
        free = [
            (x, y) for x, y in cells if all(abs(x - a) > 26 or abs(y - b) > 18 for a, b in taken)
        ]
        if free:
            taken.append(
                min(free, key=lambda spot: abs(spot[0] - middle[0]) + abs(spot[1] - middle[1]))
            )
            chart.text(
                *taken[-1],
                label + 1,
                fill=INK,
                stroke="white",
                stroke_width=4,
                paint_order="stroke",
            )
