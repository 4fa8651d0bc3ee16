"""Impurity: how mixed a node's targets are. A good cut leaves two halves with little of it."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from .logarithms import entropy_factors, log2_of_product
from .table import Totals


def rss(totals: Totals) -> Fraction:
    """The residual sum of squares: the squared error of answering with the node's mean.

    [rss] I = sum w_i (y_i - S/N)^2 = Q - S^2 / N
    """
    return totals.squares - totals.sum**2 / totals.draws


def gini(counts: Sequence[int]) -> Fraction:
    """The number of draws, times the chance that two of them, picked at random, differ in class.

    Here p_k = c_k / N is the share of class k.

    [gini] I = N sum_k p_k (1 - p_k) = N - sum_k c_k^2 / N
    """
    draws = sum(counts)
    return draws - Fraction(sum(count**2 for count in counts), draws)


def entropy(counts: Sequence[int]) -> Fraction:
    """The bits needed to spell out the class of every draw.

    [entropy] I = -N sum_k p_k log2 p_k = log2(N^N / prod_k c_k^c_k)
    """
    return log2_of_product(entropy_factors(counts))


def impurity(criterion: str, totals: Totals) -> Fraction:
    """The impurity that the criterion names.

    [gain] I is rss for numbers, and gini or entropy for classes
    """
    if criterion == "squared_error" and not totals.counts:
        return rss(totals)
    if criterion == "gini" and totals.counts:
        return gini(totals.counts)
    if criterion == "entropy" and totals.counts:
        return entropy(totals.counts)
    raise ValueError('use "squared_error" for numbers, and "gini" or "entropy" with n_classes')


def gain(criterion: str, left: Totals, right: Totals) -> Fraction:
    """How much impurity goes away when a node is cut into these two halves.

    Impurities are totals over the draws, not means, so a cut high in a tree tends to gain more.

    [gain] gain = I(node) - I(left) - I(right)
    """
    node = left + right
    return impurity(criterion, node) - impurity(criterion, left) - impurity(criterion, right)
