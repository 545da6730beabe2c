"""The leaf limit, as each dialect counts it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from reference_tree.sample import admissible_cuts

from .place import Place
from .problem import TOLERANCE

_RELATIVE = Fraction(TOLERANCE)


@dataclass(frozen=True)
class Limit:
    """A branch of size `sure` reaches the limit. From `maybe` up, rounding may let it."""

    place: Place
    maybe: int
    sure: int

    @property
    def size(self) -> Callable[[int], int]:
        """What a row counts for."""
        by_rows = self.place.problem.profile.limit_counts == "rows"
        return (lambda row: 1) if by_rows else self.place.sample.parts.__getitem__

    def cuts(self, rows: list[int]) -> tuple[range, range]:
        """The positions after which a cut may be admissible, and those where it surely is."""
        return admissible_cuts(self.size, rows, self.maybe), admissible_cuts(
            self.size, rows, self.sure
        )

    def reached_by(self, sizes: Iterable[int]) -> bool | None:
        """Whether two branches reach the limit. None if rounding decides."""
        second = sorted(sizes)[-2]
        return True if second >= self.sure else None if second >= self.maybe else False


def leaf_limit(place: Place, least: Fraction) -> Limit:
    """A limit in the node's own units: rows, or parts of weight."""
    if place.problem.profile.limit_counts == "rows":
        return Limit(place, ceil(least), ceil(least))
    # Slack only where sums are inexact: elsewhere it would hide a `>` written for `>=`.
    slack = place.weight_slack and least and place.weight_slack + least * _RELATIVE
    least, parts = least - place.problem.epsilon, place.sample.denominator
    return Limit(place, ceil((least - slack) * parts), ceil((least + slack) * parts))
