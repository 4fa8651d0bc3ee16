"""Notices and progress, on standard error."""

from __future__ import annotations

import sys
from time import monotonic

from ..formats.text import printable


def notice(message: str) -> None:
    """One line that is not part of the result."""
    erase = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(erase + printable(message), file=sys.stderr, flush=True)


class Progress:
    """Silent on short runs; on long ones a line that updates, or a new line now and then."""

    def __init__(self, total: int | str) -> None:
        self.total, self.started = total, monotonic()
        self.due, self.live = self.started + 2, sys.stderr.isatty()

    def __call__(self, done: int) -> None:
        if (now := monotonic()) >= self.due:
            self.due = now + (0.2 if self.live else 10)
            of_total = f" of {self.total}" if isinstance(self.total, int) else ""
            self.show(f"{done}{of_total} trees, {now - self.started:.0f} s")

    def show(self, text: str) -> None:
        """Replace the line on a terminal; add one elsewhere. Empty text clears it."""
        if self.live:
            print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
        elif text:
            notice(text)
