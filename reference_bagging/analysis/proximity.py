"""How alike a forest finds two rows, and which rows are like no others."""

from __future__ import annotations

__lazy_modules__ = ["statistics"]  # from Python 3.15, it then loads only when it is used

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import chain
from math import fsum
from statistics import median

from ..core.bootstrap import Bag

# These make a median and a mean absolute deviation estimate a normal standard deviation.
MAD_TO_SD, MEAN_TO_SD = 1.4826, 1.2533


def proximities(
    leaves: Sequence[Sequence[int]], bags: Sequence[Bag] | None = None
) -> Iterator[dict[int, float]]:
    """For one row at a time, its proximity to each other row that ever shares its leaf.

    leaves[b][i] is row i's leaf in tree b. With `bags`, a tree judges only its OOB rows.

    [proximity] prox(i, j) = the share of the trees in which rows i and j reach the same leaf
    """
    n_rows = len(leaves[0])
    company: list[list[list[int]]] = [[] for _ in range(n_rows)]  # the rows in each of its leaves
    judges = [0] * n_rows  # bit b says that tree b judges the row
    for member, reached in enumerate(leaves):
        rows_in: dict[int, list[int]] = {}
        for row, leaf in enumerate(reached):
            if bags is None or not bags[member][row]:
                rows_in.setdefault(leaf, []).append(row)
                company[row].append(rows_in[leaf])
                judges[row] |= 1 << member
    for row in range(n_rows):
        meetings = Counter(chain.from_iterable(company[row]))
        del meetings[row]
        if bags is None:
            yield {other: count / len(leaves) for other, count in meetings.items()}
        else:
            yield {
                other: count / bin(judges[row] & judges[other]).count("1")
                for other, count in meetings.items()
            }


def nearest(proximity: dict[int, float], count: int) -> list[tuple[int, float]]:
    """The closest few rows, with their proximities.

    [proximity] a row's nearest rows are those of largest proximity, the lowest row on a tie
    """
    rows = nlargest(count, sorted(proximity), key=proximity.__getitem__)
    return [(row, proximity[row]) for row in rows]


def outlier_scores(by_row: Iterator[dict[int, float]], labels: Sequence[int]) -> list[float]:
    """Breiman's measure of how far each row lies from the rest of its class.

    [outlier-score] raw_i = n / (1 + sum of prox(i, j)^2 over the other rows j of i's class)
    score_i = (raw_i - median) / (1.4826 median |raw - median|), the medians within i's class
    """
    raw, of_class = [], dict[int, list[float]]()
    for label, proximity in zip(labels, by_row):
        squares = [near * near for other, near in proximity.items() if labels[other] == label]
        raw.append(len(labels) / fsum([1, *squares]))
        of_class.setdefault(label, []).append(raw[-1])
    centres = {label: median(values) for label, values in of_class.items()}
    spreads = {label: spread_of(values, centres[label]) for label, values in of_class.items()}
    return [(value - centres[label]) / spreads[label] for value, label in zip(raw, labels)]


def spread_of(values: Sequence[float], centre: float) -> float:
    """The unit of a class's scores. In a cleanly separated class, most values are equal.

    [outlier-score] if that denominator is 0, take 1.2533 mean |raw - median|; if that is 0 too, 1
    """
    distances = [abs(value - centre) for value in values]
    return MAD_TO_SD * median(distances) or MEAN_TO_SD * (fsum(distances) / len(values)) or 1.0
