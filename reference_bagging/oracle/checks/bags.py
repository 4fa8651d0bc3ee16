"""Could these bags have been drawn as declared? Sizes are checked exactly, the rest by chance.

What is drawn is a *unit*: a row or, with groups, a whole group.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from hashlib import blake2b
from heapq import heapify, heapreplace
from math import exp, fsum, lcm, lgamma, log, prod
from typing import Any

from ...core.bag_plans import apportioned
from ...core.bootstrap import Bag
from ..dump import Dump
from ..findings import Finding, Report
from .evidence import surprise


class BagTests:
    """Takes the bags one at a time, and keeps only their totals."""

    def __init__(self, dump: Dump, report: Report, false_alarms: float) -> None:
        self.dump, self.report, self.false_alarms = dump, report, false_alarms
        self.sampling = sampling = dump.sampling
        self.equation = "bootstrap" if sampling.method == "bootstrap" else "subsample"
        firsts: dict[int, int] = {}
        groups = sampling.groups or range(len(dump.y))
        self.first_of = [firsts.setdefault(group, row) for row, group in enumerate(groups)]
        self.units = list(firsts.values())  # each as its first row
        self.stratum = [sampling.strata[row] if sampling.strata else 0 for row in self.units]
        weights = [Fraction(sampling.weights[row]) if sampling.weights else 1 for row in self.units]
        sizes = [Fraction(0)] * len(sampling.stratum_draws or range(max(self.stratum) + 1))
        for stratum, weight in zip(self.stratum, weights):
            sizes[stratum] += weight
        scale = lcm(*(size.denominator for size in sizes))
        whole_sizes = [int(size * scale) for size in sizes]
        self.quotas = sampling.stratum_draws or apportioned(sampling.draws, whole_sizes)
        # The chance that one draw from a unit's stratum is that unit.
        self.chances = [float(w and w / sizes[s]) for s, w in zip(self.stratum, weights)]
        self.barred = [unit for unit, weight in enumerate(weights) if not weight]
        self.totals, self.previous = [0] * len(self.units), list[int]()
        self.n_bags = self.omitted = self.shared = 0
        self.fingerprints: set[bytes] = set()
        self.malformed = False

    def fault(self, equation: str, problem: str, found: object, right: object, **at: Any) -> None:
        """Record a fault in the bags."""
        self.report.add(Finding("fault", equation, problem, found, right, **at))

    def add(self, tree: int, bag: Bag) -> None:
        """Check what is certain about one bag, and count the rest."""
        if self.sampling.method == "given":
            return
        counts = [bag[row] for row in self.units]
        for equation, problem, found, right in self.impossibilities(bag, counts):
            self.fault(equation, problem, found, right, tree=tree)
            self.malformed = True
        self.totals = [total + count for total, count in zip(self.totals, counts)]
        self.omitted += counts.count(0)
        if self.n_bags % 2:
            self.shared += sum(not (a or b) for a, b in zip(self.previous, counts))
        self.fingerprints.add(blake2b(repr(counts).encode(), digest_size=16).digest())
        self.previous = counts
        self.n_bags += 1
        self.report.checked["bags"] += 1

    def impossibilities(self, bag: Bag, counts: list[int]) -> list[tuple[str, str, object, object]]:
        """What no fair draw could give, each as an equation, a problem and its two values."""
        found: list[tuple[str, str, object, object]] = []
        if self.sampling.groups and list(bag) != [bag[first] for first in self.first_of]:
            found.append(("grouped-bag", "a group is divided", "unequal counts", "equal ones"))
        if self.sampling.method != "coin flips":
            sizes = [0] * len(self.quotas)
            for stratum, count in zip(self.stratum, counts):
                sizes[stratum] += count
            if sum(sizes) != self.sampling.draws:
                found.append((self.equation, "a bag's size is wrong", sum(sizes), sum(self.quotas)))
            elif sizes != list(self.quotas):
                problem = "the strata's draws are wrong"
                found.append(("stratified-bag", problem, sizes, list(self.quotas)))
        if self.equation == "subsample" and max(counts) > 1:
            found.append(("subsample", "a row is drawn again without replacement", max(counts), 1))
        if drawn := sum(counts[unit] for unit in self.barred):
            found.append(("weighted-bag", "rows of no weight are drawn", f"{drawn} draws", "none"))
        return found

    def untestable(self) -> str | None:
        """Why the chances of these bags are not known, if they are not."""
        if self.malformed:
            return "some are not even possible"
        if self.sampling.method == "subsample" and len({*(self.sampling.weights or ())} - {0}) > 1:
            return "they are drawn by weight without replacement"
        if self.dump.conventions.one_class_bags == "redrawn" and self.dump.classes:
            shares = [[0.0] * len(self.quotas) for _ in self.dump.classes]
            for row, stratum, chance in zip(self.units, self.stratum, self.chances):
                shares[int(self.dump.y[row])][stratum] += chance
            one_class = sum(prod(map(pow, each, self.quotas)) for each in shares)
            if self.n_bags * one_class > 0.01:
                return "many of one class were redrawn"
        return None

    def finish(self) -> None:
        """Look for what chance cannot explain, and say what these bags were too few to show."""
        if not self.n_bags:
            return
        if reason := self.untestable():
            self.report.cannot_check(f"whether the bags are random, since {reason}")
            return
        B, n, method = self.n_bags, len(self.units), self.sampling.method
        draws = [self.quotas[stratum] for stratum in self.stratum]
        if method == "coin flips":
            means = [self.sampling.rate] * n
        else:
            means = [d * chance for d, chance in zip(draws, self.chances)]
        left_out = [1 - mean if mean < 1 - 1e-12 else 0.0 for mean in means]
        trials = B * (n if method == "coin flips" else self.sampling.draws)
        if method == "bootstrap":
            left_out = [(1 - chance) ** d for d, chance in zip(draws, self.chances)]

        tests = 2 * n + 4
        for unit, total in enumerate(self.totals):
            tries = trials if method == "bootstrap" else B
            problem = "a row is drawn too often or too seldom"
            self.test(problem, total, tries, B * means[unit], tests, row=self.units[unit])
        for name, part in ("first half of the", slice(n // 2)), ("even-numbered", slice(0, n, 2)):
            problem = f"the {name} rows get an unfair share"
            self.test(problem, sum(self.totals[part]), trials, B * fsum(means[part]), tests)
        omitted, shared = B * fsum(left_out), B // 2 * fsum(chance**2 for chance in left_out)
        self.test("too many or too few rows are left out", self.omitted, B * n, omitted, 2)
        self.test("neighbouring bags leave out related rows", self.shared, B // 2 * n, shared, 2)
        repeats, chance = B - len(self.fingerprints), min(1.0, B * self.likeliest())
        if repeats > chance * (B - 1):
            self.test("the same bag recurs", repeats, B - 1, chance * (B - 1), 1)

        if not any(0 < chance < 1 for chance in left_out):
            return  # the bags are certain, and were checked exactly
        limit, typical = -log(self.false_alarms), sorted(filter(None, left_out))
        unseen = {
            "a row that is never drawn": -B * log(typical[len(typical) // 2]) - log(tests),
            "one seed for every tree": -(B - 1) * log(chance),
        }
        if faults := [fault for fault, evidence in unseen.items() if evidence <= limit]:
            self.report.inconclusive.append(
                f"{B} bag(s) show almost nothing about the sampler: "
                f"so few cannot reveal {', or '.join(faults)}"
            )

    def test(
        self, problem: str, count: int, trials: int, mean: float, tests: int, **at: int
    ) -> None:
        """One of a family of `tests`: is this count too far from its mean?"""
        if abs(count - mean) <= 1e-9 * trials:  # so that a certain count never meets rounding
            return
        if surprise(count, trials, mean / trials) > log(tests / self.false_alarms):
            self.fault(self.equation, problem, f"a count of {count}", f"about {mean:.3g}", **at)

    def likeliest(self) -> float:
        """A bound on the chance of any one bag."""
        if self.sampling.method == "coin flips":
            total = len(self.units) * log(max(self.sampling.rate, 1 - self.sampling.rate))
        else:
            strata: list[list[float]] = [[] for _ in self.quotas]
            for stratum, chance in zip(self.stratum, self.chances):
                if chance:
                    strata[stratum].append(chance)
            of = likeliest_bootstrap if self.equation == "bootstrap" else any_subsample
            total = sum(of(chances, d) for chances, d in zip(strata, self.quotas) if d)
        return max(1e-300, exp(total) * (1 + 1e-6))


def any_subsample(chances: Sequence[float], draws: int) -> float:
    """The logarithm of the chance of one subsample; all are equally likely."""
    return lgamma(draws + 1) + lgamma(len(chances) - draws + 1) - lgamma(len(chances) + 1)


def likeliest_bootstrap(chances: Sequence[float], draws: int) -> float:
    """The logarithm of the chance of the likeliest counts, built up by the best next draw."""
    counts = [int(draws * chance) for chance in chances]
    bids = [(-chance / (counts[unit] + 1), unit) for unit, chance in enumerate(chances)]
    heapify(bids)
    for _ in range(draws - sum(counts)):
        unit = bids[0][1]
        counts[unit] += 1
        heapreplace(bids, (-chances[unit] / (counts[unit] + 1), unit))
    terms = [count * log(chance) - lgamma(count + 1) for count, chance in zip(counts, chances)]
    return lgamma(draws + 1) + fsum(terms)
