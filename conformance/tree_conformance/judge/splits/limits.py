"""The leaf limit at one node."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from ...engine import admissible_cuts
from ..table.node import Node


@dataclass(frozen=True)
class Limit:
    """A branch of size `sure` reaches the limit. From `maybe` up, rounding may let it."""

    size: Callable[[int], int]
    """What a row counts for."""
    maybe: int
    sure: int
    least_parts: int = 0
    """No branch with fewer parts reaches it."""

    def cuts(self, rows: list[int]) -> tuple[range, range]:
        """The positions after which a cut may be admissible, and those where it surely is."""
        maybe, sure = (admissible_cuts(self.size, rows, n) for n in (self.maybe, self.sure))
        return maybe, sure

    def size_of(self, rows: list[int]) -> int:
        return sum(map(self.size, rows))

    def reached_by(self, sizes: Iterable[int]) -> bool | None:
        """Whether two branches reach the limit. None if rounding decides."""
        second = sorted(sizes)[-2]
        return True if second >= self.sure else None if second >= self.maybe else False


def leaf_limit(node: Node, least: Fraction) -> Limit:
    """A limit in the node's own units: rows, or parts of weight."""
    profile = node.problem.profile
    size, one = profile.limit_counts.ruler(node.rows)
    if not profile.limit_counts.weight:
        return Limit(size, ceil(least), ceil(least))
    parts = (least - node.problem.epsilon) * one
    # Slack only where sums are inexact: elsewhere it would hide a `>` written for `>=`.
    slack = least and node.slack and node.slack + profile.sums.at_limit(least * one)
    return Limit(size, maybe := ceil(parts - slack), ceil(parts + slack), maybe)


def limit_for(node: Node, attribute: int, least: Fraction, usual: Limit) -> Limit | None:
    """The limit on this attribute's branches. None if it may not be split on at all."""
    problem, rule = node.problem, node.problem.profile.side_limit
    if (
        not (problem.criterion.filtered or rule.on)
        or not problem.table.attributes[attribute].continuous
    ):
        return usual
    known = node.rows.known(attribute)
    least = rule.least(node.rows.weight(known), len(problem.table.classes), least)
    return leaf_limit(node, least) if len(known) >= 2 * least - problem.epsilon else None
