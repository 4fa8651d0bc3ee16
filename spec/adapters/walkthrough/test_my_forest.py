import csv
from pathlib import Path

from my_forest import MyForest

from reference_bagging.oracle import audit
from reference_bagging.oracle.search import assert_correct

HERE = Path(__file__).parent


def dump_of(forest, X, y):
    trees = [{key: [node[key] for node in nodes] for key in nodes[0]} for nodes in forest.trees]
    return {
        "format": "reference-bagging dump",
        "version": 1,
        "library": "my forest",
        "conventions": {"redraw": "never"},
        "settings": {"max_features": forest.m},
        "X": X,
        "y": y,
        "bags": [[rows.count(row) for row in range(len(y))] for rows in forest.drawn],
        "forest": {"levels": [None] * len(X[0]), "trees": trees},
        "claims": {"predictions": forest.predict(X)},
    }


def test_on_a_real_table():
    with open(HERE / "boston_train.csv") as file:
        rows = [list(map(float, row)) for row in list(csv.reader(file))[1:]]
    X, y = [row[:-1] for row in rows], [row[-1] for row in rows]
    report = audit(dump_of(MyForest(X, y, n_trees=10, m=6), X, y))
    print(report)
    assert report.ok


def test_on_awkward_tables():
    def fit(X, y):
        return dump_of(MyForest(X, y, n_trees=2, m=len(X[0])), X, y)

    assert_correct(fit, save=HERE / "found.jsonl")
