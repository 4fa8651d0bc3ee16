"""Logarithms for entropy, taken prime by prime so that equal gains come out exactly equal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from decimal import Context
from fractions import Fraction
from math import prod

from .table import Totals

Factors = Counter[int]  # a ratio of whole numbers, as the power of each prime: 9/2 is {3: 2, 2: -1}
LOG_UNIT = 2**128
DIGITS = Context(prec=60)  # math.log2 would differ between platforms in its last bit
LN_2 = DIGITS.ln(2)


def prime_factors(number: int) -> list[int]:
    """The primes whose product is `number`; none for 0 or 1.

    [logarithm] L(ab) = L(a) + L(b); L(0) = L(1) = 0
    """
    primes, trial = [], 2
    while trial * trial <= number:
        if number % trial == 0:
            primes.append(trial)
            number //= trial
        else:
            trial += 1
    return [*primes, number] if number > 1 else primes


def log2_of_product(factors: Factors) -> Fraction:
    """The logarithm of a ratio, to 128 binary places.

    [logarithm] L(q) = floor(2^128 log2 q) for a prime q
    """
    total = 0
    for prime, power in factors.items():
        if prime == 2:
            total += power * LOG_UNIT
        elif power:
            total += power * int(DIGITS.multiply(DIGITS.divide(DIGITS.ln(prime), LN_2), LOG_UNIT))
    return Fraction(total, LOG_UNIT)


def entropy_factors(counts: Sequence[int]) -> Factors:
    """The ratio whose logarithm is a node's entropy.

    [entropy] N^N / prod_k c_k^c_k
    """
    draws = sum(counts)
    factors: Factors = Counter()
    for prime in prime_factors(draws):
        factors[prime] += draws
    for count in counts:
        for prime in prime_factors(count):
            factors[prime] -= count
    return factors


def entropy_gains_more(first: tuple[Totals, Totals], second: tuple[Totals, Totals]) -> bool:
    """Whether the first cut's halves gain more than the second's, with no logarithm at all.

    [entropy-order] one gain is above another if 2^(their difference), a ratio of whole numbers,
    is above 1
    """
    factors: Factors = Counter()
    for sign, (left, right) in (1, first), (-1, second):
        for side_sign, side in (1, left + right), (-1, left), (-1, right):
            for prime, power in entropy_factors(side.counts).items():
                factors[prime] += sign * side_sign * power
    above: int = prod(prime**power for prime, power in factors.items() if power > 0)
    below: int = prod(prime**-power for prime, power in factors.items() if power < 0)
    return above > below
