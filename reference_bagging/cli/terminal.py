"""Notices and progress, on standard error."""

from __future__ import annotations

import os
import sys
from time import monotonic
from typing import TextIO

from ..formats.text import printable

ERASE = "\r\x1b[K"


def abandon(stream: TextIO) -> None:
    """Point a stream that cannot be written at nothing, or Python would fail on it at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def on_terminal() -> bool:
    """Whether a person is watching standard error."""
    return sys.stderr is not None and sys.stderr.isatty()


def tell(text: str) -> None:
    """Write to standard error. The work goes on even if nobody is listening."""
    try:
        if sys.stderr is not None:
            print(text, end="", file=sys.stderr, flush=True)
    except OSError:
        abandon(sys.stderr)


def notice(message: str) -> None:
    """One line that is not part of the result."""
    tell(f"{ERASE if on_terminal() else ''}{printable(message)}\n")


class Progress:
    """Silent on short runs; on long ones a line that updates, or a new line now and then."""

    def __init__(self, total: int | str) -> None:
        self.total, self.started = total, monotonic()
        self.due, self.live = self.started + 2, on_terminal()

    def __call__(self, done: int) -> None:
        if (now := monotonic()) >= self.due:
            self.due = now + (0.2 if self.live else 10)
            of_total = f" of {self.total}" if isinstance(self.total, int) else ""
            self.show(f"{done}{of_total} trees, {now - self.started:.0f} s")

    def show(self, text: str) -> None:
        """Replace the line on a terminal; add one elsewhere. Empty text clears it."""
        if self.live:
            tell(ERASE + text)
        elif text:
            notice(text)
