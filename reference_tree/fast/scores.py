"""Exact scores, in whole numbers, for the few splits that floats cannot tell apart."""

from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from operator import add, mul, sub
from typing import Final

from ..arithmetic import TOLERANCE
from .rows import NodeRows

Tallies = Sequence[Sequence[int]]
"""For each branch, the parts of each class."""

_FIFTY: Final = Context(prec=50)
_SIXTY: Final = Context(prec=60)
_LN_2: Final = _SIXTY.ln(2)
_KEPT_BITS: Final = 200
# Far more than dropping the other bits, or entropy's rounding, can move a score.
_DOUBT: Final = TOLERANCE / 10**15


def _gini(branches: Tallies, known: Sequence[int], size: int) -> Fraction:
    top, bottom = -sum(map(mul, known, known)), sum(known)
    for tally in branches:
        weight = sum(tally)
        top, bottom = top * weight + sum(map(mul, tally, tally)) * bottom, bottom * weight
    return Fraction(top, bottom * size)


@lru_cache(maxsize=4096)
def _bits(part: int, whole: int) -> Fraction:
    return Fraction(_SIXTY.divide(_SIXTY.ln(_SIXTY.divide(whole, part)), _LN_2))


def _rounded(top: Fraction | int, bottom: int) -> Fraction:
    return Fraction(_FIFTY.divide(Decimal(top.numerator), top.denominator * bottom))


def _entropy(branches: Tallies, known: Sequence[int], size: int) -> Fraction:
    """Each step is rounded to 50 digits, as the spec's entropy is."""

    def of(tally: Sequence[int]) -> Fraction:
        whole = sum(tally)
        return _rounded(sum([n * _bits(n, whole) for n in tally if n]), whole)

    after = _rounded(sum([sum(tally) * of(tally) for tally in branches]), sum(known))
    return _rounded(_rounded(of(known) - after, 1) * sum(known), size)


def score(branches: Tallies, size: int, criterion: str) -> Fraction:
    """[F2] Rho x gain, in a node of `size` parts."""
    if not (branches := list(filter(any, branches))):
        return Fraction(0)
    known = list(map(sum, zip(*branches)))
    return (_gini if criterion == "gini" else _entropy)(branches, known, size)


def cut_tallies(node: NodeRows, rows: list[int], positions: Sequence[int]) -> Iterator[Tallies]:
    """Both sides of each cut of sorted rows, in one pass."""
    known = node.class_parts if len(rows) == len(node.parts) else node.tally(rows)
    low, start = [0] * len(known), 0
    for position in positions:
        low = list(map(add, low, node.tally(rows[start : position + 1])))
        start = position + 1
        yield low, list(map(sub, known, low))


def pattern(branches: Tallies) -> Tallies:
    """The same counts in a fixed order. Most ties are equal patterns, which need one score."""
    by_class = [column for column in zip(*sorted(map(tuple, branches))) if any(column)]
    return tuple(zip(*sorted(by_class)))


def scores(
    patterns: Sequence[Tallies], size: int, criterion: str, shift: int = 0
) -> list[Fraction]:
    """Each pattern's score, with the last `shift` bits of every weight dropped."""
    known = {
        one: score([[n >> shift for n in tally] for tally in one], size >> shift, criterion)
        for one in set(patterns)
    }
    return list(map(known.__getitem__, patterns))


def _within(found: Sequence[Fraction], tolerance: Fraction, zero: Fraction) -> list[int]:
    least = max(found, default=zero) - tolerance
    return [n for n, one in enumerate(found) if one >= least and one > zero]


def tied_best(patterns: Sequence[Tallies], size: int, criterion: str) -> list[int]:
    """[C7] [A2] The positions of the highest scores, if they gain something."""
    if (shift := size.bit_length() - _KEPT_BITS) > 0:
        near = scores(patterns, size, criterion, shift)
        surely = _within(near, TOLERANCE - _DOUBT, TOLERANCE + _DOUBT)
        if surely == _within(near, TOLERANCE + _DOUBT, TOLERANCE - _DOUBT):
            return surely
    return _within(scores(patterns, size, criterion), TOLERANCE, TOLERANCE)
