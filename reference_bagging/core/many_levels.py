"""Before it grows, a tree decides how far to trust each category that has many levels.

Some subset of many rare levels fits any targets, even noise. Without this check, a column of
names would win every node and say nothing about a new row.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import isnan

from .impurity import impurity
from .levels import FEW_LEVELS, mean_target
from .rules import Rules
from .splits import candidates
from .table import Sample, Table, totals_by_value, totals_of


def with_safe_categories(root: Sample) -> Table:
    """The table as one tree sees it.

    [many-levels] a category of over 10 levels is cut by subsets if its levels predict;
    otherwise it is ignored if it is an identifier; otherwise it is cut in sorted order
    """
    table, by_subsets, ignored = root.table, set(), set()
    # Each row counts once, or it would vouch for its own copy.
    distinct = Sample(replace(table, categories=frozenset()), dict.fromkeys(root.draws, 1))
    for feature in table.categories:
        levels = {row[feature] for row in table.X if not isnan(row[feature])}
        if len(levels) <= FEW_LEVELS or levels_predict(distinct, feature):
            by_subsets.add(feature)
        elif is_identifier(distinct, feature):
            ignored.add(feature)
    return replace(table, categories=frozenset(by_subsets), ignored=frozenset(ignored))


def rows_alone(distinct: Sample, feature: int) -> int:
    """How many rows have a level to themselves.

    [many-levels] rows are alone in their level
    """
    by_level, missing = totals_by_value(distinct, feature)
    return [totals.draws for totals in [*by_level.values(), missing]].count(1)


def levels_predict(distinct: Sample, feature: int) -> bool:
    """Whether a row's target can be guessed from the other rows of its level.

    [many-levels] levels predict: at most a fifth of the rows are alone in their level, and
    sum (y_i - guess_i)^2 <= (19/20) sum (y_i - mean)^2,
    guess_i = (the sum of y over the other rows of i's level + mean) / (the rows of that level)
    """
    if 5 * rows_alone(distinct, feature) > len(distinct.draws):
        return False
    table, everything = distinct.table, totals_of(distinct)
    by_level, missing = totals_by_value(distinct, feature)
    error_of_guesses = error_of_mean = Fraction(0)
    classes: Sequence[int | None] = range(table.n_classes)
    for label in classes or [None]:  # each class counts as a target of 0s and 1s
        mean = mean_target(everything, label)
        for row in distinct.draws:
            y = Fraction(table.y[row] if label is None else table.y[row] == label)
            group = by_level.get(table.X[row][feature], missing)
            guess = (mean_target(group, label) * group.draws - y + mean) / group.draws
            error_of_guesses += (y - guess) ** 2
            error_of_mean += (y - mean) ** 2
    return error_of_guesses <= Fraction(19, 20) * error_of_mean


def is_identifier(distinct: Sample, feature: int) -> bool:
    """Whether the levels only name the rows, and even their sorted order says nothing clear.

    [many-levels] an identifier: over half of the n rows are alone in their level, and
    no threshold on the sorted levels gains more than 15 / (n + 30) of the impurity
    """
    n_rows = len(distinct.draws)
    if 2 * rows_alone(distinct, feature) <= n_rows:
        return False
    criterion = "gini" if distinct.table.n_classes else "squared_error"
    by_chance = Fraction(15, n_rows + 30) * impurity(criterion, totals_of(distinct))
    return all(cut.gain <= by_chance for cut in candidates(distinct, feature, Rules(criterion)))
