"""Weights as whole numbers of parts over one denominator, and the spec's rounding of them."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Context, Decimal
from fractions import Fraction
from math import gcd, lcm
from typing import Final

from ..arithmetic import LONGEST_STORED, TOLERANCE
from ..routing import FINEST_SHARE

Ratio = tuple[int, int]

_ZERO: Final = Fraction(0)
_ALMOST_ONE: Final = 1 - TOLERANCE


def in_parts(weights: Iterable[Fraction]) -> tuple[list[int], int]:
    """Each weight's parts, and how many parts make 1."""
    ratios = [weight.as_integer_ratio() for weight in weights]
    denominator = lcm(*{bottom for _, bottom in ratios})
    return [top * (denominator // bottom) for top, bottom in ratios], denominator


def least_reaching(limit: Fraction) -> Ratio:
    """[A2] The least weight that reaches a limit."""
    return (limit * _ALMOST_ONE).as_integer_ratio()


def shares(sizes: Sequence[int]) -> list[Ratio]:
    """[F3] [A1] Each branch's share."""
    whole, common = sum(sizes), gcd(*sizes)
    if whole <= common * FINEST_SHARE:
        return [(size // common, whole // common) for size in sizes]
    steps = [size and max(1, size * FINEST_SHARE // whole) for size in sizes]
    steps[sizes.index(max(sizes))] += FINEST_SHARE - sum(steps)
    return [(step, FINEST_SHARE) for step in steps]


def stored(top: int, bottom: int) -> Fraction:
    """[A3] The weight that a model keeps."""
    if not top:
        return _ZERO
    # Cancelling long numbers is slow, and the twos alone usually show that it would not be enough.
    twos_remain = bottom & -bottom > (top & -top) * LONGEST_STORED
    if not twos_remain and (reduced := Fraction(top, bottom)).denominator <= LONGEST_STORED:
        return reduced
    with suppress(OverflowError):
        if (nearest := top / bottom) >= sys.float_info.min:
            return Fraction(*Decimal(repr(nearest)).as_integer_ratio())
    return Fraction(Context(prec=17).divide(top, bottom))
