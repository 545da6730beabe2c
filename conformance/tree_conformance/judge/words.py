"""Numbers, splits and queries as a failure's sentence says them."""

import sys
from collections.abc import Iterable, Sequence
from fractions import Fraction

from reference_tree.table import Value
from reference_tree.thresholds import Split

from ..dialects.problem import Problem
from ..dialects.splits import Groups, Threshold

_LARGEST = sys.float_info.max


def figure(number: float) -> str:
    """A weight, a gain or a probability: as a fraction where it is a short one."""
    if abs(number) < 1e6:
        near = Fraction(number).limit_denominator(10_000)
        if abs(near - number) <= 1e-14 and (near or not number):
            return str(near)
    return f"{number:.12g}"


def figures(numbers: Iterable[float]) -> str:
    return "[" + ", ".join(map(figure, numbers)) + "]"


def value(cell: Value | float) -> str:
    """A cell or a threshold, as the request would write it."""
    if cell is None or isinstance(cell, str):
        return "?" if cell is None else cell
    return repr(float(cell)).removesuffix(".0") if -_LARGEST <= cell <= _LARGEST else "infinity"


def cells(row: Sequence[Value | float]) -> str:
    return "(" + ", ".join(map(value, row)) + ")"


def question(problem: Problem, split: Split) -> str:
    """Such as `x0 <= 2.5`, or `colour {red} {green, blue}`."""
    name = problem.table.attributes[split.attribute].name
    if isinstance(split, Threshold):
        return f"{name} {'<=' if split.equality == 'low' else '<'} {value(split.threshold)}"
    assert isinstance(split, Groups)
    return " ".join([name, *("{" + ", ".join(group) + "}" for group in split.groups[:8])])
