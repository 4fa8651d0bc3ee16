"""The lesson's steps on numbers: unstable trees, bags, their mean, the OOB error, and lines."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import sin
from random import Random
from typing import Any

from ..analysis.bags import omission
from ..core.aggregation import mean
from ..core.bagging import Forest, fit_forest, oob_error, predict
from ..core.bootstrap import Bag
from ..core.oob import error, oob_curve, oob_predictions
from ..core.rules import Rules
from ..core.table import Row, Table
from ..core.tree import Tree, grow, leaf_reached
from ..estimators.learners import LeastSquares
from ..formats.text import figure, percent
from .drawing import Figure
from .ideas import bag_counts, omission_plot
from .lesson_cuts import ALONG_X, EIGHT, decimal
from .page import figure_html, table_html
from .results import oob_curve_figure
from .staircases import rows_along, staircases

POINTS, MORE_POINTS, FRESH_POINTS = 50, 200, 1000
TREES, THIN_LINES = 30, 15
Predictor = Callable[[Sequence[Row]], Sequence[float]]


def noisy_sine(rng: Random, n: int) -> Table:
    """sin x, with noise of standard deviation 0.4."""
    X = [[10 * rng.random()] for _ in range(n)]
    return Table(X, [sin(x) + rng.gauss(0, 0.4) for (x,) in X])


def tree_answers(tree: Tree, rows: Sequence[Row]) -> list[float]:
    """One tree's predictions."""
    return [leaf_reached(tree, row).value for row in rows]


def forest_answers(forest: Forest, rows: Sequence[Row]) -> list[float]:
    """A forest's."""
    return [predict(forest, row) for row in rows]


def drawn(table: Table, frame: Table, members: Sequence[Predictor], model: Predictor) -> Figure:
    """The points, the first members, and the model that they make, on the scales of `frame`."""
    rows = rows_along(frame)
    curves = [member(rows) for member in members[:THIN_LINES]]
    return staircases(table, ALONG_X, rows, curves, model(rows), len(members) or 1, frame)


def drawn_forest(table: Table, frame: Table, forest: Forest) -> Figure:
    """The same, for bagged trees."""
    members = [partial(tree_answers, tree) for tree in forest.trees]
    return drawn(table, frame, members, partial(forest_answers, forest))


def by_hand_steps() -> dict[str, str]:
    """What steps 3, 4 and 5 show of the eight points."""
    three, many = (fit_forest(EIGHT, n_trees, Rules()) for n_trees in (3, TREES))
    answers = [tree_answers(tree, EIGHT.X) for tree in three.trees]
    unseen = oob_predictions(three.trees, three.bags, EIGHT.X, three.voting)
    means: list[list[Any]] = [["x", "y", "tree 0", "tree 1", "tree 2", "mean"]]
    judges: list[list[Any]] = [["x", "y", "trees that missed it", "their mean"]]
    for row, ((x,), y, guess) in enumerate(zip(EIGHT.X, EIGHT.y, unseen)):
        means.append(
            [x, y, *(decimal(each[row]) for each in answers), decimal(predict(three, [x]))]
        )
        missed = ", ".join(str(member) for member, bag in enumerate(three.bags) if not bag[row])
        judges.append([x, y, missed or "none", "" if guess is None else decimal(guess)])
    caption = "How often each row was drawn. Row 0 has x = 1, row 1 has x = 2, and so on."
    return {
        "bags": figure_html(bag_counts(three.bags, len(EIGHT.y)), caption),
        "omission": figure_html(omission_plot(), "A bag misses about a third of the rows."),
        "omission_of_eight": percent(float(omission(len(EIGHT.y)))),
        "means": table_html(means),
        "three": figure_html(drawn_forest(EIGHT, EIGHT, three), "Three staircases and their mean."),
        "many": figure_html(
            drawn_forest(EIGHT, EIGHT, many), "With more bags, the steps get smaller."
        ),
        "judges": table_html(judges),
        "oob_of_eight": figure(oob_error(three, EIGHT), 3),
    }


def line_on(table: Table, bag: Bag) -> Predictor:
    """The straight line that fits a bag best."""
    rows = [row for row, times in enumerate(bag) for _ in range(times)]
    return LeastSquares().fit([table.X[i] for i in rows], [table.y[i] for i in rows]).predict


def error_on(table: Table, model: Predictor) -> str:
    """The mean squared error."""
    return f"{error(table.y, model(table.X), 0):.2f}"


def oob_step(table: Table, fresh: Table) -> dict[str, str]:
    """The three errors of one forest. With few points, the OOB error would be mostly chance."""
    forest = fit_forest(table, TREES, Rules())
    curve = oob_curve(forest.trees, forest.bags, table, forest.voting)
    errors = [
        ["Training error", error_on(table, partial(forest_answers, forest))],
        ["OOB error", f"{curve[-1]:.2f}"],
        ["Test error", error_on(fresh, partial(forest_answers, forest))],
    ]
    caption = (
        "The OOB error, tree by tree. It jumps about at first, while many rows have no OOB "
        "prediction yet. Then it falls, and levels off."
    )
    return {
        "three_errors": table_html(errors, header=False),
        "oob_curve": figure_html(oob_curve_figure(curve, False), caption),
    }


def sine_steps() -> dict[str, str]:
    """What steps 2, 5 and 7 show of the sine wave. Their figures share one scale."""
    rng = Random(0)
    table, other, fresh = (noisy_sine(rng, n) for n in (POINTS, POINTS, FRESH_POINTS))
    frame, each_once = Table([*table.X, *other.X], [*table.y, *other.y]), [1] * POINTS
    tree, other_tree = (
        partial(tree_answers, grow(points, each_once, Rules(), key=0)) for points in (table, other)
    )
    forest = fit_forest(table, TREES, Rules())
    lines = [line_on(table, bag) for bag in forest.bags]

    def bagged_line(rows: Sequence[Row]) -> list[float]:
        return list(map(mean, zip(*(line(rows) for line in lines))))

    fresh_error = partial(error_on, fresh)
    tree_errors = [fresh_error(tree), fresh_error(partial(forest_answers, forest))]
    line_errors = [fresh_error(line_on(table, each_once)), fresh_error(bagged_line)]
    return {
        "unstable": figure_html(drawn(table, frame, [], tree), "A tree on one set of points.")
        + figure_html(drawn(other, frame, [], other_tree), "A tree on another."),
        "tree_error": tree_errors[0],
        "forest_error": tree_errors[1],
        **oob_step(noisy_sine(rng, MORE_POINTS), fresh),
        "lines": figure_html(drawn(table, frame, lines, bagged_line), "Bagged lines."),
        "trees": figure_html(drawn_forest(table, frame, forest), "Bagged trees."),
        "line_table": table_html(
            [["Test error", "alone", "bagged"], ["line", *line_errors], ["tree", *tree_errors]]
        ),
    }
