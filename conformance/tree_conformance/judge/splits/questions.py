"""The splits that a learner may report for a candidate."""

from ...protocol.splits import INFINITY, Groups, Question, Threshold
from ..table.node import Node
from .candidates import Candidate


def splits_for(node: Node, candidate: Candidate) -> list[Question]:
    """A candidate as a split. There are more if the values that the node never saw join a group."""
    problem, j = node.problem, candidate.attribute
    attribute = problem.table.attributes[j]
    if attribute.continuous:
        low, high = candidate.branches
        if not high:
            return _apart_from_gaps(node, j, low)
        return [problem.cut(j, problem.number(low[-1], j), problem.number(high[0], j))]
    named = ((str(problem.table.rows[i][j]) for i in rows) for rows in candidate.branches)
    groups = tuple(tuple(dict.fromkeys(names)) for names in named)
    present = {value for group in groups for value in group}
    absent = tuple(value for value in attribute.values if value not in present)
    ways = problem.profile.absent_value.placements(groups, absent) if absent else [groups]
    return [Groups.of(j, way) for way in ways]


def _apart_from_gaps(node: Node, j: int, known: list[int]) -> list[Question]:
    """Some learners put this threshold just beyond the known values, at either end."""
    ends = node.problem.number(known[0], j), node.problem.number(known[-1], j)
    spans = (ends[1], INFINITY), (-INFINITY, ends[0])
    return [Threshold(j, INFINITY, between=ends, open=span) for span in spans]
