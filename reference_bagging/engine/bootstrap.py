"""The B in bagging: each member learns from its own resample of the rows, its bag."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice

from .randomness import shuffled, word

Bag = Sequence[int]  # bag[i] is how many times row i was drawn


def bootstrap(key: int, n_rows: int, n_draws: int) -> list[int]:
    """[bootstrap] Rows drawn independently and uniformly, so some repeat and some are missed."""
    return [word(key, draw) % n_rows for draw in range(n_draws)]


def subsample(key: int, n_rows: int, n_draws: int) -> list[int]:
    """[subsample] Rows drawn without replacement."""
    return list(islice(shuffled(key, n_rows), n_draws))


def bag_of(drawn_rows: Iterable[int], n_rows: int) -> Bag:
    """[bag] The count of each row among the draws; their order never matters."""
    bag = [0] * n_rows
    for row in drawn_rows:
        bag[row] += 1
    return bag
