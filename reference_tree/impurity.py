"""How mixed a group of rows is (article 1.3, second step)."""

from collections.abc import Callable, Iterable
from decimal import Context, Decimal
from fractions import Fraction
from typing import Final

from .arithmetic import Measure, Number, proportions, to_decimal, total

Impurity = Callable[[Iterable[Number]], Measure]

# Ten digits more than are returned, so that rounding the logarithms does not show.
_WORKING: Final = Context(prec=60)
_LN_2: Final = _WORKING.ln(2)


def gini(class_weights: Iterable[Number]) -> Fraction:
    """[C4] One minus the sum of the squared class proportions.

    >>> gini([4, 6]), gini([0, 5])
    (Fraction(12, 25), Fraction(0, 1))
    """
    return 1 - total(p * p for p in proportions(class_weights))


def entropy(class_weights: Iterable[Number]) -> Decimal:
    """[C5] The sum of p x log2(1/p) over the class proportions, to 50 digits.

    >>> print(f"{entropy([4, 6]):.6f}", entropy([5, 5]))
    0.970951 1
    """
    return to_decimal(total(p * _log2(1 / p) for p in proportions(class_weights) if p))


def _log2(number: Fraction) -> Fraction:
    return Fraction(_WORKING.divide(_WORKING.ln(to_decimal(number, _WORKING.prec)), _LN_2))


CRITERIA: Final[dict[str, Impurity]] = {"gini": gini, "entropy": entropy}
