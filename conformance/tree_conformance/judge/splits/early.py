"""The rules that leave a node a leaf by its own size or gain. Each is None if rounding decides."""

from reference_tree.arithmetic import exact

from ..table.node import Node
from .limits import leaf_limit


def too_light(node: Node) -> bool | None:
    """[T1] Whether the node is under `min_split_weight`."""
    if not (least := node.problem.profile.min_split_weight.number):
        return False
    limit = leaf_limit(node, exact(least))
    size = limit.size_of(list(node.rows.parts))
    return None if limit.maybe <= size < limit.sure else size < limit.maybe


def worth(node: Node, gain: float) -> float:
    """A gain as part of the whole table's impurity, which T2 and T3 compare."""
    return node.share * gain


def gains_too_little(node: Node, gain: float, slack: float) -> bool | None:
    """[T2] Whether a gain, which may be off by `slack`, falls short of `min_gain`."""
    least = node.problem.profile.min_gain.number
    if not least or worth(node, gain - slack) >= least:
        return False
    return True if worth(node, gain + slack) < least else None
