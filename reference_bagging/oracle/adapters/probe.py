"""Recovers the bags that a library hides, by fitting it again on the rows' own numbers.

With the same seed and number of rows, the library draws the same bags. If x and y are both the
row's number, a full tree gives each drawn row a leaf, whose value names it and whose size counts
its draws.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .common import Json, Listing

BLOCK = 1000  # rows numbered in one fit; float32 sums cannot tell many more apart
ELSEWHERE = -1000.0  # the number of every other row, far enough away to get a leaf of its own
Leaves = Iterable[tuple[float, float]]  # a tree's leaves, each as its value and its draws


def recovered_bags(
    n_rows: int, sizes: Sequence[int | None], fit: Callable[[list[float]], Iterable[Leaves]]
) -> list[bytearray] | None:
    """Each tree's bag; None unless all come out cleanly, and with the `sizes` that are known."""
    bags = [bytearray(n_rows) for _ in sizes]
    for start in range(0, n_rows, BLOCK):
        count = min(BLOCK, n_rows - start)
        numbers = [ELSEWHERE] * n_rows
        numbers[start : start + count] = map(float, range(1, count + 1))
        for bag, leaves in zip(bags, fit(numbers)):
            for value, draws in leaves:
                if abs(value - ELSEWHERE) < 0.01:
                    continue
                if not 0.99 < value < count + 0.01 or abs(value - round(value)) > 0.01:
                    return None
                bag[start + round(value) - 1] = round(draws)
    agree = all(size in (None, sum(bag)) for size, bag in zip(sizes, bags))
    return bags if agree else None


def with_bags(dump: Json, bags: Sequence[Any] | None, sampling: Json, each: Listing) -> Json:
    """The dump with its bags and how they were drawn, or else marked as hiding them."""
    if bags is None:
        reason = "the bags, which a probe fit did not recover; were X and y the training data?"
        settings = {**dump["settings"], "sampling": "hidden"}
        return {**dump, "settings": settings, "unchecked": [*dump.get("unchecked", ()), reason]}
    listing = each(lambda tree: list(bags[tree]), len(bags))
    return {**dump, "settings": {**dump["settings"], **sampling}, "bags": listing}
