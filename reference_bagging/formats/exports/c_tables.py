"""Lists of numbers and texts as constant C tables, each in the narrowest type that holds it.

Users' text appears only in string literals, with every unusual byte in octal.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import isinf
from typing import Any

from .nodes import nearest_float32
from .source import filled

PLAIN_BYTES = frozenset(range(32, 127)) - frozenset(b'"\\?')  # two ? would start a trigraph
POINTER = 4  # bytes, on a 32-bit board
A_LINE = 16  # entries


def c_text(value: object) -> str:
    """A string literal, in UTF-8."""
    data = str(value).encode(errors="surrogatepass")
    return '"' + "".join(chr(b) if b in PLAIN_BYTES else f"\\{b:03o}" for b in data) + '"'


def c_real(number: float, float32: bool) -> str:
    """A literal with enough digits to name one value. C++ before 2017 has no hexadecimal form."""
    if isinf(number):
        return "INFINITY" if number > 0 else "-INFINITY"
    if float32:
        return repr(float(f"{nearest_float32(number):.9g}")) + "f"
    return repr(float(number))


def index_size(largest: int) -> int:
    """The bytes of the narrowest unsigned type that holds a number."""
    return next(size for size in (1, 2, 4, 8) if largest < 256**size)


def index_type(largest: int) -> str:
    """That type's name."""
    return f"uint{8 * index_size(largest)}_t"


def starts_of(lists: Iterable[Sequence[Any]]) -> list[int]:
    """Where each list starts when they are laid end to end, and then where the last one ends."""
    return [0, *accumulate(map(len, lists))]


def initialiser(literals: Sequence[str]) -> str:
    """The lines between an array's braces. C has no empty arrays."""
    lines = [",".join(literals[at : at + A_LINE]) for at in range(0, len(literals), A_LINE)]
    return "    " + (",\n    ".join(lines) or "0")


class Tables:
    """The text of some tables, each with a function that reads it, and their size in bytes."""

    def __init__(self, prefix: str, float32: bool) -> None:
        self.prefix, self.float32 = prefix, float32
        self.real, self.real_size = ("float", 4) if float32 else ("double", 8)
        self.text, self.size = "", 0

    def integers(self, name: str, values: Sequence[int]) -> None:
        """Add a table of whole numbers from 0 up."""
        largest = max(values, default=0)
        self._add(name, index_type(largest), index_size(largest), list(map(str, values)))

    def reals(self, name: str, values: Sequence[float]) -> None:
        """Add a table of floats or doubles."""
        self._add(name, self.real, self.real_size, [c_real(x, self.float32) for x in values])

    def shared_reals(self, name: str, values: Sequence[float], at: str) -> str:
        """Add numbers, storing each once if that saves room. Gives the C that reads entry `at`."""
        places = {value: place for place, value in enumerate(sorted(set(values)))}
        saved = (len(values) - len(places)) * self.real_size
        if saved <= len(values) * index_size(len(places) - 1):
            self.reals(name, values)
            return f"{self.prefix}_{name}({at})"
        self.reals(name, list(places))
        self.integers(f"{name}_place", [places[value] for value in values])
        return f"{self.prefix}_{name}({self.prefix}_{name}_place({at}))"

    def texts(self, values: Sequence[object]) -> str:
        """The initialiser of an array of strings, which the template declares."""
        self.size += sum(POINTER + len(str(v).encode(errors="replace")) + 1 for v in values)
        return initialiser(list(map(c_text, values)))

    def _add(self, name: str, kind: str, size: int, literals: Sequence[str]) -> None:
        values = {"prefix": self.prefix, "name": name, "type": kind}
        self.text += filled("c.template", ["table"], {**values, "entries": initialiser(literals)})
        self.size += size * len(literals)
