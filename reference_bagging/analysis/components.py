"""Bias, s squared and rho, estimated from members fitted to many fresh training sets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from ..engine.api import mean
from ..errors import whole_number


@dataclass(frozen=True)
class Components:
    """Averages over test points. Without a noise-free truth, `bias_squared` includes the noise."""

    bias_squared: float
    s2: float  # one member's variance, over training sets and bags
    rho: float | None  # two members' correlation at one test point; None if nothing varies
    variances: list[float]  # measured, for the mean of the first 1, 2, ... members


def sample_variance(values: Sequence[float]) -> float:
    """The unbiased estimate, with n - 1 below.

    [variance-components] W = the variance among members of one training set
    """
    centre = mean(values)
    return mean([(value - centre) ** 2 for value in values]) * len(values) / (len(values) - 1)


def variance_components(
    predictions: Sequence[Sequence[Sequence[float]]], truths: Sequence[float]
) -> Components:
    """From predictions[test point][training set][member].

    [variance-components] rho s^2 = max(0, V - W / B), s^2 = rho s^2 + W
    """
    n_sets = whole_number("the number of training sets", len(predictions[0]), 2)
    n_members = whole_number("the number of members", len(predictions[0][0]), 2)
    biases, within, curves = [], [], []
    for by_set, truth in zip(predictions, truths):
        running = [[total / k for k, total in enumerate(accumulate(each), 1)] for each in by_set]
        curves.append([sample_variance(across_sets) for across_sets in zip(*running)])
        within.append(mean([sample_variance(each) for each in by_set]))
        biases.append(
            (mean([means[-1] for means in running]) - truth) ** 2 - curves[-1][-1] / n_sets
        )
    variances = [mean(over_points) for over_points in zip(*curves)]
    shared = max(0.0, variances[-1] - mean(within) / n_members)
    s2 = shared + mean(within)
    return Components(max(0.0, mean(biases)), s2, shared / s2 if s2 else None, variances)
