"""How mixed a group of rows is (article 1.3, second step)."""

from collections.abc import Callable, Iterable
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Final

from .arithmetic import Measure, Number, exact, to_decimal
from .errors import InputError

Impurity = Callable[[Iterable[Number]], Measure]

# Ten digits more than are returned, so that rounding the logarithms does not show.
_WORKING: Final = Context(prec=60)
_LN_2: Final = _WORKING.ln(2)


def proportions(weights: Iterable[Number]) -> list[Fraction]:
    """Each weight over their sum.

    >>> proportions([4, 6])
    [Fraction(2, 5), Fraction(3, 5)]
    """
    amounts = [exact(weight) for weight in weights]
    total = sum(filter(None, amounts))
    if total <= 0:
        raise InputError("the weights must add up to more than zero")
    return [amount and amount / total for amount in amounts]


def gini(class_weights: Iterable[Number]) -> Fraction:
    """[C4] One minus the sum of the squared class proportions.

    >>> gini([4, 6]), gini([0, 5])
    (Fraction(12, 25), Fraction(0, 1))
    """
    return Fraction(1) - sum(p * p for p in proportions(class_weights) if p)


def entropy(class_weights: Iterable[Number]) -> Decimal:
    """[C5] The sum of p x log2(1/p) over the class proportions, to 50 digits.

    >>> print(f"{entropy([4, 6]):.6f}", entropy([5, 5]))
    0.970951 1
    """
    return to_decimal(sum((p * _bits(p) for p in proportions(class_weights) if p), Fraction(0)))


@lru_cache(maxsize=4096)
def _bits(p: Fraction) -> Fraction:
    return Fraction(_WORKING.divide(_WORKING.ln(to_decimal(1 / p, _WORKING)), _LN_2))


CRITERIA: Final[dict[str, Impurity]] = {"gini": gini, "entropy": entropy}
