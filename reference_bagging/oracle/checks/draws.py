"""The verdict on the feature draws and random thresholds, from the surveys of all the trees."""

from __future__ import annotations

from collections import defaultdict
from math import log
from typing import Any

from ..findings import Finding, Report
from .evidence import STAKES, Bet
from .survey import CELLS, Bets, Test


class DrawTests:
    """The evidence from a whole forest, and what it shows."""

    def __init__(self, p: int, false_alarms: float) -> None:
        self.bets: Bets = defaultdict(Bet)
        self.m = self.surveyed = 0
        sizes = {"often": 2 * p, "seldom": 2 * p, "reuse": 1, "stops": 1, "thresholds": sum(CELLS)}
        self.limits = {name: log(n * len(STAKES) / false_alarms) for name, n in sizes.items()}
        self.limits["count"] = log((p + 1) / false_alarms)

    def add(self, bets: Bets, m: int, surveyed: int) -> None:
        """One more tree."""
        for test, bet in bets.items():
            self.bets[test].absorb(bet)
        self.m, self.surveyed = max(self.m, m), self.surveyed + surveyed

    def alarms(self) -> list[Finding]:
        """The strongest test of each family whose evidence is too much for chance, worst first."""
        excess = {test: max(bet.logs) - self.limits[test[0]] for test, bet in self.bets.items()}
        strongest: dict[str, Test] = {}
        for test in sorted(excess, key=excess.__getitem__, reverse=True):
            if excess[test] > 0:
                strongest.setdefault(test[0], test)
        return list(map(self.finding, strongest.values()))

    def finding(self, test: Test) -> Finding:
        """What a failed test means."""
        (family, which), bet = test, self.bets[test]
        found = f"{bet.hits} such nodes of {bet.trials}"
        expected = f"at most about {bet.expected:.3g}"
        if family == "count":
            account = f"{which} features" if which else f"{self.m} features with replacement"
            found = f"draws of {account}, to judge by the winners at {bet.trials} nodes,"
            problem = "the nodes do not draw max_features different features"
            return Finding("fault", "feature-draw", problem, found, f"{self.m} different ones")
        if family == "thresholds":
            problem = "random thresholds crowd into one part of the node's range"
            found = f"{bet.hits} of {bet.trials} in part {which[1] + 1} of {which[0]}"
            advice = "Draw each threshold uniformly between the node's lowest and highest values."
            return Finding("fault", "threshold", problem, found, expected, advice=advice)
        if family == "seldom":
            found = f"{bet.trials - bet.hits} of {bet.trials} nodes"
            expected = f"at least about {bet.trials - bet.expected:.3g}"
        problem = {
            "often": "a feature is drawn too often",
            "seldom": "a feature is drawn too seldom",
            "reuse": "a node keeps to the features of earlier nodes in its tree",
            "stops": "more nodes stop than unlucky draws can explain",
        }[family]
        return Finding("fault", "feature-draw", problem, found, expected, feature=which)

    def note_limits(self, report: Report, p: int, recorded: bool) -> None:
        """Say which faults these trees were too few to show."""

        def too_weak(family: str, which: Any) -> bool:
            return self.bets.get((family, which), Bet()).reach <= self.limits[family]

        if ("thresholds", (CELLS[-1], 0)) in self.bets and too_weak("thresholds", (CELLS[-1], 0)):
            report.inconclusive.append("the cuts are too few to test the random thresholds")
        if not p:
            return
        report.checked["feature draws"] += self.surveyed
        faults = []
        if not recorded and too_weak("count", self.m + 1):
            faults.append(f"{self.m + 1} features drawn instead of {self.m}")
        if unseen := sum(too_weak("seldom", feature) for feature in range(p)):
            faults.append(f"a feature that is never drawn (for {unseen} of the {p} features)")
        if self.bets.get(("stops", None), Bet()).hits and too_weak("stops", None):
            faults.append("too many stops blamed on unlucky draws")
        if faults:
            listed = ", or ".join(faults)
            report.inconclusive.append(f"the draws at {self.surveyed} node(s) cannot show {listed}")
