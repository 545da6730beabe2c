"""Growing a tree level by level, to any depth."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..errors import InputError
from ..routing import Rule
from ..table import Table
from ..tree import MAX_NODES, Node, Options, Tree
from .collector import collector_paused
from .parts import least_reaching, stored
from .preparation import prepared, unit
from .ranks import RankedTable
from .rows import NodeRows
from .search import best_division
from .surrogates import routed


class Step(NamedTuple):
    """One node as it is grown."""

    number: int
    depth: int
    rows: NodeRows
    node: Node


def steps(table: RankedTable, options: Options) -> Iterator[Step]:
    """The nodes of a prepared table's tree, in the order of their numbers."""
    root = NodeRows.root(table)
    limit = unit(root) if options.min_leaf_weight is None else options.min_leaf_weight
    leaf, stand_in = least_reaching(limit), least_reaching(2 * unit(root))
    waiting, number, count, branches_by = deque([(0, root)]), 0, 1, Counter[int]()
    while waiting:
        (depth, rows), rule, first = waiting.popleft(), None, count
        stop = rows.pure or depth == options.max_depth
        if not stop and (best := best_division(rows, options.criterion, rows.parts_for(leaf))):
            if options.missing == "surrogate":
                (rule, branches), shared = routed(rows, best, rows.parts_for(stand_in)), []
            else:
                rule, branches = Rule(best.split), best.branches
                shared = rows.gaps(best.split.attribute)
            branches_by[best.split.attribute] += len(branches)
            if (count := count + len(branches)) > MAX_NODES:
                raise _too_large(table, branches_by)
            waiting += [(depth + 1, child) for child in rows.children(branches, shared)]
        weights = tuple([stored(part, rows.denominator) for part in rows.class_parts])
        yield Step(number, depth, rows, Node(weights, rule, tuple(range(first, count))))
        number += 1


def _too_large(table: Table, branches_by: Counter[int]) -> InputError:
    name = table.attributes[branches_by.most_common(1)[0][0]].name
    return InputError(
        f"the tree passes the limit of {MAX_NODES:,} nodes, and column {name!r:.60} has the most "
        "branches; leave it out with --ignore, or raise --min-leaf-weight"
    )


@collector_paused()
def grow(table: Table, options: Options, progress: Callable[[Step], None] | None = None) -> Tree:
    """The tree that the literal `grow` gives."""
    ranked, fills = prepared(table, options.missing)
    nodes = []
    for step in steps(ranked, options):
        nodes.append(step.node)
        if progress:
            progress(step)
    return Tree.of(ranked, nodes, fills, options)
