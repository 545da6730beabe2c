"""The leaf limit, as each dialect counts it."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from reference_tree.sweep import admissible_cuts

from .problem import TOLERANCE, Place

_RELATIVE = Fraction(TOLERANCE)


@dataclass(frozen=True)
class Limit:
    """A branch of size `sure` reaches the limit. From `maybe` up, rounding may let it."""

    place: Place
    maybe: int
    sure: int

    def sizes(self, rows: list[int]) -> Iterable[int]:
        """What each row counts for."""
        if self.place.problem.profile.limit_counts == "rows":
            return [1] * len(rows)
        return map(self.place.sample.parts.__getitem__, rows)

    def cuts(self, rows: list[int]) -> tuple[range, range]:
        """The positions after which a cut may be admissible, and those where it surely is."""
        maybe = admissible_cuts(self.sizes(rows), self.maybe)
        same = self.sure == self.maybe
        return maybe, maybe if same else admissible_cuts(self.sizes(rows), self.sure)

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
