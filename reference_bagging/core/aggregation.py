"""The AGG in bagging: the answers of many trees become one."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from .exact import rounded
from .tree import Leaf


def aggregate(leaves: Sequence[Leaf], voting: str) -> float:
    """The bagged prediction, from the leaf that a row reaches in each tree.

    [bagging] f(x) = the mean or the vote of the B trees' answers for x
    """
    if voting == "mean":
        return mean([leaf.value for leaf in leaves])
    return winner(support(leaves, voting))


def mean(values: Sequence[float]) -> float:
    """The average, added up exactly so that the order of the trees cannot matter.

    [mean] f(x) = round((1/B) sum_b f_b(x))
    """
    return rounded(sum(map(Fraction, values), Fraction(0)) / len(values))


def support(leaves: Sequence[Leaf], voting: str) -> list[Fraction]:
    """The votes for each class. Every tree has one vote.

    A "hard" vote all goes to the leaf's commonest class. A "soft" one is divided as the leaf's
    draws are: N_b is the number of draws in tree b's leaf, and c_bk of them are of class k.

    [vote] votes_k = the number of members b for which f_b(x) = k
    [soft-vote] votes_k = sum_b c_bk / N_b
    """
    votes = [Fraction(0)] * len(leaves[0].counts)
    for leaf in leaves:
        if voting == "hard":
            votes[int(leaf.value)] += 1
        else:
            for label, count in enumerate(leaf.counts):
                votes[label] += Fraction(count, leaf.draws)
    return votes


def winner(votes: Sequence[Fraction | float]) -> int:
    """The predicted class.

    [vote] f(x) = the class with the most votes; the lowest on a tie
    """
    return votes.index(max(votes))


def shares(votes: Sequence[Fraction | int]) -> list[float]:
    """The predicted probability of each class.

    [vote-share] share_k(x) = round(votes_k / B)
    """
    total = sum(votes)
    return [rounded(Fraction(part) / total) for part in votes]
