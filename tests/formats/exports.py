"""Models that strain an exporter, each with rows to ask about, and the check of the answers."""

import math
import random
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import cache

import reference_bagging as rb
from reference_bagging.core.tree import Branch
from reference_bagging.formats.exports.nodes import float32_below, nearest_float32
from reference_bagging.tables.columns import Column, Columns

from ..benchmarks.common import table
from ..support import DATA, column

HOSTILE = [
    '"); abort(); /*',
    "*/ ??/",
    "'''\n\"\"\"",
    "\\",
    "%s {0} ${prefix}",
    "ünï 字 😀",
    "import os",
    "\n== head\n",
]
NAMES = [
    *["numbers", "large", "wide", "huge", "messy", "hard", "soft", "soft ties", "near ties"],
    *["deep", "stump", "every kind", "many levels", "format 1"],
]


def messy(rng, n):
    return [
        {
            HOSTILE[0]: rng.choice([None, rng.random(), rng.random()]),
            HOSTILE[2]: rng.choice([None, *HOSTILE]),
            HOSTILE[5]: f"level {rng.randrange(70)}",
        }
        for _ in range(n)
    ]


def messy_case(name, rng):
    X = messy(rng, 150)
    if name == "messy":
        model = rb.BaggingRegressor(n_estimators=5).fit(X, [rng.random() for _ in X])
    else:
        model = rb.RandomForestClassifier(6, voting=name, max_depth=4)
        model.fit(X, rng.choices(HOSTILE, k=150))
    return model, [list(row.values()) for row in X + messy(rng, 50)] + [[None, "new", None]]


def voting_case(shares, totals):
    """Tree b gives row x the share shares[x][b] / totals[b] for class 1."""
    bags = [
        [2 * x + (draw < parts[b]) for x, parts in enumerate(shares) for draw in range(total)]
        for b, total in enumerate(totals)
    ]
    X = [[x] for x in range(len(shares)) for _ in "01"]
    return rb.BaggingClassifier(voting="soft").fit(X, [0, 1] * len(shares), samples=bags), X


def every_kind_case(rng):
    """Each column matters. `code` and `name` have so many levels that trees cut them in order."""
    start = datetime(1969, 12, 20)
    choices = {
        "amount": [rng.randrange(-50, 50) / 10 for _ in range(30)],
        "flag": [False, True],
        "day": [start.date() + timedelta(n) for n in range(0, 90, 3)],
        "moment": [start + timedelta(hours=37 * n, microseconds=n) for n in range(30)],
        "size": ["high", "low", "mid"],
        "colour": ["Blue", "green", "red", "7"],
        "gears": [3, 4, 5.5],
        "code": list(range(0, 400, 2)),
        "name": [f"{rng.choice('abcXYZé')}{n}" for n in range(200)],
    }
    X = [
        {key: rng.choice(cells) if rng.random() < 0.9 else None for key, cells in choices.items()}
        for _ in range(150)
    ]
    model = rb.RandomForestRegressor(8, max_features=2, categorical=["gears", "code"])
    fit = model.fit(X, [rng.random() for _ in X]).fit_
    columns = list(fit.columns.columns)
    columns[4] = Column("ordered", ("high", "low", "mid"))  # only a data frame can declare one
    model = with_fit(model, columns=Columns(fit.columns.names, tuple(columns)))
    new = [
        [0.25, True, date(2000, 2, 29), start, "LOW", colour, gears, code, name]
        for colour, gears in [(" blue", "4.0"), ("pink", 7), ("7.0", "none"), ("07", "NA")]
        for code, name in [(-1, "A"), (101, "b5x"), ("33", "Z"), ("200.0", "zz"), (999, " n/a")]
    ]
    return model, [list(row.values()) for row in X] + new


def with_fit(model, **changes):
    """A model that holds another record, for what a quick fit cannot make."""
    return type(model)()._hold(replace(model.fit_, **changes))


def numeric_case(name, rng):
    X, y = table(*{"large": (1500, 5), "wide": (60, 300)}.get(name, (200, 5)))
    model = rb.RandomForestRegressor(2, max_depth=0 if name == "stump" else None).fit(X, y)
    rows = X[:50]
    for cut in [node.cut for node in model.trees_[0] if isinstance(node, Branch)][:200]:
        below = float32_below(cut.threshold)  # on and just above the threshold, in either width
        for x in cut.threshold, math.nextafter(cut.threshold, 9), below, below * (1 + 0.9 * 2**-23):
            rows.append([x if j == cut.feature else cell for j, cell in enumerate(rng.choice(X))])
    return model, rows


@cache
def case(name):
    """(model, rows)"""
    rng = random.Random(name)
    if name in ("messy", "hard", "soft"):
        return messy_case(name, rng)
    if name == "every kind":
        return every_kind_case(rng)
    if name == "soft ties":  # 1/10 + 2/10 + 3/10 + 1 + 9/10 is half of five, but not in floats
        shares = [[1, 2, 3, 10, 9], [3, 2, 1, 9, 10], [9, 8, 7, 0, 1], [7, 9, 8, 1, 1]]
        return voting_case(shares, [10] * 5)
    if name == "near ties":  # the votes miss a tie by 1 / (997 * 991 * 983 * 977), either way
        totals = [997, 991, 983, 977]
        parts = [pow(math.prod(totals) // total, -1, total) for total in totals]
        return voting_case([parts, [total - part for total, part in zip(totals, parts)]], totals)
    if name == "many levels":
        X = column(*[f"level {n}" for n in range(300)])
        model = rb.DecisionTreeRegressor(many_levels="subsets")
        return model.fit(X, [rng.random() for _ in X]), [*X, ["level 5x"], [None]]
    if name == "format 1":
        levels = ["red", "RED", "green", "blue", "NA", "new", None]
        rows = [[x, level] for x in (None, 1, 2.5, 9) for level in levels]
        return rb.load(DATA / "model_format_1.json"), rows
    if name == "deep":
        X = column(*range(600))
        return rb.DecisionTreeClassifier().fit(X, [x % 2 for x in range(600)]), X[::7] + X[-3:]
    if name == "huge":
        X = column(-1.7e308, -5e-324, 0.0, 5e-324, 1e-310, 1 + 2**-52, 1 + 2**-51, 1.2e308, 1.6e308)
        y = [rng.uniform(1, 1.7) * 1e308 for _ in X]
        return rb.BaggingRegressor(n_estimators=3, bootstrap=False).fit(X, y), X
    return numeric_case(name, rng)


def in_float32(rows):
    """The rows as a board without doubles holds them. A time keeps only its day."""

    def held(cell):
        if isinstance(cell, datetime):
            return cell.date()
        return nearest_float32(cell) if isinstance(cell, float) else cell

    return [list(map(held, row)) for row in rows]


def check_answers(model, rows, answers, float32=False):
    """An answer is a number, or a class's place followed by the shares."""
    assert len(answers) == len(rows)
    rounding = (len(model.trees_) + 2) * 2.0 ** (-24 if float32 else -53)
    if model.fit_.classes:
        assert [model.classes_[int(answer[0])] for answer in answers] == model.predict(rows)
        for found, shares in zip(answers, model.predict_proba(rows)):
            assert max(abs(a - b) for a, b in zip(found[1:], shares, strict=True)) <= rounding
    else:
        largest = max(abs(getattr(node, "value", 0)) for tree in model.trees_ for node in tree)
        underflow = 2.0**-149 if float32 else 5e-324
        for (found,), expected in zip(answers, model.predict(rows)):
            assert abs(found - expected) <= rounding * largest + underflow
