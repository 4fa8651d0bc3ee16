"""Checked access to parsed JSON: every complaint says where in the document it is."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from math import isfinite
from reprlib import repr as brief
from typing import Any, TypeVar

from ..errors import InputError

T = TypeVar("T")


@dataclass
class Field:
    """A value and its place, such as dump.forest.trees[3].left."""

    value: Any
    place: str

    def error(self, problem: str) -> InputError:
        """An error about this value."""
        return InputError(f"{self.place} {problem}")

    def wrong(self, expected: str) -> InputError:
        """An error for a value of the wrong kind."""
        if self.value is None:
            return self.error(f"is missing; it must be {expected}")
        return self.error(f"must be {expected}, not {brief(self.value)}")

    def __getitem__(self, key: str) -> Field:
        return Field(self.mapping().get(key), f"{self.place}.{key}")

    def mapping(self, known: Collection[str] | None = None) -> dict[str, Any]:
        """An object. A key outside `known` is refused, since it might change the meaning."""
        if not isinstance(self.value, dict):
            raise self.wrong("an object")
        for key in self.value if known is not None else ():
            if key not in (known or ()):
                raise self.error(f"has {brief(key)}, which this version does not model")
        return self.value

    def default(self, value: Any) -> Field:
        """This field, or `value` in its place if it is absent."""
        return Field(value, self.place) if self.value is None else self

    def optional(self, read: Callable[[Field], T]) -> T | None:
        """None if absent, otherwise what `read` makes of it."""
        return None if self.value is None else read(self)

    def listing(self, length: int | None = None) -> list[Any]:
        """An array, of a given length if that is known."""
        if not isinstance(self.value, list):
            raise self.wrong("a list")
        if length is not None and len(self.value) != length:
            raise self.error(f"has {len(self.value)} entries, but must have {length}")
        return self.value

    def items(self, length: int | None = None) -> list[Field]:
        """An array's entries, each with its place."""
        return [Field(item, f"{self.place}[{i}]") for i, item in enumerate(self.listing(length))]

    def whole(self, least: int = 0, most: int = 2**64 - 1) -> int:
        """A whole number, written as one or as text."""
        value = self.value
        if isinstance(value, str) and len(value) <= 20 and value.removeprefix("-").isdecimal():
            value = int(value)
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) is not int or not least <= value <= most:
            raise self.wrong(f"a whole number from {least} to {most}")
        return value

    def wholes(self, length: int | None, least: int, most: int) -> list[int]:
        """An array of whole numbers."""
        values = self.listing(length)
        if set(map(type, values)) == {int} and least <= min(values) and max(values) <= most:
            return values
        return [item.whole(least, most) for item in self.items()]

    def number(self) -> float:
        """A double, written as a number or as text; "Infinity" and "NaN" are allowed."""
        if type(self.value) in (float, int, str):
            try:
                return float(self.value)
            except (ValueError, OverflowError):
                pass
        raise self.wrong("a number")

    def finite(self) -> float:
        """A finite double."""
        if not isfinite(number := self.number()):
            raise self.wrong("a finite number")
        return number

    def numbers(self, length: int | None = None, gap: Any = None) -> list[Any]:
        """An array of doubles, with `gap` for each null."""
        if set(map(type, values := self.listing(length))) <= {float, type(None)}:
            return [gap if value is None else value for value in values]
        return [gap if item.value is None else item.number() for item in self.items()]

    def text(self) -> str:
        """A string."""
        if not isinstance(self.value, str):
            raise self.wrong("text")
        return self.value

    def texts(self) -> list[str]:
        """An array of different strings."""
        texts = [item.text() for item in self.items()]
        if len(set(texts)) < len(texts):
            raise self.error("lists something twice")
        return texts

    def one_of(self, allowed: Sequence[T]) -> T:
        """A value from a short list."""
        if self.value not in allowed:
            raise self.wrong(f"one of {list(allowed)}")
        return allowed[allowed.index(self.value)]

    def expect_format(self, name: str, version: int) -> None:
        """Refuse another kind of file, or a version that this release does not know."""
        if not isinstance(self.value, dict) or self.value.get("format") != name:
            raise self.error(f'is not a {name}: it lacks "format": "{name}"')
        if (found := self["version"].whole()) != version:
            advice = "; upgrade reference_bagging" if found > version else ""
            raise self.error(
                f"has version {found}, but this release reads version {version}{advice}"
            )
