"""Random choices that any machine can repeat. Each is worked out from a key, a 64-bit number."""

from __future__ import annotations

MASK = 2**64 - 1
STEP = 0x9E3779B97F4A7C15

# What a key is for. Each purpose has keys of its own, so no choice disturbs another.
BAG, FEATURES, PERMUTATION, LEARNER = range(4)


def word(key: int, index: int) -> int:
    """Random number `index` of the stream that `key` names: 64 bits, from the SplitMix64 generator.

    [generator] word(key, i): z = key + (i + 1) * 0x9E3779B97F4A7C15
    """
    z = (key + (index + 1) * STEP) & MASK
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & MASK
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & MASK
    return z ^ (z >> 31)


def key_for(seed: int, purpose: int, member: int) -> int:
    """The key for one tree's choices of one kind.

    [key] key(seed, purpose, b) = word(word(word(seed, 0), purpose), b)
    """
    return word(word(word(seed, 0), purpose), member)


def below(key: int, index: int, limit: int) -> int:
    """A random whole number under `limit`, which may be far longer than one word.

    [below] z = u = word(key, i); for j = 1, 2, ... while 2^(64 j) < 2^32 limit:
    z = 2^64 z + word(u, j); below(key, i, limit) = z mod limit
    """
    number = first = word(key, index)
    length = 1
    while 2 ** (64 * length) < 2**32 * limit:
        number = 2**64 * number + word(first, length)
        length += 1
    return number % limit


def shuffled(key: int, size: int) -> list[int]:
    """The numbers 0 .. size - 1 in a random order.

    [shuffle] for i = 0, 1, ..., k - 1: swap items[i] with items[i + word(key, i) mod (k - i)]
    """
    items = list(range(size))
    for place in range(size):
        pick = place + word(key, place) % (size - place)
        items[place], items[pick] = items[pick], items[place]
    return items


def feature_order(key: int, n_features: int, address: int) -> list[int]:
    """The order in which the node at `address` draws its features. The spec calls that its path.

    [feature-order] for each base-2^64 digit d of path, lowest first: k = word(k, d)
    order = shuffle(k, p)
    """
    while address:
        key = word(key, address & MASK)
        address >>= 64
    return shuffled(key, n_features)
