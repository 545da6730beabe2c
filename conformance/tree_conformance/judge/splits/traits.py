"""Facts about a node at which a learner went wrong. Known failures narrow by them.

None of them bears on a verdict. Each was added for a real library's bug, and lists store its name.
"""

from ..findings import Traits
from ..table.node import Node
from .candidates import candidates
from .limits import leaf_limit
from .ranking import Choices, gains_nothing


def is_narrow(node: Node) -> bool:
    """Whether the node's targets span at most a thousandth of the table's largest."""
    if not (loss := node.problem.loss):
        return False
    low, high = node.extremes
    return 1000 * (high - low) <= max(-loss.targets[0], loss.targets[-1])


def of_attributes(node: Node, *attributes: int) -> Traits:
    """Whether rows of different classes share a value of one of these attributes."""
    rows = node.rows
    groups = (same for j in set(attributes) for same in rows.grouped(j, rows.known(j)))
    return {"mixed-repeats": any(len({rows.table.labels[i] for i in g}) > 1 for g in groups)}


def _idle_above(node: Node, attribute: int) -> bool:
    """Whether the attribute had no split that gains at some node on the way here."""
    while node.above:
        node = node.above
        listed = candidates(node, attribute, leaf_limit(node, node.problem.limit))
        best = next((candidate for candidate in listed if candidate.sure), None)
        if best is None or gains_nothing(node, best):
            return True
    return False


def of_rivals(node: Node, right: Choices) -> Traits:
    """The traits of the splits that the learner should have made."""
    best = right.best.candidate
    lighter = sorted(map(node.rows.weight, best.scored_branches(node)))[-2]
    return of_attributes(node, *(one.candidate.attribute for one in right.splits)) | {
        "idle-above": _idle_above(node, best.attribute),
        "gaps-alone": sum(map(bool, best.branches)) == 1,
        "just-meets-limit": lighter == node.problem.limit,
    }
