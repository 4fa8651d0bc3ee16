"""A vector's permitted answers, worked out by the brute force under every way of breaking ties."""

from array import array

from reference_bagging.oracle.conformance.requests import as_text

from .. import brute
from . import brute_peer

MOST_FORESTS = 64


def break_even_levels(tree, place, draws, pick):
    """A category's sides have no order, so "left on a tie" can mean either of them."""
    if cut := tree[place].get("cut"):
        left, right = brute.halves(cut, draws)
        if "left_levels" in cut and len(left) == len(right):
            cut["unseen_left"] = pick([True, False])
            if all(x[cut["feature"]] is not None for x, _ in draws):
                cut["missing_left"] = cut["unseen_left"]
        break_even_levels(tree, tree[place]["left"], left, pick)
        break_even_levels(tree, tree[place]["right"], right, pick)


def every_forest(request):
    """(samples, trees) for each sequence of choices among tied cuts; None if there are too many."""
    forests, waiting = [], [[]]
    while waiting and len(forests) < MOST_FORESTS:
        script, made = waiting.pop(), []

        def pick(tied, script=script, made=made):
            if len(made) >= len(script):
                waiting.extend([*made, other] for other in range(1, len(tied)))
            made.append(script[len(made)] if len(made) < len(script) else 0)
            return tied[made[-1]]

        samples, trees = brute_peer.grown(request, pick=pick)
        for sample, tree in zip(samples, trees):
            draws = [(brute_peer.decoded(request, "X")[i], None) for i in sample]
            break_even_levels(tree, 0, draws, pick)
        forests.append((samples, trees))
    return None if waiting else forests


def answers(request, samples, trees):
    reply, cut = brute_peer.reply_for(request, samples, trees), trees[0][0].get("cut")
    root = None
    if cut:
        X, drawn = brute_peer.decoded(request, "X"), sorted(set(samples[0]))
        sides = [brute.goes_left(cut, X[i][cut["feature"]]) for i in drawn]
        left = "threshold" in cut or sides[0]
        root = {"feature": cut["feature"], "left": [i for i, s in zip(drawn, sides) if s == left]}
    shape = {
        "root": root,
        "threshold": cut and cut.get("threshold"),
        "leaves": len(trees[0]) // 2 + 1,
    }
    return {**reply, **reply["claims"], **shape}


def expected(request, level, names):
    """The vector's "expected" and "assumes"; None if ties allow too many forests."""
    forests = every_forest(request) if level == "mathematics" else [brute_peer.grown(request)]
    if forests is None:
        return None
    found = [answers(request, *forest) for forest in forests]
    permitted = {name: [] for name in names}
    for name in names:
        for answer in (as_text(each[name]) for each in found):
            if answer not in permitted[name]:
                permitted[name].append(answer)
    return permitted, assumptions(request, names, forests, found) if level == "mathematics" else []


def assumptions(request, names, forests, found):
    """The conventions that could change an answer."""
    X, X_new = (brute_peer.decoded(request, name) for name in ("X", "X_new"))
    settings, bags = request["settings"], request["bags"]
    numbers = [x for row in X + X_new for x in row if isinstance(x, float)]
    nodes = [node for _, trees in forests for tree in trees for node in tree]
    predicts = any(name.endswith(("predictions", "probabilities", "error")) for name in names)
    new_rows = predicts and (X_new != X or any(0 in bag for bag in bags))
    tallies = [[*map(n["ys"].count, set(n["ys"]))] for n in nodes if "cut" not in n]
    if request["classes"] and len(bags) > 1:
        tallies += [shares for each in found for shares in each["probabilities"]]
    class_tie = any(votes.count(max(votes)) > 1 for votes in tallies) or "oob_predictions" in names
    matters = {
        "x_precision": array("f", numbers).tolist() != numbers,
        "comparison": new_rows or "threshold" in names,
        "threshold": new_rows or "threshold" in names,
        "size": any(name.startswith("min_") for name in settings) and max(map(max, bags)) > 1,
        "growth": "max_leaf_nodes" in settings,
        "zero_gain": any(node.get("gain") == 0 for node in nodes),
        "redraw": "max_features" in settings,
        "class_ties": request["classes"] and predicts and class_tie,
        "unseen": new_rows and (any(request["levels"]) or any(None in row for row in X + X_new)),
        "importance": "impurity_importance" in names,
    }
    return [name for name, does in matters.items() if does]
