"""core's random choices, from many words of the generator at once."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, repeat
from math import gcd
from struct import Struct

from ..core.bag_plans import BagPlan, apportioned
from ..core.randomness import MASK, STEP, word

FIRST_MIXER, SECOND_MIXER = 0xBF58476D1CE4E5B9, 0x94D049BB133111EB  # as in word()
MOST_LANES = 256

ONE_BY_ONE = 5  # a reader seldom goes past so many features, so these are not worked out in lanes


@lru_cache(maxsize=MOST_LANES)
def lane_constants(count: int) -> tuple[int, int, int, Struct]:
    """[word-lanes] For lanes of 128 bits: a 1 in each, their masks, their steps, and a reader."""
    reader = Struct("<" + "Q8x" * count)
    ones = int.from_bytes(reader.pack(*[1] * count), "little")
    steps = int.from_bytes(reader.pack(*range(1, count + 1)), "little") * STEP
    return ones, ones * MASK, steps, reader


def mixed(lanes: int, masks: int) -> int:
    """[word-lanes] The generator's scrambling of every lane. The upper halves are left dirty."""
    lanes &= masks
    lanes = ((lanes ^ lanes >> 30) & masks) * FIRST_MIXER & masks
    lanes = ((lanes ^ lanes >> 27) & masks) * SECOND_MIXER & masks
    return lanes ^ lanes >> 31


def words(key: int, count: int) -> Sequence[int]:
    """[word-lanes] word(key, 0), ..., word(key, count - 1)."""
    if count > MOST_LANES:
        found: list[int] = []
        for start in range(0, count, MOST_LANES):
            found += words(key + start * STEP & MASK, min(MOST_LANES, count - start))
        return found
    ones, masks, steps, reader = lane_constants(count)
    return reader.unpack(mixed(key * ones + steps, masks).to_bytes(16 * count, "little"))


def all_below(key: int, count: int, limit: int) -> list[int]:
    """[below] below(key, 0, limit), ..., below(key, count - 1, limit)."""
    numbers = firsts = words(key, count)
    length = 1
    while 2 ** (64 * length) < 2**32 * limit:
        numbers = [high << 64 | word(first, length) for high, first in zip(numbers, firsts)]
        length += 1
    return [number % limit for number in numbers]


def first_shuffled(numbers: Sequence[int], items: list[int]) -> list[int]:
    """[shuffle] The first places of a shuffle, one for each random number. Uses up `items`."""
    size, place, found = len(items), 0, []
    for number in numbers:
        pick = place + number % (size - place)
        found.append(items[pick])
        items[pick] = items[place]
        place += 1  # noqa: SIM113 (enumerate costs as much as a short loop)
    return found


def shuffled(key: int, size: int) -> list[int]:
    """[shuffle] core.randomness.shuffled."""
    return first_shuffled(words(key, size), list(range(size)))


def node_key(key: int, path: int) -> int:
    """[feature-order] The key that shuffles the features of the node at `path`."""
    while path:
        key = word(key, path & MASK)
        path >>= 64
    return key


def first_features(
    key: int, paths: list[int], n_features: int, count: int
) -> Iterator[Sequence[int]]:
    """[word-lanes] For the node at each path, its first `count` features, or else none."""
    if max(paths) > MASK:
        return repeat(())
    ones, masks, _, reader = lane_constants(len(paths))
    lanes, steps = int.from_bytes(reader.pack(*paths), "little"), ones * STEP
    lanes = mixed(lanes * STEP + steps + key * ones, masks) & masks
    picks: list[list[int]] = []
    features = []
    for place in range(count):
        lanes += steps
        numbers = reader.unpack(mixed(lanes, masks).to_bytes(reader.size, "little"))
        n_left = n_features - place
        found = [place + number % n_left for number in numbers]
        picks.append(found)
        for earlier in range(place - 1, -1, -1):  # follow each item back through the swaps
            found = [earlier if at == pick else at for at, pick in zip(found, picks[earlier])]
        features.append(found)
    return zip(*features)


def lazily_drawn(key: int, known: Sequence[int], features: list[int], size: int) -> Iterator[int]:
    """[feature-order] A node's features after those known, up to `size`, worked out when read."""
    items, place, n_features = features.copy(), 0, len(features)
    for feature in known:  # only the first few features can have moved
        items[feature if feature >= place else items.index(feature, place)] = items[place]
        place += 1
    while place < size:
        count, is_early = min(3 * place, size - place), place < ONE_BY_ONE
        for number in [word(key, place)] if is_early else words(key + place * STEP & MASK, count):
            pick = place + number % (n_features - place)
            yield items[pick]
            items[pick] = items[place]
            place += 1


def drawn_units(plan: BagPlan, key: int) -> list[int]:
    """[bootstrap] [subsample] [weighted-bag] core.bag_plans.drawn_units."""
    if plan.weights is not None:
        common = gcd(*plan.weights)
        ends = list(accumulate([weight // common for weight in plan.weights]))
        return [bisect_right(ends, point) for point in all_below(key, plan.n_draws, ends[-1])]
    if plan.replace:
        return all_below(key, plan.n_draws, plan.n_units)
    return first_shuffled(words(key, min(plan.n_draws, plan.n_units)), list(range(plan.n_units)))


def places_by_label(labels: Sequence[int], n_labels: int) -> list[list[int]]:
    """[stratified-bag] [grouped-bag] The units of each class, or the rows of each group."""
    places: list[list[int]] = [[] for _ in range(n_labels)]
    for place, label in enumerate(labels):
        places[label].append(place)
    return places


def stratified(plan: BagPlan, strata: Sequence[int], key: int) -> list[int]:
    """[stratified-bag] core.bag_plans.stratified."""
    units_of = places_by_label(strata, max(strata) + 1)
    weights = plan.weights or [1] * plan.n_units
    class_weights = [[weights[unit] for unit in units] for units in units_of]
    drawn = []
    for label, quota in enumerate(apportioned(plan.n_draws, list(map(sum, class_weights)))):
        if quota:
            units = units_of[label]
            part = BagPlan(len(units), quota, plan.replace, plan.weights and class_weights[label])
            drawn += [units[place] for place in drawn_units(part, word(key, label))]
    return drawn


def drawn_rows(plan: BagPlan, key: int) -> list[int]:
    """[grouped-bag] core.bag_plans.drawn_rows."""
    units = drawn_units(plan, key) if plan.strata is None else stratified(plan, plan.strata, key)
    if plan.groups is None:
        return units
    rows_of = places_by_label(plan.groups, plan.n_units)
    return [row for group in units for row in rows_of[group]]
