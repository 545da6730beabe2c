"""The words for a tree's parts, shared by the explanations and the pictures."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Final

from ..routing import Surrogate
from ..shared.wording import plural
from ..table import Attribute, Value
from ..thresholds import ByValue, Cut, Split
from .figures import figure, measurement
from .text import listing, name

FEW_CLASSES: Final = 5


def cell(value: Value) -> str:
    """A value as the user would type it."""
    if value is None:
        return "?"
    return name(value) if isinstance(value, str) else measurement(value)


def answer(split: Split, branch: int) -> str:
    """What the rows of one branch have in common.

    >>> answer(Cut(0, Fraction(155)), 0), answer(ByValue(0, ("green", "red")), 1)
    ('<= 155', '= red')
    """
    if isinstance(split, Cut):
        return f"{'>' if branch else '<='} {measurement(split.threshold)}"
    assert isinstance(split, ByValue)
    return f"= {name(split.values[branch])}"


def condition(attributes: Sequence[Attribute], split: Split, branch: int) -> str:
    """A branch's answer with its attribute."""
    return f"{name(attributes[split.attribute].name)} {answer(split, branch)}"


def question(attributes: Sequence[Attribute], split: Split) -> str:
    """A whole split in a few words."""
    if isinstance(split, Cut):
        return condition(attributes, split, 0)
    return f"{name(attributes[split.attribute].name)} ({plural(split.size, 'value')})"


def destinations(surrogate: Surrogate, children: Sequence[int]) -> str:
    """The node to which each of a surrogate's branches leads."""
    return listing(
        [
            f"{answer(surrogate.split, b)} to node {children[to]}"
            for b, to in enumerate(surrogate.to)
        ]
    )


def heaviest_few(weights: Sequence[Fraction], few: int) -> list[int]:
    """The positions of the largest weights above zero, in their own order."""
    present = [k for k, weight in enumerate(weights) if weight]
    return sorted(sorted(present, key=weights.__getitem__, reverse=True)[:few])


def by_class(
    classes: Sequence[str],
    weights: Sequence[Fraction],
    everything: bool = False,
    write: Callable[[Fraction], str] = figure,
) -> list[str]:
    """Each class that is present with its weight; of many, the heaviest few.

    >>> by_class(["apple", "pear", "plum"], [Fraction(6), Fraction(1, 2), Fraction(0)])
    ['apple: 6', 'pear: 1/2 = 0.5']
    """
    shown = heaviest_few(weights, len(weights) if everything else FEW_CLASSES)
    hidden = sum(map(bool, weights)) - len(shown)
    entries = [f"{name(classes[k])}: {write(weights[k])}" for k in shown]
    return [*entries, plural(hidden, "more class")] if hidden else entries
