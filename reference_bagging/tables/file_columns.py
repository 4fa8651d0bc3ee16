"""Whole columns of a training file, from text to values."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from reprlib import repr as brief
from typing import Any

from ..errors import InputError
from .cells import FEW, MISSING, CellError, folded, mostly_distinct
from .columns import Column
from .dates import order_of, read_date
from .kinds import category, check_units
from .numerals import NumberReader, exact_number, is_number
from .records import Records
from .targets import is_continuous


@dataclass
class ColumnReader:
    """Reads columns, and keeps the first problem of each, so that all are reported together."""

    records: Records
    lines: list[int]
    texts: list[Sequence[str]]  # by column
    numbers: NumberReader
    date_order: str | None  # for a column that does not settle its own
    problems: list[str] = field(default_factory=list)

    def feature(self, place: int, kind: str, declared: bool) -> tuple[Column, list[Any]]:
        """A column's description and its values, with None for a missing cell."""
        texts = self.texts[place]
        if kind == "category":
            levels = self.levels(place, declared)
            return category(set(levels), declared=True), levels
        if kind == "date":
            order = self.records.dialect.date_order or order_of(texts) or self.date_order
            return Column(kind, date_order=order), self.each(place, partial(read_date, order=order))
        amounts = self.amounts(place)
        marked = kind == "number" and (self.numbers.mark == "," or "," in "".join(texts))
        return Column(kind, decimal=self.numbers.mark if marked else None), amounts

    def amounts(self, place: int) -> list[Any]:
        """Numbers or booleans."""
        if numbers := self.numbers.quickly(self.texts[place]):
            return numbers
        try:
            check_units(self.texts[place])
        except CellError as error:
            self.problems.append(self.records.located(None, place, error))
            return []
        return self.each(place, self.numbers.read)

    def levels(self, place: int, declared: bool) -> list[Any]:
        """Text as typed. If the user `declared` a category, even NA is a level, and case counts."""
        gaps = {""} if declared else MISSING
        spaced: dict[str, str] = {}
        loose: dict[str, str] = {}

        def level(text: str) -> str | None:
            if text in gaps:
                return None
            text = spaced.setdefault(re.sub(r"\s", " ", text), text)  # spaces all look alike
            first = loose.setdefault(folded(text).removesuffix("."), text)
            if first != text and not declared:  # one level typed twice, or two? Only the user knows
                raise CellError(
                    f"{text!r} differs from {first!r} only in how it is typed; make them the same, "
                    f"or keep them apart with --categorical {self.records.header.names[place]!r}"
                )
            return text

        return self.each(place, level)

    def weights(self, place: int) -> list[float]:
        """A number from 0 up for every row."""

        def weight(text: str) -> float:
            number = self.numbers.read(text) if is_number(text) else None
            if number is None or number < 0:
                raise CellError(f"every row needs a weight from 0 up, not {brief(text)}")
            return number

        return self.each(place, weight)

    def groups(self, place: int) -> list[str]:
        """A label for every row."""
        labels = self.levels(place, declared=True)
        if None in labels:
            error = CellError("every row needs a group")
            self.problems.append(self.records.located(self.lines[labels.index(None)], place, error))
        return labels

    def each(self, place: int, read: Callable[[str], Any]) -> list[Any]:
        """A column with each different text read once; nothing if one of them cannot be."""
        texts, known = self.texts[place], {}
        for text in dict.fromkeys(texts):
            try:
                known[text] = read(text)
            except CellError as error:
                line = self.lines[texts.index(text)]
                self.problems.append(self.records.located(line, place, error))
                return []
        return [known[text] for text in texts]


def task_for(name: str, y: list[Any]) -> str:
    """Text or two values mean classes. A few whole numbers that repeat could mean either."""
    distinct = set(y)
    if isinstance(y[0], str) and mostly_distinct(len(distinct), len(y)):
        raise InputError(
            f"{name!r} has {len(distinct)} different texts, such as {brief(y[0])}. If they are "
            "amounts, write them as plain numbers; if classes, add --task classification"
        )
    if isinstance(y[0], str) or len(distinct) == 2:
        return "classification"
    if len(distinct) <= min(FEW, 2 * len(y) / 3) and all(value % 1 == 0 for value in distinct):
        raise InputError(
            f"{name!r} has {len(distinct)} different whole numbers, which could be classes or "
            "amounts; add --task classification or --task regression"
        )
    return "regression"


def typed_labels(name: str, texts: Sequence[str], numbers: list[float]) -> list[Any]:
    """Classes that read as numbers, in the form that prints as they were typed."""
    values = dict(zip(texts, numbers))
    if is_continuous(set(numbers), len(numbers)):
        raise InputError(
            f"{name!r} is continuous, with {len(set(numbers))} different values that are not all "
            f"whole; use --task regression, or --categorical {name!r} if they really are classes"
        )
    labels: dict[str, Any] = {text: exact_number(text) for text in values}
    if len(set(numbers)) < len(values):  # one class is typed in two ways, such as 1 and 1.0
        labels = {text: int(value) if value % 1 == 0 else value for text, value in values.items()}
    elif any(str(label) != text for text, label in labels.items()):  # such as +1 or 2.50
        return list(texts)
    return [labels[text] for text in texts]
