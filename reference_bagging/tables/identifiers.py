"""Columns of a file that name or count its rows. A forest would learn the rows' order from them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .cells import FEW, MISSING, mostly_distinct
from .header import YEARS
from .numerals import is_digits

COUNTS_ROWS = "it counts the rows"
# A "heat index" is a measurement, so some words count only as the whole name.
WHOLE_NAMES = {"#", "index", "idx", "row", "rowid", "rowname", "rownames", "obs"}
LAST_WORDS = {"id", "no", "nr", "num", "number", "key", "code", "serial", "ticket", "account"}


def why_left_out(name: str, texts: Sequence[str], kind: str) -> str | None:
    """Why a column is not worth learning from, or None if it is."""
    present = [text for text in texts if text not in MISSING]
    if not present:
        return "it is empty"
    if re.fullmatch(r"(Unnamed: \d+)?", name):
        return "it has no name, like a row index"
    distinct = len(set(present))
    if kind == "category" and mostly_distinct(distinct, len(present)):
        return f"its {distinct} different texts suggest identifiers, or amounts with a unit"
    digits = (text.removesuffix(".0") for text in present)  # as pandas writes a column with gaps
    if kind in ("number", "category") and all(map(is_digits, digits)):
        if names_an_identifier(name) and distinct > max(2, len(present) / 2):
            return f"its name and its {distinct} different numbers suggest identifiers"
        if counts_rows([int(text.removesuffix(".0")) for text in present]):
            return COUNTS_ROWS
    return None


def names_an_identifier(name: str) -> bool:
    """Whether a name is like id, PassengerId, id_client or "Order no."."""
    words = re.findall(r"[^\W_]+|#", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]
    return "".join(words) in WHOLE_NAMES or words[0] == "id" or words[-1] in LAST_WORDS


def counts_rows(numbers: list[int]) -> bool:
    """Whether the numbers rise by one from row to row, too many for chance, and are not years."""
    first, last = numbers[0], numbers[0] + len(numbers) - 1
    are_years = first in YEARS and last in YEARS
    return len(numbers) > FEW and not are_years and numbers == list(range(first, last + 1))
