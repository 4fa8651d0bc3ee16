import math
from decimal import Decimal, localcontext
from fractions import Fraction

from hypothesis import example, given
from hypothesis import strategies as st

from reference_bagging.engine import exact

from .. import brute
from ..strategies import doubles


@given(st.lists(doubles))
def test_integers_keep_every_value(values):
    """[exact-values]"""
    numerators, denominator = exact.as_integers(values)
    assert [Fraction(n, denominator) for n in numerators] == [*map(Fraction, values)]


@given(st.integers(), st.integers(min_value=1), st.integers(-1200, 1200))
@example(1, 1, 1024)
@example(-1, 1, 1024)
def test_no_double_is_nearer_than_the_rounded_one(numerator, denominator, power):
    """[round-once]"""
    ratio = Fraction(numerator, denominator) * Fraction(2) ** power
    found = exact.rounded(ratio.numerator, ratio.denominator)
    if abs(ratio) >= 2**1024 - 2**970:
        assert found == (math.inf if ratio > 0 else -math.inf)
        return
    for other in filter(math.isfinite, [math.nextafter(found, s) for s in (math.inf, -math.inf)]):
        assert abs(Fraction(found) - ratio) <= abs(Fraction(other) - ratio)


@given(st.lists(doubles), st.integers(1, 9))
@example([1.7e308, 1.7e308, 1.0], 3)
@example([1.7e308, 1.7e308], 1)
def test_condensing_keeps_the_exact_sum(values, divisor):
    """[condensed-sum] [round-once]"""
    total = sum(map(Fraction, values), Fraction(0))
    assert sum(map(Fraction, exact.condensed(values))) == total
    assert exact.sum_over(values, divisor) == brute.to_double(total / divisor)


@given(st.integers(1, 5000), st.integers(1, 5000))
def test_logarithms_add_and_fall_just_short(a, b):
    """[logarithm]"""
    assert exact.log2(a * b) == exact.log2(a) + exact.log2(b)
    with localcontext() as context:
        context.prec = 90
        shortfall = Decimal(a).ln() / Decimal(2).ln() * 2**128 - exact.log2(a)
    assert -1e-30 < shortfall <= math.log2(a)


def test_an_infinite_part_makes_an_infinite_sum():
    assert exact.sum_over([1.0, math.inf], 2) == math.inf
    assert exact.sum_over([1.7e308, 1.7e308, math.inf], 2) == math.inf
