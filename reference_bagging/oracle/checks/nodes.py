"""One of their trees, walked with its bag: the draws in each node, and what they add up to."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from math import gcd, inf, lcm, nextafter
from typing import Any

from ...core.cuts import Cut, LevelCut, divide
from ...core.impurity import gain, impurity
from ...core.logarithms import log2_of_product, prime_factors
from ...core.table import Sample, Table, Totals, totals_of
from ...core.tree import Branch, Leaf, root_sample
from ...engine.review import Review
from ...errors import InputError
from ...tables.training import MOST_DRAWS
from ..conventions import may_stop_at_zero_gain, sizes_count_rows
from ..dump import Member
from ..findings import Finding, Report
from .grounds import FLOAT32_STEP, Grounds

WEIGHT_DOUBT = 1e-5  # a weight this near to its limit, relatively, may be read either way
MOST_ENTROPY_WEIGHT = 2**32  # core takes logarithms prime by prime
FEW_ROWS = 400
TURNS = str.maketrans("01", "LR")


@lru_cache(maxsize=2**16)
def times_its_logarithm(count: int) -> Fraction:
    """Core's logarithms are slow, and a search needs the same few again and again."""
    return count * log2_of_product(Counter(prime_factors(count)))


def entropy(totals: Totals) -> Fraction:
    """Core's entropy, to the bit, from remembered logarithms."""
    return times_its_logarithm(totals.draws) - sum(map(times_its_logarithm, totals.counts))


class TreeAudit:
    """One tree under audit: its bag and weights, the rules as they apply to it, and its report."""

    def __init__(self, grounds: Grounds, number: int, member: Member) -> None:
        dump = grounds.dump
        self.grounds, self.number, self.member = grounds, number, member
        self.settings, self.conventions = dump.settings, dump.conventions
        self.report = Report(dump.library, grounds.tolerance)
        self.bag = [1] * len(dump.y) if member.bag is None else member.bag
        self.weights, self.unit = self.bag, Fraction(1)  # a row's true weight is their product
        if member.weights is not None:
            multiples, self.unit = whole_weights(member.weights, exactly=not grounds.tolerance)
            self.weights = [times * weight for times, weight in zip(self.bag, multiples)]
            if self.settings.criterion == "entropy" and sum(self.weights) > MOST_ENTROPY_WEIGHT:
                raise InputError(
                    "cannot audit entropy with these weights (sample_weight or class_weight): "
                    "they are not in the ratios of small whole numbers"
                )
        self.in_rows = sizes_count_rows(self.conventions, bool(dump.classes))
        self.may_stop = may_stop_at_zero_gain(self.conventions, bool(dump.classes))
        self.floor = Fraction(self.settings.min_gain)  # a cut must gain this much
        self.refuses_weak_cuts = bool(self.may_stop or self.floor or self.settings.leaf_penalty)
        self.review = None
        if grounds.screened and sum(self.weights) <= MOST_DRAWS:
            self.review = Review(dump.y, self.weights, self.settings.criterion)
        self.choose_features()

    def choose_features(self) -> None:
        """Set the features that the tree was offered, and m, the number that a node draws."""
        cuts = [node.cut for node in self.member.tree if isinstance(node, Branch)]
        use = Counter(cut.feature for cut in cuts[:255])
        offered: Collection[int] = range(len(self.grounds.dump.levels))
        self.unnamed = 0  # features that were offered, but cannot be identified
        if self.member.features is not None:
            offered = self.member.features
        elif (self.settings.features_per_tree or len(offered)) < len(offered):
            offered = {cut.feature for cut in cuts}
            self.unnamed = max(0, (self.settings.features_per_tree or 0) - len(offered))
        # Features seldom cut near the top are the quickest proof that a winner had weaker rivals.
        self.features = sorted(offered, key=use.__getitem__)
        p = len(offered) + self.unnamed
        self.m = min(self.settings.max_features or p, p)

    @cached_property
    def root(self) -> Sample:
        """The bag, on the table as this tree sees it."""
        if not any(self.weights):
            return Sample(self.grounds.table, {})
        return root_sample(self.grounds.table, self.weights, self.settings)

    @cached_property
    def search_table(self) -> Table:
        """The table on which to look for better cuts."""
        return replace(self.root.table, X=self.grounds.binned_X)

    def nodes(self) -> Iterator[Node]:
        """Every node that some draw reaches, parents first.

        A subtree of few rows is walked level by level, and is finished before another is begun,
        while its rows are still in the processor's cache.
        """
        waiting = deque([Node(self, 0, 1, self.root)] if self.root.draws else [])
        postponed: deque[Node] = deque()
        while waiting or postponed:
            node = waiting.popleft() if waiting else postponed.pop()
            if isinstance(theirs := node.theirs, Branch):
                left, right = node.sides = divide(node.sample, theirs.cut)
                queue = waiting if len(node.rows) <= FEW_ROWS else postponed
                if left.draws:
                    queue.append(Node(self, theirs.left, 2 * node.path, left))
                if right.draws:
                    queue.append(Node(self, theirs.right, 2 * node.path + 1, right))
            yield node

    def draws(self, rows: Collection[int]) -> int:
        """How often the bag drew these rows, whatever they weigh."""
        return sum(map(self.bag.__getitem__, rows))

    def size(self, rows: Collection[int]) -> int:
        """The size of a node, as this library counts it."""
        return len(rows) if self.in_rows else self.draws(rows)

    def weight(self, rows: Collection[int]) -> Fraction:
        """What the draws of these rows weigh together."""
        return sum(map(self.weights.__getitem__, rows)) * self.unit

    def surely_allows(self, rows: Collection[int]) -> bool:
        """Whether a child may have these rows, however the library rounds their weight."""
        least = self.settings.min_leaf_weight
        is_heavy = not least or self.weight(rows) >= least * (1 + WEIGHT_DOUBT)
        return is_heavy and self.size(rows) >= self.settings.min_samples_leaf

    def centred_sum(self, totals: Totals) -> tuple[Fraction, Fraction]:
        """A regularised leaf's distance from the centre, as its numerator and denominator."""
        centre, penalty = self.settings.leaf_centre or 0, self.settings.leaf_penalty
        distance = (totals.sum - Fraction(centre) * totals.draws) * self.unit
        return distance, totals.draws * self.unit + Fraction(penalty)

    def gain(self, left: Totals, right: Totals) -> Fraction:
        """A cut's gain in the library's own terms, with its weights and its penalty."""
        if self.settings.criterion == "entropy":
            return (entropy(left + right) - entropy(left) - entropy(right)) * self.unit
        if not self.settings.leaf_penalty:
            return gain(self.settings.criterion, left, right) * self.unit
        parts = map(self.centred_sum, (left, right, left + right))
        left_score, right_score, node_score = (total**2 / weight for total, weight in parts)
        return left_score + right_score - node_score

    def cut_text(self, cut: Cut) -> str:
        """One of their cuts as a question."""
        if isinstance(cut, LevelCut) or self.conventions.comparison == "<=":
            return cut_text(cut)
        return f"x{cut.feature} < {nextafter(cut.threshold, inf)!r}"


class Node:
    """One of their nodes, with the draws that reach it. Every figure here comes from core."""

    sides: tuple[Sample, Sample]  # at a branch

    def __init__(self, audit: TreeAudit, place: int, path: int, sample: Sample) -> None:
        self.audit, self.place, self.path, self.sample = audit, place, path, sample
        self.theirs: Leaf | Branch = audit.member.tree[place]
        self.rows, self.depth = sample.draws, path.bit_length() - 1
        self.is_pure = len({*map(sample.table.y.__getitem__, self.rows)}) == 1

    def at_a_limit(self) -> bool:
        """Whether the node is too small or too deep to be cut."""
        settings = self.audit.settings
        too_deep = settings.max_depth is not None and self.depth >= settings.max_depth
        return too_deep or self.audit.size(self.rows) < settings.min_samples_split

    @cached_property
    def totals(self) -> Totals:
        """All the node's draws, added up."""
        return totals_of(self.sample)

    @cached_property
    def gain(self) -> Fraction:
        """The true gain of their cut."""
        left, right = map(totals_of, self.sides)
        self.totals = left + right
        return self.audit.gain(left, right)

    @cached_property
    def impurity(self) -> Fraction:
        """The scale against which a gain is judged."""
        if self.audit.settings.criterion == "entropy":
            return entropy(self.totals) * self.audit.unit
        return impurity(self.audit.settings.criterion, self.totals) * self.audit.unit

    @cached_property
    def gain_slack(self) -> Fraction:
        """How far off a gain may be in float32: a few last bits of the sums that it comes from."""
        if self.audit.conventions.gain_precision == "float64":
            return Fraction(0)
        totals, centre = self.totals, self.audit.settings.leaf_centre
        if totals.counts:
            size = max(self.impurity, totals.draws * self.audit.unit)
        else:
            c = self.audit.grounds.mean_y if centre is None else Fraction(centre)
            size = (totals.squares - 2 * c * totals.sum + c * c * totals.draws) * self.audit.unit
        return 8 * Fraction(FLOAT32_STEP) * size

    def grade(self, lost_gain: Fraction) -> str:
        """Rounding or a fault."""
        return self.audit.report.grade(lost_gain, self.impurity, self.gain_slack)

    def where(self) -> dict[str, Any]:
        """The node's tree, number and path."""
        turns = bin(self.path)[3:].translate(TURNS)
        return {"tree": self.audit.number, "node": self.place, "path": turns}

    def add(
        self, equation: str, problem: str, *facts: Any, grade: str = "fault", advice: str = ""
    ) -> None:
        """Record a finding: what the node has, what it should have, and perhaps the shortfall."""
        where = {**self.where(), "advice": advice}
        self.audit.report.add(Finding(grade, equation, problem, *facts, **where))

    def compare(self, equation: str, what: str, found: Any, right: Any, *allowed: Any) -> None:
        """Record a wrong number. `allowed` is the scale and the slack, as in Report.compare."""
        if found != right:
            self.audit.report.compare(equation, what, found, right, *allowed, **self.where())


def cut_text(cut: Cut) -> str:
    """A cut as a question."""
    if isinstance(cut, LevelCut):
        return f"x{cut.feature} in {sorted(cut.left_levels)}"
    return f"x{cut.feature} <= {cut.threshold!r}"


def whole_weights(weights: Sequence[float], exactly: bool) -> tuple[list[int], Fraction]:
    """Whole numbers in the ratios of the weights, and the weight that 1 stands for.

    Unless `exactly`, a ratio that is a simple fraction but for its last bits is taken as that.
    """
    largest, ratios = Fraction(max(weights)), {}
    for weight in set(weights):
        ratio = Fraction(weight) / largest
        simple = ratio.limit_denominator(10**6)
        ratios[weight] = simple if not exactly and abs(simple - ratio) * 2**50 <= ratio else ratio
    scale = lcm(*(ratio.denominator for ratio in ratios.values()))
    numbers = {weight: int(ratio * scale) for weight, ratio in ratios.items()}
    common = gcd(*numbers.values())
    return [numbers[weight] // common for weight in weights], largest * common / scale
