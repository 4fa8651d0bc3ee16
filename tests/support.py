"""Data, and bridges between the package's objects and the brute force's plain ones."""

import csv
import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import reference_bagging as rb
from reference_bagging.core.tree import Leaf

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "data"
EXAMPLES = json.loads((DATA / "worked_examples.json").read_text())
COMMAND = [sys.executable, "-m", "reference_bagging"]


def boston(half="train"):
    with open(DATA / f"boston_{half}.csv") as file:
        rows = [[float(cell) for cell in row] for row in list(csv.reader(file))[1:]]
    return [row[:-1] for row in rows], [row[-1] for row in rows]


def column(*values):
    return [[value] for value in values]


def run(*command, cwd=ROOT, check=True, timeout=600, **options):
    done = subprocess.run(
        [*map(str, command)], cwd=cwd, capture_output=True, text=True, timeout=timeout, **options
    )
    assert not check or done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done


def tree_for(criterion, **settings):
    kind = rb.DecisionTreeRegressor if criterion == "squared_error" else rb.DecisionTreeClassifier
    return kind(criterion=criterion, **settings)


def forest_for(criterion, voting="hard", **settings):
    settings = {"criterion": criterion, "max_features": None, **settings}
    if criterion == "squared_error":
        return rb.RandomForestRegressor(**settings)
    return rb.RandomForestClassifier(voting=voting, **settings)


def plain_nodes(model, tree):
    """One of a model's trees, spelled as `brute_nodes` spells the brute force's."""
    return spelled(tree, model.fit_.classes, [column.levels for column in model.columns_.columns])


def spelled(tree, classes, levels):
    nodes = []
    for node in tree:
        if isinstance(node, Leaf):
            nodes.append((node.draws, classes[node.value] if classes else node.value))
            continue
        cut = asdict(node.cut)
        for side in {"left_levels", "right_levels"} & cut.keys():
            cut[side] = [levels[cut["feature"]][code] for code in sorted(cut[side])]
        nodes.append((node.draws, cut, node.left, node.right, node.gain))
    return nodes


def brute_nodes(nodes):
    return [
        (
            len(n["ys"]),
            {k: v for k, v in n["cut"].items() if k != "sorted_levels"},
            n["left"],
            n["right"],
            n["gain"],
        )
        if "cut" in n
        else (len(n["ys"]), n["value"])
        for n in nodes
    ]
