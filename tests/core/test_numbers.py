import math
from collections import Counter
from decimal import Decimal, localcontext
from fractions import Fraction

from hypothesis import example, given
from hypothesis import strategies as st

from reference_bagging.core import exact
from reference_bagging.core.logarithms import log2_of_product, prime_factors

from .. import brute
from ..strategies import doubles


@given(st.lists(doubles, min_size=1))
def test_a_variance_has_no_rounding_error(values):
    """[exact-values]"""
    assert exact.variance(values) == brute.impurity("squared_error", values) / len(values)


@given(st.integers(), st.integers(min_value=1), st.integers(-1200, 1200))
@example(1, 1, 1024)
@example(-1, 1, 1024)
def test_no_double_is_nearer_than_the_rounded_one(numerator, denominator, power):
    """[round-once]"""
    ratio = Fraction(numerator, denominator) * Fraction(2) ** power
    found = exact.rounded(ratio)
    if abs(ratio) >= 2**1024 - 2**970:
        assert found == (math.inf if ratio > 0 else -math.inf)
        return
    for other in filter(math.isfinite, [math.nextafter(found, s) for s in (math.inf, -math.inf)]):
        assert abs(Fraction(found) - ratio) <= abs(Fraction(other) - ratio)


@given(st.integers(1, 5000))
@example(49)
def test_logarithms_are_taken_by_primes_and_fall_just_short(number):
    """[logarithm]"""
    primes = prime_factors(number)
    assert math.prod(primes) == number
    assert all(prime > 1 and all(prime % k for k in range(2, prime)) for prime in primes)
    with localcontext() as context:
        context.prec = 90
        found = int(log2_of_product(Counter(primes)) * 2**128)
        shortfall = Decimal(number).ln() / Decimal(2).ln() * 2**128 - found
    assert -1e-30 < shortfall <= max(1e-30, len(primes) - primes.count(2))
