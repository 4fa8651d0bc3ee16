"""scikit-learn as a conformance peer: reference-bagging conform -- python scikit_learn.py"""

import sys
import warnings
from pathlib import Path

import numpy as np
import sklearn
from sklearn import ensemble

sys.path.append(str(Path(__file__).resolve().parents[2]))  # works from a checkout, uninstalled

from reference_bagging.oracle.adapters import sklearn_claims, sklearn_dump
from reference_bagging.oracle.conformance.requests import table_of, targets_of
from reference_bagging.oracle.serve import serve

CAPABILITIES = ["squared_error", "gini", "entropy", "soft", "probabilities", "bootstrap", "missing"]
CAPABILITIES += [
    "max_depth",
    "min_samples_split",
    "min_samples_leaf",
    "max_leaf_nodes",
    "max_features",
]


def fit(request):
    X, X_new = (np.array(table_of(request, name), dtype=float) for name in ("X", "X_new"))
    y, drawn = targets_of(request), request["bags"] is None
    settings = {"max_features": None, **request["settings"]}
    if settings.get("max_depth") == 0 or settings.get("max_leaf_nodes") == 1:
        return {"skip": "scikit-learn has no one-leaf limit"}
    kind = ensemble.RandomForestClassifier if request["classes"] else ensemble.RandomForestRegressor
    model = kind(request["trees"], bootstrap=drawn, oob_score=drawn, random_state=0, **settings)
    dump = sklearn_dump(model.fit(X, y), X, y)
    claims = sklearn_claims(model, X_new, dump["forest"]["classes"])
    return {"trees": dump["forest"]["trees"], "bags": dump["bags"], "claims": claims}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    serve(fit, f"scikit-learn {sklearn.__version__}", CAPABILITIES, "scikit-learn")
