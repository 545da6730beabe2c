"""What rows with a gap do to a split's score."""

from ..engine import Sweep
from .settings import ANY, Freedom, Setting, Situation, Waivers


class GapScore(Setting, axis="gap_score", clause="F2"):
    waives: Waivers = ("best-split-with-gaps",)
    keeps_order = False
    """Whether `rate` gives back the gain that it is given."""
    tries_sides = False
    """Whether the rows with a gap join each branch in turn."""

    def rate(
        self, gain: float, sweep: Sweep, branches: list[list[int]], j: int
    ) -> tuple[float, float]:
        """A score and what divides it, from rho x gain and the branches of attribute j."""
        return gain, 1.0


def known_share(sweep: Sweep, branches: list[list[int]]) -> float:
    return sum(sum(sweep.counts(rows)) for rows in branches)


class Rho(GapScore):
    name = "rho"
    says = "gain were discounted by rho"
    waives = ()
    keeps_order = True


class KnownOnly(GapScore):
    name = "known-only"
    says = "rho were left out"

    def rate(
        self, gain: float, sweep: Sweep, branches: list[list[int]], j: int
    ) -> tuple[float, float]:
        return gain, known_share(sweep, branches)


class SharedFirst(GapScore):
    name = "shared-first"
    says = "rows with a gap were shared out before scoring"
    departs = ("F1", "F2")

    def rate(
        self, gain: float, sweep: Sweep, branches: list[list[int]], j: int
    ) -> tuple[float, float]:
        gaps, rho = sweep.counts(sweep.node.gaps(j)), known_share(sweep, branches)
        counts = map(sweep.counts, branches)
        return sweep.gain([[n + g * sum(c) / rho for n, g in zip(c, gaps)] for c in counts]), 1.0


class EachSide(GapScore):
    name = "each-side"
    says = "rows with a gap were tried on each side"
    departs = ("F1", "F2")
    keeps_order = tries_sides = True


class AnyGapScore(GapScore):
    name = ANY
    says = "it scored attributes with gaps in a way of its own"
    departs = ("F2", "F1")
    keeps_order = True

    def frees(self, at: Situation) -> Freedom:
        return Freedom.CHOICE | Freedom.STOP if at.has_gaps else Freedom.NONE
