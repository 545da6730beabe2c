"""Growing a tree without recursion, so to any depth."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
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


def steps(table: RankedTable, options: Options, depth_first: bool = False) -> Iterator[Step]:
    """The nodes of a prepared table's tree, level by level and numbered as in a model.

    Depth first is quicker, for a child finds its rows still in the processor's cache. The nodes
    are then numbered in the order in which they were made.
    """
    root = NodeRows.root(table)
    limit = unit(root) if options.min_leaf_weight is None else options.min_leaf_weight
    leaf, stand_in = least_reaching(limit), least_reaching(2 * unit(root))
    waiting, count, branches_by = deque([(0, 0, root)]), 1, Counter[int]()
    while waiting:
        number, depth, rows = waiting.pop() if depth_first else waiting.popleft()
        rule, first = None, count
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
            children = enumerate(rows.children(branches, shared), start=first)
            waiting += [(n, depth + 1, child) for n, child in children]
        weights = tuple([stored(part, rows.denominator) for part in rows.class_parts])
        yield Step(number, depth, rows, Node(weights, rule, tuple(range(first, count))))


def _too_large(table: Table, branches_by: Counter[int]) -> InputError:
    name = table.attributes[branches_by.most_common(1)[0][0]].name
    return InputError(
        f"the tree passes the limit of {MAX_NODES:,} nodes, and column {name!r:.60} has the most "
        "branches; leave it out with --ignore, or raise --min-leaf-weight"
    )


def _level_by_level(nodes: Mapping[int, Node]) -> Iterator[Node]:
    """The nodes in a model's order, and with its numbers for their children."""
    order = [0]
    for number in order:
        node, first = nodes[number], len(order)
        order += node.children
        yield Node(node.weights, node.rule, tuple(range(first, len(order)))) if node.rule else node


@collector_paused()
def grow(table: Table, options: Options, progress: Callable[[Step], None] | None = None) -> Tree:
    """The tree that the literal `grow` gives."""
    ranked, fills = prepared(table, options.missing)
    nodes = {}
    for step in steps(ranked, options, depth_first=True):
        nodes[step.number] = step.node
        if progress:
            progress(step)
    return Tree.of(ranked, _level_by_level(nodes), fills, options)
