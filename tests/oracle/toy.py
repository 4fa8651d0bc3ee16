"""A regression forest in plain floats, as a fast library would write one, with parts to swap.

It shares no code with the package. Each keyword of `toy_dump` replaces one part.
"""

import math
import random
from array import array
from itertools import accumulate
from types import SimpleNamespace


def float32(value):
    return array("f", [value])[0]


def friedman(n, p, seed=0):
    """Features in falling order of use; any past the fifth are noise."""
    rng = random.Random(seed)
    X = [[rng.random() for _ in range(p)] for _ in range(n)]
    return X, [sum(w * x for w, x in zip((10, 6, 4, 3, 2), row)) + rng.gauss(0, 1) for row in X]


def midpoints(rng, feature, values):
    return [(a + b) / 2 for a, b in zip(values, values[1:])]


def toy_dump(X, y, n_trees=1, settings=(), seed=0, top=(), **parts):
    """`settings` are obeyed and declared; `top` adds to the dump."""
    settings, n, p = dict(settings), len(y), len(X[0])
    rng, m = random.Random(seed), settings.get("max_features", p)
    centre, penalty = settings.get("leaf_centre", 0), settings.get("leaf_penalty", 0)
    usual = {
        "bag": lambda rng: rng.choices(range(n), k=n),
        "draw": lambda rng: rng.sample(range(p), m),
        "thresholds": midpoints,
        "score": lambda total, size: total * total / (size + penalty),
        "pick": max,
        "enough": lambda gain: gain > settings.get("min_gain", 0),
        "leaf": lambda ys: centre + math.fsum(v - centre for v in ys) / (len(ys) + penalty),
        "record": None,
    }
    part = SimpleNamespace(**{**usual, **parts})

    def cuts(rows, feature):
        rows = sorted(rows, key=lambda i: X[i][feature])
        sums, size = [0, *accumulate(y[i] - centre for i in rows)], len(rows)
        k, least = 0, settings.get("min_samples_leaf", 1)
        for threshold in part.thresholds(rng, feature, sorted({X[i][feature] for i in rows})):
            while k < size and X[rows[k]][feature] <= threshold:
                k += 1
            if least <= k <= size - least:
                kept = part.score(sums[k], k) + part.score(sums[-1] - sums[k], size - k)
                yield kept - part.score(sums[-1], size), feature, threshold

    def grow(drawn_rows):
        waiting, nodes = [(drawn_rows, 0)], []
        for rows, depth in waiting:
            node = {"left": -1, "right": -1, "feature": -1, "threshold": 0, "drawn": None}
            nodes.append({**node, "value": part.leaf([y[i] for i in rows])})
            if len({y[i] for i in rows}) == 1 or depth == settings.get("max_depth"):
                continue
            drawn = part.draw(rng)
            nodes[-1]["drawn"] = part.record and part.record(drawn)
            offers = [max(found) for j in drawn if (found := list(cuts(rows, j)))]
            if offers and part.enough((best := part.pick(offers))[0]):
                _, j, t = best
                nodes[-1].update(left=len(waiting), right=len(waiting) + 1, feature=j, threshold=t)
                waiting.append(([i for i in rows if X[i][j] <= t], depth + 1))
                waiting.append(([i for i in rows if X[i][j] > t], depth + 1))
        return {name: [node[name] for node in nodes] for name in nodes[0]}

    samples = [part.bag(rng) for _ in range(n_trees)]
    top = dict(top)
    conventions = {"redraw": "never", "zero_gain": "may stop", **top.pop("conventions", {})}
    return {
        "format": "reference-bagging dump",
        "version": 1,
        "conventions": conventions,
        "settings": settings,
        "X": X,
        "y": y,
        "bags": [[rows.count(i) for i in range(n)] for rows in samples],
        "forest": {"levels": [None] * p, "trees": list(map(grow, samples))},
        **top,
    }


def wrong_draws(p, m):
    """Samplers that are not m different features of p, each with the problem that it shows as."""
    count, features = "the nodes do not draw max_features different features", range(p)
    return {
        "one too few": (lambda rng: rng.sample(features, m - 1), count),
        "one too many": (lambda rng: rng.sample(features, m + 1), count),
        "all but one": (lambda rng: rng.sample(features, p - 1), count),
        "with replacement": (lambda rng: rng.choices(features, k=m), f"every draw of {m} features"),
        "best never drawn": (lambda rng: rng.sample(features[1:], m), "drawn too seldom"),
        "last never drawn": (lambda rng: rng.sample(features[:-1], m), "drawn too seldom"),
        "best always drawn": (lambda rng: [0, *rng.sample(features[1:], m - 1)], "drawn too often"),
    }
