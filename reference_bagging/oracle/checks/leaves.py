"""Checks on a leaf: is its answer right, and did it have a reason not to be cut?"""

from __future__ import annotations

from fractions import Fraction
from math import inf

from ...core.aggregation import shares
from ...core.exact import rounded
from ...core.tree import Leaf, leaf_for
from ..findings import Finding
from .grounds import float32_slack
from .nodes import Node
from .rivals import Rivals


def check_mean(node: Node, leaf: Leaf) -> None:
    """Is a regression leaf the mean of its draws, drawn towards the centre by any penalty?"""
    audit, settings = node.audit, node.audit.settings
    centre = settings.leaf_centre or 0.0
    if settings.leaf_penalty:
        distance, weight = audit.centred_sum(node.totals)
        right = rounded(Fraction(centre) + distance / weight)
    elif audit.review and audit.review.mean(node.rows) == leaf.value:
        return
    else:
        right = leaf_for(node.totals).value
    if leaf.value != right:
        ys = [node.sample.table.y[row] for row in node.rows]
        scale = max(Fraction(max(ys)) - Fraction(min(ys)), audit.grounds.offset)
        magnitude = max(max(ys), -min(ys), abs(centre))
        slack = float32_slack(audit.conventions.leaf_precision, len(ys), magnitude)
        node.compare("leaf", "a leaf's value", leaf.value, right, scale, slack)


def check_classes(node: Node, leaf: Leaf) -> None:
    """Does a leaf name the commonest class, with the right counts and shares?"""
    audit, right = node.audit, leaf_for(node.totals)
    counts, weighted = right.counts, audit.member.weights is not None
    behind = Fraction(max(counts) - counts[int(leaf.value)], right.draws)
    if leaf.value != right.value and (behind or audit.conventions.class_ties != "any"):
        basis = f"shares {shares(counts)}" if weighted else f"counts {list(counts)}"
        facts = f"class {leaf.value}", f"class {right.value}, from {basis}"
        if weighted and audit.report.grade(behind, 1) == "rounding":
            node.add("leaf", "a leaf's class is a near tie", *facts, grade="rounding")
        else:
            node.add("leaf", "a leaf's class is wrong", *facts)
    if leaf.counts and list(leaf.counts) != (true := [count * audit.unit for count in counts]):
        node.add("leaf", "a leaf's counts are wrong", list(leaf.counts), [*map(plain, true)])
    if node.place in audit.member.shares:
        slack = float32_slack(audit.conventions.leaf_precision, 0, 1.0)
        for stated, share in zip(audit.member.shares[node.place], shares(counts)):
            node.compare("leaf", "a leaf's class share", stated, share, 1, slack)


def plain(count: Fraction) -> float:
    """A weighted count, for display."""
    return count.numerator if count.denominator == 1 else rounded(count)


def could_be_cut(node: Node) -> bool:
    """Whether only its features can explain why this node is a leaf."""
    if node.is_pure or node.at_a_limit():
        return False
    return node.audit.size(node.rows) >= 2 * node.audit.settings.min_samples_leaf


def check_stop(node: Node, rivals: Rivals, bar: Fraction | None = None) -> Finding | None:
    """Record a leaf that would have been cut whichever features it drew.

    Under a leaf budget, `bar` is a gain that was taken while this leaf waited; 0 if any would do.
    Returns a note if the leaf can only be explained by a cut that gained nothing.
    """
    audit = node.audit
    equation, problem = "stop", "a node stops though it can be cut"
    if bar is not None:
        equation = "leaf-budget"
        problem = f"a leaf is passed over in {audit.conventions.growth} order"
    forgivable = audit.refuses_weak_cuts or bool(bar)
    most = max(audit.floor, bar or Fraction(0))
    features, count = draw_to_explain(node, rivals, most if forgivable else None)
    found = f"a leaf of {audit.draws(node.rows)} draws"
    if better := rivals.unluckiest(features, count, most if forgivable else -inf):
        lost = better.gain - most
        grade = node.grade(lost) if forgivable else "fault"
        node.add(equation, problem, found, str(better), rounded(lost), grade=grade)
    if better or most or audit.settings.leaf_penalty or not audit.may_stop:
        return None
    refused = rivals.unluckiest(*draw_to_explain(node, rivals, None), -inf)
    problem = "a node stops at zero gain, though this library cuts other such nodes"
    advice = "Treat every zero gain alike: a cut that gains nothing can open good ones."
    where = {**node.where(), "advice": advice}
    return Finding("note", "stop", problem, found, str(refused), **where) if refused else None


def draw_to_explain(node: Node, rivals: Rivals, most: Fraction | None) -> tuple[list[int], int]:
    """The features that a leaf may have drawn, and how many of them must have been of no use.

    A feature is of no use if it has no cut, or none that gains more than `most`. A library that
    draws again after a useless draw can stop only when a feature has ended the drawing.
    """
    audit, redraw = node.audit, node.audit.conventions.redraw
    features, count = audit.features, audit.m - audit.unnamed
    if drawn := rivals.drawn():
        features = list(dict.fromkeys(drawn))
        count = len(features)
    if redraw == "never" or audit.unnamed or count == len(audit.features):
        return features, count
    for feature in features:
        unsure = rivals.search.random or feature in rivals.search.sampled
        if (unsure or redraw != "until a cut") and not rivals.offer(feature):
            if rivals.varies(feature):
                return features, count
        elif most is not None and is_weak(node, rivals, feature, most):
            return features, count
    return audit.features, len(audit.features)


def is_weak(node: Node, rivals: Rivals, feature: int, most: Fraction) -> bool:
    """Whether a feature has a cut, but none that gains clearly more than `most`."""
    offer = rivals.offer(feature)
    return offer is not None and (offer.gain <= most or node.grade(offer.gain - most) != "fault")
