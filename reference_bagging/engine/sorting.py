"""Speed, and nothing else: sort each column once, and deal its order down the tree."""

from __future__ import annotations

from collections.abc import Sequence

from .bootstrap import Bag

Orders = Sequence[list[int]]  # a node's rows in the order of each feature; empty if not kept
FEW_ROWS = 16  # so few are as quickly sorted afresh


def worth_keeping(n_rows: int, n_features: int, m: int | None) -> bool:
    """[sort-once] Whether dealing every feature's order beats sorting the m that are drawn."""
    return n_rows > FEW_ROWS and (m is None or 5 * m >= 2 * n_features)


def within_bag(orders: Orders, bag: Bag) -> Orders:
    """[sort-once] Each order without the rows that the bag missed."""
    return [[row for row in order if bag[row]] for order in orders]


def dealt(orders: Orders, left_rows: list[int], n_rows: int) -> tuple[Orders, Orders]:
    """[sort-once] Each order divided between two children, which leaves both parts in order."""
    if not orders or n_rows <= FEW_ROWS:
        return (), ()
    lefts, rights, on_left = [], [], set(left_rows)
    for order in orders:
        left, right = [], []
        for row in order:
            if row in on_left:
                left.append(row)
            else:
                right.append(row)
        lefts.append(left)
        rights.append(right)
    return lefts, rights
