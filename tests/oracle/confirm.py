"""Confirms a reported fault with the brute force, from the raw dump."""

from array import array
from fractions import Fraction

from .. import brute


def draws_at(dump, finding):
    tree, X = dump["forest"]["trees"][finding.tree], dump["X"]
    if dump["conventions"] == "scikit-learn":
        X = [array("f", row).tolist() for row in X]
    draws = [(x, y) for x, y, n in zip(X, dump["y"], dump["bags"][finding.tree]) for _ in range(n)]
    place = 0
    for turn in finding.path:
        draws = halves_at(tree, place, draws)[turn == "R"]
        place = tree["left" if turn == "L" else "right"][place]
    assert place == finding.node
    return tree, draws


def halves_at(tree, place, draws):
    j = tree["feature"][place]
    levels = tree.get("left_levels", {place: None})[place]
    sides = [
        x[j] in levels if levels is not None else x[j] <= tree["threshold"][place] for x, _ in draws
    ]
    return [[d for d, side in zip(draws, sides) if side == want] for want in (True, False)]


def is_true_fault(dump, finding):
    """False for any kind of fault that has no independent check here."""
    if finding.equation in ("oob-prediction", "oob-error", "explained"):
        rows = range(len(dump["y"])) if finding.row is None else [finding.row]
        return any(all(bag[row] for bag in dump["bags"]) for row in rows)  # scored, never left out
    if finding.node is None:
        return False
    tree, draws = draws_at(dump, finding)
    if finding.equation == "candidates":
        return not all(halves_at(tree, finding.node, draws))
    if finding.equation == "leaf" and not dump["forest"]["classes"]:
        return abs(Fraction(tree["value"][finding.node]) - brute.mean([y for _, y in draws])) > 1e-9
    if finding.equation == "best-split":
        criterion = dump["settings"].get("criterion") or (
            "gini" if dump["forest"]["classes"] else "squared_error"
        )
        theirs = brute.merit(
            criterion, *([y for _, y in half] for half in halves_at(tree, finding.node, draws))
        )
        drawn_all = dump["settings"]["max_features"] == len(dump["X"][0])
        features = range(len(dump["X"][0])) if drawn_all else [tree["feature"][finding.node]]
        return any(
            merit > theirs for j in features for merit, _ in brute.candidates(criterion, draws, j)
        )
    return False
