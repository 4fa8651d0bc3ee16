"""The protocol's other end. `python -m reference_bagging.oracle.serve` speaks for this package."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from ..estimators.forests import RandomForestClassifier, RandomForestRegressor
from ..estimators.inputs import Columns
from ..formats.files import to_json
from ..formats.forest import tree_to_json
from .adapters import own_claims
from .conformance.protocol import CAPABILITIES, PROTOCOL, Json, table_of, targets_of


def serve(
    fit: Callable[[Json], Json], library: str, capabilities: list[str], conventions: Any = None
) -> None:
    """Answer requests until standard input closes. What `fit` prints goes to standard error."""
    for line in sys.stdin:
        request = json.loads(line)
        reply: Json = {
            "protocol": PROTOCOL,
            "library": library,
            "capabilities": capabilities,
            "conventions": conventions,
        }
        if request["op"] == "fit":
            try:
                with redirect_stdout(sys.stderr):
                    reply = fit(request)
            except Exception as error:
                reply = {"error": repr(error)}
        print(to_json({"id": request["id"], **reply}), flush=True)


def own_fit(request: Json) -> Json:
    """Our own reply to a fit request."""
    settings: Json = {"max_features": None, **request["settings"]}
    settings.update(
        bootstrap=settings.pop("sampling", None) != "subsample",
        max_samples=settings.pop("draws", None),
        random_state=int(request["seed"]),
    )
    model: RandomForestClassifier | RandomForestRegressor
    if request["classes"]:
        model = RandomForestClassifier(request["trees"], voting=request["voting"], **settings)
    else:
        model = RandomForestRegressor(request["trees"], **settings)
    bags = request["bags"] or ()
    samples = [[row for row, count in enumerate(bag) for _ in range(count)] for bag in bags]
    X, y = table_of(request), targets_of(request)
    model.fit(X, y, samples or None)
    trees = list(map(tree_to_json, model.trees_))
    renumber_levels(trees, model.columns_, request["levels"])
    claims = own_claims(model, table_of(request, "X_new"))
    claims["permutation_importance"] = model.permutation_importance(X, y)
    return {
        "trees": trees,
        "bags": [model.bags_.bag(b) for b in range(len(trees))],
        "claims": claims,
    }


def renumber_levels(trees: list[Json], columns: Columns, levels: list[list[str]]) -> None:
    """A request may list levels that its training rows lack, which shifts their numbers."""
    for tree in trees:
        for side in tree.keys() & {"left_levels", "right_levels"}:
            tree[side] = [
                codes and [levels[j].index((columns.levels[j] or [])[code]) for code in codes]
                for j, codes in zip(tree["feature"], tree[side])
            ]


if __name__ == "__main__":
    serve(own_fit, "reference_bagging", CAPABILITIES)
