"""Scales with round ticks, and a canvas that has two of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import groupby
from math import ceil, floor, isfinite, log2
from typing import Any

from ..tables.columns import Column
from .drawing import BLUE, FAINT, GREY, LINE, WIDTH, Canvas
from .labels import shortened, text_width

DAY = 86_400
Point = tuple[float, float]


class Scale:
    """From values to pixels. It covers the finite values given, plus a margin at each end."""

    def __init__(
        self, values: Iterable[float | None], margin: float = 0.04, unit: str = ""
    ) -> None:
        finite = [value for value in values if value is not None and isfinite(value)] or [0, 1]
        low, high = Decimal(min(finite)), Decimal(max(finite))  # no overflow, whatever the size
        pad = (high - low) * Decimal(margin) if low < high else abs(low) / 2 or Decimal(1)
        self.low, self.high, self.unit = (
            low if low == 0 < high and unit else low - pad,
            high + pad,
            unit,
        )
        self.start, self.end = 0.0, 1.0

    def __call__(self, value: float | Decimal) -> float:
        return self.start + (self.end - self.start) * float(
            (Decimal(value) - self.low) / (self.high - self.low)
        )

    def value_at(self, share: float) -> float:
        """The value a given share of the way along."""
        return max(
            -1.7e308, min(1.7e308, float(self.low + (self.high - self.low) * Decimal(share)))
        )

    def tick_choices(self) -> Iterator[list[tuple[Decimal, str]]]:
        """Multiples of 1, 2 or 5 times a power of ten, with their labels: finest first."""
        power = ((self.high - self.low) / 8).adjusted()
        for step in (
            Decimal(digit).scaleb(power + more) for more in range(3) for digit in (1, 2, 5)
        ):
            ticks = [k * step for k in range(ceil(self.low / step), floor(self.high / step) + 1)]
            if len(ticks) <= 8 and (self.unit != "count" or step >= 1):
                yield [(tick, self.label(tick)) for tick in ticks]

    def label(self, tick: Decimal) -> str:
        """As short as it can be, and exact."""
        tick = (tick * 100 if self.unit == "%" else tick).normalize()
        text = format(tick, "f" if -5 < tick.adjusted() < 7 else "e")
        return f"{text}%" if self.unit == "%" else text

    def ticks(self, across: bool) -> list[tuple[Decimal, str]]:
        """The finest ticks whose labels do not touch."""
        for ticks in self.tick_choices():
            room = (
                max((text_width(label) + 10 for _, label in ticks), default=0)
                if across
                else 2 * LINE
            )
            if len(ticks) < 2 or abs(self(ticks[1][0]) - self(ticks[0][0])) >= room:
                return ticks
        return []


class ColumnScale(Scale):
    """A feature's scale, whose ticks are dates or levels if that is what its numbers stand for."""

    def __init__(self, values: Iterable[float], column: Column) -> None:
        super().__init__(values)
        self.column = column

    def tick_choices(self) -> Iterator[list[tuple[Decimal, str]]]:
        """Whole days, seconds or levels, evenly spread: finest first."""
        if self.column.kind == "number":
            yield from super().tick_choices()
            return
        column = self.column
        if self.high - self.low > 3 * DAY:  # over a long span, the time of day is only clutter
            column = replace(column, has_time=False)
        unit = DAY if column.kind == "date" and not column.has_time else 1
        first, last = ceil(self.low / unit), floor(self.high / unit)
        if column.kind != "date":
            first, last = max(first, 0), min(last, len(column.levels or (False, True)) - 1)
        for count in range(8, 0, -1):
            step = max(1, ceil((last - first + 1) / count))
            ticks = [k * unit for k in range(first + (step - 1) // 2, last + 1, step)]
            labels = shortened([column.shown(tick) for tick in ticks], 150)
            yield list(zip(map(Decimal, ticks), labels))


def thinned(points: Iterable[Point]) -> Iterator[Point]:
    """A line's points, less those that no eye could miss: each pixel across keeps its extremes."""
    for _, group in groupby(points, key=lambda point: round(point[0])):
        column = list(group)
        by_height = sorted(range(len(column)), key=lambda place: column[place][1])
        for place in sorted({0, by_height[0], by_height[-1], len(column) - 1}):
            yield column[place]


def ticks_across(canvas: Canvas, scale: Scale, top: float, bottom: float) -> None:
    """Upright grid lines with labels below; a label that would overhang its scale is left off."""
    for tick, label in scale.ticks(across=True):
        x, half = scale(tick), text_width(label) / 2
        canvas.line([(x, top), (x, bottom)], FAINT)
        if scale.start - 14 <= x - half and x + half <= scale.end + 14:
            canvas.text(x, bottom + 13, label, fill=GREY)


class Chart(Canvas):
    """A canvas with an x and a y axis. The y axis is named at the top, unrotated."""

    def __init__(self, x: Scale, y: Scale, x_name: Any, y_name: Any, height: float = 230) -> None:
        super().__init__(WIDTH, height + 78)
        self.x, self.y = x, y
        y.start, y.end = height + 32, 32
        ticks = y.ticks(across=False)
        x.start, x.end = 18 + max((text_width(label) for _, label in ticks), default=0), WIDTH - 16
        for tick, label in ticks:
            self.line([(x.start, y(tick)), (x.end, y(tick))], FAINT)
            self.text(x.start - 7, y(tick), label, "end", fill=GREY)
        ticks_across(self, x, y.end, y.start)
        self.line([(x.start, y.end), (x.start, y.start), (x.end, y.start)], GREY)
        self.text(10, 13, y_name, "start", WIDTH - 20)
        self.text((x.start + x.end) / 2, y.start + 33, x_name, room=x.end - x.start)

    def placed(self, points: Iterable[tuple[Any, Any]]) -> list[Point]:
        """Pixels for the points that are defined."""
        return [
            (self.x(a), self.y(b))
            for a, b in points
            if a is not None and b is not None and isfinite(a) and isfinite(b)
        ]

    def curve(self, points: Iterable[tuple[Any, Any]], **style: Any) -> None:
        """A line through data."""
        self.line(thinned(self.placed(points)), **style, stroke_linejoin="round")

    def dots(self, points: Iterable[tuple[Any, Any]], colour: str = BLUE) -> None:
        """A scatter. Many points are gathered into small cells, darker where they crowd."""
        placed = self.placed(points)
        if len(placed) <= 1500:
            for x, y in placed:
                self.add("circle", cx=x, cy=y, r=3, fill=colour, fill_opacity=0.6)
            return
        cells = Counter((x // 4 * 4, y // 4 * 4) for x, y in placed)
        fullest = log2(2 * max(cells.values()))
        for (x, y), count in cells.items():
            self.box(x, y, 4, 4, colour, fill_opacity=0.15 + 0.85 * log2(2 * count) / fullest)
