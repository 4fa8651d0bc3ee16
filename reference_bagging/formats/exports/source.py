"""An exported file's fixed text, which comes from a template, and what the file needs to run."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from pkgutil import get_data
from string import Template
from typing import NamedTuple


class Footprint(NamedTuple):
    """Estimates, in bytes, of what an export needs on a board, and the conditions they assume."""

    flash: int
    ram: int
    conditions: str


def filled(template: str, sections: Iterable[str], values: Mapping[str, object]) -> str:
    """Some sections of a template, with a value for each $name. A line `== name` starts one."""
    text = (get_data(__package__, template) or b"").decode().replace("\r\n", "\n")
    _, *pieces = re.split(r"^== (.*)\n", text, flags=re.MULTILINE)
    by_name = dict(zip(pieces[::2], pieces[1::2]))
    return Template("".join(by_name[section] for section in sections)).substitute(values)


def rounded_up(size: int) -> int:
    """An estimate, with no more digits than it deserves."""
    step: int = 10 ** max(1, len(str(size)) - 3)
    return -(-size // step) * step
