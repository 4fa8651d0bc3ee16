"""Which kind of column some cells make. Python objects and CSV files go by the same rules."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import inf
from typing import Any

from .cells import BOOLEANS, FEW, MISSING, CellError, is_gap, is_scalar, plain
from .columns import Column, sorted_levels
from .dates import date_parts
from .numerals import clashing_units, has_leading_zero, is_digits, is_number, plain_numbers

RANGE = r"[<>≤≥]=? ?\d+|\d+ ?(\+|(- ?|to )\d+|(or )?(more|less|fewer)|plus)"  # 3+, <5, 10-19


def text_kind(texts: Sequence[str]) -> str:
    """The kind of a column of stripped text.

    A few stray words do not change the kind, so that reading the column then refuses them.
    """
    if plain_numbers(texts):
        return "category" if are_codes(set(texts)) else "number"
    counts = {text: count for text, count in Counter(texts).items() if not is_gap(text)}
    if not counts:
        return "number" if MISSING.issuperset(texts) else "category"
    if all(text.lower() in BOOLEANS for text in counts):
        return "boolean"
    numbers = set(filter(is_number, counts))
    if is_most(numbers, counts):
        words = {text: count for text, count in counts.items() if text not in numbers}
        return "category" if are_codes(numbers) or are_levels(numbers, words) else "number"
    dates = set(filter(date_parts, counts))
    full_dates = [text for text in dates if len(text) > len("2011-12")]  # that may be a season
    return "date" if len(dates) == len(counts) or is_most(full_dates, counts) else "category"


def is_most(some: Iterable[str], counts: Mapping[str, int]) -> bool:
    """Whether some texts fill half of the cells, or are most of the different values."""
    filled = [counts[text] for text in some]
    return 2 * sum(filled) >= sum(counts.values()) or 2 * len(filled) > len(counts)


def are_codes(numbers: set[str]) -> bool:
    """Whether reading different texts as numbers would drop leading zeros or merge long ones."""
    padded = [text for text in numbers if text[0] == "0" and has_leading_zero(text)]
    long = [text for text in numbers if len(text) > 15 and is_digits(text)]
    if padded and not any("." in text or "," in text for text in numbers):
        return True
    return len(set(map(float, long))) < len(long)


def are_levels(numbers: set[str], words: Mapping[str, int]) -> bool:
    """Whether the words among whole numbers are meant, and not mistakes."""
    if not words or not all(is_digits(text.removeprefix("-")) for text in numbers):
        return False
    if len(words) >= max(3, len(numbers) / 10):  # too many to be slips, as in ticket numbers
        return True
    meant = all(count > 1 or re.fullmatch(RANGE, word) for word, count in words.items())
    return meant and len(numbers) <= FEW


def check_units(texts: Sequence[str]) -> None:
    """Refuse a column of numbers that are in different units."""
    joined = "".join(texts)
    if any(sign in joined for sign in "%$€£¥") and (pair := clashing_units(dict.fromkeys(texts))):
        raise CellError(f"{pair[0]!r} and {pair[1]!r} are in different units", "categorical")


def level_of(value: Any) -> Any:
    """A plain value as a level. What JSON cannot hold, such as an interval, is kept as its text."""
    return value if is_scalar(value) and value not in (-inf, inf) else str(value)


def category(cells: Iterable[Any], declared: bool) -> Column:
    """A category of the cells. If the user `declared` it, even NA is a level."""
    gaps = {""} if declared else MISSING
    levels = []
    for value in map(plain, cells):
        if isinstance(value, str):
            levels += [] if value.strip() in gaps else [value]
        elif declared and value is not None and not isinstance(value, (list, dict, set, complex)):
            levels.append(level_of(value))
    return Column("category", sorted_levels(levels))


def ordered(levels: Iterable[Any]) -> Column:
    """An ordered category with all of these levels, whether or not training meets each."""
    distinct = {str(level): level for level in map(level_of, map(plain, levels))}
    return Column("ordered", tuple(distinct.values()))
