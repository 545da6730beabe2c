"""The leaf limit at one node."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from reference_tree.fast.limits import admissible_cuts

from .place import Place


class Gauge(NamedTuple):
    """A branch of size `sure` reaches the limit. From `maybe` up, rounding may let it."""

    size: Callable[[int], int]
    maybe: int
    sure: int


@dataclass(frozen=True)
class Limit:
    """There are two gauges if the profile leaves open what the limit counts."""

    gauges: list[Gauge]
    least_parts: int
    """No branch with fewer parts reaches it."""

    def cuts(self, rows: list[int]) -> tuple[range, range]:
        """The positions after which a cut may be admissible, and those where it surely is."""
        maybe = [admissible_cuts(g.size, rows, g.maybe) for g in self.gauges]
        sure = [admissible_cuts(g.size, rows, g.sure) for g in self.gauges]
        maybe = list(filter(None, maybe)) or maybe
        return (
            range(min(r.start for r in maybe), max(r.stop for r in maybe)),
            range(max(r.start for r in sure), min(r.stop for r in sure)),
        )

    def sizes(self, rows: list[int]) -> list[int]:
        """A branch's size by each gauge."""
        return [sum(map(gauge.size, rows)) for gauge in self.gauges]

    def reached_by(self, branches: Sequence[Sequence[int]]) -> bool | None:
        """Whether two branches, given by their `sizes`, reach the limit. None if that is open."""
        seconds = [(sorted(sizes)[-2], g) for sizes, g in zip(zip(*branches), self.gauges)]
        if all(second >= gauge.sure for second, gauge in seconds):
            return True
        return None if any(second >= gauge.maybe for second, gauge in seconds) else False


def _gauge(place: Place, size: Callable[[int], int], one: int, least: Fraction) -> Gauge:
    top, bottom = least.as_integer_ratio()
    if size != place.rows.parts.__getitem__:
        return Gauge(size, -(-top // bottom), -(-top // bottom))
    # Slack only where sums are inexact: elsewhere it would hide a `>` written for `>=`.
    relative = round(1 / place.problem.profile.sums.tolerance)
    slack = top and place.slack and place.slack + top * one // (bottom * relative)
    top, bottom = (least - place.problem.epsilon).as_integer_ratio()
    parts = -(-top * one // bottom)
    return Gauge(size, parts - slack, parts + slack)


def leaf_limit(place: Place, least: Fraction) -> Limit:
    """A limit in the node's own units: rows, or parts of weight."""
    counts = place.problem.profile.limit_counts
    gauges = [_gauge(place, size, one, least) for size, one in counts.rulers(place.rows)]
    return Limit(gauges, gauges[0].maybe if counts.weight else 0)


def limit_for(place: Place, attribute: int, least: Fraction, usual: Limit) -> Limit | None:
    """The limit on this attribute's branches. None if it may not be split on at all."""
    problem, rule = place.problem, place.problem.profile.side_limit
    if (
        not (problem.criterion.filtered or rule.on)
        or not problem.table.attributes[attribute].continuous
    ):
        return usual
    known = place.rows.known(attribute)
    least = rule.least(place.rows.weight(known), len(problem.table.classes), least)
    return leaf_limit(place, least) if len(known) >= 2 * least - problem.epsilon else None
