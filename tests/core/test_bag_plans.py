from collections import Counter
from fractions import Fraction

from hypothesis import example, given
from hypothesis import strategies as st

from reference_bagging.core.bag_plans import BagPlan, drawn_rows
from reference_bagging.core.bootstrap import bootstrap
from reference_bagging.core.randomness import below

from .. import brute
from ..strategies import keys

weights = st.sampled_from([0, 1, 2, 6, 2**31, 2**32, 3**50])


@given(keys, st.integers(0, 99), st.integers(1, 2**200))
@example(0, 0, 2**32)
@example(0, 0, 2**32 + 1)
@example(0, 0, 2**96)
@example(0, 0, 2**96 + 1)
def test_a_long_limit_takes_enough_words(key, index, limit):
    """[below]"""
    first = brute.word(key, index)
    more = [brute.word(first, j) for j in range(1, -(-((limit - 1).bit_length() + 32) // 64))]
    joined = b"".join(word.to_bytes(8, "big") for word in [first, *more])
    assert below(key, index, limit) == int.from_bytes(joined, "big") % limit


@given(st.lists(st.tuples(weights, st.integers(0, 2), st.integers(1, 3)), min_size=2), st.data())
def test_every_plan_draws_as_the_brute_force(units, data):
    """[weighted-bag] [stratified-bag] [grouped-bag]"""
    weighted, stratify, grouped, replace = data.draw(st.tuples(*[st.booleans()] * 4))
    chances, labels, sizes = map(list, zip(*units))
    chances[0] += not any(chances)
    labels = [sorted(set(labels)).index(label) for label in labels]
    groups = [*range(len(units))]
    if grouped:
        groups += [unit for unit, size in enumerate(sizes) for _ in range(size - 1)]
    seed, draws = data.draw(keys), data.draw(st.integers(1, len(units)))
    plan = BagPlan(
        len(units),
        draws,
        replace or weighted,
        chances if weighted else None,
        labels if stratify else None,
        groups if grouped else None,
    )
    by_row = [chances[unit] for unit in groups] if weighted else None
    y = [labels[unit] for unit in groups]
    expected = brute.planned_sample(seed, 0, y, draws, plan.replace, by_row, stratify, groups)
    assert drawn_rows(plan, brute.key(seed, 0, 0)) == expected


@given(keys, st.integers(1, 20), st.integers(1, 10**30))
def test_equal_weights_give_the_plain_bootstrap(key, n, weight):
    """[weighted-bag]"""
    assert drawn_rows(BagPlan(n, n, weights=[weight] * n), key) == bootstrap(key, n, n)


def test_rows_are_drawn_in_proportion_to_their_weights():
    chances, draws = [10**30, 0, 3 * 10**30 + 1, 6 * 10**30], 10_000
    counts = Counter(drawn_rows(BagPlan(4, draws, weights=chances), key=0))
    expected = {row: draws * Fraction(chances[row], sum(chances)) for row in (0, 2, 3)}
    assert counts[1] == 0
    # Chance passes 28 less than once in a million.
    assert sum((counts[row] - mean) ** 2 / mean for row, mean in expected.items()) < 28


@given(keys, st.lists(st.integers(0, 3), min_size=1))
def test_a_full_stratified_bag_has_the_tables_classes(key, labels):
    """[stratified-bag]"""
    drawn = drawn_rows(BagPlan(len(labels), len(labels), strata=labels), key)
    assert [labels[row] for row in drawn] == sorted(labels)
