"""Fitting: bootstrap bags, fully grown trees, the same m, and no OOB estimate on any side."""

import cartlet
import numpy as np
from sklearn import ensemble

import reference_bagging as rb

from ..support import boston
from .common import heading, ratio, row, seconds, table


def peers(X, y, classifying, trees, m):
    """Three functions that each fit and return a forest: ours, scikit-learn's and cartlet's."""
    name = "RandomForestClassifier" if classifying else "RandomForestRegressor"
    array = np.array([[ord(x) if isinstance(x, str) else x for x in own] for own in X])
    features = [
        {
            "name": f"x{j}",
            **(
                {"dtype": "str", "type": "cat"}
                if isinstance(x, str)
                else {"dtype": "float", "type": "num"}
            ),
        }
        for j, x in enumerate(X[0])
    ]

    def theirs():
        task = "classification" if classifying else "regression"
        forest = cartlet.RandomForest(trees, m, features=features, task=task, criterion="gini")
        forest.load_data(X, [*map(str, y)] if classifying else y)
        forest.train(trainer="native", random_state=0)
        return forest

    return (
        lambda: getattr(rb, name)(trees, max_features=m, oob_score=False).fit(X, y),
        lambda: getattr(ensemble, name)(trees, max_features=m, random_state=0).fit(array, y),
        theirs,
    )


def main():
    heading("fit", "ms a tree", "against scikit-learn", "against cartlet")
    for name, (X, y), trees, m in [
        ("regression, 30 x 5", table(30, 5), 100, 5),
        ("2 classes, 30 x 5", table(30, 5, 2), 100, 5),
        ("regression, Boston 253 x 12", boston(), 20, 12),
        ("regression, 500 x 10", table(500), 20, 10),
        ("regression, 5,000 x 10", table(5000), 4, 10),
        ("regression, 2,000 x 10, m = 3", table(2000), 10, 3),
        ("regression, 500 x 200", table(500, 200), 4, 200),
        ("regression, 2,000 x 10, tied", table(2000, kind="tied"), 10, 10),
        ("regression, 2,000 x 10, categories", table(2000, kind="categories"), 4, 10),
        ("2 classes, 300 x 10", table(300, 10, 2), 20, 10),
        ("2 classes, 5,000 x 10", table(5000, 10, 2), 4, 10),
        ("3 classes, 1,000 x 10", table(1000, 10, 3), 10, 10),
        ("3 classes, 5,000 x 10, m = 3", table(5000, 10, 3), 10, 3),
        ("20 classes, 2,000 x 10", table(2000, 10, 20), 4, 10),
    ]:
        classifying, few = "classes" in name, max(1, trees // 5)  # cartlet's trees are slow
        jobs = *peers(X, y, classifying, trees, m)[:2], peers(X, y, classifying, few, m)[2]
        ours, sklearn, theirs = seconds(*jobs)
        row(
            name,
            f"{1000 * ours / trees:.1f}",
            ratio(ours, sklearn),
            ratio(ours / trees, theirs / few),
        )
