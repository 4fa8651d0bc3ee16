"""mlpack's decision tree as a conformance peer: reference-bagging conform -- python mlpack_tree.py

Its random forest grows the same trees but keeps no bags, so this fits one tree on every row.
"""

import sys
from importlib.metadata import version
from pathlib import Path

import mlpack
import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[2]))  # works from a checkout, uninstalled

from reference_bagging.oracle.conformance.requests import table_of, targets_of
from reference_bagging.oracle.serve import serve

CAPABILITIES = ["gini", "hard", "max_depth", "min_samples_leaf"]
CONVENTIONS = {"zero_gain": "may stop", "unseen": "any"}


def flattened(root):
    tree = {"left": [], "right": [], "feature": [], "threshold": [], "value": []}
    nodes = [root]
    for node in nodes:
        children = [child["smartPointer"]["ptr_wrapper"]["data"] for child in children_of(node)]
        numbers = np.ravel(node["classProbabilities"])  # a branch keeps its threshold here
        tree["left"].append(len(nodes) if children else -1)
        tree["right"].append(len(nodes) + 1 if children else -1)
        tree["feature"].append(node["splitDimension"] if children else -1)
        tree["threshold"].append(float(numbers[0]) if children else None)
        tree["value"].append(None if children else node["dimensionType"])  # a leaf's class
        nodes += children
    return tree


def children_of(node):
    return [node["value0"][f"value{k}"] for k in range(node["value0"]["vecSize"])]


def fit(request):
    settings = request["settings"]
    model = mlpack.decision_tree_train(
        training=np.array(table_of(request)),
        labels=np.array(targets_of(request)),
        minimum_leaf_size=settings.get("min_samples_leaf", 1),
        maximum_depth=settings.get("max_depth", -1) + 1,  # the root counts, and 0 is no limit
        minimum_gain_split=1e-12,
    )["output_model"]
    asked = np.array(table_of(request, "X_new"))
    predicted = mlpack.decision_tree_classify(input_model=model, test=asked)["predictions"]
    root = model.get_cpp_params()["DecisionTreeModel"]["tree"]
    return {"trees": [flattened(root)], "claims": {"predictions": predicted.tolist()}}


if __name__ == "__main__":
    serve(fit, f"mlpack {version('mlpack')}", CAPABILITIES, CONVENTIONS)
