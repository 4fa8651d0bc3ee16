"""Checks on a branch: was the node allowed a cut, is this the best one, and is it well placed?"""

from __future__ import annotations

from bisect import bisect_left
from fractions import Fraction
from math import inf, isnan, nextafter, ulp

from ...core.cuts import Cut, LevelCut, ThresholdCut, midpoint
from ...core.exact import rounded
from ...core.tree import Branch
from .grounds import FLOAT32_STEP
from .nodes import WEIGHT_DOUBT, Node
from .rivals import Offer, Rivals

TRIES = 3  # groups of features to put to the engine, before it is asked about each alone


def has_two_sides(node: Node, cut: Cut) -> bool:
    """Whether both children get some rows. Records a fault if not."""
    if node.sides[0].draws and node.sides[1].draws:
        return True
    found = f"{node.audit.cut_text(cut)}, which sends everything one way,"
    node.add("candidates", "a child gets no draws", found, "draws on both sides")
    return False


def check_branch(node: Node, branch: Branch, rivals: Rivals) -> Fraction:
    """Every check on a branch that has two sides. Returns its gain."""
    audit, cut = node.audit, branch.cut
    check_limits(node)
    gain = quick_gain(node)
    if not isnan(branch.gain) and branch.gain != rounded(gain):
        right = rounded(node.gain)
        node.compare("gain", "a stated gain", branch.gain, right, node.impurity, node.gain_slack)
    if cut.feature not in audit.features:
        offered = f"one of {sorted(audit.features)}"
        problem = "the tree was not offered this feature"
        advice = "Cut only on the features that tree_features lists for the tree."
        node.add("feature-draw", problem, f"x{cut.feature}", offered, advice=advice)
    elif node.is_pure:  # both sides give the same answer, so nothing else matters
        node.add("stop", "a pure node is cut", audit.cut_text(cut), "a leaf", grade="note")
    else:
        if gain < audit.floor and node.gain < audit.floor:
            check_floor(node, cut)
        check_choice(node, cut, rivals, gain)
        check_kind(node, cut)
        check_position(node, cut)
    return gain


def quick_gain(node: Node) -> Fraction:
    """The gain of their cut: the engine's figure, if it may take part and knows this gain."""
    audit = node.audit
    if not audit.review or audit.settings.leaf_penalty:
        return node.gain
    gain = audit.review.gain(node.sides[0].draws, node.sides[1].draws)
    return gain if audit.member.weights is None else gain * audit.unit


def check_limits(node: Node) -> None:
    """Was this node allowed to be cut, and into children of these sizes?"""
    audit, settings = node.audit, node.audit.settings
    if node.at_a_limit():
        found = f"a cut at depth {node.depth} and size {audit.size(node.rows)}"
        limits = f"max_depth {settings.max_depth}, min_samples_split {settings.min_samples_split}"
        node.add("stop", "a node is cut past a limit", found, f"a leaf ({limits})")
    if settings.min_samples_leaf > 1:
        smaller = min(audit.size(side.draws) for side in node.sides)
        if smaller < settings.min_samples_leaf:
            least = f"at least {settings.min_samples_leaf}"
            node.add("candidates", "a child is too small", f"size {smaller}", least)
    if settings.min_leaf_weight:
        lighter = min(audit.weight(side.draws) for side in node.sides)
        if lighter < settings.min_leaf_weight * (1 - WEIGHT_DOUBT):
            found, least = f"weight {rounded(lighter)!r}", f"at least {settings.min_leaf_weight!r}"
            advice = "Consider only cuts that leave at least min_leaf_weight on each side."
            node.add("candidates", "a child is too light", found, least, advice=advice)


def check_floor(node: Node, cut: Cut) -> None:
    """Record a cut that gains less than the least that was declared."""
    short = node.audit.floor - node.gain
    found = f"{node.audit.cut_text(cut)} (gain {rounded(node.gain)!r})"
    facts = found, f"a gain of at least {rounded(node.audit.floor)!r}", rounded(short)
    advice = "Leave a node uncut when its best gain is below min_gain."
    node.add("stop", "a cut gains too little", *facts, grade=node.grade(short), advice=advice)


def check_choice(node: Node, cut: Cut, rivals: Rivals, gain: Fraction) -> None:
    """Is the cut the best of the features drawn or, if they are unknown, of some possible draw?"""
    audit, chosen = node.audit, cut.feature
    features, count = audit.features, audit.m - audit.unnamed
    if drawn := rivals.drawn():
        features, count = list(dict.fromkeys(drawn)), len(set(drawn))
        if chosen not in drawn:
            problem = "a node is cut on a feature that it did not draw"
            node.add("feature-draw", problem, f"x{chosen}", f"one of {drawn}")
            return
    others = [feature for feature in features if feature != chosen]
    if audit.review and seems_best(node, rivals, [chosen, *others], max(count, 1), gain):
        return
    if count == len(features):
        better = rivals.unluckiest([chosen, *others], count, node.gain)
    else:
        better = rivals.unluckiest([chosen], 1, node.gain)
    if better:
        report_better(node, cut, better, "best-split", "a better cut exists")
    if 1 < count < len(features) and (not better or node.grade(better.gain - node.gain) != "fault"):
        better = rivals.unluckiest(others, count - 1, node.gain)
        if better:
            problem = f"every draw of {audit.m} features has a better cut"
            report_better(node, cut, better, "feature-draw", problem)


def seems_best(node: Node, rivals: Rivals, features: list[int], count: int, gain: Fraction) -> bool:
    """Whether the engine clears a cut on features[0] that gains this much."""
    audit = node.audit
    plain = len(node.rows) == 2 or not audit.settings.leaf_penalty
    if plain and audit.review and audit.review.is_ideal(node.sides[0].draws, node.sides[1].draws):
        return True
    if audit.settings.criterion == "entropy":  # its quick gain is only near the true one
        gain += audit.report.allowance(gain) / 2
    if audit.settings.leaf_penalty:  # the engine's gains have no penalty, so they are a bit larger
        gain += node.gain_slack
    chosen, *others = features
    for _ in range(TRIES):
        ceiling = rivals.ceiling([chosen, *others[: count - 1]])
        if ceiling is None or ceiling[0] <= gain:
            return True
        if ceiling[1] not in others or len(others) < count:
            return False
        others.remove(ceiling[1])
    return rivals.seem_beaten([chosen], 1, gain) and rivals.seem_beaten(others, count - 1, gain)


def report_better(node: Node, cut: Cut, better: Offer, equation: str, problem: str) -> None:
    """Record the gain that their cut gave up."""
    lost = better.gain - node.gain
    found = f"{node.audit.cut_text(cut)} (gain {rounded(node.gain)!r})"
    node.add(equation, problem, found, str(better), rounded(lost), grade=node.grade(lost))


def check_kind(node: Node, cut: Cut) -> None:
    """Under the rule for many levels, is a category cut in the way that its bag calls for?"""
    by_subsets = cut.feature in node.sample.table.categories
    if cut.feature in node.sample.table.ignored:
        problem, found = "a category that only names the rows is cut", node.audit.cut_text(cut)
        node.add("many-levels", problem, found, "no cut on it in this tree")
    elif node.audit.settings.many_levels == "auto" and by_subsets != isinstance(cut, LevelCut):
        expected = "a subset of the levels" if by_subsets else "a threshold on the sorted levels"
        problem = "a category is cut in the wrong way"
        node.add("many-levels", problem, node.audit.cut_text(cut), expected)


def check_position(node: Node, cut: Cut) -> None:
    """Is the threshold where it belongs, and do values that the node never saw go the right way?"""
    X, feature = node.sample.table.X, cut.feature
    lefts = [x for row in node.sides[0].draws if (x := X[row][feature]) == x]  # NaN is unequal
    rights = [x for row in node.sides[1].draws if (x := X[row][feature]) == x]
    if node.audit.conventions.unseen != "any":
        check_unseen(node, cut, saw_a_gap=len(lefts) + len(rights) < len(node.rows))
    if isinstance(cut, ThresholdCut) and lefts and rights:
        if node.audit.conventions.threshold == "midpoint":
            check_midpoint(node, cut, max(lefts), min(rights))
        check_bin_edge(node, cut)


def check_unseen(node: Node, cut: Cut, saw_a_gap: bool) -> None:
    """A missing value or a level that the node never saw follows the larger child."""
    audit, (left, right) = node.audit, node.sides
    if audit.conventions.unseen == "more rows":
        larger_left = len(left.draws) > len(right.draws)
    else:
        larger_left = audit.draws(left.draws) >= audit.draws(right.draws)
    sides, unstated = {}, audit.member.unstated
    if not saw_a_gap and ("missing_left" not in unstated or audit.grounds.has_gaps):
        sides["a missing value"] = cut.missing_left
    if isinstance(cut, LevelCut) and "unseen_left" not in unstated:
        sides["a new level"] = cut.unseen_left
    for what, goes_left in sides.items():
        if goes_left != larger_left:
            problem = f"{what} would avoid the child with {audit.conventions.unseen}"
            found, expected = ("right", "left") if larger_left else ("left", "right")
            node.add("missing", problem, f"a turn to the {found}", f"a turn to the {expected}")


def check_midpoint(node: Node, cut: ThresholdCut, lower: float, upper: float) -> None:
    """Is the threshold midway between the values on either side?"""
    conventions, tolerance = node.audit.conventions, node.audit.report.tolerance
    middle, stated = midpoint(lower, upper), cut.threshold
    if stated == middle:
        return
    if conventions.comparison == "<":
        stated = nextafter(stated, inf)
    last_bits = 2 * ulp(middle) / tolerance if tolerance else 0
    slack = 0.0
    if conventions.threshold_precision == "float32":
        slack = 2 * max(FLOAT32_STEP * max(abs(lower), abs(upper)), 2.0**-149)
    node.compare("threshold", "a threshold", stated, middle, max(upper - lower, last_bits), slack)


def check_bin_edge(node: Node, cut: ThresholdCut) -> None:
    """On a binned feature, is the threshold one of the declared edges?"""
    edges = node.audit.grounds.bin_edges.get(cut.feature)
    if edges is not None:
        place = bisect_left(edges, cut.threshold)
        if place == len(edges) or edges[place] != cut.threshold:
            found, advice = node.audit.cut_text(cut), "Cut only at the edges listed in bin_edges."
            node.add("threshold", "a threshold is not a bin edge", found, "an edge", advice=advice)
