"""The lesson's last step: what feature draws do to the trees, and to their vote."""

from __future__ import annotations

from collections import Counter
from itertools import combinations
from operator import ne
from random import Random
from typing import Any, NamedTuple

from ..analysis.theory import members_needed
from ..core.aggregation import aggregate, mean
from ..core.bagging import fit_forest
from ..core.oob import error
from ..core.rules import Rules
from ..core.table import Table
from ..core.tree import Branch, leaf_reached
from .axes import Chart, Scale
from .drawing import BLUE, BOLD, DASHED, Figure, element
from .ideas import variance_plot
from .page import figure_html, side_by_side, table_html

FEATURES, ROWS, FRESH_ROWS, TREES = 8, 60, 400, 25
DRAWN = FEATURES, 3, 1


class Trial(NamedTuple):
    """How one forest did on fresh rows."""

    first_questions: Counter[int]  # how many trees start with each feature
    tree_error: float  # the mean of the trees' own errors
    disagreement: float  # the share of rows on which two trees differ, on average
    curve: dict[int, float]  # the error of the vote of the first trees; odd numbers cannot tie


def two_clouds(rng: Random, n: int) -> Table:
    """Two classes. Every feature is a little higher in the second, and has much noise."""
    y = [row % 2 for row in range(n)]
    return Table([[rng.gauss(1.2 * label, 1) for _ in range(FEATURES)] for label in y], y, 2)


def trial(table: Table, fresh: Table, m: int) -> Trial:
    """Grow a forest whose nodes draw m features, and test it."""
    forest = fit_forest(table, TREES, Rules("gini", max_features=m))
    leaves = [[leaf_reached(tree, row) for tree in forest.trees] for row in fresh.X]
    answers = [[leaf.value for leaf in of_tree] for of_tree in zip(*leaves)]
    curve = {}
    for count in range(1, TREES + 1, 2):
        voted = [aggregate(of_row[:count], forest.voting) for of_row in leaves]
        curve[count] = error(fresh.y, voted, 2) or 0.0
    return Trial(
        Counter(root.cut.feature for root, *_ in forest.trees if isinstance(root, Branch)),
        mean([error(fresh.y, each, 2) or 0.0 for each in answers]),
        mean([sum(map(ne, a, b)) / len(a) for a, b in combinations(answers, 2)]),
        curve,
    )


def forest_step() -> dict[str, str]:
    """One view for each m, all on the same scales, and the formula's two figures."""
    rng = Random(0)
    table, fresh = two_clouds(rng, ROWS), two_clouds(rng, FRESH_ROWS)
    trials = {m: trial(table, fresh, m) for m in DRAWN}
    views = ""
    for m, each in trials.items():
        rows = [
            ["Two trees disagree on", f"{each.disagreement:.0%} of rows"],
            ["Test error of one tree, on average", f"{each.tree_error:.0%}"],
            [f"Test error of the vote of {TREES}", f"{each.curve[TREES]:.0%}"],
        ]
        figures = map(figure_html, [vote_figure(trials, m), first_question_figure(each)])
        view = table_html(rows, header=False) + side_by_side(figures)
        views += element("div", view, data_m=m, style="" if m == FEATURES else "display: none")
    floors = (
        figure_html(variance_plot(1, rho), f"The formula, for s² = 1 and a correlation of {rho}.")
        for rho in (0.5, 0.2)
    )
    return {
        "draws": views,
        "floors": "".join(floors),
        "members_needed": str(members_needed(0.25, 0.01)),
    }


def vote_figure(trials: dict[int, Trial], m: int) -> Figure:
    """The vote's error as trees are added, beside that of plain bagging."""
    heights = Scale([0, *(y for each in trials.values() for y in each.curve.values())], unit="%")
    chart = Chart(Scale([0, TREES], 0.02, "count"), heights, "trees voting", "test error", 150)
    entries: list[tuple[str, Any]] = [(f"m = {m}", BOLD)]
    if m != FEATURES:
        chart.curve(trials[FEATURES].curve.items(), **DASHED)
        entries.append((f"m = {FEATURES}, plain bagging", DASHED))
    chart.curve(trials[m].curve.items(), **BOLD)
    chart.legend(entries)
    return chart.figure(f"With m = {m}, the vote's error ends at {trials[m].curve[TREES]:.0%}.")


def first_question_figure(each: Trial) -> Figure:
    """How many trees start with each feature."""
    across, heights = Scale([-0.6, FEATURES - 0.4], 0, "count"), Scale([0, TREES], 0, "count")
    chart = Chart(across, heights, "feature", "trees that ask about it first", 150)
    for feature, count in each.first_questions.items():
        chart.box(chart.x(feature) - 14, chart.y(count), 28, chart.y.start - chart.y(count), BLUE)
    return chart.figure(f"At most {max(each.first_questions.values())} trees start alike.")
