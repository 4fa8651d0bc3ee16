from collections import Counter
from fractions import Fraction
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from reference_bagging.analysis import bags
from reference_bagging.core import randomness
from reference_bagging.core.bootstrap import bag_of, bootstrap, subsample

from .. import brute
from ..strategies import keys

sizes = st.integers(1, 30)


def chi_square(outcomes, possible):
    counts, expected = Counter(outcomes), len(outcomes) / possible
    assert len(counts) == possible
    return sum((count - expected) ** 2 / expected for count in counts.values())


@given(keys, keys)
def test_the_generator_is_the_one_in_the_spec(key, index):
    """[generator]"""
    assert randomness.word(key, index) == brute.word(key, index)


@given(st.integers(0, 2**64 - 3))
def test_neighbouring_seeds_purposes_and_members_share_no_key(seed):
    """[key]"""
    purposes = [randomness.BAG, randomness.FEATURES, randomness.PERMUTATION, randomness.LEARNER]
    found = [randomness.key_for(*of) for of in product(range(seed, seed + 3), purposes, range(9))]
    assert found == [brute.key(*of) for of in product(range(seed, seed + 3), range(4), range(9))]
    assert len(set(found)) == len(found)


@given(keys, sizes)
def test_a_shuffle_is_the_swaps_in_the_spec(key, size):
    """[shuffle]"""
    assert randomness.shuffled(key, size) == brute.shuffle(key, size)


@given(keys, sizes, st.integers(1, 9) | st.integers(2**63, 2**200))
def test_a_node_draws_by_its_whole_path(seed, p, path):
    """[feature-order]"""
    order = randomness.feature_order(brute.key(seed, 1, 0), p, path)
    assert order == brute.feature_order(seed, 0, p, path)


@given(keys, sizes, st.data())
def test_bags_are_the_draws_in_the_spec(seed, n, data):
    """[bootstrap] [subsample] [bag]"""
    draws, key = data.draw(st.integers(1, n)), brute.key(seed, 0, 0)
    drawn = bootstrap(key, n, draws)
    assert drawn == brute.sample(seed, 0, n, draws)
    assert bag_of(drawn, n) == [drawn.count(row) for row in range(n)]
    assert subsample(key, n, draws) == brute.sample(seed, 0, n, draws, replace=False)


def test_every_order_and_every_bag_is_equally_likely():
    keys_drawn = [randomness.key_for(0, 0, member) for member in range(10_000)]
    # 70 and 75 are passed by chance less than once in a million.
    assert chi_square([tuple(randomness.shuffled(key, 4)) for key in keys_drawn], 24) < 70
    assert chi_square([tuple(bootstrap(key, 3, 3)) for key in keys_drawn], 27) < 75


@given(st.integers(2, 5))
def test_the_probabilities_are_counts_over_all_bags(n):
    """[multiplicity] [omission] [distinct] [joint-omission]"""
    every = list(product(range(n), repeat=n))

    def average(of):
        return Fraction(sum(map(of, every)), len(every))

    for times in range(n + 1):
        assert bags.multiplicity(n, times) == average(lambda bag, k=times: bag.count(0) == k)
    assert bags.omission(n) == average(lambda bag: 0 not in bag) < bags.omission(n + 1)
    assert bags.expected_distinct(n) == average(lambda bag: len(set(bag)))
    assert bags.joint_omission(n) == average(lambda bag: min(bag) > 1) < bags.omission(n) ** 2
