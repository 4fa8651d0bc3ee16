"""The lesson's first steps: a threshold to drag across eight points, and the tree that follows."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ..core.cuts import ThresholdCut, goes_left
from ..core.impurity import rss
from ..core.rules import Rules
from ..core.splits import Candidate, candidates, place_of_best
from ..core.table import Table, totals_of
from ..core.tree import grow, leaf_for, root_sample
from ..tables.columns import Column, Columns
from .axes import Chart, Scale
from .diagram import tree_outline
from .drawing import BLUE, BOLD, FAINT, INK, ORANGE, Figure, element
from .page import figure_html, table_html
from .wording import Terms

EIGHT = Table([[x] for x in range(1, 9)], [1, 2, 2, 4, 6, 7, 7, 9])
ALONG_X = Terms(Columns(("x",), (Column("number"),)))
MISS: dict[str, Any] = {"colour": ORANGE, "width": 2.5}


def cut_steps() -> dict[str, str]:
    """What steps 1 and 2 show of the eight points."""
    each_once = [1] * len(EIGHT.y)
    root = root_sample(EIGHT, each_once, Rules())
    found, totals = candidates(root, 0, Rules()), totals_of(root)
    best = found[place_of_best(found, "squared_error")]
    tree = grow(EIGHT, each_once, Rules(max_depth=2), key=0)
    return {
        "mean_of_eight": decimal(leaf_for(totals).value),
        "uncut_error": decimal(rss(totals)),
        "cut_points": figure_html(points_figure(found)),
        "cut_facts": "".join(map(facts, found)),
        "cut_gains": figure_html(gains_figure(found)),
        "best_threshold": decimal(threshold_of(best)),
        "best_gain": decimal(best.gain),
        "small_tree": tree_outline(tree, ALONG_X, unit="row"),
    }


def decimal(value: float | Fraction) -> str:
    """At most two places."""
    return f"{round(float(value), 2):g}"


def threshold_of(candidate: Candidate) -> float:
    """Where a cut on a number lies."""
    assert isinstance(candidate.cut, ThresholdCut)
    return candidate.cut.threshold


def only_at(candidate: Candidate) -> dict[str, Any]:
    """The attributes of something that shows only at one threshold: at first, the lowest."""
    threshold = threshold_of(candidate)
    return {"data_threshold": threshold, "style": "" if threshold < 2 else "display: none"}


def x_scale() -> Scale:
    """The same for the points and for the gains."""
    return Scale([0.5, 8.5], 0, "count")


def points_figure(found: Sequence[Candidate]) -> Figure:
    """The points, each side's mean at every threshold, and the line that the reader drags."""
    chart = Chart(x_scale(), Scale([0, 10], 0), "x", "y", height=190)
    for each in found:
        threshold = threshold_of(each)
        left, right = leaf_for(each.left).value, leaf_for(each.right).value
        chart.curve([(0.5, left), (threshold, left)], **BOLD, **only_at(each))
        chart.curve([(threshold, right), (8.5, right)], **BOLD, **only_at(each))
        for (x,), y in zip(EIGHT.X, EIGHT.y):
            answer = left if goes_left(each.cut, x) else right
            chart.curve([(x, y), (x, answer)], **MISS, **only_at(each))
    for x, y in chart.placed((x, y) for (x,), y in zip(EIGHT.X, EIGHT.y)):
        chart.add("circle", cx=x, cy=y, r=5, fill=INK, data_eight="")
    x = chart.x(threshold_of(found[0]))
    chart.box(x - 1, chart.y.end, 2, chart.y.start - chart.y.end, INK, class_="handle")
    chart.add("circle", cx=x, cy=chart.y.end, r=13, fill="white", stroke=INK, class_="handle")
    chart.text(x, chart.y.end, "↔", class_="handle")
    chart.legend([("each side's answer", BOLD), ("how far it misses", MISS)])
    return chart.figure("Eight points that rise from left to right, and a line that cuts them.")


def gains_figure(found: Sequence[Candidate]) -> Figure:
    """A bar for each threshold, dark for the present one."""
    heights = Scale([0, *(float(each.gain) for each in found)], 0.1, "amount")
    chart = Chart(x_scale(), heights, "threshold", "gain", height=90)
    for each in found:
        x, top = chart.x(threshold_of(each)), chart.y(float(each.gain))
        chart.box(x - 12, top, 24, chart.y.start - top, FAINT)
        chart.box(x - 12, top, 24, chart.y.start - top, BLUE, **only_at(each))
    return chart.figure("The gain at each of the seven thresholds.")


def facts(candidate: Candidate) -> str:
    """The sum behind one gain."""
    parts = [rss(candidate.left + candidate.right), rss(candidate.left), rss(candidate.right)]
    rows = [
        ["Question", f"x ≤ {threshold_of(candidate)}?"],
        ["Error on the left", decimal(parts[1])],
        ["Error on the right", decimal(parts[2])],
        ["Gain", f"{' - '.join(map(decimal, parts))} = {decimal(candidate.gain)}"],
    ]
    return element("div", table_html(rows, header=False), **only_at(candidate))
