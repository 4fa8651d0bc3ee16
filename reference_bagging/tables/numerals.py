"""Numbers as people write them: with either decimal mark, thousands, a currency or a percentage."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from math import isfinite, isinf
from reprlib import repr as brief

from .cells import BOOLEANS, CellError, is_gap

MARKS = ".,"
SPACES = " \u00a0\u202f'\u2019"  # between groups of thousands
PLAIN = frozenset("-+0123456789.eE")


@cache
def number_pattern(mark: str) -> re.Pattern[str]:
    """A number with this decimal mark, perhaps with a currency or percent sign."""
    grouping = MARKS.replace(mark, "") + SPACES
    return re.compile(
        rf"(?P<sign>[-+\u2212]?)(?P<currency>[$€£¥]?) ?(?P<sign2>-?)(?=[{mark}]?[0-9])"
        rf"(?P<digits>[1-9][0-9]{{0,2}}(?:[{grouping}][0-9]{{3}})+|[0-9]*)"
        rf"(?:[{mark}](?P<part>[0-9]*))?(?:[eE](?P<power>[-+]?[0-9]{{1,5}}))?\s?(?P<unit>[%€]?)"
    )


def number_match(mark: str, text: str) -> re.Match[str] | None:
    """The parts of a number. Accountants write minus five dollars as ($5)."""
    if text.endswith(")"):
        text = re.sub(r"^(?:\(([$€£¥])|([$€£¥]) *\()(.*)\)$", r"-\1\2\3", text)
    return number_pattern(mark).fullmatch(text)


def value_with(mark: str, text: str) -> float | None:
    """The text's value if it is a number under this decimal mark."""
    match = number_match(mark, text)
    if not match:
        return None
    sign = "-" if match["sign2"] or match["sign"] not in ("", "+") else ""
    power = int(match["power"] or 0) - (2 if match["unit"] == "%" else 0)
    return float(f"{sign}{re.sub('[^0-9]', '', match['digits'])}.{match['part'] or 0}e{power}")


def is_number(text: str) -> bool:
    """Whether the text is a number under either mark."""
    return bool(number_match(".", text) or number_match(",", text))


def is_digits(text: str) -> bool:
    """Whether the text is only the digits 0 to 9, and few enough of them to convert quickly."""
    return text.isascii() and text.isdigit() and len(text) < 300


def has_leading_zero(text: str) -> bool:
    """Whether the text is a code such as 007, which no one writes for an amount."""
    return len(text) > 1 and text[0] == "0" and is_digits(text)


def exact_number(text: str) -> float | None:
    """A number as programs write it. A whole one is an int, so that it keeps every digit."""
    if is_digits(text.removeprefix("-")):
        return int(text)
    numbers = plain_numbers([text])
    return numbers[0] if numbers else None


def plain_numbers(texts: Sequence[str]) -> list[float] | None:
    """The quick way, for texts that are all finite numbers as programs write them."""
    if not PLAIN.issuperset("".join(texts)):
        return None
    try:
        numbers = list(map(float, texts))
    except ValueError:
        return None
    return numbers if isfinite(sum(numbers)) else None


def clashing_units(texts: Iterable[str]) -> tuple[str, str] | None:
    """Two numbers that cannot be compared, such as 5% and $20. A currency sign may be left off."""
    examples: dict[str, str] = {}
    for text in texts:
        match = number_match(".", text) or number_match(",", text)
        if match and re.search("[1-9]", text):  # zero is zero in any unit
            examples.setdefault(match["currency"] + match["unit"], text)
    if "%" not in examples:
        examples.pop("", None)
    clashing = list(examples.values())
    return (clashing[0], clashing[1]) if len(clashing) > 1 else None


@dataclass
class NumberReader:
    """Reads a table's numbers with one decimal mark, which the first clear case settles."""

    mark: str | None = None
    point_is_usual: bool = True  # whether 1.234 is a fraction when nothing else settles the mark

    def learn(self, texts: Iterable[str]) -> None:
        """Settle the mark from a number that can be read only one way, if there is one."""
        for text in () if self.mark else texts:
            if "." in text or "," in text:
                marks = [mark for mark in MARKS if number_match(mark, text)]
                if len(marks) == 1:
                    self.mark = marks[0]
                    return

    def quickly(self, texts: Sequence[str]) -> list[float] | None:
        """All the texts at once if they are plain numbers; otherwise None."""
        if self.mark == "," and not any("." in text for text in texts):
            texts = [text.replace(",", ".") for text in texts]
        elif self.mark != "." and any("." in text for text in texts):
            return None
        return plain_numbers(texts)

    def read(self, text: str) -> float | None:
        """One cell of a column of numbers or booleans; None if it is missing."""
        if is_gap(text):
            return None
        if text.lower() in BOOLEANS:
            return BOOLEANS[text.lower()]
        self.learn([text])
        point, comma = value_with(".", text), value_with(",", text)
        if self.mark is None and point != comma:
            if "," in text or not self.point_is_usual:
                raise CellError(f"{text!r} could be {point:g} or {comma:g}", "decimal")
            self.mark = "."
        value = comma if self.mark == "," else point
        if value is None and is_number(text):
            raise CellError(f"{brief(text)} does not use this table's decimal mark, {self.mark!r}")
        if value is None or isinf(value):
            raise CellError(f"{brief(text)} is not a finite number", "categorical")
        return value
