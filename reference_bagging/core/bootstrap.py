"""The B in bagging: each tree learns from a resample of the rows, its bag."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .randomness import shuffled, word

Bag = Sequence[int]  # bag[i] is how many times row i was drawn


def bootstrap(key: int, n_rows: int, n_draws: int) -> list[int]:
    """Rows drawn independently and uniformly, so some repeat and some are missed.

    word(key, t) is the t-th random whole number that the key gives.

    [bootstrap] draw t of member b is row word(key(seed, 0, b), t) mod n
    """
    return [word(key, draw) % n_rows for draw in range(n_draws)]


def subsample(key: int, n_rows: int, n_draws: int) -> list[int]:
    """Rows drawn without replacement, so none repeats.

    [subsample] the first d places of shuffle(key(seed, 0, b), n)
    """
    return shuffled(key, n_rows)[:n_draws]


def bag_of(drawn_rows: Iterable[int], n_rows: int) -> Bag:
    """Count each row's draws. The order in which they came never matters.

    [bag] N_bi = the number of draws of member b that are row i
    """
    bag = [0] * n_rows
    for row in drawn_rows:
        bag[row] += 1
    return bag


def oob_rows(bag: Bag) -> list[int]:
    """The rows that are out of this bag: about a third of them.

    [oob-set] row i is out of bag b if N_bi = 0
    """
    return [row for row, count in enumerate(bag) if count == 0]
