"""Checking the surrogates that a node reports. Any way of breaking their ties is right."""

from fractions import Fraction
from itertools import zip_longest

from reference_tree.missing.surrogates import MOST_SURROGATES
from reference_tree.routing import Surrogate
from reference_tree.thresholds import ByValue

from ...clauses import Clause
from ...engine import Imitation
from ...protocol.splits import Groups, Threshold
from .. import words
from ..findings import Complaint
from ..splits.shapes import misplaced
from .partition import Partition


def _shared_and_matched(partition: Partition, one: Surrogate) -> tuple[list[int], int]:
    """The shared parts on each of a surrogate's branches, and its agreement."""
    rows, taken, branches = partition.node.rows, partition.taken, partition.node.branches(one.split)
    shared = [rows.size_of(i for i in branch if i in taken) for branch in branches]
    matched = (
        i for branch, child in zip(branches, one.to) for i in branch if taken.get(i) == child
    )
    return shared, rows.size_of(matched)


def _is_one_of(partition: Partition, got: Surrogate, due: Imitation) -> bool:
    """Whether it divides the rows alike, and agrees as much."""
    split, node = got.split, partition.node
    if _shared_and_matched(partition, got)[1] != due.agreement:
        return False
    if isinstance(split, Groups):
        other = due.surrogate.split
        return isinstance(other, ByValue) and set(split.values) == set(other.values)
    assert isinstance(split, Threshold)
    branches = node.branches(split)
    return branches == due.branches and misplaced(node, split, branches) is None


def _fits(partition: Partition, got: Surrogate, due: Imitation, earlier: set[int]) -> bool:
    j = got.split.attribute
    tied = (one for one in partition.imitations(j) if one.agreement == due.agreement)
    return j not in earlier and any(_is_one_of(partition, got, one) for one in tied)


def within_rounding(partition: Partition) -> bool:
    """Whether inexact weights could have turned the right surrogates into those shown."""
    node, slack = partition.node, partition.node.slack
    right = map(partition.in_dialect, partition.useful[:MOST_SURROGATES])
    got, due = (
        [_shared_and_matched(partition, s) for s in side] for side in (partition.shown or (), right)
    )
    sides = (side for shared, _ in got + due for side in shared)
    pairs = zip_longest((a for _, a in got), (a for _, a in due), fillvalue=max(partition.sizes))
    two_units = 2 * node.problem.unit * node.rows.denominator
    at_size_rule = any(abs(side - two_units) <= slack for side in sides)
    # An agreement is a score, so between inexact ones the tolerance for scores applies.
    near = Fraction(node.problem.profile.sums.tolerance) * node.rows.size
    return slack > 0 and (at_size_rule or all(abs(a - b) <= near for a, b in pairs))


def _says(partition: Partition, one: Surrogate | None) -> str:
    if one is None:
        return "none"
    rows = partition.node.rows
    agreement = words.figure(_shared_and_matched(partition, one)[1] / rows.denominator)
    asked = words.question(rows.table.attributes, one.split)
    return f"{asked} to {list(one.to)} (agreement {agreement})"


def _clause(partition: Partition, got: Surrogate | None) -> Clause:
    """The clause that a surrogate breaks.

    S2 is about the candidates, S3 about their agreement, and S4 about keeping and ranking.
    """
    if got is None:
        return "S4" if partition.shown else "S1"
    best = next(partition.imitations(got.split.attribute), None)
    _, matched = _shared_and_matched(partition, got)
    if best is None or matched > best.agreement:
        return "S2"
    if not _fits(partition, got, best, set()):
        return "S3" if matched < best.agreement else "S2"
    return "S4"


def wrong_surrogate(partition: Partition) -> Complaint | None:
    """The first surrogate that is not right."""
    earlier: set[int] = set()
    pairs = zip_longest(partition.shown or (), partition.useful[:MOST_SURROGATES])
    for rank, (got, right) in enumerate(pairs, start=1):
        if got and right and _fits(partition, got, right, earlier):
            earlier.add(got.split.attribute)
            continue
        unused = (one for one in partition.useful if one.surrogate.split.attribute not in earlier)
        due = partition.in_dialect(next(unused, right)) if right else None
        says = (
            f"has {_says(partition, got)} as surrogate {rank}, where {_says(partition, due)} is due"
        )
        discrete = any(one and isinstance(one.split, Groups) for one in (got, due))
        return Complaint(
            "surrogates", _clause(partition, got), says, {"discrete-surrogate": discrete}
        )
    return None
