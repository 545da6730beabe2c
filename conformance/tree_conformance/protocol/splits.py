"""The reference's two kinds of split, widened to what other learners make."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Final

from reference_tree.thresholds import ByValue, Cut

INFINITY: Final = Fraction(10**400)
"""As a threshold it sends every known value to the first branch."""


@dataclass(frozen=True)
class Threshold(Cut):
    """A cut that may ask `<` in place of `<=`."""

    strict: bool = False
    zone: tuple[Fraction, Fraction] | None = None
    """Where rounding may have put the threshold instead, if it is inexact and was not reported."""
    between: tuple[Fraction, Fraction] | None = None
    """The two values that it separates, however it was rounded."""
    open: tuple[Fraction, Fraction] | None = None
    """Where the profile lets it lie, if that is more than one place."""

    def branch(self, value: Any) -> int | None:
        if value is None:
            return None
        return int(value >= self.threshold if self.strict else value > self.threshold)


@dataclass(frozen=True)
class Groups(ByValue):
    """A discrete split with any number of values on a branch."""

    groups: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, attribute: int, groups: Iterable[Iterable[str]]) -> "Groups":
        listed = tuple(map(tuple, groups))
        return cls(attribute, tuple(value for group in listed for value in group), listed)

    @property
    def size(self) -> int:
        return len(self.groups)

    def branch(self, value: object) -> int | None:
        return self.branches.get(value)

    @cached_property
    def branches(self) -> dict[object, int]:
        return {value: branch for branch, group in enumerate(self.groups) for value in group}


Question = Threshold | Groups
