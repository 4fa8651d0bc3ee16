"""Models that strain an exporter, each with rows to ask about, and the check of the answers."""

import math
import random
from functools import cache

import reference_bagging as rb
from reference_bagging.engine.tree import Branch

from ..benchmarks.common import table
from ..support import column

HOSTILE = [
    '"); abort(); /*',
    "*/ ??/",
    "'''\n\"\"\"",
    "\\",
    "%s {0} ${prefix}",
    "ünï 字 😀",
    "import os",
]
NAMES = ["numbers", "large", "wide", "huge", "messy", "hard", "soft", "soft ties", "deep", "stump"]


def messy(rng, n):
    return [
        {
            HOSTILE[0]: rng.choice([None, rng.random(), rng.random()]),
            HOSTILE[2]: rng.choice([None, *HOSTILE]),
            HOSTILE[5]: f"level {rng.randrange(70)}",
        }
        for _ in range(n)
    ]


@cache
def case(name):
    """(model, rows)"""
    rng = random.Random(name)
    if name in ("messy", "hard", "soft"):
        X = messy(rng, 150)
        if name == "messy":
            model = rb.BaggingRegressor(n_estimators=5).fit(X, [rng.random() for _ in X])
        else:
            model = rb.RandomForestClassifier(6, voting=name, max_depth=4).fit(
                X, rng.choices(HOSTILE, k=150)
            )
        return model, [list(row.values()) for row in X + messy(rng, 50)] + [[None, "new", None]]
    if name == "soft ties":  # 1/10 + 2/10 + 3/10 + 1 + 9/10 is half of five, but not in floats
        shares = [[1, 2, 3, 10, 9], [3, 2, 1, 9, 10], [9, 8, 7, 0, 1], [7, 9, 8, 1, 1]]
        bags = [
            [2 * x + (draw < own[tree]) for x, own in enumerate(shares) for draw in range(10)]
            for tree in range(5)
        ]
        X = column(0, 0, 1, 1, 2, 2, 3, 3)
        return rb.BaggingClassifier(voting="soft").fit(X, [0, 1] * 4, samples=bags), X
    if name == "deep":
        X = column(*range(1500))
        return rb.DecisionTreeClassifier().fit(X, [x % 2 for x in range(1500)]), X[::7] + X[-3:]
    if name == "huge":
        X = column(-1.7e308, -5e-324, 0.0, 5e-324, 1e-310, 1 + 2**-52, 1 + 2**-51, 1.2e308, 1.6e308)
        y = [rng.uniform(1, 1.7) * 1e308 for _ in X]
        return rb.BaggingRegressor(n_estimators=3, bootstrap=False).fit(X, y), X
    X, y = table(*{"large": (3000, 5), "wide": (60, 300)}.get(name, (200, 5)))
    model = rb.RandomForestRegressor(3, max_depth=0 if name == "stump" else None).fit(X, y)
    rows = X[:50]
    for cut in [node.cut for node in model.trees_[0] if isinstance(node, Branch)][:400]:
        for x in cut.threshold, math.nextafter(cut.threshold, 9):  # on it, and one bit above
            rows.append([x if j == cut.feature else own for j, own in enumerate(rng.choice(X))])
    return model, rows


def check_answers(model, rows, answers):
    """An answer is a number, or a class's place followed by the shares."""
    assert len(answers) == len(rows)
    rounding = (len(model.trees_) + 2) * 2.0**-53
    if hasattr(model, "classes_"):
        assert [model.classes_[int(own[0])] for own in answers] == model.predict(rows)
        for found, shares in zip(answers, model.predict_proba(rows)):
            assert max(abs(a - b) for a, b in zip(found[1:], shares, strict=True)) <= rounding
    else:
        largest = max(abs(getattr(node, "value", 0)) for tree in model.trees_ for node in tree)
        for (found,), expected in zip(answers, model.predict(rows)):
            assert abs(found - expected) <= rounding * largest
