"""A self-contained HTML page, and the pieces that the report and the lesson share."""

from __future__ import annotations

import html
from collections.abc import Sequence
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


def scrolling(content: str, tag: str = "div") -> str:
    """Something that may be wider than a phone, and can then be scrolled by keyboard too."""
    return element(tag, content, class_="scroll", tabindex=0)


def figure_html(figure: Figure, caption: str = "", wide: bool = False) -> str:
    """A figure that shrinks to fit or, if `wide`, scrolls instead."""
    below = element("figcaption", escape(caption)) if caption else ""
    return element(
        "figure", (scrolling(figure.svg) if wide else figure.svg) + below, class_="wide" * wide
    )


def table_html(rows: Sequence[Sequence[Any]], header: bool = True) -> str:
    """The first column names each row; with `header`, the first row names each column."""
    lines = [
        element(
            "tr",
            "".join(
                element("th" if not across or (header and not down) else "td", escape(cell))
                for across, cell in enumerate(row)
            ),
        )
        for down, row in enumerate(rows)
    ]
    return scrolling(element("table", "".join(lines), class_="numbers" if header else "facts"))


def code_html(text: str) -> str:
    """Lines kept as they are."""
    return scrolling(html.escape(text), "pre")
