"""The plain sentences that open a report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import inf
from typing import NamedTuple

from ..analysis.roots import square_root
from ..analysis.tuning import has_enough_trees
from ..core.oob import Predictions
from ..engine import api as engine
from ..formats.text import figure, percent
from ..record import Fit
from .models import oob_of
from .summary import Summary, ranked
from .wording import counted, listed

FEWEST_TO_JUDGE = 50  # with fewer members, the OOB curve is too rough to read
STILL_FALLING = 0.1
MOST_NAMED = 3


class Losses(NamedTuple):
    """The mean loss of the model and of a constant guess, on the same rows."""

    model: Fraction
    guess: Fraction


def judged(y: Sequence[float], predicted: Predictions) -> tuple[list[float], list[float]]:
    """The targets and predictions of the rows that have both."""
    truths = [truth for truth, guess in zip(y, predicted) if guess is not None]
    return truths, [guess for guess in predicted if guess is not None]


def opening(
    fit: Fit,
    summary: Summary,
    y: Sequence[float],
    test: tuple[Sequence[float], Sequence[float]] | None,
) -> str:
    """How good the model is, on which rows, whether more members would help, and what matters.

    `y` holds the encoded training targets, and `test` the test rows' targets and predictions.
    """
    member = "tree" if fit.rules else "member"
    truths, predicted = judged(y, oob_of(fit).predictions)
    if not truths:
        return f"No row was left out of any {member}'s bag, so there is no out-of-bag (OOB) error."
    guess = Counter(sorted(truths)).most_common(1)[0][0] if fit.classes else engine.mean(truths)

    def losses(truths: Sequence[float], predicted: Sequence[float]) -> Losses:
        model = engine.total_loss(truths, predicted, fit.n_classes)
        constant = engine.total_loss(truths, [guess] * len(truths), fit.n_classes)
        return Losses(model / len(truths), constant / len(truths))

    def size(loss: Fraction) -> str:
        return percent(float(loss)) if fit.classes else figure(square_root(loss), 3)

    oob, target = losses(truths, predicted), summary["target"]
    if fit.classes:
        quality = (
            f"The model gets {target} wrong for {size(oob.model)} of rows, against "
            f"{size(oob.guess)} for always guessing “{fit.classes[int(guess)]}”"
        )
    else:
        quality = (
            f"The model's typical error in {target} is {size(oob.model)}, against "
            f"{size(oob.guess)} for always guessing the mean"
        )
    if oob.model >= oob.guess:
        quality += ", so by this measure it is no better than a guess"
    rows = (
        f"That was measured out of bag (OOB), by predicting each of "
        f"{counted(len(truths), 'training row')} with only the {member}s that never saw it"
    )
    if test:
        held_out = losses(*test)
        rows += (
            f"; on {counted(len(test[0]), 'test row')} it is {size(held_out.model)}, "
            f"against {size(held_out.guess)} for the guess"
        )
    outlook = more_members(oob_of(fit).curve, member)
    return f"{quality}. {rows}. {outlook}, and {what_matters(fit, summary)}."


def more_members(curve: Sequence[float | None], member: str) -> str:
    """Compares the mean OOB error in the curve's second quarter with that in its second half."""
    count = len(curve)
    if count < FEWEST_TO_JUDGE:
        return f"With only {counted(count, member)}, more may well help"
    errors = [inf if error is None else error for error in curve]
    if inf in errors[count // 4 :]:
        return f"The OOB curve cannot say whether more {member}s would help"
    earlier, later = engine.mean(errors[count // 4 : count // 2]), engine.mean(errors[count // 2 :])
    if earlier - later > STILL_FALLING * later and not has_enough_trees(curve):
        return f"The error is still falling, so more {member}s would probably help"
    return f"The error has levelled off, so more {member}s would help little"


def leading_features(fit: Fit, summary: Summary) -> list[int]:
    """The few whose importance is over two standard errors, and a tenth of the largest."""
    labels = fit.columns.labels
    columns = ranked({label: summary["importance"][label] for label in labels})
    largest = columns[0][1]["permutation"] or 0
    return [
        labels.index(label)
        for label, entry in columns[:MOST_NAMED]
        if (entry["permutation"] or 0)
        > max(2 * (entry["permutation_standard_error"] or 0), largest / 10)
    ]


def what_matters(fit: Fit, summary: Summary) -> str:
    """The end of a sentence."""
    names = [f"“{fit.columns.labels[feature]}”" for feature in leading_features(fit, summary)]
    if not names:
        return "no column clearly matters"
    if len(names) == 1:
        return f"the column that it relies on most is {names[0]}"
    return f"the columns that it relies on most are {listed(names)}"
