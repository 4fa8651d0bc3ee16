"""Every figure, on inputs chosen to crowd it or to break out of its text."""

import math
import random
from datetime import datetime, timedelta
from functools import cache

import reference_bagging as rb
from reference_bagging import plots
from reference_bagging.plots.predictions import scatter

from ..benchmarks.common import table
from ..support import column

HOSTILE = [
    "<script>window.ran=1</script>",
    '"><img src=x onerror=window.ran=1>',
    "]]>&amp;\x00\ud800",
    "W" * 80,
]


@cache
def hostile_model():
    rng = random.Random(0)
    X = [
        dict(zip(HOSTILE, [rng.random(), rng.random(), rng.choice(HOSTILE), rng.random()]))
        for _ in range(60)
    ]
    y = [row[HOSTILE[2]] if rng.random() < 0.8 else HOSTILE[0] for row in X]
    return rb.RandomForestClassifier(10).fit(X, y), X, y


@cache
def gallery():
    rng = random.Random(0)
    model, X, y = hostile_model()
    wide_X, wide_y = table(40, 200)
    many_X, many_y = table(400, 5, 19)
    many_y = [f"a class with a long name, number {k}" for k in many_y]
    many = rb.RandomForestClassifier(8).fit(many_X, many_y)
    deep = rb.DecisionTreeClassifier().fit(column(*range(40)), [0, 1] * 20)
    dated_X = [[datetime(2020, 1, 1) + timedelta(hours=97 * k), k % 2 == 0] for k in range(30)]
    dated_y = [k % 3 for k in range(30)]
    dated = rb.BaggingClassifier(n_estimators=3).fit(dated_X, dated_y)
    crowd = [rng.gauss(0, 1) for _ in range(100_000)]
    guesses = [value + rng.gauss(0, 0.3) for value in crowd]
    figures = {
        "hostile tree": plots.tree_diagram(model),
        "hostile importance": plots.importance_plot(model, X, y),
        "hostile confusion": plots.predictions_plot(model, y),
        "hostile map": plots.vote_map(model, X, y),
        "hostile levels": plots.dependence_plot(model, X, 2),
        "19 classes dependence": plots.dependence_plot(many, many_X[:20], 0),
        "dates and booleans map": plots.vote_map(dated, dated_X, dated_y),
        "200 features": plots.importance_plot(
            rb.RandomForestRegressor(5).fit(wide_X, wide_y), wide_X, wide_y
        ),
        "19 classes": plots.predictions_plot(many, many_y),
        "19 classes map": plots.vote_map(many, many_X, many_y, (0, 3)),
        "100,000 points": scatter(crowd, guesses, "prediction"),
        "deep tree": plots.tree_diagram(deep),
        "all of a deep tree": plots.tree_diagram(deep, max_depth=None),
        "class curve": plots.oob_curve_plot(many),
        "bags": plots.bags_plot(many),
        "omission": plots.omission_plot(),
        "variance": plots.variance_plot(2, 0.25, measured=[2.1, 1.2, 1.0]),
    }
    for name, origin, step in (
        ("offset", 1.7e9, 1),
        ("huge", -1.5e308, 1e307),
        ("tiny", 0, 5e-324),
        ("flat", 3, 0),
    ):
        values = [origin + step * k for k in range(12)]
        X, y = column(*values), [origin + step * round(5 + 5 * math.sin(k)) for k in range(12)]
        model = rb.BaggingRegressor(n_estimators=5).fit(X, y)
        figures[f"{name} staircases"] = plots.staircase_plot(model, X, y)
        figures[f"{name} dependence"] = plots.dependence_plot(model, X, 0)
        figures[f"{name} curve"] = plots.oob_curve_plot(model)
        figures[f"{name} importance"] = plots.importance_plot(model, X, y)
    return figures
