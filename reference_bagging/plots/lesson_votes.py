"""The lesson's map of a vote. Every state is worked out here, and the script only shows one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import add
from typing import Any

from ..core.aggregation import shares, support, winner
from ..core.bagging import Forest, fit_forest
from ..core.bootstrap import Bag, oob_rows
from ..core.oob import error, oob_curve
from ..core.randomness import shuffled, word
from ..core.rules import Rules
from ..core.table import Row, Table
from ..core.tree import Leaf, Tree, leaf_reached
from ..formats.files import to_json
from ..formats.text import percent
from ..tables.columns import Column, Columns
from .axes import Chart, Scale
from .diagram import tree_outline
from .page import figure_html, table_html
from .votes import KEY, cell_centres, draw_cells, shade
from .wording import Terms

TREES, CELLS = 50, 28  # the cells' edges fall on every possible threshold, so the map is exact
TERMS = Terms(Columns(("across", "up"), (Column("number"),) * 2), ("blue", "orange"))
Votes = tuple[int, ...]


def twelve_points() -> Table:
    """Two classes, with one point of the first deep among the second."""
    blue = [(1, 1), (2, 1), (1, 2), (2, 3), (3, 2), (5, 5)]
    orange = [(4, 1), (5, 2), (5, 3), (4, 4), (2, 5), (6, 5)]
    return Table(blue + orange, [0] * 6 + [1] * 6, n_classes=2)


def forty_points() -> Table:
    """Two classes either side of a diagonal, with about one label in seven flipped."""
    X = [(0.5 + k % 13 / 2, 0.5 + k // 13 / 2) for k in shuffled(1, 169)[:40]]
    y = [int((a + b > 7) != (word(2, row) % 7 == 0)) for row, (a, b) in enumerate(X)]
    return Table(X, y, n_classes=2)


POINTS = {"twelve": twelve_points, "forty": forty_points}


def vote_step() -> dict[str, str]:
    """The map's markup, and the JSON behind it."""
    chart = Chart(Scale([0, 7], 0), Scale([0, 7], 0), "across", "up", height=330)
    draw_cells(chart, CELLS, [{"fill": "white"}] * CELLS**2, class_="cell")
    styles: dict[tuple[Any, ...], int] = {}
    states = {}
    for name, make in POINTS.items():
        table = make()
        states[name] = list(states_of(table, cell_centres(chart, CELLS), styles))
        for (x, y), label in zip(chart.placed((a, b) for a, b in table.X), table.y):
            chart.marker(x, y, int(label), 7.0, stroke_width=2, data_point=name)
            chart.text(x + 6, y - 11, "", "start", data_count=name, font_size=11)
    chart.legend([(label, kind) for kind, label in enumerate(TERMS.classes or ())])
    return {
        "map": figure_html(chart.figure(f"The vote over the plane. {KEY}")),
        "states": to_json({"styles": list(styles), "states": states}).replace("<", "\\u003c"),
    }


def states_of(
    table: Table, cells: Sequence[Row], styles: dict[tuple[Any, ...], int]
) -> Iterator[dict[str, Any]]:
    """What to show after 1, 2, ... trees. A map has a letter for each cell: a place in `styles`."""
    forest = fit_forest(table, TREES, Rules("gini"))
    curve = oob_curve(forest.trees, forest.bags, table, forest.voting)
    on_cells, on_points = running_votes(forest, cells), running_votes(forest, table.X)

    def letters(votes: list[Votes]) -> str:
        looks = {each: tuple(shade(shares(each)).values()) for each in dict.fromkeys(votes)}
        return "".join(chr(ord("A") + styles.setdefault(looks[v], len(styles))) for v in votes)

    judged: set[int] = set()
    for member, (tree, bag) in enumerate(zip(forest.trees, forest.bags)):
        (latest, so_far), (_, at_points) = next(on_cells), next(on_points)
        judged.update(oob_rows(bag))
        facts: list[list[Any]] = [
            ["Trees voting", member + 1],
            ["Training error", percent(error(table.y, list(map(winner, at_points)), 2))],
            ["OOB error", percent(curve[member])],
            ["Points with an OOB vote", f"{len(judged)} of {len(table.y)}"],
        ]
        yield {
            "together": {"map": letters(so_far), "facts": table_html(facts, header=False)},
            "alone": {"map": letters(latest), "facts": tree_facts(table, member, tree, bag)},
            "bag": bag,
            "tree": tree_outline(tree, TERMS),
        }


def running_votes(forest: Forest, rows: Sequence[Row]) -> Iterator[tuple[list[Votes], list[Votes]]]:
    """After each tree: its own vote for every row, and the votes of all the trees so far."""
    totals: list[Votes] = [(0, 0)] * len(rows)
    for tree in forest.trees:
        leaves = (node for node in tree if isinstance(node, Leaf))
        # Every leaf is pure, so its vote is not divided.
        votes = {leaf: tuple(map(int, support([leaf], forest.voting))) for leaf in leaves}
        latest = [votes[leaf_reached(tree, row)] for row in rows]
        totals = [tuple(map(add, total, vote)) for total, vote in zip(totals, latest)]
        yield latest, totals


def tree_facts(table: Table, member: int, tree: Tree, bag: Bag) -> str:
    """How one tree does on the points that it saw, and on those that it did not."""
    wrong = {row for row, y in enumerate(table.y) if leaf_reached(tree, table.X[row]).value != y}
    unseen = set(oob_rows(bag))
    facts = [
        ["Showing", f"tree {member} alone"],
        ["Points out of its bag (hollow)", f"{len(unseen)} of {len(bag)}"],
        ["Wrong on those", f"{len(wrong & unseen)} of {len(unseen)}"],
        ["Wrong on those in its bag", f"{len(wrong - unseen)} of {len(bag) - len(unseen)}"],
    ]
    return table_html(facts, header=False)
