"""OOB predictions and their error, kept up to date in whole numbers as members arrive."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd

from .packed import parts_of
from .prediction import Answer
from .sums import as_integers, quotient

# Whole numbers in proportion to the votes of the classes that have any; what one member's vote is
# worth among them; and the winner. Never changed, so that rows with the same votes can share one.
Ballot = tuple[dict[int, int], int, int]
NO_VOTES: Ballot = {}, 1, -1


class Means:
    """Each row's mean answer, and the sum of the squared errors of those means."""

    def __init__(self, y: Sequence[float]) -> None:
        self.y, self.denominator = as_integers(y)
        self.sums, self.losses, self.counts = [0] * len(y), [0] * len(y), [0] * len(y)
        self.predictions: list[float | None] = [None] * len(y)
        self.loss = self.n_predicted = 0

    def integers(self, values: Sequence[float]) -> list[int]:
        """The values over our denominator, which grows if they need it to."""
        numerators, denominator = as_integers(values)
        if denominator > self.denominator:
            factor = denominator // self.denominator
            self.y = [value * factor for value in self.y]
            self.sums = [value * factor for value in self.sums]
            self.losses = [value * factor * factor for value in self.losses]
            self.loss *= factor * factor
            self.denominator = denominator
        factor = self.denominator // denominator
        return numerators if factor == 1 else [value * factor for value in numerators]

    def add(self, rows: Sequence[int], answers: Sequence[float]) -> None:
        numerators, means = self.integers(answers), []
        sums, counts, denominator = self.sums, self.counts, self.denominator
        for row, numerator in zip(rows, numerators):
            sums[row] = total = sums[row] + numerator
            counts[row] = count = counts[row] + 1
            self.n_predicted += count == 1
            self.predictions[row] = mean = total / (count * denominator)
            means.append(mean)
        numerators = self.integers(means)
        y, losses, change = self.y, self.losses, 0
        for row, numerator in zip(rows, numerators):
            miss = y[row] - numerator
            loss = miss * miss
            change += loss - losses[row]
            losses[row] = loss
        self.loss += change

    def error(self) -> float:
        return quotient(self.loss, self.n_predicted * self.denominator**2)


def with_vote(ballot: Ballot, parts: Sequence[tuple[int, int]]) -> Ballot:
    """[running-tally] A ballot with one more member's vote, divided in proportion to `parts`."""
    votes, unit, winner = ballot
    draws = parts[0][1] if len(parts) == 1 else sum([count for _, count in parts])
    if len(parts) > 1 and unit % draws:
        factor = draws // gcd(unit, draws)
        votes, unit = {label: count * factor for label, count in votes.items()}, unit * factor
    else:
        votes = votes.copy()
    most = votes.get(winner, 0)
    for label, count in parts:  # only a class that gains votes can take the lead
        votes[label] = new = votes.get(label, 0) + count * unit // draws
        if new > most or (new == most and label < winner):
            most, winner = new, label
    return votes, unit, winner


class Votes:
    """Each row's ballot, and the number of wrong winners."""

    def __init__(self, y: Sequence[float], voting: str) -> None:
        self.y, self.soft = y, voting == "soft"
        self.ballots = [NO_VOTES] * len(y)
        self.n_right = self.n_predicted = 0

    @property
    def predictions(self) -> list[float | None]:
        return [winner if votes else None for votes, _, winner in self.ballots]

    def add(self, rows: Sequence[int], answers: Sequence[Answer]) -> None:
        rows_of: dict[int, tuple[Answer, list[int]]] = {}  # by identity: long counts hash slowly
        for row, answer in zip(rows, answers):
            rows_of.setdefault(id(answer), (answer, []))[1].append(row)
        y, ballots = self.y, self.ballots
        for answer, its_rows in rows_of.values():
            parts = parts_of(answer) if self.soft else ((int(answer), 1),)
            successors: dict[int, tuple[Ballot, Ballot]] = {}  # holding the old one keeps its id
            for row in its_rows:
                old = ballots[row]
                if id(old) not in successors:
                    successors[id(old)] = old, with_vote(old, parts)
                ballots[row] = new = successors[id(old)][1]
                if new[2] != old[2]:
                    self.n_predicted += not old[0]
                    self.n_right += (new[2] == y[row]) - (old[2] == y[row])

    def error(self) -> float:
        return (self.n_predicted - self.n_right) / self.n_predicted


class OobTally:
    """The OOB predictions and `curve` of a forest, kept up to date as its members arrive."""

    def __init__(self, y: Sequence[float], n_classes: int, voting: str) -> None:
        self.curve: list[float | None] = []
        self.running = Means(y) if voting == "mean" else Votes(y, voting)

    def add(self, rows: Sequence[int], answers: Sequence[Answer]) -> None:
        """One more member's answers for these row numbers."""
        self.running.add(rows, answers)
        self.curve.append(self.running.error() if self.running.n_predicted else None)

    def predictions(self) -> list[float | None]:
        """core.oob.oob_predictions."""
        return list(self.running.predictions)

    def shares(self) -> list[dict[int, float]]:
        """For each row, the classes that got any of its OOB votes, with their shares.

        Rows with the same votes may share one dict.
        """
        assert isinstance(self.running, Votes)
        found = {}
        for key, (votes, _, _) in {id(each): each for each in self.running.ballots}.items():
            total = sum(votes.values())
            found[key] = {label: votes[label] / total for label in sorted(votes)}
        return [found[id(ballot)] for ballot in self.running.ballots]
