"""Walks one of their trees with its bag, and judges every node by core's own functions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import inf, nan, ulp
from typing import Any

from ...engine.aggregation import shares
from ...engine.cuts import Cut, LevelCut, Rules, Split, goes_left, midpoint
from ...engine.data import Halves, Sample, children, minus, totals_of
from ...engine.exact import rounded
from ...engine.ideal import ideal_division
from ...engine.impurity import compare_gains, gain, impurity
from ...engine.splits import best_splits, cut_for
from ...engine.tree import Branch, Leaf, Tree, is_pure, leaf_for, within_limits
from ...formats.forest import UNSTATED
from ..conventions import Conventions, may_stop_at_zero_gain
from ..dump import Shares
from ..findings import Finding, Report, as_float

OFFSET_ALLOWANCE = 1e-4  # times the tolerance and the largest |y|: a few hundred last bits


def cut_text(cut: Cut) -> str:
    """A cut as a question."""
    if isinstance(cut, LevelCut):
        return f"x{cut.feature} in {sorted(cut.left_levels)}"
    return f"x{cut.feature} <= {cut.threshold!r}"


@dataclass
class TreeAudit:
    """The state of one tree's audit."""

    report: Report
    conventions: Conventions
    rules: Rules
    number: int
    tree: Tree
    shares: Shares
    features: Sequence[int]  # those this tree may use, the least useful first
    largest_y: float
    parents: dict[int, tuple[int, str]] = field(default_factory=dict)
    gains: dict[int, float] = field(default_factory=dict)  # the true gain of each of their cuts
    cuts: dict[int, tuple[Sample, Halves]] = field(default_factory=dict)  # kept only if asked
    open_leaves: dict[int, tuple[Sample, Split]] = field(default_factory=dict)  # could be cut

    @property
    def m(self) -> int:
        """Features drawn at a node."""
        return min(self.rules.max_features or len(self.features), len(self.features))

    def where(self, place: int) -> dict[str, Any]:
        """A node's tree, number and path."""
        turns, at = [], place
        while at:
            at, turn = self.parents[at]
            turns.append(turn)
        return {"tree": self.number, "node": place, "path": "".join(reversed(turns))}

    def add(
        self, place: int, equation: str, problem: str, *facts: Any, grade: str = "fault"
    ) -> None:
        """Record a finding: what was found, what is right, and perhaps the shortfall."""
        self.report.findings.append(Finding(grade, equation, problem, *facts, **self.where(place)))

    def compare(
        self, place: int, equation: str, what: str, found: Any, right: Any, scale: Any = 0
    ) -> None:
        """Record a wrong number at a node."""
        self.report.compare(equation, what, found, right, scale, **self.where(place))

    def exact_gain(self, sample: Sample, halves: Halves) -> Fraction:
        """A cut's gain, in the units of y."""
        return Fraction(*gain(self.rules.criterion, halves, sample.data.denominator))

    def grade(self, sample: Sample, shortfall: Fraction) -> str:
        """Gain lost, judged against the node's impurity."""
        return self.report.grade(shortfall, impurity(self.rules.criterion, sample))

    def size(self, sample: Sample) -> int:
        """A node's size as this library counts it."""
        return len(sample.rows) if self.rules.size_in_rows else sample.totals[0]

    def walk(self, root: Sample, keep_cuts: bool) -> None:
        """Visit every node that some draw reaches."""
        data, bag = root.data, root.bag
        waiting = [(0, 0, root)]
        while waiting:
            place, depth, sample = waiting.pop()
            node = self.tree[place]
            if node.draws not in (UNSTATED, sample.totals[0]):
                self.compare(place, "bag", "a node's count of draws", node.draws, sample.totals[0])
            if isinstance(node, Leaf):
                self.check_value(place, sample, node)
                self.check_stop(place, sample, depth)
                continue
            cut, column = node.cut, data.columns[node.cut.feature]
            left_rows: list[int] = []
            right_rows: list[int] = []
            for row in sample.rows:
                x = column[row]
                (left_rows if goes_left(cut, nan if x == inf else x) else right_rows).append(row)
            totals = totals_of(data, bag, left_rows)
            halves = totals, minus(sample.totals, totals)
            left, right = children(sample, left_rows, right_rows, halves)
            for child, turn, own in (node.right, "R", right), (node.left, "L", left):
                self.parents[child] = place, turn
                if own.rows:
                    waiting.append((child, depth + 1, own))
            if not (left_rows and right_rows):
                found = f"{cut_text(cut)}, which sends all {sample.totals[0]} draws one way"
                self.add(place, "candidates", "a child gets no draws", found, "draws on both sides")
                continue
            self.check_limits(place, sample, depth, left, right)
            self.check_gain(place, sample, node, halves)
            if not is_pure(data, sample.rows):  # otherwise both sides give the same answer
                self.check_position(place, cut, left, right)
            if keep_cuts:
                self.cuts[place] = sample, halves

    def check_limits(
        self, place: int, sample: Sample, depth: int, left: Sample, right: Sample
    ) -> None:
        """Was this node allowed to be cut, and into children of these sizes?"""
        rules, smaller = self.rules, min(self.size(left), self.size(right))
        if not within_limits(rules, self.size(sample), depth):
            found = f"a cut at depth {depth} and size {self.size(sample)}"
            limits = f"max_depth {rules.max_depth}, min_samples_split {rules.min_samples_split}"
            self.add(place, "stop", "a node is cut past a limit", found, f"a leaf ({limits})")
        if smaller < rules.min_samples_leaf:
            least = f"at least {rules.min_samples_leaf}"
            self.add(place, "candidates", "a child is too small", f"size {smaller}", least)

    def check_gain(self, place: int, sample: Sample, node: Branch, halves: Halves) -> None:
        """Is the cut among the best, or could it have been the best of m drawn features?"""
        criterion, own = self.rules.criterion, node.cut.feature
        self.gains[place] = gained = rounded(*gain(criterion, halves, sample.data.denominator))
        if node.gain == node.gain != gained:
            self.compare(
                place, "gain", "a stated gain", node.gain, gained, impurity(criterion, sample)
            )
        if own not in self.features:
            offered = f"one of {sorted(self.features)}"
            self.add(
                place, "feature-draw", "the tree was not offered this feature", f"x{own}", offered
            )
            return
        if is_pure(sample.data, sample.rows):
            self.add(
                place, "stop", "a pure node is cut", cut_text(node.cut), "a leaf", grade="note"
            )
            return
        if len(sample.rows) == 2 or (
            (len(sample.rows) <= 6 or sample.data.n_classes)
            and (ideal := ideal_division(sample))
            and compare_gains(criterion, ideal[1], halves) == 0
        ):
            return
        others = [feature for feature in self.features if feature != own]
        better = self.better_split(sample, [own, *others[: self.m - 1]], halves)
        if better and self.m < len(self.features) and better.feature != own:
            if on_own := self.better_split(sample, [own], halves):
                better = on_own
            else:
                self.check_rank(
                    place, sample, node, halves, [j for j in others if j != better.feature], better
                )
                return
        if better:
            self.report_better(
                place, sample, node, halves, better, "best-split", "a better cut exists"
            )
            if self.m < len(self.features) and self.report.findings[-1].grade == "rounding":
                self.check_rank(place, sample, node, halves, others, None)

    def better_split(self, sample: Sample, features: Sequence[int], halves: Halves) -> Split | None:
        """A cut on these features that gains more than `halves` does, if there is one."""
        best = best_splits(sample, features, self.rules)
        if best and compare_gains(self.rules.criterion, best[0].halves, halves) > 0:
            return best[0]
        return None

    def check_rank(
        self,
        place: int,
        sample: Sample,
        node: Branch,
        halves: Halves,
        others: list[int],
        known: Split | None,
    ) -> None:
        """A winner among m features must have m - 1 others that are no better."""
        needed, rivals = self.m - 1, [known] if known else []
        for feature in others:
            if needed and (rival := self.better_split(sample, [feature], halves)):
                rivals.append(rival)
            elif needed:
                needed -= 1
        if needed:
            rivals.sort(key=lambda rival: self.exact_gain(sample, rival.halves))
            problem = f"every draw of {self.m} features has a better cut"
            self.report_better(
                place, sample, node, halves, rivals[needed - 1], "feature-draw", problem
            )

    def report_better(
        self, place: int, sample: Sample, node: Branch, halves: Halves, better: Split, *heading: str
    ) -> None:
        """Record the gain that their cut gave up."""
        theirs, best = self.exact_gain(sample, halves), self.exact_gain(sample, better.halves)
        found = f"{cut_text(node.cut)} (gain {as_float(theirs)!r})"
        facts = found, self.split_text(sample, better), as_float(best - theirs)
        self.add(place, heading[0], heading[1], *facts, grade=self.grade(sample, best - theirs))

    def split_text(self, sample: Sample, split: Split) -> str:
        """One of our cuts, with its gain."""
        gained = as_float(self.exact_gain(sample, split.halves))
        return f"{cut_text(cut_for(sample, split))} (gain {gained!r})"

    def check_position(self, place: int, cut: Cut, left: Sample, right: Sample) -> None:
        """Is the threshold midway, and do values that the node never saw go the stated way?"""
        column, unseen = left.data.columns[cut.feature], self.conventions.unseen
        lefts, rights = [column[row] for row in left.rows], [column[row] for row in right.rows]
        sides = [cut.unseen_left] if isinstance(cut, LevelCut) else []
        if inf in lefts or inf in rights:
            lefts, rights = ([x for x in own if x != inf] for own in (lefts, rights))
        else:
            sides.append(cut.missing_left)
        larger_left = (
            len(lefts) > len(rights) if unseen == "more rows" else left.totals[0] >= right.totals[0]
        )
        if unseen != "any" and (not larger_left) in sides:
            found, right_side = ("right", "left") if larger_left else ("left", "right")
            self.add(
                place, "missing", f"unseen values avoid the child with {unseen}", found, right_side
            )
        if (
            isinstance(cut, LevelCut)
            or not (lefts and rights)
            or self.conventions.threshold != "midpoint"
        ):
            return
        lower, upper = max(lefts), min(rights)
        if cut.threshold != (middle := midpoint(lower, upper)):
            last_bits = 2 * ulp(middle) / self.report.tolerance if self.report.tolerance else 0
            self.compare(
                place,
                "threshold",
                "a threshold",
                cut.threshold,
                middle,
                max(upper - lower, last_bits),
            )

    def check_value(self, place: int, sample: Sample, node: Leaf) -> None:
        """Is the leaf the mean, or the commonest class with the right shares?"""
        data = sample.data
        right = leaf_for(sample.totals, data.n_classes, data.denominator)
        if not data.n_classes:
            if node.value != right.value:
                ys = [data.y[row] for row in sample.rows]
                spread = Fraction(max(ys) - min(ys), data.denominator)
                scale = max(spread, OFFSET_ALLOWANCE * self.largest_y)
                self.compare(place, "leaf", "a leaf's value", node.value, right.value, scale)
            return
        tied = right.counts[int(node.value)] == max(right.counts)
        if node.value != right.value and not (tied and self.conventions.class_ties == "any"):
            expected = f"class {right.value}, from counts {list(right.counts)}"
            self.add(place, "leaf", "a leaf's class is wrong", f"class {node.value}", expected)
        if node.counts and node.counts != right.counts:
            self.add(
                place, "leaf", "a leaf's counts are wrong", list(node.counts), list(right.counts)
            )
        if place in self.shares:
            for stated, share in zip(self.shares[place], shares(right.counts)):
                if stated != share:
                    self.compare(place, "leaf", "a leaf's class share", stated, share, 1)

    def check_stop(self, place: int, sample: Sample, depth: int) -> None:
        """Note a leaf that would have been cut whichever features it drew."""
        if is_pure(sample.data, sample.rows) or not within_limits(
            self.rules, self.size(sample), depth
        ):
            return
        classifying, redraw = bool(sample.data.n_classes), self.conventions.redraw
        best = list(self.best_by_feature(sample))
        if may_stop_at_zero_gain(self.conventions, classifying):
            weak = [split for split in best if not self.exact_gain(sample, split.halves)]
        else:
            weak = []
        uncut = len(self.features) - len(best)
        stuck = (
            redraw == "never"
            or bool(weak)
            or (
                redraw == "until one varies"
                and len(best) < len(list(self.best_by_feature(sample, min_samples_leaf=1)))
            )
        )
        if not best or (stuck and uncut + len(weak) >= self.m):
            return
        best.sort(key=lambda split: self.exact_gain(sample, split.halves))
        self.open_leaves[place] = sample, best[max(0, self.m - uncut - 1)]  # the unluckiest draw

    def best_by_feature(self, sample: Sample, **changes: Any) -> Iterator[Split]:
        """The best cut of each feature that has one."""
        rules = replace(self.rules, **changes) if changes else self.rules
        for feature in self.features:
            yield from best_splits(sample, [feature], rules)[:1]
