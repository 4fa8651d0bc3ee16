"""Every random choice is a function of a key, so no choice depends on an earlier one."""

from __future__ import annotations

from collections.abc import Iterator

MASK = 2**64 - 1
STEP = 0x9E3779B97F4A7C15

# What a key is for: the first label under the seed.
BAG, FEATURES, PERMUTATION, LEARNER = range(4)


def word(key: int, index: int) -> int:
    """[generator] Output number `index`, from 0, of SplitMix64 started at `key`."""
    z = (key + (index + 1) * STEP) & MASK
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & MASK
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & MASK
    return z ^ (z >> 31)


def key_for(seed: int, purpose: int, member: int) -> int:
    """[key] The key of one member's choices of one kind."""
    return word(word(word(seed, 0), purpose), member)


def shuffled(key: int, size: int) -> Iterator[int]:
    """[shuffle] 0 .. size - 1 in a uniformly random order, each drawn only when asked for."""
    items = list(range(size))
    for place in range(size):
        pick = place + word(key, place) % (size - place)
        yield items[pick]
        items[pick] = items[place]


def feature_order(key: int, n_features: int, path: int) -> Iterator[int]:
    """[feature-order] The order in which the node at `path` draws its features.

    The root's path is 1; the children of path t are 2t (left) and 2t + 1 (right).
    """
    while path:
        key, path = word(key, path & MASK), path >> 64
    yield from shuffled(key, n_features)
