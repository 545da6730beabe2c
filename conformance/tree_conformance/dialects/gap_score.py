"""What rows with a gap do to a split's score."""

from ..engine import Sweep
from .settings import ANY, Freedom, Setting, Situation


class GapScore(Setting, axis="gap_score", clause="F2"):
    waives: tuple[str, ...] = ("best-split-with-gaps",)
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
    name, says, waives, keeps_order = "rho", "gain were discounted by rho", (), True


class KnownOnly(GapScore):
    name, says = "known-only", "rho were left out"

    def rate(
        self, gain: float, sweep: Sweep, branches: list[list[int]], j: int
    ) -> tuple[float, float]:
        return gain, known_share(sweep, branches)


class SharedFirst(GapScore):
    name, says = "shared-first", "rows with a gap were shared out before scoring"
    departs = ("F1", "F2")

    def rate(
        self, gain: float, sweep: Sweep, branches: list[list[int]], j: int
    ) -> tuple[float, float]:
        gaps, rho = sweep.counts(sweep.node.gaps(j)), known_share(sweep, branches)
        counts = map(sweep.counts, branches)
        return sweep.gain([[n + g * sum(c) / rho for n, g in zip(c, gaps)] for c in counts]), 1.0


class EachSide(GapScore):
    name, says, departs = "each-side", "rows with a gap were tried on each side", ("F1", "F2")
    keeps_order = tries_sides = True


class AnyGapScore(GapScore):
    name, says = ANY, "it scored attributes with gaps in a way of its own"
    departs, keeps_order = ("F2", "F1"), True

    def frees(self, at: Situation) -> Freedom:
        return Freedom.CHOICE | Freedom.STOP if at.has_gaps else Freedom.NONE
