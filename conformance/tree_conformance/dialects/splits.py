"""Splits that the article does not have: `<` in place of `<=`, and groups of values."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from reference_tree.table import Value


@dataclass(frozen=True)
class Threshold:
    """A continuous split. An infinite threshold sends every known value to the first branch."""

    attribute: int
    threshold: Fraction | float
    equality: str
    zone: tuple[Fraction, Fraction] | None = None
    """Where rounding may have put the threshold instead, if it is inexact and was not reported."""
    between: tuple[Fraction, Fraction] | None = None
    """The two values that it separates, however it was rounded."""
    size = 2

    def branch(self, value: Any) -> int | None:
        if value is None:
            return None
        low = value <= self.threshold if self.equality == "low" else value < self.threshold
        return 0 if low else 1


@dataclass(frozen=True)
class Groups:
    """A discrete split with any number of values on a branch."""

    attribute: int
    groups: tuple[tuple[str, ...], ...]

    @property
    def size(self) -> int:
        return len(self.groups)

    def branch(self, value: Value) -> int | None:
        return self.branches.get(value)

    @cached_property
    def branches(self) -> dict[Value, int]:
        return {value: branch for branch, group in enumerate(self.groups) for value in group}
