"""A linear fit in exact arithmetic: the stable learner that trees are compared with."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from operator import mul

from ..core.table import Row
from ..engine import api as engine

Matrix = list[list[Fraction]]


def slopes(rows: Sequence[Row], y: Sequence[float]) -> list[Fraction]:
    """The slopes of the best plane through the means.

    [least-squares] the shortest b with G b = t, where G = X'X and t = X'y for centred X and y
    """
    columns = list(map(engine.as_integers, [*zip(*rows), y]))
    equations = [
        [Fraction(len(a) * sum(map(mul, a, b)) - sum(a) * sum(b), c * d) for b, d in columns]
        for a, c in columns[:-1]
    ]
    found, is_unique = solution(equations)
    if is_unique:
        return found
    squared = [[dot(row, other[:-1]) for other in equations] + row[-1:] for row in equations]
    weights = solution(squared)[0]
    return [dot(row, weights) for row in equations]


def dot(first: list[Fraction], second: list[Fraction]) -> Fraction:
    """The sum of products, over the shorter of the two.

    [least-squares] b = G z, for any z with G G z = t
    """
    return sum(map(mul, first, second), Fraction(0))


def solution(augmented: Matrix) -> tuple[list[Fraction], bool]:
    """A solution by Gaussian elimination, and whether it is the only one.

    In such a matrix a zero on the diagonal means a zero row, so no rows need swapping.

    [least-squares] G b = t
    """
    rows = list(augmented)
    for k in range(len(rows)):
        if pivot := rows[k][k]:
            top = [value / pivot for value in rows[k]]
            rows = [[a - row[k] * b for a, b in zip(row, top)] if row[k] else row for row in rows]
            rows[k] = top
    return [row[-1] for row in rows], all(row[k] for k, row in enumerate(rows))
