"""Quick figures for the nodes of another library's tree. They only tell an audit where to look."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import accumulate
from math import fsum, log2

from ..core.bootstrap import Bag
from .api import as_integers

FEW_ROWS = 8


class Review:
    """Sums in whole numbers over one bag. A node is given as its row numbers."""

    def __init__(self, y: Sequence[float], bag: Bag, criterion: str) -> None:
        self.y, self.bag, self.criterion = y, bag, criterion
        self.times = bag.__getitem__
        if criterion == "squared_error":
            numerators, self.denominator = as_integers(y)
            self.term = [times * value for times, value in zip(bag, numerators)].__getitem__

    def mean(self, rows: Collection[int]) -> float:
        """[leaf] The value of a regression leaf."""
        return sum(map(self.term, rows)) / (sum(map(self.times, rows)) * self.denominator)

    def gain(self, left: Collection[int], right: Collection[int]) -> Fraction:
        """[gain] Exact, except for entropy, which is as near as doubles come."""
        a, b = sum(map(self.times, left)), sum(map(self.times, right))
        if self.criterion == "squared_error":
            lead = sum(map(self.term, left)) * b - sum(map(self.term, right)) * a
            return Fraction(lead * lead, a * b * (a + b) * self.denominator**2)
        lefts, rights = self.counts(left), self.counts(right)
        if self.criterion == "gini":
            leads = [lefts[k] * b - rights[k] * a for k in {*lefts, *rights}]
            return Fraction(sum(lead * lead for lead in leads), a * b * (a + b))
        bits = [
            count * log2(count * (a + b) / ((lefts[k] + rights[k]) * size))
            for side, size in ((lefts, a), (rights, b))
            for k, count in list(side.items())
            if count
        ]
        return Fraction(fsum(bits))

    def counts(self, rows: Collection[int]) -> dict[float, int]:
        """[totals] The draws of each class."""
        counts: dict[float, int] = defaultdict(int)
        y, bag = self.y, self.bag
        for row in rows:
            counts[y[row]] += bag[row]
        return counts

    def is_ideal(self, left: Collection[int], right: Collection[int]) -> bool:
        """[gain] Whether it is quick to see that no division of these rows can gain more."""
        target = self.y.__getitem__
        if len({*map(target, left)}) == len({*map(target, right)}) == 1:
            return True
        if self.criterion != "squared_error" or len(left) + len(right) > FEW_ROWS:
            return False
        rows = sorted([*left, *right], key=target)  # the best division is a cut of this order
        sizes, sums = (list(accumulate(map(part, rows))) for part in (self.times, self.term))
        n, total, size = sizes.pop(), sums.pop(), sum(map(self.times, left))
        lead, balance = (sum(map(self.term, left)) * n - total * size) ** 2, size * (n - size)
        return all(
            (part * n - total * k) ** 2 * balance <= lead * k * (n - k)
            for k, part in zip(sizes, sums)
        )
