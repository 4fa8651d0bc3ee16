"""The two bounds behind every test of chance. spec/auditing.md proves them."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import inf, log, log1p

FALSE_ALARMS = 1e-7  # for each of the nine families of tests, which leaves the total under 1e-6
STAKES = (1.5, 3.0, 30.0, 10_000.0)


def surprise(count: float, trials: int, chance: float) -> float:
    """A number s such that a count this far out, on this side, has chance at most exp(-s)."""
    total = 0.0
    for seen, expected in (count, trials * chance), (trials - count, trials * (1 - chance)):
        if seen > 0:
            total += seen * log(seen / expected) if expected > 0 else inf
    return total


@dataclass
class Bet:
    """Evidence that events happen more often than their chances allow, at each of a few stakes.

    Each entry of `logs` is the logarithm of a fortune that is not expected to grow, if the
    chances are right.
    """

    logs: list[float] = field(default_factory=lambda: [0.0] * len(STAKES))
    reach: float = 0.0  # the evidence that the fault in question would have given
    trials: int = 0
    hits: int = 0
    expected: float = 0.0

    def record(self, hits: int, chance: float, trials: int = 1) -> None:
        """Some trials, in each of which the event had at most this chance."""
        chance = min(chance, 1.0)
        for place, stake in enumerate(STAKES):
            self.logs[place] += hits * log(stake) - trials * log1p(chance * (stake - 1))
        self.reach += trials * (log(STAKES[-1]) - log1p(chance * (STAKES[-1] - 1)))
        self.trials += trials
        self.hits += hits
        self.expected += trials * chance

    def weigh(self, outcome: int, ours: list[float], theirs: list[float]) -> None:
        """One trial, whose outcomes have the chances `ours` unless a rival account is right."""
        if ours[outcome]:  # an impossible outcome is for the exact checks to report
            step = log(theirs[outcome] / ours[outcome]) if theirs[outcome] else -inf
            self.logs = [total + step for total in self.logs]
        self.reach += sum(b * log(b / a) for a, b in zip(ours, theirs) if a and b)
        self.trials += 1

    def absorb(self, later: Bet) -> None:
        """Carry on with the trials of another tree."""
        self.logs = [a + b for a, b in zip(self.logs, later.logs)]
        self.reach += later.reach
        self.trials += later.trials
        self.hits += later.hits
        self.expected += later.expected
