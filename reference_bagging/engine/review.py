"""Quick figures for the nodes of another library's tree. They only tell an audit where to look."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from fractions import Fraction
from math import fsum, log2

from ..core.bootstrap import Bag
from .api import as_integers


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
            for k, count in side.items()
        ]
        return Fraction(fsum(bits))

    def counts(self, rows: Collection[int]) -> Counter[float]:
        """[totals] The draws of each class."""
        counts: Counter[float] = Counter()
        y, bag = self.y, self.bag
        for row in rows:
            counts[y[row]] += bag[row]
        return counts

    def is_ideal(self, left: Collection[int], right: Collection[int]) -> bool:
        """[gain] Whether both sides are pure, so that no cut can gain more."""
        target = self.y.__getitem__
        return len({*map(target, left)}) == len({*map(target, right)}) == 1
