"""The lesson's interactive centre. Every state is worked out here; the script only shows one."""

from __future__ import annotations

from typing import Any

from ..core.oob import error
from ..core.randomness import shuffled, word
from ..estimators.forests import RandomForestClassifier
from ..formats.files import to_json
from ..formats.text import percent
from .axes import Chart, Scale
from .diagram import tree_text
from .page import figure_html
from .votes import KEY, cell_centres, draw_cells, shade

TREES, CELLS = 50, 28  # the cells' edges fall on every possible threshold, so the map is exact
Points = tuple[list[dict[str, float]], list[int]]


def named(pairs: list[tuple[float, float]]) -> list[dict[str, float]]:
    """Rows with the names that the axes show."""
    return [{"across": a, "up": b} for a, b in pairs]


def twelve_points() -> Points:
    """Two classes, with one point of the first deep among the second."""
    first = [(1.0, 1.0), (2, 1), (1, 2), (2, 3), (3, 2), (5, 5)]
    second = [(4.0, 1.0), (5, 2), (5, 3), (4, 4), (2, 5), (6, 5)]
    return named(first + second), [0] * 6 + [1] * 6


def forty_points() -> Points:
    """Two classes either side of a diagonal, with about one label in seven flipped."""
    places = [(0.5 + k % 13 / 2, 0.5 + k // 13 / 2) for k in list(shuffled(1, 169))[:40]]
    return named(places), [
        int((a + b > 7) != (word(2, i) % 7 == 0)) for i, (a, b) in enumerate(places)
    ]


POINTS = {"twelve": twelve_points, "forty": forty_points}


def blank_chart() -> Chart:
    """The square that both sets of points live in."""
    return Chart(Scale([0, 7], 0), Scale([0, 7], 0), "across", "up", height=350)


def states(points: Points, m: int, styles: dict[tuple[Any, ...], int]) -> list[dict[str, Any]]:
    """What to show after 1, 2, ... trees. A map is one character a cell, a place in `styles`."""
    X, y = points
    model = RandomForestClassifier(TREES, max_features=m).fit(X, y)
    grid = named(cell_centres(blank_chart(), CELLS))
    on_grid, on_points = (
        list(zip(*(tree.predict(rows) for tree in model.estimators_))) for rows in (grid, X)
    )

    def shading(first: int, last: int) -> str:
        looks = {
            own: shade([own[first:last].count(k) / (last - first) for k in (0, 1)])
            for own in set(on_grid)
        }
        codes = {
            own: styles.setdefault(tuple(look.values()), len(styles)) for own, look in looks.items()
        }
        return "".join(chr(ord("A") + codes[own]) for own in on_grid)

    found, covered = [], set[int]()
    for k in range(1, TREES + 1):
        bag = model.fit_.bags.bag(k - 1)
        covered |= {row for row, count in enumerate(bag) if not count}
        found.append(
            {
                "vote": shading(0, k),
                "alone": shading(k - 1, k),
                "bag": bag,
                "tree": tree_text(model, k - 1),
                "training": percent(error(y, [int(2 * sum(own[:k]) > k) for own in on_points], 2)),
                "oob-error": percent(model.oob_curve_[k - 1]),
                "covered": f"{len(covered)} of {len(y)}",
            }
        )
    return found


def vote_grid() -> tuple[str, str]:
    """The figure's markup, and the JSON behind it."""
    chart, styles = blank_chart(), dict[tuple[Any, ...], int]()
    every = {
        f"{name} {m}": states(make(), m, styles) for name, make in POINTS.items() for m in (1, 2)
    }
    draw_cells(chart, CELLS, [{"fill": "white"}] * CELLS**2, class_="cell")
    for name, make in POINTS.items():
        for row, label in zip(*make()):
            x, y = chart.x(row["across"]), chart.y(row["up"])
            chart.marker(x, y, label, 7.0, stroke_width=2, data_point=name)
            chart.text(x + 8, y - 10, "", "start", data_count=name, font_size=11)
    chart.legend([("class 0", 0), ("class 1", 1)])
    figure = chart.figure(f"The vote over the plane. {KEY}")
    return figure_html(figure), to_json({"styles": list(styles), "states": every}).replace(
        "<", "\\u003c"
    )
