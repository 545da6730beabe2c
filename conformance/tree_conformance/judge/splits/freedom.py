"""What is right at a node once free decisions are allowed for."""

from collections.abc import Iterator
from fractions import Fraction
from math import inf
from typing import Final

from reference_tree.arithmetic import exact

from ...dialects.settings import Freedom
from ...dialects.stopping import LimitOf
from ...tolerances import SURELY_GAINS
from ..table.node import Node
from .candidates import Candidate, candidates
from .limits import Limit, leaf_limit
from .ranking import (
    Choices,
    Rated,
    choices,
    gains_nothing,
    must_stop,
    nearly_pure,
    ranks_by_gain,
    within_limits,
)

PLAINLY_LEARNABLE: Final = 200
"""Law 4 holds from so many rows up. No library's default limits or pruning forbid such a split."""


def gaps_are_free(node: Node) -> bool:
    """Whether the learner's own way with gaps decides what is admissible here, and what gains."""
    return node.problem.profile.gap_score.free and node.has_gaps


def choice_is_ruled(node: Node) -> bool:
    """Whether the profile says which splits are best here, so that two right ones are tied."""
    return Freedom.CHOICE not in node.excuses and not node.problem.profile.min_leaf_weight.free


def open_limit(node: Node) -> Limit:
    return leaf_limit(node, Fraction(0) if gaps_are_free(node) else node.problem.limit)


def may_gain_nothing(node: Node) -> bool:
    return node.problem.profile.zero_gain.splits or gaps_are_free(node)


def every_candidate(node: Node) -> Iterator[Candidate]:
    """All that a free choice may take."""
    limit = open_limit(node)
    for j in range(len(node.rows.table.attributes)):
        found = candidates(node, j, limit)
        yield from (o for o in found if may_gain_nothing(node) or not gains_nothing(node, o))


def error_lowering(node: Node) -> Candidate | None:
    """A split that lowers the training errors or the loss, and so gains by any score."""
    for candidate in () if nearly_pure(node) else every_candidate(node):
        if candidate.sure and _lowered_by(node, candidate) > SURELY_GAINS * node.tolerance:
            return candidate
    return None


def _lowered_by(node: Node, candidate: Candidate) -> float:
    if node.problem.loss:
        return candidate.gain
    tallies = list(map(node.rows.tally, candidate.scored_branches(node)))
    return float((sum(map(max, tallies)) - max(map(sum, zip(*tallies)))) / node.rows.size)


def own_limits(node: Node, candidate: Candidate) -> list[Fraction]:
    """The leaf limits to judge a split by. If that is free, the highest that the split meets."""
    profile = node.problem.profile
    if not profile.min_leaf_weight.free:
        return [node.problem.limit]
    size, one = profile.limit_counts.ruler(node.rows)
    highest = Fraction(sorted(sum(map(size, b)) for b in candidate.scored_branches(node))[-2], one)
    if ranks_by_gain(node) and not profile.side_limit.on:
        return [highest]
    # Under gain ratio a higher limit can bring out a stronger rival, so lower ones count too.
    named = node.problem.request.options.get("min_leaf_weight", 0)
    lower = {node.problem.unit, *map(exact, (named, *LimitOf.tried))}
    return [highest, *sorted(least for least in lower if least < highest)]


def _under_any_limit(node: Node) -> list[Rated]:
    limits = sorted(
        {least for candidate in every_candidate(node) for least in own_limits(node, candidate)}
    )
    found = [one for least in limits for one in choices(node, least).splits]
    return list({repr(one.candidate.key(node)): one for one in found}.values())


def all_choices(node: Node) -> Choices:
    """Everything that a learner may do here, for when its tree is not seen."""
    if must_stop(node):
        return Choices([], may_stop=True)
    profile, excuses = node.problem.profile, node.excuses
    stops = Freedom.STOP in excuses or (profile.max_depth.free and node.depth > 0)
    if Freedom.CHOICE in excuses:
        ranked = sorted(every_candidate(node), key=lambda candidate: -candidate.gain)
        rated = [Rated(candidate, candidate.gain, candidate.gain, inf) for candidate in ranked]
        return within_limits(node, Choices(rated, stops or not error_lowering(node)))
    if profile.min_leaf_weight.free:
        return Choices(_under_any_limit(node), may_stop=True)
    right = choices(node, node.problem.limit)
    return Choices(right.splits, right.may_stop or stops, right.rule)


def _clearly_apart(node: Node, j: int, halves: list[list[int]]) -> bool:
    """Whether no tolerance or precision could merge the two values, or the two targets."""
    if loss := node.problem.loss:
        one, other = (loss.targets[node.rows.table.labels[half[0]]] for half in halves)
        if abs(one - other) < max(1, abs(one) / 1000) or not loss.admits(node.rows, halves):
            return False
    if not node.rows.table.attributes[j].continuous:
        return True
    low, high = (node.problem.number(half[0], j) for half in halves)
    return 1000 * (high - low) > 1 + abs(low) and max(-low, high) < 1e30


def perfect_column(node: Node) -> int | None:
    """[Law 4] A column whose two values part the node's many rows perfectly, half and half."""
    if "perfect-split" in node.problem.profile.waives:
        return None
    rows, labels = node.rows, node.rows.table.labels
    enough = max(PLAINLY_LEARNABLE, 2 * float(node.problem.limit))
    if 2 * max(rows.class_parts) != rows.size or min(len(rows.parts), node.weight) < enough:
        return None
    for j in () if node.has_gaps else range(len(rows.orders)):
        halves = rows.grouped(j, rows.known(j))
        pure = [len({labels[i] for i in half}) for half in halves] == [1, 1]
        if pure and len(halves[0]) == len(halves[1]) and _clearly_apart(node, j, halves):
            return j
    return None
