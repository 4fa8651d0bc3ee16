"""The brute force, answering fit requests. It imports nothing from the package."""

import math
from fractions import Fraction

from .. import brute


def decoded(request, name):
    return [
        [
            None if x is None else names[x] if names else float(x)
            for x, names in zip(row, request["levels"])
        ]
        for row in request[name]
    ]


def arrays(nodes, request):
    """A tree in the dump format."""
    entries = []
    for node in nodes:
        entry = {"left": -1, "right": -1, "feature": -1, "draws": len(node["ys"])}
        if "cut" in node:
            entry.update(node["cut"], left=node["left"], right=node["right"], gain=node["gain"])
            entry.pop("sorted_levels", None)
            for side in entry.keys() & {"left_levels", "right_levels"}:
                entry[side] = [request["levels"][entry["feature"]].index(x) for x in entry[side]]
        else:
            entry["value"] = node["value"]
            if request["classes"]:
                entry["counts"] = [node["ys"].count(k) for k in range(request["classes"])]
        entries.append(entry)
    return {
        name: [entry.get(name) for entry in entries]
        for name in sorted({"threshold"}.union(*entries))
    }


def grown(request, **options):
    """(samples, trees)"""
    X, n = decoded(request, "X"), len(request["y"])
    y = [*map(int if request["classes"] else float, request["y"])]
    settings, seed = {"tie_break": "random", **request["settings"], **options}, int(request["seed"])
    plan = {name: request.get(name) for name in ("weights", "stratify", "groups")}
    plan["weights"] = plan["weights"] and [*map(float, plan["weights"])]
    n_draws = settings.pop("draws", len(set(plan["groups"] or range(n))))
    replace, members = settings.pop("sampling", "") != "subsample", range(request["trees"])
    if request["bags"]:
        samples = [[i for i in range(n) for _ in range(bag[i])] for bag in request["bags"]]
    elif any(plan.values()):
        samples = [brute.planned_sample(seed, b, y, n_draws, replace, **plan) for b in members]
    else:
        samples = [brute.sample(seed, b, n, n_draws, replace) for b in members]
    return samples, brute.forest(X, y, samples, random_state=seed, **settings)


def weightless(request):
    return [i for i, weight in enumerate(request.get("weights") or ()) if float(weight) == 0]


def reply_for(request, samples, trees):
    X, X_new, voting = decoded(request, "X"), decoded(request, "X_new"), request["voting"]
    classes = list(range(request["classes"])) or None
    y = [*map(int if classes else float, request["y"])]
    bags = [[rows.count(i) for i in range(len(y))] for rows in samples]
    absent = weightless(request)
    samples = [rows + absent for rows in samples]  # so that they are never out of a bag
    unseen = brute.oob_predictions(trees, samples, X, classes, voting)
    claims = {
        "predictions": [brute.predict(trees, x, classes, voting) for x in X_new],
        "oob_predictions": unseen,
        "oob_error": brute.error(y, unseen, classes),
        "impurity_importance": brute.impurity_importance(trees, len(X[0])),
    }
    if classes:
        claims["probabilities"] = [
            [*map(float, brute.shares(trees, x, classes, voting))] for x in X_new
        ]
    else:
        error = brute.exact_error(y, unseen, False)
        y = [target for i, target in enumerate(y) if i not in absent]
        variance = brute.impurity("squared_error", y) / len(y)
        defined = error is not None and variance != 0
        claims["explained"] = brute.to_double(1 - error / variance) if defined else None
    if "tie_break" in request["settings"]:
        claims["permutation_importance"] = permutation_importance(request, samples, trees)
    return {"trees": [arrays(nodes, request) for nodes in trees], "bags": bags, "claims": claims}


def fit(request):
    return reply_for(request, *grown(request))


def permutation_importance(request, samples, trees):
    X, classifying, means = decoded(request, "X"), request["classes"], []
    y = [*map(int if classifying else float, request["y"])]
    for j in range(len(X[0])):
        rises = brute.permutation_rises(
            trees, samples, X, y, [j], classifying, int(request["seed"])
        )
        defined = rises and all(map(math.isfinite, rises))
        means.append(float(sum(map(Fraction, rises)) / len(rises)) if defined else None)
    return means
