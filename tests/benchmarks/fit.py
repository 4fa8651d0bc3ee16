"""Fitting: bootstrap bags, fully grown trees, and the same m on every side."""

import cartlet
import numpy as np
from sklearn import ensemble

import reference_bagging as rb

from ..support import boston
from . import real
from .common import (
    heading,
    mostly,
    one_hot_noise,
    ratio,
    row,
    seconds,
    table,
    with_levels_of_classes,
)

BUDGET = 1.5  # seconds for each row, beyond the rounds that every row gets


def as_array(X):
    """For scikit-learn, which gets each category as the ranks of its levels: an easier job."""
    columns = []
    for column in zip(*X):
        levels = sorted({x for x in column if isinstance(x, str)})
        ranks = {level: rank for rank, level in enumerate(levels)}
        columns.append([np.nan if x is None else ranks.get(x, x) for x in column])
    return np.ascontiguousarray(np.array(columns, dtype=float).T)


def forests(X, y, classifying, trees, m, oob=False):
    """Two functions that each fit and return a forest: ours and scikit-learn's."""
    name, array = "RandomForestClassifier" if classifying else "RandomForestRegressor", as_array(X)
    settings = {"max_features": m, "oob_score": oob, "random_state": 0}
    return (
        lambda: getattr(rb, name)(trees, **settings).fit(X, y),
        lambda: getattr(ensemble, name)(trees, **settings).fit(array, y),
    )


def cartlet_forest(X, y, classifying, trees, m):
    """A function that fits and returns cartlet's forest."""
    kinds = {True: {"dtype": "str", "type": "cat"}, False: {"dtype": "float", "type": "num"}}
    features = [{"name": f"x{j}", **kinds[isinstance(x, str)]} for j, x in enumerate(X[0])]

    def fit():
        task = "classification" if classifying else "regression"
        forest = cartlet.RandomForest(trees, m, features=features, task=task, criterion="gini")
        forest.load_data(X, [*map(str, y)] if classifying else y)
        forest.train(trainer="native", random_state=0)
        return forest

    return fit


def made_tables():
    heading("fit, without OOB", "ms a tree", "against scikit-learn", "against cartlet")
    usual = [
        ("regression, 30 x 5", table(30, 5), 100, 5),
        ("2 classes, 30 x 5", table(30, 5, 2), 100, 5),
        ("regression, Boston 253 x 12", boston(), 20, 12),
        ("regression, 500 x 10", table(500), 20, 10),
        ("regression, 5,000 x 10", table(5000), 6, 10),
        ("regression, 2,000 x 10, m = 3", table(2000), 10, 3),
        ("regression, 500 x 200", table(500, 200), 6, 200),
        ("regression, 2,000 x 10, tied", table(2000, kind="tied"), 10, 10),
        ("regression, 2,000 x 10, categories", table(2000, kind="categories"), 10, 10),
        ("2 classes, 300 x 10", table(300, 10, 2), 20, 10),
        ("2 classes, 5,000 x 10", table(5000, 10, 2), 10, 10),
        ("3 classes, 1,000 x 10", table(1000, 10, 3), 20, 10),
        ("3 classes, 5,000 x 10, m = 3", table(5000, 10, 3), 10, 3),
        ("20 classes, 2,000 x 10", table(2000, 10, 20), 6, 10),
    ]
    sparse, levelled = mostly(0.0, 0.98, *table(1500, 500, 2)), with_levels_of_classes(2000, 50, 30)
    awkward = [  # these are timed against scikit-learn alone
        ("regression, 2,000 x 200, one-hot noise", one_hot_noise(2000), 6, 200),
        ("regression, 2,000 x 10, 90% missing", mostly(None, 0.9, *table(2000)), 6, 10),
        ("300 classes, 1,500 x 20", table(1500, 20, 300), 2, 20),
        ("5 classes, 2,000 x 200, one-hot noise", one_hot_noise(2000, 5), 6, 200),
        ("5 classes, 2,000 x 10, categories", table(2000, 10, 5, "categories"), 6, 10),
        ("30 classes, 2,000 x 10, 50 levels, m = 3", levelled, 6, 3),
        ("2 classes, 1,500 x 500, 98% zeros, m = 22", sparse, 10, 22),
    ]
    for place, (name, (X, y), trees, m) in enumerate(usual + awkward):
        classifying, few = "classes" in name, max(1, trees // 10)  # cartlet's trees are slow
        jobs = [*forests(X, y, classifying, trees, m)]
        if place < len(usual):
            jobs.append(cartlet_forest(X, y, classifying, few, m))
        ours, sklearn, *theirs = seconds(*jobs, budget=BUDGET, least_rounds=5)
        against_cartlet = ratio(ours / trees, theirs[0] / few) if theirs else ""
        row(name, f"{1000 * ours / trees:.2f}", ratio(ours, sklearn), against_cartlet)


def real_tables(title, tables):
    """With the m that scikit-learn's forests default to: every feature, or the root for classes."""
    heading(
        title,
        "ms a tree",
        "against scikit-learn",
        "both with OOB",
        "permutation importance, in fits",
    )
    for name, classifying, load in tables:
        X, y = load()
        p = len(X[0])
        m, trees = int(p**0.5) if classifying else p, 20 if classifying or len(y) < 2000 else 8
        with_oob = forests(X, y, classifying, trees, m, oob=True)
        model = with_oob[0]()
        ours, sklearn, ours_oob, sklearn_oob, permutation = seconds(
            *forests(X, y, classifying, trees, m),
            *with_oob,
            lambda model=model, X=X, y=y: model.permutation_importance(X, y),
            budget=BUDGET,
            least_rounds=5,
        )
        row(
            f"{name}, {len(y):,} x {p}" + (f", {len(set(y))} classes" if classifying else ""),
            f"{1000 * ours / trees:.1f}",
            ratio(ours, sklearn),
            ratio(ours_oob, sklearn_oob),
            f"{permutation / ours_oob:.2f}",
        )


def few_features():
    """Regression forests that draw a third of the features, which is our default, or the root."""
    heading("real table, few features drawn", "ms a tree", "against scikit-learn")
    loaders = {name: load for name, _, load in real.TABLES}
    for name, m in ("Boston", 4), ("Sacramento", 2), ("Ames", 24), ("Ames, one-hot", 17):
        ours, sklearn = seconds(
            *forests(*loaders[name](), False, 10, m), budget=BUDGET, least_rounds=5
        )
        row(f"{name}, m = {m}", f"{100 * ours:.1f}", ratio(ours, sklearn))


def main():
    made_tables()
    real_tables("real table", real.TABLES)
    few_features()
    real_tables("real table, not tuned on", real.HELD_OUT)
