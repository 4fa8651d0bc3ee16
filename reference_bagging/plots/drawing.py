"""The one place where SVG is written, and so the one place where text is escaped."""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from os.path import splitext
from textwrap import wrap
from typing import Any

from ..errors import InputError
from ..formats.files import Path, write_whole
from ..formats.text import printable
from .labels import FONT, clipped, shortened, text_width

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072b2", "#e69f00", "#009e73", "#d55e00"
PALETTE = [BLUE, ORANGE, GREEN, "#cc79a7", "#56b4e9", RED, "#000000"]
INK, GREY, FAINT = "#1b1f24", "#5c6670", "#e3e7eb"
WIDTH, LINE = 380, 18  # a phone shows a figure of this width at nearly full size
BOLD: dict[str, Any] = {"colour": BLUE, "width": 2.5}
THIN: dict[str, Any] = {"colour": ORANGE, "width": 1.2, "stroke_opacity": 0.6}
DASHED: dict[str, Any] = {"colour": GREY, "width": 1.5, "stroke_dasharray": "5 4"}


def escape(text: Any) -> str:
    """Text that stays text in SVG and HTML, also inside an attribute."""
    return html.escape(printable(text))


@dataclass(frozen=True)
class Figure:
    """An SVG document and the sentence that stands for it."""

    svg: str = field(repr=False)
    description: str

    def _repr_svg_(self) -> str:
        return self.svg

    def save(self, path: Path) -> None:
        """Write the .svg file."""
        if splitext(path)[1].lower() != ".svg":
            raise InputError(f"a figure is SVG, so its file's name must end in .svg: {path}")
        write_whole(path, self.svg + "\n")


def element(tag: str, content: str = "", **attributes: Any) -> str:
    """Markup; `content` is markup already. An underscore in a name is a hyphen."""
    listed = ""
    for name, value in attributes.items():
        shown = round(value, 2) if isinstance(value, float) else escape(value)
        listed += f' {name.strip("_").replace("_", "-")}="{shown}"'
    return f"<{tag}{listed}>{content}</{tag}>"


def pixels(points: Iterable[tuple[float, float]]) -> str:
    """A list of points, none twice in a row."""
    return " ".join(point for point, _ in groupby(f"{x:.1f},{y:.1f}" for x, y in points))


class Canvas:
    """Shapes and text in pixels, from the top left."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.parts: list[str] = []

    def add(self, tag: str, hint: Any = None, **attributes: Any) -> None:
        """Any shape; `hint` shows when the pointer rests on it."""
        self.parts.append(
            element(tag, "" if hint is None else element("title", escape(hint)), **attributes)
        )

    def box(self, x: float, y: float, width: float, height: float, fill: str, **more: Any) -> None:
        """A rectangle."""
        self.add("rect", x=x, y=y, width=width, height=height, fill=fill, **more)

    def line(
        self, points: Iterable[tuple[float, float]], colour: str, width: float = 1, **more: Any
    ) -> None:
        """A line through some points."""
        self.add(
            "polyline",
            points=pixels(points),
            fill="none",
            stroke=colour,
            stroke_width=width,
            **more,
        )

    def marker(self, x: float, y: float, kind: int, size: float = 4.5, **more: Any) -> None:
        """A circle, square or triangle; shape and colour together tell 21 kinds apart."""
        style = {"fill": PALETTE[kind % len(PALETTE)], "stroke": "white", **more}
        if kind % 3 == 0:
            self.add("circle", cx=x, cy=y, r=size, **style)
        elif kind % 3 == 1:
            self.add("rect", x=x - size, y=y - size, width=2 * size, height=2 * size, **style)
        else:
            corners = [(x, y - 1.3 * size), (x + 1.2 * size, y + size), (x - 1.2 * size, y + size)]
            self.add("polygon", points=pixels(corners), **style)

    def text(
        self,
        x: float,
        y: float,
        text: Any,
        anchor: str = "middle",
        room: float = 1e4,
        short: str | None = None,
        **more: Any,
    ) -> None:
        """A label, centred on y. One that is clipped, or given as `short`, keeps a full hint."""
        shown = short or clipped(text, room)
        hint = "" if shown == printable(text) else element("title", escape(text))
        self.parts.append(
            element(
                "text", escape(shown) + hint, x=x, y=y + 0.35 * FONT, text_anchor=anchor, **more
            )
        )

    def legend(self, entries: Sequence[tuple[Any, int | dict[str, Any]]]) -> None:
        """Labels below everything else, wrapped: each with a kind of marker or a line's style."""
        x, y = 12.0, self.height + 6
        labels = shortened([label for label, _ in entries], self.width - 60)
        for (label, style), shown in zip(entries, labels):
            if x > 12 and x + 26 + text_width(shown) > self.width:
                x, y = 12.0, y + LINE + 2
            if isinstance(style, int):
                self.marker(x + 12, y, style)
            else:
                self.line([(x, y), (x + 20, y)], **style)
            self.text(x + 26, y, label, "start", short=shown)
            x += 36 + text_width(shown)
        self.height = y + 14

    def note(self, text: str) -> None:
        """Grey lines below everything else."""
        for line in wrap(text, int((self.width - 16) / (0.56 * FONT))):
            self.text(12, self.height + 6, line, "start", fill=GREY)
            self.height += LINE + 2

    def figure(self, description: str) -> Figure:
        """The finished drawing, on white so that it also reads on a dark page."""
        width, height = round(self.width), round(self.height)
        background = element("rect", width=width, height=height, fill="white")
        svg = element(
            "svg",
            element("desc", escape(description)) + background + "".join(self.parts),
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {width} {height}",
            width=width,
            height=height,
            role="img",
            aria_label=description,
            font_family="Helvetica, Arial, sans-serif",
            font_size=FONT,
            fill=INK,
        )
        return Figure(svg, description)
