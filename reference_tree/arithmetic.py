"""Exact numbers: what a written number means, and the few places where the spec rounds."""

import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Context, Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Final

from .errors import InputError, PastLimit

Number = int | float | str | Fraction | Decimal
"""What a reader may type for a number: `3`, `0.1`, `"0.1"` or `"2/3"`."""
Measure = Fraction | Decimal
"""An impurity or a gain: a fraction under Gini, a 50-digit decimal under entropy."""

MAX_DIGITS: Final = 1000
MAX_EXPONENT: Final = 400
TOLERANCE: Final = Fraction(1, 10**30)
LONGEST_STORED: Final = 2**64

_NUMERAL: Final = re.compile(
    r"([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:[eE]([+-]?\d+))?(?:/(\d+))?", re.ASCII
)


def exact(number: object, digits: int = MAX_DIGITS, exponent: int = MAX_EXPONENT) -> Fraction:
    """[D12] A decimal is exact, and a float means the decimal that it prints as.

    >>> exact(0.1), exact("2/3")
    (Fraction(1, 10), Fraction(2, 3))
    """
    if type(number) is Fraction:
        return number
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if isinstance(number, Real | Decimal | str):
        return _parse(str(number).strip(), digits, exponent)
    raise InputError(f"{number!r:.40} is not a number")


def _parse(text: str, digits: int, exponent: int) -> Fraction:
    if len(text) > digits:
        raise PastLimit(f"{text[:20]!r}... is longer than the limit of {digits} digits")
    numeral = _NUMERAL.fullmatch(text)
    if not numeral or not (denominator := int(Decimal(numeral[3] or 1))):
        raise InputError(f"{text[:40]!r} is not a finite number")
    # Checked before the power is taken: 1e999999999 would fill the memory.
    mantissa, power = Decimal(numeral[1]), int(Decimal(numeral[2] or 0))
    if abs(mantissa.adjusted() + power if mantissa else power) > exponent:
        raise PastLimit(f"{text[:40]!r} is past the limit of 1e{exponent} and 1e-{exponent}")
    top, bottom = mantissa.as_integer_ratio()
    return Fraction(top * 10 ** max(power, 0), bottom * denominator * 10 ** max(-power, 0))


def total(numbers: Iterable[Number]) -> Fraction:
    """The exact sum."""
    return sum(map(exact, numbers), Fraction(0))


def proportions(weights: Iterable[Number]) -> list[Fraction]:
    """Each weight over their sum.

    >>> proportions([4, 6])
    [Fraction(2, 5), Fraction(3, 5)]
    """
    amounts = [exact(weight) for weight in weights]
    if (whole := total(amounts)) <= 0:
        raise InputError("the weights must add up to more than zero")
    return [amount / whole for amount in amounts]


def to_decimal(number: Fraction, digits: int = 50) -> Decimal:
    """The nearest decimal of so many digits."""
    return Context(prec=digits).divide(number.numerator, number.denominator)


def weighted_sum(factors: Sequence[Fraction | int], measures: Sequence[Measure]) -> Measure:
    """The sum of factor x measure: exact for fractions, to 50 digits for decimals."""
    result = total(factor * Fraction(measure) for factor, measure in zip(factors, measures))
    return to_decimal(result) if isinstance(measures[0], Decimal) else result


def reaches(weight: Number, limit: Number) -> bool:
    """[A2] A weight reaches a limit if it falls short by at most one part in 1e30.

    >>> reaches(10**30 - 1, limit=10**30), reaches(10**30 - 2, limit=10**30)
    (True, False)
    """
    return exact(weight) >= exact(limit) * (1 - TOLERANCE)


def stored(weight: Fraction) -> Fraction:
    """[A3] A model keeps a weight exact up to a denominator of 2^64, else as a float prints.

    >>> stored(Fraction(2, 3)), stored(Fraction(1, 2) + Fraction(1, 3**50))
    (Fraction(2, 3), Fraction(1, 2))
    """
    if weight.denominator <= LONGEST_STORED:
        return weight
    with suppress(OverflowError):
        if float(weight) >= sys.float_info.min:
            return exact(float(weight))
    return Fraction(to_decimal(weight, digits=17))
