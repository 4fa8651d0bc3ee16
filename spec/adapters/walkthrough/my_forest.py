"""A regression forest in ordinary floats, with the two slips that walkthrough-audit.md finds."""

import random
from statistics import fmean


def best_cut(X, y, rows, features):
    """(feature, threshold), or None. `rows` lists a row once for each time that it was drawn."""
    targets = {row: y[row] for row in rows}
    total, best, best_score = sum(targets[row] for row in rows), None, -1.0
    for feature in features:
        order, left = sorted(rows, key=lambda row: X[row][feature]), 0.0
        for size in range(1, len(rows)):
            left += targets[order[size - 1]]
            lower, upper = X[order[size - 1]][feature], X[order[size]][feature]
            score = left**2 / size + (total - left) ** 2 / (len(rows) - size)
            if lower < upper and score > best_score:
                middle = (lower + upper) / 2
                best, best_score = (feature, middle if middle < upper else lower), score
    return best


def grow(X, y, drawn, m, rng):
    """A list of nodes, the root first."""
    nodes, waiting = [], [drawn]
    for rows in waiting:
        node = {"left": -1, "right": -1, "feature": -1, "threshold": None}
        node["value"] = fmean(y[row] for row in rows)
        features = rng.choices(range(len(X[0])), k=m)
        if len({y[row] for row in rows}) > 1 and (cut := best_cut(X, y, rows, features)):
            feature, threshold = cut
            node.update(feature=feature, threshold=threshold)
            node.update(left=len(waiting), right=len(waiting) + 1)
            waiting.append([row for row in rows if X[row][feature] <= threshold])
            waiting.append([row for row in rows if X[row][feature] > threshold])
        nodes.append(node)
    return nodes


def answer(nodes, x):
    node = nodes[0]
    while node["left"] >= 0:
        node = nodes[node["left" if x[node["feature"]] <= node["threshold"] else "right"]]
    return node["value"]


class MyForest:
    def __init__(self, X, y, n_trees, m):
        rng, self.m = random.Random(0), m
        self.drawn = [rng.choices(range(len(y)), k=len(y)) for _ in range(n_trees)]
        self.trees = [grow(X, y, rows, m, rng) for rows in self.drawn]

    def predict(self, X):
        return [fmean(answer(nodes, x) for nodes in self.trees) for x in X]
