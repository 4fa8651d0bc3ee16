"""Do the claimed predictions, OOB figures and importances follow from their own trees?

Each claim is judged from their leaves as they stand, so that one fault is reported once.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import inf, sqrt
from typing import Any, Union

from ...core import oob
from ...core.aggregation import shares, support, winner
from ...core.exact import rounded
from ...core.tree import Leaf
from ..findings import Finding, Report, largest_finite
from .grounds import Grounds, float32_slack
from .trees import TreeResult

PLACES = 1074  # every double is a whole multiple of 2 ** -PLACES
Vote = Union[Fraction, int]


def in_smallest_units(value: float) -> int:
    """A double as a whole number of 2 ** -PLACES. These add exactly, and faster than fractions."""
    numerator, denominator = value.as_integer_ratio()
    return numerator << (PLACES + 1 - denominator.bit_length())


class Tally:
    """For each of some rows, the exact sum of the answers that the trees have given so far."""

    def __init__(self, n_rows: int, voting: str) -> None:
        self.voting, self.counts = voting, [0] * n_rows
        self.sums = [0] * n_rows
        self.lowest, self.highest = [inf] * n_rows, [-inf] * n_rows
        self.votes: list[dict[int, Vote]] = [{} for _ in range(n_rows) if voting != "mean"]

    def add(self, answers: Sequence[Leaf], rows: Sequence[int]) -> None:
        """One more tree's answers, for these rows."""
        for row in rows:
            self.counts[row] += 1
        if self.voting == "mean":
            self.add_values(answers, rows)
        else:
            self.add_votes(answers, rows)

    def add_values(self, answers: Sequence[Leaf], rows: Sequence[int]) -> None:
        """In regression."""
        for row in rows:
            value = answers[row].value
            self.sums[row] += in_smallest_units(value)
            if value < self.lowest[row]:
                self.lowest[row] = value
            if value > self.highest[row]:
                self.highest[row] = value

    def add_votes(self, answers: Sequence[Leaf], rows: Sequence[int]) -> None:
        """For classes. A whole vote is kept as an int."""
        known: dict[object, list[tuple[int, Vote]]] = {}
        for row in rows:
            leaf, votes = answers[row], self.votes[row]
            key = leaf.counts if self.voting == "soft" else leaf.value
            if key not in known and self.voting == "hard":
                known[key] = [(int(leaf.value), 1)]
            elif key not in known:
                parts = enumerate(support([leaf], "soft"))
                known[key] = [(label, 1 if part == 1 else part) for label, part in parts if part]
            for label, part in known[key]:
                votes[label] = votes.get(label, 0) + part

    def mean(self, row: int) -> float:
        """The mean of the answers."""
        return rounded(Fraction(self.sums[row], self.counts[row] << PLACES))

    def support(self, row: int, n_classes: int) -> list[Vote]:
        """Each class's votes."""
        return [self.votes[row].get(label, 0) for label in range(n_classes)]


class ClaimsAudit:
    """Takes the trees' answers one tree at a time, and judges the claims at the end."""

    def __init__(self, grounds: Grounds, report: Report) -> None:
        self.grounds, self.dump, self.report = grounds, grounds.dump, report
        dump, claims = self.dump, self.dump.claims
        self.voting, self.n_classes = dump.voting, dump.n_classes
        asked = claims.keys() & {"predictions", "probabilities", "y"}
        self.predicted = Tally(len(claims.get("X", dump.X)) if asked else 0, self.voting)
        self.unseen = Tally(len(dump.X), self.voting)
        self.judged: Sequence[int] = range(len(dump.X))  # the rows that can be out of bag
        if (weights := dump.sampling.weights) and dump.conventions.zero_weight != "out of bag":
            self.judged = [row for row in self.judged if weights[row]]
        self.near_tie = report.allowance(1, 2 * self.slack(1.0))  # as a share of the votes
        self.usable = True

    def add(self, result: TreeResult) -> None:
        """One more tree."""
        if result.answers is None or result.new_answers is None:
            self.usable = False
            return
        self.predicted.add(result.new_answers, range(len(self.predicted.counts)))
        if (bag := result.bag) is not None:
            self.unseen.add(result.answers, [row for row in self.judged if not bag[row]])

    def finish(self) -> None:
        """Judge every claim that rests on the trees' answers."""
        if not self.usable:
            self.report.cannot_check(
                "predictions and OOB figures, since some leaf holds no usable value"
            )
            return
        claims = self.dump.claims
        equation = {"mean": "mean", "hard": "vote", "soft": "soft-vote"}[self.voting]
        permitted = self.judge(equation, "a prediction", claims.get("predictions"), self.predicted)
        equation = "soft-vote" if self.voting == "soft" else "vote-share"
        self.judge_shares(equation, "a probability", "probabilities", self.predicted)
        if "y" in claims:
            self.judge_error("test_error", "the test error", claims["y"], permitted)
        if self.dump.sampling.method != "hidden":
            self.check_oob()

    def slack(self, magnitude: float) -> float:
        """How far off float32 can leave a mean of the trees' answers."""
        precision = self.dump.conventions.prediction_precision
        return float32_slack(precision, self.grounds.n_trees, magnitude)

    def check_oob(self) -> None:
        """OOB predictions, probabilities, error and variance explained."""
        dump, claimed = self.dump, self.dump.claims.get("oob_predictions")
        permitted = self.judge("oob-prediction", "an OOB prediction", claimed, self.unseen)
        self.judge_shares("oob-prediction", "an OOB probability", "oob_probabilities", self.unseen)
        allowed = self.judge_error("oob_error", "the OOB error", dump.y, permitted)
        if self.n_classes:
            return
        y, predicted = [dump.y[i] for i in self.judged], [permitted[i][0] for i in self.judged]
        explained = oob.explained(y, predicted)
        if explained is not None and dump.conventions.variance == "n - 1":
            explained = 1 - (1 - explained) * (len(y) - 1) / len(y)
        self.report.figures["explained"] = explained
        if "explained" not in dump.claims:
            return
        error = self.report.figures["oob_error"]
        if explained is None and error is not None:
            self.report.cannot_check("variance explained, since y is constant")
            return
        scale, slack = 1.0, 0.0
        if explained is not None and error:
            scale = largest_finite([1, 1 + (1 - explained) * (1 + 4 * allowed[0] / error)])
            slack = largest_finite([(1 - explained) * 4 * allowed[1] / error])
        slack += self.slack(1.0)
        found = dump.claims["explained"]
        self.report.compare("explained", "variance explained", found, explained, scale, slack)

    def judge(
        self, equation: str, what: str, claimed: list[Any] | None, tally: Tally
    ) -> list[list[Any]]:
        """Compare predictions row by row. Returns each row's permitted answers, ours first."""
        if claimed is not None:
            self.report.checked[what.partition(" ")[2] + "s"] += len(claimed)
        permitted: list[list[Any]] = []
        for row, count in enumerate(tally.counts):
            found = claimed[row] if claimed else None
            if count and self.n_classes:
                votes = tally.support(row, self.n_classes)
                exact, close = self.winners(votes)
                permitted.append([int(found)] if found in exact + close else exact + close)
                if claimed and found not in exact:
                    grade = "rounding" if found in close else "fault"
                    problem = f"{what} is {'a near tie' if found in close else 'wrong'}"
                    expected = f"class {winner(votes)}, from shares {shares(votes)}"
                    self.report.add(Finding(grade, equation, problem, found, expected, row=row))
                continue
            right = tally.mean(row) if count else None
            permitted.append([right])
            if claimed and found != right:
                low, high = (tally.lowest[row], tally.highest[row]) if count else (0.0, 0.0)
                scale = max(high - low, self.grounds.offset)
                slack = self.slack(max(high, -low, abs(self.dump.settings.leaf_centre or 0)))
                self.report.compare(equation, what, found, right, scale, slack, row=row)
        return permitted

    def winners(self, votes: list[Vote]) -> tuple[list[int], list[int]]:
        """The classes that win a vote, and those that rounding in a soft vote could make win."""
        top, any_tie = max(votes), self.dump.conventions.class_ties == "any"
        exact = [k for k, part in enumerate(votes) if part == top] if any_tie else [winner(votes)]
        if self.voting != "soft" or not self.report.tolerance:
            return exact, []
        least = top - self.near_tie * sum(votes)
        return exact, [k for k, part in enumerate(votes) if part >= least]

    def judge_shares(self, equation: str, what: str, claim: str, tally: Tally) -> None:
        """Compare each row's probabilities with the classes' shares of its votes."""
        for row, found in enumerate(self.dump.claims.get(claim, ())):
            right: Sequence[float | None] = [None] * self.n_classes
            if tally.counts[row]:
                right = shares(tally.support(row, self.n_classes))
            for theirs, ours in zip(found, right):
                self.report.compare(equation, what, theirs, ours, 1, self.slack(1.0), row=row)
            self.report.checked[f"rows of {claim.replace('oob_', 'OOB ')}"] += 1

    def judge_error(
        self, name: str, what: str, y: Sequence[float], permitted: list[list[Any]]
    ) -> tuple[float, float]:
        """Compare a mean loss; tied votes may fall either way. Returns its scale and slack."""
        ours = [answers[0] for answers in permitted]
        error = self.report.figures[name] = oob.error(y, ours, self.n_classes)
        scale, slack = 1.0, self.slack(1.0)
        if error is not None and not self.n_classes:
            offset, slip = self.grounds.offset, self.slack(largest_finite(self.dump.y))
            blur = offset * (2 * sqrt(error) + self.report.tolerance * offset)
            scale = largest_finite([error + blur])
            slack = largest_finite([slip * (2 * sqrt(error) + slip) + self.slack(error)])
        if name not in self.dump.claims:
            return scale, slack
        found = self.dump.claims[name]
        if self.n_classes and error is not None and found is not None and found == found:
            kindest = [truth if truth in each else each[0] for truth, each in zip(y, permitted)]
            harshest = [max(each, key=lambda k: k != truth) for truth, each in zip(y, permitted)]
            low, high = (oob.error(y, each, self.n_classes) or 0.0 for each in (kindest, harshest))
            error = min(max(found, low), high)
        self.report.checked["errors"] += 1
        self.report.compare("oob-error", what, found, error, scale, slack)
        return scale, slack
