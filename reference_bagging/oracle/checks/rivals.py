"""What each feature would have offered a node. The engine may estimate it; only core decides."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf, isnan

from ...core.cuts import Cut, ThresholdCut, divide
from ...core.exact import rounded
from ...core.randomness import feature_order
from ...core.rules import Rules
from ...core.splits import candidates
from ...core.table import Sample
from ...engine import api as engine
from .nodes import Node, TreeAudit, cut_text


@dataclass(frozen=True)
class Offer:
    """A cut that the node could have made, with its gain."""

    cut: Cut
    gain: Fraction

    def __str__(self) -> str:
        return f"{cut_text(self.cut)} (gain {rounded(self.gain)!r})"


class Search:
    """How to look for better cuts in one tree."""

    def __init__(self, audit: TreeAudit) -> None:
        self.audit, self.random = audit, audit.conventions.threshold == "random"
        criterion, least = audit.settings.criterion, audit.settings.min_samples_leaf
        weighted = audit.member.weights is not None
        # Core counts sizes in draws. Where the library does not, it lists too many cuts.
        self.must_sift = least > 1 and (weighted or audit.in_rows)
        self.must_sift |= audit.settings.min_leaf_weight > 0
        self.rules = Rules(criterion, None, 2, 1 if weighted else least, many_levels="subsets")
        # Gini lists the same cuts as entropy, and sooner. Their gains are then worked out anew.
        quicker = "gini" if criterion == "entropy" else criterion
        self.listing = Rules(quicker, min_samples_leaf=1 if weighted or self.random else least)
        self.regain = weighted or criterion == "entropy" or bool(audit.settings.leaf_penalty)
        self.sampled = audit.grounds.sampled & audit.root.table.categories
        if audit.review:
            table, prepared = audit.search_table, audit.grounds.prepared
            if table.categories not in prepared:
                prepared.clear()
                prepared[table.categories] = engine.prepare(table)
            self.prepared = prepared[table.categories]


class Rivals:
    """The features' offers at one node, each worked out once."""

    def __init__(self, search: Search, node: Node) -> None:
        self.search, self.node, self.audit = search, node, node.audit
        self.offers: dict[int, Offer | None] = {}
        self.estimates: dict[int, Fraction | None] = {}

    def offer(self, feature: int) -> Offer | None:
        """The least that a node is sure to gain by drawing this feature; None if nothing is sure.

        That is the feature's best cut or, if thresholds are drawn at random, its worst.
        """
        if feature not in self.offers:
            self.offers[feature] = None if feature in self.search.sampled else self.find(feature)
        return self.offers[feature]

    def find(self, feature: int) -> Offer | None:
        """Go through core's candidates."""
        audit, search = self.audit, self.search
        sample = Sample(audit.search_table, self.node.rows)
        found = [
            Offer(each.cut, audit.gain(each.left, each.right) if search.regain else each.gain)
            for each in candidates(sample, feature, search.listing)
        ]

        def fits(offer: Offer) -> bool:
            return all(audit.surely_allows(side.draws) for side in divide(sample, offer.cut))

        if search.random:
            if feature in sample.table.categories or len(self.values(feature)) < 2:
                return None
            outermost = found[:2] + found[-3:]  # these leave the smallest sides
            chosen = min(found, key=lambda each: each.gain) if all(map(fits, outermost)) else None
        elif search.must_sift:
            chosen = next(filter(fits, sorted(found, key=lambda each: -each.gain)), None)
        else:
            chosen = max(found, key=lambda each: each.gain, default=None)
        if chosen is None:
            return None
        cut, edges = chosen.cut, audit.grounds.bin_edges.get(feature)
        if edges and isinstance(cut, ThresholdCut) and cut.threshold < inf:
            cut = replace(cut, threshold=edges[int(cut.threshold)])
        return Offer(cut, chosen.gain)

    def values(self, feature: int) -> set[float]:
        """The values of a feature that are present in the node."""
        X = self.audit.search_table.X
        return {x for row in self.node.rows if not isnan(x := X[row][feature])}

    def varies(self, feature: int) -> bool:
        """Whether the feature tells any of the node's rows apart."""
        X = self.audit.search_table.X
        has_gap = any(isnan(X[row][feature]) for row in self.node.rows)
        return len(self.values(feature)) + has_gap > 1

    def drawn(self) -> list[int] | None:
        """The features that the node drew, if they are known."""
        member, m = self.audit.member, self.audit.m
        if member.key is None:
            return member.drawn.get(self.node.place)
        order = feature_order(member.key, len(self.audit.features), self.node.path)
        first_with_a_cut = next((at for at, j in enumerate(order) if self.offer(j)), len(order))
        return order[: max(m, first_with_a_cut + 1)]

    def ceiling(self, features: Sequence[int]) -> tuple[Fraction, int] | None:
        """The engine's word on a gain that none of these features exceeds, and which has it."""
        audit, search, rows = self.audit, self.search, self.node.rows
        if search.sampled:
            features = [feature for feature in features if feature not in search.sampled]
        if search.random:
            gains = [(gain, j) for j in features if (gain := self.poor_gain(j)) is not None]
            return max(((gain * audit.unit, j) for gain, j in gains), default=None)
        if not features:
            return None
        best = engine.best_cut(search.prepared, audit.weights, list(rows), features, search.rules)
        if best is None:
            return None
        cut, gain = best
        return gain if audit.member.weights is None else gain * audit.unit, cut.feature

    def poor_gain(self, feature: int) -> Fraction | None:
        """The gain of cutting off a feature's lowest or highest value; its worst is no more."""
        X, rows, review = self.audit.search_table.X, self.node.rows, self.audit.review
        values, gains = self.values(feature), []
        if not review or len(values) < 2:
            return None
        for end in min(values), max(values):
            cut_off = [row for row in rows if X[row][feature] == end]
            if not self.audit.surely_allows(cut_off):
                return None
            gains.append(review.gain(cut_off, rows.keys() - cut_off))
        return min(gains)

    def estimate(self, feature: int) -> Fraction | None:
        """The gain of one feature's offer, or more: from the engine, if it may take part."""
        if not self.audit.review:
            offer = self.offer(feature)
            return None if offer is None else offer.gain
        if feature not in self.estimates:
            best = self.ceiling([feature])
            self.estimates[feature] = best[0] if best else None
        return self.estimates[feature]

    def seem_beaten(self, features: Sequence[int], count: int, bar: Fraction | float) -> bool:
        """Whether, by the estimates, `count` of the features offer no more than `bar`."""
        for feature in features:
            if count <= 0:
                break
            gain = self.estimate(feature)
            if gain is None or gain <= bar:
                count -= 1
        return count <= 0

    def unluckiest(
        self, features: Sequence[int], count: int, bar: Fraction | float
    ) -> Offer | None:
        """The cut that even the poorest draw of `count` features would have, if it tops `bar`."""
        if self.seem_beaten(features, count, bar):
            return None
        suspects = {j: g for j in features if (g := self.estimate(j)) is not None and g > bar}
        harmless, better = len(features) - len(suspects), []
        for feature in sorted(suspects, key=suspects.__getitem__, reverse=count == len(features)):
            offer = self.offer(feature)
            if offer is None or offer.gain <= bar:
                harmless += 1
            elif count == len(features):
                return offer
            else:
                better.append(offer)
            if harmless == count:
                return None
        return sorted(better, key=lambda offer: offer.gain)[count - harmless - 1]
