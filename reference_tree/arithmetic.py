"""Exact numbers: what a written number means, and the few places where the spec rounds."""

import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from decimal import Context, Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Final

from .errors import InputError

Number = int | float | str | Fraction | Decimal
"""What a reader may type for a number: `3`, `0.1`, `"0.1"` or `"2/3"`."""
Measure = Fraction | Decimal
"""An impurity or a gain: a fraction under Gini, a 50-digit decimal under entropy."""

MAX_DIGITS: Final = 1000
MAX_EXPONENT: Final = 400
ZERO: Final = Fraction(0)
TOLERANCE: Final = Fraction(1, 10**30)
FIFTY_DIGITS: Final = Context(prec=50)

_ALMOST_ONE: Final = 1 - TOLERANCE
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
    if type(number) is int:
        return Fraction(number)
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if isinstance(number, Real | Decimal | str):
        return _parse(str(number).strip(), digits, exponent)
    raise InputError(f"{number!r:.40} is not a number")


def _parse(text: str, digits: int, exponent: int) -> Fraction:
    if len(text) > digits:
        raise InputError(f"{text[:20]!r}... is longer than the limit of {digits} digits")
    numeral = _NUMERAL.fullmatch(text)
    if not numeral or not (denominator := int(Decimal(numeral[3] or 1))):
        raise InputError(f"{text[:40]!r} is not a finite number")
    # Checked before the power is taken: 1e999999999 would fill the memory.
    mantissa, power = Decimal(numeral[1]), int(Decimal(numeral[2] or 0))
    if abs(mantissa.adjusted() + power if mantissa else power) > exponent:
        raise InputError(f"{text[:40]!r} is past the limit of 1e{exponent} and 1e-{exponent}")
    top, bottom = mantissa.as_integer_ratio()
    return Fraction(top * 10 ** max(power, 0), bottom * denominator * 10 ** max(-power, 0))


def to_decimal(number: Fraction, context: Context = FIFTY_DIGITS) -> Decimal:
    """The nearest decimal with the context's number of digits."""
    return context.divide(number.numerator, number.denominator)


def numeral(number: Fraction) -> str:
    """Text that `exact` reads back as the same number: a decimal if one exists, else a ratio.

    >>> numeral(Fraction(3, 20)), numeral(Fraction(2, 3))
    ('0.15', '2/3')
    """
    top, bottom = number.as_integer_ratio()
    # Decimal prints integers of any length, where str() stops at 4,300 digits.
    if pow(10, bottom.bit_length(), bottom):
        return f"{Decimal(top)}/{Decimal(bottom)}"
    enough = Context(prec=top.bit_length() + bottom.bit_length())
    return f"{to_decimal(number, enough):f}"


def weighted_sum(factors: Sequence[Fraction | int], measures: Sequence[Measure]) -> Measure:
    """The sum of factor x measure: exact for fractions, to 50 digits for decimals."""
    total = sum((f * Fraction(m) for f, m in zip(factors, measures)), Fraction(0))
    return to_decimal(total) if isinstance(measures[0], Decimal) else total


def least_reaching(limit: Fraction) -> Fraction:
    """[A2] The least weight that reaches a limit: one part in 1e30 short of it.

    >>> least_reaching(Fraction(1)) == 1 - Fraction(1, 10**30)
    True
    """
    return limit * _ALMOST_ONE


def stored(weight: Fraction | int, denominator: int = 1) -> Fraction:
    """[A3] A model keeps a weight exact up to a denominator of 2^64, else as a float prints.

    >>> stored(Fraction(2, 3)), stored(Fraction(1, 2) + Fraction(1, 3**50))
    (Fraction(2, 3), Fraction(1, 2))
    """
    if not weight:
        return ZERO
    top, bottom = weight.numerator, weight.denominator * denominator
    # Cancelling long numbers is slow, and the twos alone usually show that it would not be enough.
    twos_remain = bottom & -bottom > (top & -top) << 64
    if not twos_remain and (reduced := Fraction(top, bottom)).denominator <= 2**64:
        return reduced
    with suppress(OverflowError):
        if (nearest := top / bottom) >= sys.float_info.min:
            return Fraction(*Decimal(repr(nearest)).as_integer_ratio())
    return Fraction(Context(prec=17).divide(top, bottom))
