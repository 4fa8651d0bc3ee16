"""Leaves that could have been cut: a fault, unless a leaf budget was spent in the right order."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from heapq import heappop, heappush
from math import inf

from ...engine.impurity import impurity
from ...engine.tree import Branch
from ..conventions import may_stop_at_zero_gain
from ..findings import as_float
from .nodes import TreeAudit


def check_open_leaves(audit: TreeAudit) -> None:
    """Judge the tree's size, and each leaf that had a cut and no other reason to stop."""
    budget, n_leaves = audit.rules.max_leaf_nodes, (len(audit.tree) + 1) // 2
    if budget and n_leaves > budget:
        audit.add(0, "leaf-budget", "a tree has too many leaves", n_leaves, f"at most {budget}")
    if budget and n_leaves >= budget:
        equation, problem = (
            "leaf-budget",
            f"a leaf is passed over in {audit.conventions.growth} order",
        )
        best_first = audit.conventions.growth == "best first"
        passed_over = dict(behind_a_smaller_gain(audit) if best_first else before_a_cut(audit))
    else:
        equation, problem = "stop", "a node stops though it can be cut"
        passed_over = dict.fromkeys(audit.open_leaves)
    for place, lost in passed_over.items():
        sample, split = audit.open_leaves[place]
        forgivable = lost or may_stop_at_zero_gain(audit.conventions, bool(sample.data.n_classes))
        lost = lost or audit.exact_gain(sample, split.halves)
        grade = audit.grade(sample, lost) if forgivable else "fault"
        facts = (
            f"a leaf of {sample.totals[0]} draws",
            audit.split_text(sample, split),
            as_float(lost),
        )
        audit.add(place, equation, problem, *facts, grade=grade)


def before_a_cut(audit: TreeAudit) -> Iterator[tuple[int, Fraction | None]]:
    """Open leaves that come before some branch, level by level and left to right."""
    order, last_branch = [0], 0
    for position, place in enumerate(order):
        if isinstance(node := audit.tree[place], Branch):
            order += node.left, node.right
            last_branch = position
    return ((place, None) for place in order[:last_branch] if place in audit.open_leaves)


def behind_a_smaller_gain(audit: TreeAudit) -> Iterator[tuple[int, Fraction | None]]:
    """Replay best-first growth: open leaves that were waiting when a smaller gain was taken.

    Tied branches may have been cut in either order, so a leaf below one is certain to have been
    waiting only once the gains have fallen below the tie. That level is its `ceiling`.
    """
    frontier: list[tuple[Fraction, int, Fraction | float]] = []
    taken: list[Fraction] = []
    waiting: list[tuple[int, int, Fraction | float]] = []

    def reveal(place: int, ceiling: Fraction | float) -> None:
        if place in audit.cuts:
            heappush(frontier, (-audit.exact_gain(*audit.cuts[place]), place, ceiling))
        elif place in audit.open_leaves:
            waiting.append((place, len(taken), ceiling))

    reveal(0, inf)
    while frontier:
        lost, place, ceiling = heappop(frontier)
        taken.append(-lost)
        slack = Fraction(audit.report.tolerance) * impurity(
            audit.rules.criterion, audit.cuts[place][0]
        )
        if frontier and frontier[0][0] - lost <= slack:
            ceiling = min(ceiling, -frontier[0][0])
        if isinstance(node := audit.tree[place], Branch):
            reveal(node.left, ceiling)
            reveal(node.right, ceiling)
    for step in reversed(range(len(taken) - 1)):  # now the smallest gain from each step onwards
        taken[step] = min(taken[step : step + 2])
    for place, step, ceiling in waiting:
        sample, split = audit.open_leaves[place]
        claim = Fraction(min(audit.exact_gain(sample, split.halves), ceiling))
        if step < len(taken) and claim > taken[step]:
            yield place, claim - taken[step]
