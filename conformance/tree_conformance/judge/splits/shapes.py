"""Whether a reported split has the form that the profile gives it, whatever its score."""

from bisect import bisect_left, bisect_right
from fractions import Fraction

from reference_tree.table import Value

from ...clauses import Clause
from ...protocol.splits import Groups, Question, Threshold
from .. import words
from ..findings import Complaint
from ..table.node import Node
from ..table.problem import Problem
from .candidates import Candidate
from .limits import leaf_limit


def _is_cut_between(problem: Problem, split: Threshold, low: Fraction, high: Fraction) -> bool:
    slack = problem.profile.precision.rounding(low, high)
    zones = (due.zone or (due.threshold,) * 2 for due in problem.cuts(split.attribute, low, high))
    return any(least - slack <= split.threshold <= most + slack for least, most in zones)


def is_some_cut(problem: Problem, split: Threshold) -> bool:
    """Whether a threshold is the cut between any two of the table's values, however far apart."""
    j, threshold = split.attribute, split.threshold
    levels = problem.table.levels[j]

    def has_partner(position: int) -> bool:
        """The cut rises with the higher value, so only the two nearest to a fit need be tried."""
        low, highs = levels[position], levels[position + 1 :]
        at = bisect_left(highs, threshold, key=lambda high: problem.cut(j, low, high).threshold)
        nearest = highs[max(0, at - 1) : at + 1]
        return any(_is_cut_between(problem, split, low, high) for high in nearest)

    return any(map(has_partner, reversed(range(bisect_right(levels, threshold)))))


def misplaced(node: Node, split: Threshold, branches: list[list[int]]) -> Threshold | None:
    """The profile's cut between the same rows, if the reported threshold is not where that is."""
    problem, j = node.problem, split.attribute
    if problem.places_freely:
        return None
    low, high = problem.number(branches[0][-1], j), problem.number(branches[1][0], j)
    return None if _is_cut_between(problem, split, low, high) else problem.cut(j, low, high)


def parts_gaps_from_rest(node: Node, candidate: Candidate) -> bool:
    """Whether a split may have every known value on one side, since the gaps take the other."""
    if candidate.missing_to is not None:
        return any(candidate.branches) and not candidate.branches[candidate.missing_to]
    return _may_split_off_gaps(node, candidate)


def _may_split_off_gaps(node: Node, candidate: Candidate) -> bool:
    """Whether the gaps may have a branch to themselves, as when their score and side are free."""
    profile = node.problem.profile
    return (
        any(candidate.branches)
        and profile.gap_training.free
        and profile.gap_score.free
        and bool(node.rows.gaps(candidate.attribute))
    )


def _cut_complaint(node: Node, split: Threshold, candidate: Candidate) -> tuple[Clause, str] | None:
    problem, (low, high) = node.problem, candidate.branches
    if not low or not high:
        stands = parts_gaps_from_rest(node, candidate)
        return None if stands else ("C2", "which leaves no known value on one side")
    if due := misplaced(node, split, candidate.branches):
        ends = " and ".join(
            words.value(problem.number(i, split.attribute)) for i in (low[-1], high[0])
        )
        return "C2", f"but the cut between {ends} is {words.value(due.threshold)}"
    return None


def _light_values(node: Node, j: int) -> set[Value]:
    rows, limit = node.rows, leaf_limit(node, node.problem.limit)
    values = rows.grouped(j, rows.known(j))
    return {rows.table.rows[same[0]][j] for same in values if limit.size_of(same) < limit.maybe}


def _groups_complaint(node: Node, split: Groups, candidate: Candidate) -> tuple[Clause, str] | None:
    profile, table, j = node.problem.profile, node.rows.table, split.attribute
    present = {table.rows[i][j] for i in node.rows.known(j)}
    due = set(table.attributes[j].values) if profile.absent_value.must_list else present
    light = _light_values(node, j) if profile.discrete.drops_light else set()
    if kept := light.intersection(split.branches):
        return "D6", f"but {words.value(min(map(str, kept)))} is under the leaf limit"
    due = due - light
    if not profile.discrete.free and (lacking := due - split.branches.keys()):
        return "D8", f"with no branch for {words.value(min(map(str, lacking)))}"
    if not profile.absent_value.may_list and (extra := split.branches.keys() - present):
        return "D9", f"but none of its rows has {words.value(min(map(str, extra)))}"
    # Values that the node lacks may be anywhere, or share a branch, if that is free.
    seen = [tuple(v for v in group if v in present) for group in split.groups]
    groups = tuple(filter(None, seen)) if profile.absent_value.free else split.groups
    if objection := profile.discrete.objection(groups):
        return "D8", objection
    parts_values = sum(map(bool, candidate.branches)) > 1
    if not (parts_values or profile.discrete.free or parts_gaps_from_rest(node, candidate)):
        return "D8", "which is the wrong number of branches"
    return None


def complaint(node: Node, split: Question, candidate: Candidate) -> Complaint | None:
    """What is wrong with a split's form, whatever its score."""
    is_cut = isinstance(split, Threshold)
    if isinstance(split, Threshold):
        found = _cut_complaint(node, split, candidate)
    else:
        found = _groups_complaint(node, split, candidate)
    if found is None:
        return None
    says = f"split on {words.question(node.rows.table.attributes, split)}, {found[1]}"
    return Complaint("threshold" if is_cut else "branches", found[0], says)
