"""The lesson: lesson.html, filled with figures, numbers and source code from this package."""

from __future__ import annotations

from inspect import getsource
from math import sin
from random import Random
from string import Template
from typing import Any

from ..analysis import bags, theory
from ..core import aggregation, bootstrap, impurity, oob, splits
from ..estimators.bagging import BaggingRegressor
from ..estimators.learners import LeastSquares
from ..estimators.simulation import measure_variance
from ..estimators.trees import DecisionTreeRegressor
from .drawing import element
from .ideas import bags_plot, omission_plot, variance_plot
from .page import Page, code_html, figure_html, page, resource, table_html
from .predictions import predictions_plot
from .results import oob_curve_plot
from .staircases import staircase_plot
from .vote_grid import TREES, vote_grid

EIGHT_X, EIGHT_Y = [{"x": x} for x in range(1, 9)], [1, 2, 2, 4, 6, 7, 7, 9]
THREE_BAGS = [[3, 4, 6, 7, 0, 1, 6, 7], [1, 2, 6, 3, 2, 6, 2, 3], [5, 4, 0, 0, 6, 6, 6, 4]]


def noisy_sine(rng: Random, n: int) -> tuple[list[dict[str, float]], list[float]]:
    """sin x, with noise of standard deviation 0.4."""
    X = [{"x": 10 * rng.random()} for _ in range(n)]
    return X, [sin(row["x"]) + rng.gauss(0, 0.4) for row in X]


def plane(rng: Random, n: int) -> tuple[list[list[float]], list[float]]:
    """The sum of six features, with noise."""
    X = [[rng.random() for _ in range(6)] for _ in range(n)]
    return X, [sum(row) + rng.gauss(0, 0.3) for row in X]


def source_of(*functions: Any) -> str:
    """Functions exactly as they stand in their file."""
    path = "/".join(functions[0].__module__.split(".")[-2:])
    return element("p", f"From {path}.py:", class_="source") + code_html(
        "\n".join(map(getsource, functions))
    )


def eight_points() -> dict[str, str]:
    """Steps 2 and 3."""
    three = BaggingRegressor().fit(EIGHT_X, EIGHT_Y, samples=THREE_BAGS)
    many = BaggingRegressor(n_estimators=200).fit(EIGHT_X, EIGHT_Y)
    rows: list[list[Any]] = [["x", *range(1, 9)], ["y", *EIGHT_Y]]
    rows += [
        [f"tree {b}", *(f"{v:g}" for v in own.predict(EIGHT_X))]
        for b, own in enumerate(three.estimators_)
    ]
    return {
        "bags": figure_html(
            bags_plot(three), "Three bags from eight rows. Row 0 has x = 1, and so on."
        ),
        "omission": figure_html(omission_plot(), "About a third of the rows miss any given bag."),
        "omission_of_eight": f"{float(bags.omission(8)):.3f}",
        "by_hand": table_html(
            [*rows, ["mean", *(f"{value:.2f}" for value in three.predict(EIGHT_X))]]
        ),
        "three": figure_html(
            staircase_plot(three, EIGHT_X, EIGHT_Y), "Three staircases and their mean."
        ),
        "many": figure_html(
            staircase_plot(many, EIGHT_X, EIGHT_Y), "With more bags, the steps get smaller."
        ),
    }


def sine_wave() -> dict[str, str]:
    """Steps 1, 5 and 6."""
    rng = Random(0)
    (X, y), other, (X_test, y_test) = (noisy_sine(rng, n) for n in (50, 50, 2000))
    lines, trees = (BaggingRegressor(learner).fit(X, y) for learner in (LeastSquares(), None))

    def test_error(model: Any) -> str:
        return f"{oob.error(y_test, model.predict(X_test), 0):.3f}"

    X_more, y_more = noisy_sine(rng, 300)
    larger = BaggingRegressor().fit(X_more, y_more)
    compared = (
        f"With 300 points of the sine wave, the OOB error ends at {larger.oob_error_:.3f}. "
        f"On 2,000 fresh points the error is {test_error(larger)}."
    )
    errors = [
        ["Test error", "alone", "bagged"],
        ["line", test_error(LeastSquares().fit(X, y)), test_error(lines)],
        ["tree", test_error(DecisionTreeRegressor().fit(X, y)), test_error(trees)],
    ]
    alone = (
        staircase_plot(DecisionTreeRegressor().fit(*own), *own, members=0)
        for own in ((X, y), other)
    )
    return {
        "unstable": "".join(map(figure_html, alone, ["One training set.", "Another."])),
        "oob_curve": figure_html(oob_curve_plot(larger), compared),
        "oob_points": figure_html(
            predictions_plot(larger, y_more), "Each point, predicted unseen."
        ),
        "lines": figure_html(staircase_plot(lines, X, y), "Bagged lines."),
        "trees": figure_html(staircase_plot(trees, X, y), "Bagged trees."),
        "line_table": table_html(errors),
    }


def forests() -> dict[str, str]:
    """Step 7."""
    figures = []
    for m, name in (6, "Bagging"), (1, "A forest"):
        found = measure_variance(
            plane, DecisionTreeRegressor(max_features=m), rows=30, test_rows=30
        )
        rho = found.rho or 0.0
        caption = (
            f"{name}, m = {m}: the correlation is {rho:.2f} and the floor {rho * found.s2:.3f}."
        )
        figures.append(figure_html(variance_plot(found.s2, rho, measured=found.variances), caption))
    return {"variances": "".join(figures), "members_needed": str(theory.members_needed(0.25, 0.01))}


def lesson() -> Page:
    """From one unstable tree to random forests, on one page."""
    grid, states = vote_grid()
    body = Template(resource("lesson.html")).substitute(
        {**eight_points(), **sine_wave(), **forests()},
        grid=grid,
        states=states,
        most_trees=TREES,
        script=resource("lesson.js"),
        code_tree=source_of(impurity.rss, impurity.gain),
        code_bootstrap=source_of(bootstrap.bootstrap, bootstrap.bag_of),
        code_mean=source_of(aggregation.mean),
        code_vote=source_of(aggregation.support, aggregation.winner),
        code_oob=source_of(oob.loss, oob.oob_predictions),
        code_gain=source_of(aggregation.aggregate),
        code_forest=source_of(splits.best_cut),
    )
    return page("Bagging, one step at a time", body)
