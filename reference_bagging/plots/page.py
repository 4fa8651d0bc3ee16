"""A self-contained HTML page, and the pieces that the report and the lesson share."""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

from ..formats.files import Path, write_whole
from .drawing import Figure, element, escape

# Even if text did slip through as markup, the browser would load nothing.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:"


@dataclass(frozen=True)
class Page:
    """One HTML document."""

    title: str
    html: str = field(repr=False)

    def save(self, path: Path) -> None:
        """Write the .html file."""
        write_whole(path, self.html)


def resource(name: str) -> str:
    """A text file that ships beside this module."""
    return (files(__package__) / name).read_text(encoding="utf-8")


def page(title: str, body: str) -> Page:
    """`body` is markup."""
    return Page(
        title,
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        f'<link rel="icon" href="data:,">{element("title", escape(title))}\n'
        f"<style>\n{resource('page.css')}</style></head>\n"
        f"<body><main>{element('h1', escape(title))}\n{body}</main></body></html>\n",
    )


def paragraph(text: str, **attributes: Any) -> str:
    """Plain text."""
    return element("p", escape(text), **attributes)


def side_by_side(parts: Iterable[str]) -> str:
    """Two abreast, or one above the other on a phone."""
    return element("div", "".join(parts), class_="pair")


def folded(title: str, content: str) -> str:
    """Markup that shows when its title is clicked."""
    return element("details", element("summary", escape(title)) + content, class_="plain")


def scrolling(content: str) -> str:
    """Something that may be wider than a phone, and can then be scrolled by keyboard too."""
    return element("div", content, class_="scroll", tabindex=0)


def figure_html(figure: Figure, caption: str = "") -> str:
    """A figure that shrinks to fit."""
    return element("figure", figure.svg + (caption and element("figcaption", escape(caption))))


def row_name(name: Any) -> str:
    """A row's heading. The span lets a long name wrap instead of pushing the numbers away."""
    return element("th", element("span", escape(name)))


def table_html(rows: Sequence[Sequence[Any]], header: bool = True) -> str:
    """The first column names each row; with `header`, the first row names each column."""
    lines = []
    for down, (name, *cells) in enumerate(rows):
        tag = "th" if header and down == 0 else "td"
        others = "".join(element(tag, escape(cell)) for cell in cells)
        lines.append(element("tr", row_name(name) + others))
    if header:
        return scrolling(element("table", "".join(lines), class_="numbers"))
    return element("table", "".join(lines), class_="facts")


def code_html(text: str) -> str:
    """Lines that wrap where the screen is narrow, each continuing under its own indent."""
    lines = []
    for line in text.splitlines(keepends=True):
        indent = len(line) - len(line.lstrip(" ")) + 2
        lines.append(element("span", html.escape(line), style=f"--indent: {indent}ch"))
    return element("pre", "".join(lines))
