"""Exact gains, with all the totals of some draws held in one integer.

The lowest 32 bits of a *total* count its draws. Above them lies the sum of y as a whole number or,
for classes, a lane of 32 bits for each class's count. Totals add and subtract as integers do.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import compress
from math import prod
from struct import Struct

from ..core.logarithms import LOG_UNIT, log2_of_product, prime_factors
from ..core.table import Table
from .sums import as_integers, quotient

LANE = 32
DRAWS: int = 2**LANE - 1  # total & DRAWS is the number of draws
Halves = tuple[int, int]  # the total of one side of a cut, and that of the whole node


class Measure:
    """What one criterion needs to know about the targets."""

    is_tame = True  # whether every impurity lies well within the range of doubles
    doubt = 0.0  # how far a rounded gain may lie under another, and yet be the larger
    units: list[int]  # for each row, the total of one draw; they sort as y does
    y: list[float]  # for each row and the stand-in, y as the screens want it
    labels: list[int] | None = None  # and its class

    def ratio(self, part: int, total: int) -> tuple[int, int]:
        """The gain of cutting `part` from `total`, as a numerator and a denominator."""
        raise NotImplementedError

    def mean(self, total: int) -> float | None:
        """The mean of the screens' y; None unless one number can stand for a target."""
        raise NotImplementedError

    def gain(self, part: int, total: int) -> float:
        """The gain as a tree reports it."""
        return quotient(*self.ratio(part, total))

    def compare(self, first: Halves, second: Halves) -> int:
        """A number with the sign of the first gain less the second."""
        (a, b), (c, d) = self.ratio(*first), self.ratio(*second)
        return a * d - c * b


class SquaredError(Measure):
    def __init__(self, y: Sequence[float]) -> None:
        numerators, self.denominator = as_integers(y)
        self.units = [(numerator << LANE) + 1 for numerator in numerators]
        self.gain_unit: int = self.denominator**2 << 2 * LANE
        # The screen's y is measured from the median, on a scale at which no square overflows.
        self.median = sorted(numerators)[len(y) // 2]
        widest = max(max(numerators) - self.median, self.median - min(numerators))
        self.scale = 1 << max(0, widest.bit_length() - 400)
        self.is_tame = max(widest, self.denominator).bit_length() < 400
        self.exact_unit: float = 1 / self.denominator**2 if self.is_tame else 0.0
        self.y = [(numerator - self.median) / self.scale for numerator in numerators] + [0.0]

    def ratio(self, part: int, total: int) -> tuple[int, int]:
        size, draws = part & DRAWS, total & DRAWS
        gap = part * draws - total * size
        return gap * gap, size * (draws - size) * draws * self.gain_unit

    def mean(self, total: int) -> float:
        draws = total & DRAWS
        return ((total >> LANE) - self.median * draws) / (self.scale * draws)

    def gain(self, part: int, total: int) -> float:
        size, draws = part & DRAWS, total & DRAWS  # `ratio` again, since every branch comes here
        gap = part * draws - total * size >> LANE
        if self.exact_unit:  # to scale by a power of two rounds nothing
            return gap * gap / (size * (draws - size) * draws) * self.exact_unit
        return super().gain(part, total)


class Gini(Measure):
    def __init__(self, y: Sequence[float], n_classes: int) -> None:
        self.n_classes = n_classes
        self.labels: list[int] = [*map(int, y), 0]
        self.y = list(map(float, self.labels))
        self.class_units = [(1 << LANE * (label + 1)) + 1 for label in range(n_classes)]
        self.units = [self.class_units[label] for label in self.labels[:-1]]
        self.reader = Struct(f"<4x{n_classes}I")

    def counts(self, total: int) -> tuple[int, ...]:
        """The draws of each class."""
        return self.reader.unpack(total.to_bytes(self.reader.size, "little"))

    def has_two_classes(self, total: int, low: int, high: int) -> bool:
        """Whether a total's lowest and highest classes are its only ones."""
        if self.n_classes == 2 or low == high:
            return True
        return (total >> LANE * (low + 1) & DRAWS) + (total >> LANE * (high + 1)) == total & DRAWS

    def mean(self, total: int) -> float | None:
        high = total.bit_length() - 1 & -LANE  # where the highest class is counted
        n_high, draws = total >> high, total & DRAWS
        rest = total - (n_high << high)
        low = rest.bit_length() - 1 & -LANE
        if n_high + (rest >> low) < draws:
            return None
        return (n_high * high + (draws - n_high) * low) / (LANE * draws) - 1.0

    def ratio(self, part: int, total: int) -> tuple[int, int]:
        size, draws = part & DRAWS, total & DRAWS
        if self.n_classes == 2:
            gap = (part >> 2 * LANE) * draws - (total >> 2 * LANE) * size
            return 2 * gap * gap, size * (draws - size) * draws
        squares, counts = 0, self.counts(total)
        for some, every in zip(compress(self.counts(part), counts), filter(None, counts)):
            gap = some * draws - every * size
            squares += gap * gap
        return squares, size * (draws - size) * draws


class Entropy(Gini):
    doubt = 2.0**-60

    def mean(self, total: int) -> None:
        return None

    def signed_counts(self, part: int, total: int) -> tuple[list[int], list[int]]:
        """The counts c whose c log c a gain adds, and those whose c log c it takes away."""
        rest = total - part
        added = [total & DRAWS, *filter(None, self.counts(part) + self.counts(rest))]
        return added, [part & DRAWS, rest & DRAWS, *filter(None, self.counts(total))]

    def ratio(self, part: int, total: int) -> tuple[int, int]:
        added, taken = self.signed_counts(part, total)
        return sum(map(times_log, added)) - sum(map(times_log, taken)), LOG_UNIT

    def compare(self, first: Halves, second: Halves) -> int:
        difference = self.ratio(*first)[0] - self.ratio(*second)[0]
        if abs(difference) >= LOG_UNIT >> 64:
            return difference
        (a, b), (c, d) = self.signed_counts(*first), self.signed_counts(*second)
        powers: dict[int, int] = {}
        for sign, counts in (1, a + d), (-1, b + c):
            for count in counts:
                for prime in primes_of(count):
                    powers[prime] = powers.get(prime, 0) + sign * count
        above: int = prod(prime**power for prime, power in powers.items() if power > 0)
        below: int = prod(prime**-power for prime, power in powers.items() if power < 0)
        return above - below


primes_of = lru_cache(maxsize=2**16)(prime_factors)


@cache
def prime_log(prime: int) -> int:
    """[logarithm] L(prime)."""
    return int(log2_of_product(Counter([prime])) * LOG_UNIT)


@lru_cache(maxsize=2**16)
def times_log(count: int) -> int:
    """[logarithm] count L(count)."""
    return count * sum(map(prime_log, primes_of(count)))


def measures_for(table: Table) -> dict[str, Measure]:
    """[packed-totals] The measure that each criterion means for this table's targets."""
    if not table.n_classes:
        return dict.fromkeys(["squared_error", "gini", "entropy"], SquaredError(table.y))
    gini, entropy = Gini(table.y, table.n_classes), Entropy(table.y, table.n_classes)
    return {"squared_error": gini, "gini": gini, "entropy": entropy}
