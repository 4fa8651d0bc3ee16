"""A test set for free: judge each row by the members whose bags left it out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, Optional

from .aggregation import Answer, aggregate, winner
from .bootstrap import Bag
from .exact import as_integers, rounded, variance

SMALLEST = 1074  # every double is a whole multiple of 2 ** -1074
OobAnswers = dict[int, Answer]  # one member's answers, for the rows that its bag left out
Predictions = Sequence[Optional[float]]  # None for a row that was never left out


def oob_rows(bag: Bag) -> list[int]:
    """[oob-set] The rows that a bag never drew."""
    return [row for row, count in enumerate(bag) if not count]


def answers_by_row(members: Iterable[OobAnswers], n_rows: int) -> list[list[Answer]]:
    """[oob-set] For each row, the answers of the members that never saw it."""
    answers: list[list[Answer]] = [[] for _ in range(n_rows)]
    for member in members:
        for row, answer in member.items():
            answers[row].append(answer)
    return answers


def oob_predictions(voting: str, answers: list[list[Answer]], n_classes: int) -> Predictions:
    """[oob-prediction] Each row's aggregate over those members alone."""
    return [aggregate(voting, own, n_classes) if own else None for own in answers]


def total_loss(y: Sequence[float], predicted: Sequence[float], n_classes: int) -> Fraction:
    """[oob-error] The sum of squared errors or, for classes, the number of mistakes."""
    if n_classes:
        return Fraction(sum([truth != guess for truth, guess in zip(y, predicted)]))
    whole, denominator = as_integers([*y, *predicted])
    return Fraction(sum([(a - b) ** 2 for a, b in zip(whole, whole[len(y) :])]), denominator**2)


def mean_loss(y: Sequence[float], predicted: Predictions, n_classes: int) -> Fraction | None:
    """[oob-error] The mean loss over the rows that have a prediction, exactly."""
    truths = [truth for truth, guess in zip(y, predicted) if guess is not None]
    guesses = [guess for guess in predicted if guess is not None]
    return total_loss(truths, guesses, n_classes) / len(truths) if truths else None


def error(y: Sequence[float], predicted: Predictions, n_classes: int) -> float | None:
    """[oob-error] The mean squared error or the share of mistakes; None without predictions."""
    loss = mean_loss(y, predicted, n_classes)
    return None if loss is None else rounded(*loss.as_integer_ratio())


def explained(y: Sequence[float], predicted: Predictions) -> float | None:
    """[explained] 1 - (mean squared error) / (variance of y); None if either is undefined."""
    loss, spread = mean_loss(y, predicted, 0), variance(y)
    if loss is None or spread == 0:
        return None
    return rounded(*(1 - loss / spread).as_integer_ratio())


def confusion(y: Sequence[float], predicted: Predictions, n_classes: int) -> list[list[int]]:
    """[confusion] table[a][b] counts the rows of class a that were predicted as class b."""
    table = [[0] * n_classes for _ in range(n_classes)]
    for truth, guess in zip(y, predicted):
        if guess is not None:
            table[int(truth)][int(guess)] += 1
    return table


def oob_curve(
    voting: str, members: Iterable[OobAnswers], y: Sequence[float], n_classes: int
) -> Iterator[float | None]:
    """[oob-curve] The OOB error after 1, 2, ... members, from running totals."""
    running: list[list[Any]] = [[0] * (n_classes or 2) for _ in y]  # see add_answer
    current: dict[int, float] = {}
    loss = Fraction(0)
    for member in members:
        before = {row: current[row] for row in member if row in current}
        for row, answer in member.items():
            current[row] = add_answer(voting, running[row], answer)
        loss -= total_loss([y[row] for row in before], list(before.values()), n_classes)
        loss += total_loss([y[row] for row in member], [current[row] for row in member], n_classes)
        yield rounded(loss.numerator, loss.denominator * len(current)) if current else None


def add_answer(voting: str, running: list[Any], answer: Answer) -> float:
    """[oob-curve] Add one answer to a row's totals; return what `aggregate` would now give."""
    if voting == "mean":  # the totals are the number of answers, and their sum in smallest doubles
        numerator, denominator = answer.as_integer_ratio()
        running[0] += 1
        running[1] += numerator << (SMALLEST + 1 - denominator.bit_length())
        return rounded(running[1], running[0] << SMALLEST)
    if voting == "hard":
        running[answer] += 1
    else:
        for label, weight in enumerate(answer):
            if weight:
                running[label] += Fraction(weight, sum(answer))
    return winner(running)
