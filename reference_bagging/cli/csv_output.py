"""Lines of CSV in which users' text stays text."""

from __future__ import annotations

import io
import re
import sys
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from ..formats.text import printable
from ..tables.numerals import is_number


def csv_text(lines: Iterable[Iterable[Any]]) -> str:
    """Some lines, each with its line end."""
    return "".join(",".join(map(cell, line)) + "\n" for line in lines)


def print_csv(pieces: Iterable[str]) -> None:
    """Write to standard output in UTF-8, whatever the terminal's own encoding."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.stdout.writelines(pieces)


def cell(value: Any) -> str:
    """A number as it is; text made safe."""
    return text_cell(value) if isinstance(value, str) else "" if value is None else repr(value)


@lru_cache(maxsize=4096)
def text_cell(text: str) -> str:
    """Text on one line, which no spreadsheet takes for a formula, whatever its separator."""
    text = re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029]", lambda match: printable(match[0]), text)
    if text.strip("+-") and not is_number(text):  # signs alone, or a number, can run nothing
        text = re.sub(r"""(^|;)(?=[\s"]*[-=+@\uff1d\uff0b\uff0d\uff20])""", r"\1'", text)
    return '"' + text.replace('"', '""') + '"' if re.search('[",;]|^$', text) else text
