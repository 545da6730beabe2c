"""Numbers, splits and queries as a failure's sentence says them."""

import sys
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Final, TypeVar

from reference_tree.table import Attribute, Value
from reference_tree.thresholds import Split

from ..protocol.splits import Groups, Threshold

_LARGEST: Final = sys.float_info.max
_MOST_LISTED: Final = 12
"""A list of more entries would not fit the line of a finding."""

T = TypeVar("T")


def figure(number: float) -> str:
    """A weight, a gain or a probability: as a fraction where it is a short one."""
    if abs(number) < 1e6:
        near = Fraction(number).limit_denominator(10_000)
        if abs(near - number) <= 1e-14 and (near or not number):
            return str(near)
    return f"{number:.12g}"


def _listed(entries: Iterable[T], write: Callable[[T], str]) -> str:
    every = list(entries)
    if len(every) <= _MOST_LISTED:
        return ", ".join(map(write, every))
    return ", ".join([*map(write, every[:4]), f"{len(every) - 8:,} more", *map(write, every[-4:])])


def figures(numbers: Iterable[float]) -> str:
    return f"[{_listed(numbers, figure)}]"


def value(cell: Value | float) -> str:
    """A cell, a name or a threshold. A name is quoted if it could be taken for something else."""
    if cell is None:
        return "?"
    if isinstance(cell, str):
        short = cell if len(cell) <= 40 else f"{cell[:18]}...{cell[-18:]}"
        return short if cell.isidentifier() else repr(short)
    if not -_LARGEST <= cell <= _LARGEST:
        return "infinity" if cell > 0 else "-infinity"
    return repr(float(cell)).removesuffix(".0")


def span(ends: Sequence[float], got: float) -> str:
    """A right prediction, or both ends of a tied median, without the slack for rounding."""
    least, most = ends
    if (width := most - least) <= max(least - got, got - most):
        return _shortest(least, most)
    return f"{_shortest(least, least + width / 1000)} to {_shortest(most - width / 1000, most)}"


def _shortest(least: float, most: float) -> str:
    """The number with the fewest digits between these."""
    middle = least / 2 + most / 2
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 17))
    return value(next((x for x in (0, *rounded) if least <= x <= most), middle))


def names(listed: Iterable[str]) -> str:
    return _listed(listed, value)


def cells(row: Sequence[Value | float]) -> str:
    return f"({_listed(row, value)})"


def _threshold(cut: Threshold) -> str:
    """The midpoint of two neighbouring doubles would print as one of them."""
    ends, written = cut.between or (), value(cut.threshold)
    if cut.threshold not in ends and written in map(value, ends):
        return f"the midpoint of {' and '.join(map(value, ends))}"
    return written


def question(attributes: Sequence[Attribute], split: Split) -> str:
    """Such as `x0 <= 2.5`, or `colour {red} {green, blue}`."""
    name = value(attributes[split.attribute].name)
    if isinstance(split, Threshold):
        return f"{name} {'<' if split.strict else '<='} {_threshold(split)}"
    assert isinstance(split, Groups)
    return " ".join([name, *("{" + names(group) + "}" for group in split.groups[:8])])
