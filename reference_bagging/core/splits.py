"""How a node chooses its cut: list every cut that it could make, and take the largest gain."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf

from .cuts import Cut, ThresholdCut, midpoint
from .impurity import gain
from .levels import level_cuts
from .logarithms import entropy_gains_more
from .rules import Rules
from .table import Sample, Totals, totals_by_value, totals_of


@dataclass(frozen=True)
class Candidate:
    """A cut that a node could make, the two halves that it would leave, and what it would gain."""

    cut: Cut
    left: Totals
    right: Totals
    gain: Fraction


def best_cut(sample: Sample, rules: Rules, shuffled_features: list[int]) -> Candidate | None:
    """The best cut on the features that this node drew; None if no feature can be cut.

    Bagging draws all the features. A random forest draws only m, so that its trees differ more.
    Even a cut that gains nothing is made, since the cuts below it may gain a lot.

    [feature-draw] draw the first m features of the node's feature order;
    while no drawn feature has a candidate, and features remain, draw the next one
    [tie-break] "first": the lowest feature, then the lowest threshold
    """
    m = rules.max_features or len(shuffled_features)
    drawn, undrawn = shuffled_features[:m], shuffled_features[m:]
    # On a tie the earliest candidate wins. The shuffle makes that a random feature's, unless:
    if rules.tie_break == "first":
        drawn.sort()
    found: list[Candidate] = []
    for feature in drawn:
        found += candidates(sample, feature, rules)
    while undrawn and not found:
        found = candidates(sample, undrawn.pop(0), rules)
    return found[place_of_best(found, rules.criterion)] if found else None


def candidates(sample: Sample, feature: int, rules: Rules) -> list[Candidate]:
    """For each cut on one feature, work out the gain.

    [candidates] if N_L >= min_samples_leaf and N_R >= min_samples_leaf
    """
    if feature in sample.table.ignored:
        return []
    node, found = totals_of(sample), []
    cuts = level_cuts if feature in sample.table.categories else threshold_cuts
    for cut, left in cuts(sample, feature, node):
        right = node - left
        if min(left.draws, right.draws) >= rules.min_samples_leaf:
            found.append(Candidate(cut, left, right, gain(rules.criterion, left, right)))
    return found


def threshold_cuts(sample: Sample, feature: int, node: Totals) -> Iterator[tuple[Cut, Totals]]:
    """Sort a feature's values and slide a threshold up past them, keeping totals of the left side.

    [candidates] one for each feature and each pair of neighbouring distinct values in the node
    [missing] each threshold between present values, with the missing rows right;
    each such threshold, with the missing rows left;
    the present rows left and the missing rows right, written as t = infinity
    """
    by_value, missing = totals_by_value(sample, feature)
    values = sorted(by_value)
    left = Totals()
    for lower, upper in zip(values, values[1:]):
        left += by_value[lower]
        threshold = midpoint(lower, upper)
        if missing.draws:
            yield ThresholdCut(feature, threshold, missing_left=False), left
            yield ThresholdCut(feature, threshold, missing_left=True), left + missing
        else:  # should a value be missing later, when predicting, it follows the larger side
            yield ThresholdCut(feature, threshold, missing_left=2 * left.draws >= node.draws), left
    if values and missing.draws:
        yield ThresholdCut(feature, inf, missing_left=False), node - missing


def place_of_best(found: Sequence[Candidate], criterion: str) -> int:
    """Where in the list the largest gain stands. The earliest wins a tie.

    [best-split] the chosen cut has the largest exact gain
    """
    best = 0
    for place in range(1, len(found)):
        if gains_more(found[place], found[best], criterion):
            best = place
    return best


def gains_more(first: Candidate, second: Candidate, criterion: str) -> bool:
    """Compare two gains exactly. Only entropy needs care, since its logarithms are rounded.

    [best-split] the chosen cut has the largest exact gain
    """
    if criterion == "entropy" and abs(first.gain - second.gain) < Fraction(1, 2**64):
        return entropy_gains_more((first.left, first.right), (second.left, second.right))
    return first.gain > second.gain
