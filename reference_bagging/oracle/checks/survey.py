"""Could the nodes have drawn their features, and their thresholds, as declared?

A dump seldom says which features a node drew. But once all the features are ranked by their
gains, each rank has a known chance of winning, and the winners can be tested against that.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import ceil, comb, ulp
from typing import Any

from ...core.cuts import ThresholdCut
from ...core.tree import Branch
from .evidence import Bet
from .nodes import Node, TreeAudit
from .rivals import Rivals

NODES_SURVEYED = 1500  # in a forest; enough to tell m from m + 1 when p is about 10
FEATURES_SURVEYED = 60_000  # in a forest, so that a wide table is surveyed at fewer nodes
MOST_IN_A_TREE = 100
SMALL_NODE = 128  # rows; a larger node tells no more and costs more
CELLS = (2, 16, 256)  # ways of dividing a node's range, in which to count random thresholds
Test = tuple[str, Any]  # a family of tests, and which of them
Bets = dict[Test, Bet]


def check_recorded_draw(node: Node, rivals: Rivals) -> None:
    """Is a recorded draw m different features, with more only while the convention draws on?"""
    audit, drawn = node.audit, node.audit.member.drawn[node.place]
    m, redraw = audit.m, audit.conventions.redraw
    offered = audit.unnamed or audit.settings.features_per_tree or {*drawn} <= {*audit.features}
    if len(set(drawn)) < max(m, len(drawn)) or not offered:
        expected = f"{m} different features of those that the tree was offered"
        node.add("feature-draw", "a recorded draw is wrong", drawn, expected)
    elif len(drawn) > m:
        enough = sum(
            bool(rivals.offer(j)) if redraw == "until a cut" else rivals.varies(j)
            for j in drawn[:-1]
        )
        if redraw == "never" or enough >= (m if redraw == "until m vary" else 1):
            node.add("feature-draw", "a node draws too many features", drawn, drawn[:m])


@lru_cache(maxsize=4096)
def all_among(some: int, p: int, m: int) -> float:
    """The chance that m different features, of p, all come from `some` given ones."""
    return comb(some, m) / comb(p, m)


class Survey:
    """The evidence from one tree. Whether a node takes part never depends on what it drew."""

    def __init__(self, audit: TreeAudit) -> None:
        self.audit, self.m, self.p = audit, audit.m, len(audit.features)
        self.bets: Bets = defaultdict(Bet)
        self.winners: set[int] = set()  # of this tree's surveyed nodes so far
        self.cells: Counter[tuple[int, int]] = Counter()
        self.trials = self.surveyed = self.quota = 0
        if not audit.root.draws or audit.member.key is not None:
            return
        settings, rows = audit.settings, audit.root.draws
        p = len(audit.grounds.dump.levels)
        named = audit.member.features is not None or (settings.features_per_tree or p) == p
        if self.m < self.p and named:
            nodes = min(NODES_SURVEYED, FEATURES_SURVEYED / self.p)
            self.quota = min(MOST_IN_A_TREE, ceil(nodes / audit.grounds.n_trees))
        deepest = 2 ** min(64 if settings.max_depth is None else settings.max_depth, 64)
        most_leaves = min(len(rows), audit.size(rows) // settings.min_samples_leaf, deepest)
        # A budget that can run out favours nodes whose draws were lucky. The root is safe.
        self.root_only = (settings.max_leaf_nodes or most_leaves) < most_leaves
        limits = 8 * settings.min_samples_leaf, 4 * settings.min_samples_split
        self.largest = max(SMALL_NODE, 8 * len(rows) // deepest, *limits)
        if settings.max_leaf_nodes == 1:
            self.quota = 0

    @property
    def is_open(self) -> bool:
        """Whether any further node could take part."""
        return self.surveyed < self.quota or self.audit.conventions.threshold == "random"

    def look_at(self, node: Node, rivals: Rivals) -> None:
        """Take a node that is neither pure nor at a limit."""
        if rivals.search.random:
            self.place_threshold(node, rivals)
        if self.surveyed >= self.quota:
            return
        if node.depth if self.root_only else len(node.rows) > self.largest:
            return
        self.surveyed += 1
        if self.audit.member.drawn:
            self.count_recorded(self.audit.member.drawn.get(node.place, [])[: self.m])
        else:
            self.rank_features(node, rivals)

    def count_recorded(self, drawn: list[int]) -> None:
        """Each feature has the chance m / p of being among the first m."""
        m, p = self.m, self.p
        for feature in self.audit.features:
            self.bets["often", feature].record(feature in drawn, m / p)
            self.bets["seldom", feature].record(bool(drawn) and feature not in drawn, 1 - m / p)
        if self.winners:
            repeated = bool(drawn) and {*drawn} <= self.winners
            self.bets["reuse", None].record(repeated, all_among(len(self.winners), p, m))
        self.winners = set(drawn)

    def rank_features(self, node: Node, rivals: Rivals) -> None:
        """Bet on whether the node stops, and on which feature wins."""
        audit, m, p = self.audit, self.m, self.p
        gains = {j: gain for j in audit.features if (gain := rivals.estimate(j)) is not None}
        blur = node.impurity * Fraction(max(audit.report.tolerance, 1e-12)) + node.gain_slack
        useful = {j for j in gains if not audit.refuses_weak_cuts or gains[j] > audit.floor + blur}
        winner = node.theirs.cut.feature if isinstance(node.theirs, Branch) else None
        if m <= p - len(useful) < p:
            self.bets["stops", None].record(winner is None, all_among(p - len(useful), p, m))
        if not useful or (audit.conventions.redraw == "until m vary" and len(useful) < p):
            return
        tiers = [audit.features]
        if not rivals.search.random and not rivals.search.sampled:
            tiers = [*tiers_of(gains, blur), [j for j in audit.features if j not in gains]]
        self.bet_on_winner(winner, [tier for tier in tiers if tier], useful)

    def bet_on_winner(self, winner: int | None, tiers: list[list[int]], useful: set[int]) -> None:
        """`tiers` holds the features, best first, with those that tie together."""
        m, p = self.m, self.p
        unlucky = all_among(p - len(useful), p, m)  # the node may then stop, or draw any feature
        remaining, reuse = [p], unlucky  # how many features are in each tier or a worse one
        for tier in tiers:
            remaining.append(remaining[-1] - len(tier))
            at_most = m / p * all_among(remaining[-2] - 1, p - 1, m - 1)  # if it wins every tie
            at_least = m / p * all_among(remaining[-1], p - 1, m - 1)  # if it wins none
            for feature in tier:
                self.bets["often", feature].record(feature == winner, at_most + unlucky)
                if feature in useful:
                    self.bets["seldom", feature].record(feature != winner, 1 - at_least)
            reuse += at_most * len(self.winners.intersection(tier))
        if 0 < len(self.winners) <= m:
            self.bets["reuse", None].record(winner in self.winners, reuse)
        outcome = next((place for place, tier in enumerate(tiers) if winner in tier), None)
        if winner is None or outcome is None:
            return
        self.winners.add(winner)
        if p - len(useful) < m:
            self.weigh_counts(outcome, remaining)

    def weigh_counts(self, outcome: int, remaining: list[int]) -> None:
        """Set the winner's tier against draws of other sizes, and against ones with replacement."""
        m, p = self.m, self.p

        def chances(drawn: int | None) -> list[float]:
            tails = [all_among(k, p, drawn) if drawn else (k / p) ** m for k in remaining]
            return [a - b for a, b in zip(tails, tails[1:])]

        for drawn in {m // 2, m - 1, m + 1, min(2 * m, p), p} - {0, m}:
            self.bets["count", drawn].weigh(outcome, chances(m), chances(drawn))
        if m > 1:
            self.bets["count", None].weigh(outcome, chances(m), chances(None))

    def place_threshold(self, node: Node, rivals: Rivals) -> None:
        """Note in which part of its feature's range a random threshold fell."""
        self.trials += 1
        if isinstance(node.theirs, Branch) and isinstance(cut := node.theirs.cut, ThresholdCut):
            values = rivals.values(cut.feature) or {0.0}
            low, high = min(values), max(values)
            step = ulp(max(-low, high))
            if self.audit.conventions.threshold_precision == "float32":
                step = max(step * 2**29, 2.0**-149)
            if high - low > 2**16 * step and low <= cut.threshold < high:  # else too coarse to tell
                position = (cut.threshold / 2 - low / 2) / (high / 2 - low / 2)
                self.cells.update((cells, int(position * cells)) for cells in CELLS)

    def finished(self) -> Bets:
        """The tree's bets. The winning threshold is one of those tried, each uniform."""
        audit = self.audit
        retries = audit.conventions.redraw == "until a cut" and audit.settings.limits_children
        tried = len(audit.grounds.dump.levels) if retries else self.m
        for cells in CELLS if self.trials else ():
            for cell in range(cells):
                hits, chance = self.cells[cells, cell], 1.02 * tried / cells
                self.bets["thresholds", (cells, cell)].record(hits, chance, self.trials)
        return dict(self.bets)


def tiers_of(gains: dict[int, Fraction], blur: Fraction) -> Iterator[list[int]]:
    """Features from best to worst; those that rounding could put in either order stay together."""
    tier: list[int] = []
    for feature in sorted(gains, key=gains.__getitem__, reverse=True):
        if tier and gains[tier[-1]] - gains[feature] > blur:
            yield tier
            tier = []
        tier.append(feature)
    yield tier
