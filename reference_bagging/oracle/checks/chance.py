"""Could these bags and feature draws be random? Tests with a proven false-alarm rate.

Each of the six tests raises a false alarm with chance at most EACH, by Chernoff's bound or by
multiplying chances, so together they stay under one in a million. spec/guide/audit.md has more.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import comb, exp, inf, lgamma, log, log1p
from typing import Any

from ...engine.bootstrap import Bag
from ...engine.data import Sample
from ...engine.impurity import compare_gains, gain
from ...engine.tree import Branch
from ..dump import Dump
from ..findings import Finding, Report
from .nodes import TreeAudit

EACH = 1.5e-7
MOST_NODES_TRIED = 100


def surprise(count: int, trials: int, chance: float) -> float:
    """A number s such that a count this far out, on this side, has chance at most exp(-s)."""
    total = 0.0
    for seen, expected in (count, trials * chance), (trials - count, trials * (1 - chance)):
        if seen > 0:
            total += seen * log(seen / expected) if expected else inf
    return total


def check_bags(dump: Dump, report: Report) -> None:
    """Sizes first, which are certain; then what is too unlikely."""
    bags, n, draws = dump.bags, len(dump.X), dump.draws
    if dump.sampling == "given":
        return
    equation, before = dump.sampling, len(report.findings)
    report.checked["bags"] += len(bags)
    for tree, bag in enumerate(bags):
        report.compare(equation, "a bag's size", sum(bag), draws, tree=tree)
        if equation == "subsample" and max(bag) > 1:
            problem = "a row is drawn again without replacement"
            report.findings.append(Finding("fault", equation, problem, max(bag), 1, tree=tree))
    if len(report.findings) > before:
        report.cannot_check("whether the bags are random, since their sizes are wrong")
        return
    if dump.conventions.one_class_bags == "redrawn" and dump.forest.classes:
        commonest = max(map(list(dump.y).count, set(dump.y))) / n
        if len(bags) * len(dump.forest.classes) * commonest**draws > 0.01:
            report.cannot_check("whether the bags are random: many of one class were redrawn")
            return

    def test(
        problem: str, count: int, trials: int, chance: float, sides: int = 2, **where: Any
    ) -> None:
        if surprise(count, trials, chance) > log(sides / EACH):
            expected = f"{'at most ' * (sides == 1)}about {trials * chance:.3g}"
            report.findings.append(Finding("fault", equation, problem, count, expected, **where))

    totals, every = list(map(sum, zip(*bags))), len(bags) * draws
    for row, total in enumerate(totals):
        test("a row is drawn too often or too seldom", total, every, 1 / n, 2 * n + 4, row=row)
    for name, group in ("first half of the", totals[: n // 2]), ("even-numbered", totals[::2]):
        test(f"the {name} rows get an unfair share", sum(group), every, len(group) / n, 2 * n + 4)

    left_out = 1 - draws / n if equation == "subsample" else (1 - 1 / n) ** draws
    omitted = sum(list(bag).count(0) for bag in bags)
    test("too many or too few rows are left out", omitted, len(bags) * n, left_out)
    pairs = list(zip(bags[::2], bags[1::2]))
    shared = sum(not (a or b) for first, second in pairs for a, b in zip(first, second))
    test("neighbouring bags leave out related rows", shared, len(pairs) * n, left_out**2)
    repeats, chance = repeated_bags(bags, n, draws, equation)
    if repeats > chance * (len(bags) - 1):
        test("the same bag recurs", repeats, len(bags) - 1, chance, sides=1)


def repeated_bags(bags: Sequence[Bag], n: int, draws: int, sampling: str) -> tuple[int, float]:
    """How many bags equal an earlier one, and a bound on the chance that any given one does."""
    each, extra = divmod(draws, n)  # the likeliest bootstrap bag is the most even one
    likeliest = lgamma(draws + 1) - draws * log(n) - n * lgamma(each + 1) - extra * log(each + 1)
    if sampling == "subsample":
        likeliest = lgamma(draws + 1) + lgamma(n - draws + 1) - lgamma(n + 1)
    chance = max(1e-300, (len(bags) - 1) * exp(likeliest) * (1 + 1e-6))
    return len(bags) - len(set(map(tuple, bags))), min(1.0, chance)


def gainful_features(audit: TreeAudit, sample: Sample) -> list[Any]:
    """The best cut of each feature that gains something."""
    splits = audit.best_by_feature(sample)
    return [split for split in splits if gain(audit.rules.criterion, split.halves)[0] > 0]


def check_draws_per_node(audit: TreeAudit, n_trees: int) -> None:
    """A large tree that uses only m features drew them once, not at every node."""
    m, p = audit.m, len(audit.features)
    used = {node.cut.feature for node in audit.tree if isinstance(node, Branch)}
    if len(used) > m or p - len(used) < m:
        return
    subsets, draws = sum(comb(p, size) for size in range(m + 1)), comb(p, m)
    needed = log(subsets) + log(n_trees / EACH)
    if len(audit.cuts) * -log1p(-min(comb(p - len(used), m) / draws, 1 - 1e-12)) <= needed:
        return
    evidence = 0.0
    for sample, _ in audit.cuts.values():
        outside = sum(split.feature not in used for split in gainful_features(audit, sample))
        evidence -= log1p(-min(comb(outside, m) / draws, 1 - 1e-12))  # all m drawn from outside
        if evidence > needed:
            found = f"{len(audit.cuts)} cuts, all on features {sorted(used)}"
            audit.add(
                0, "feature-draw", "features are not drawn at every node", found, "fresh draws"
            )
            return


class AlwaysBest:
    """If every node has the best cut of all p features, then m is being ignored."""

    def __init__(self) -> None:
        self.evidence, self.nodes_left = 0.0, MOST_NODES_TRIED

    def look_at(self, audit: TreeAudit) -> None:
        """Gather evidence until one node shows that some feature was left out."""
        m, p, criterion = audit.m, len(audit.features), audit.rules.criterion
        cuts: Iterable[Any] = audit.cuts.values()
        for sample, halves in cuts:
            if not self.nodes_left:
                return
            self.nodes_left -= 1
            leads = [
                compare_gains(criterion, s.halves, halves) for s in gainful_features(audit, sample)
            ]
            if any(lead > 0 for lead in leads):
                self.nodes_left = 0
            elif p - len(leads) < m and 0 in leads:  # no second draw could have been needed
                self.evidence -= log1p(-comb(p - leads.count(0), m) / comb(p, m))
                if self.evidence > -log(EACH):
                    found = f"the best of all {p} features at every node tried"
                    audit.add(
                        0, "feature-draw", "max_features is ignored", found, f"the best of {m}"
                    )
                    self.nodes_left = 0
