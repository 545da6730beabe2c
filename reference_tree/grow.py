"""Growing a tree: stop, or choose a split and send the rows down it."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from . import sweep
from .arithmetic import stored
from .errors import InputError
from .impurity import CRITERIA
from .missing import METHODS
from .routing import Rule, partition
from .sample import Sample
from .search import Search, unit
from .table import Table
from .tree import MAX_NODES, Node, Options, Tree


@dataclass(frozen=True)
class Step:
    """One node as it is grown, with the rows that reached it."""

    index: int
    depth: int
    sample: Sample
    node: Node


def is_pure(sample: Sample) -> bool:
    """[D4] A node whose rows share one class is a leaf.

    >>> from reference_tree.article import FRUITS
    >>> is_pure(Sample.of(FRUITS))
    False
    """
    labels = map(sample.table.labels.__getitem__, sample.parts)
    first = next(labels, None)
    return all(label == first for label in labels)


def at_max_depth(depth: int, max_depth: int | None) -> bool:
    """[D5] A node at `max_depth` is a leaf. The root is at depth 0.

    >>> at_max_depth(0, max_depth=1), at_max_depth(1, max_depth=1), at_max_depth(9, None)
    (False, True, False)
    """
    return max_depth is not None and depth >= max_depth


def steps(table: Table, options: Options, search: Search = sweep.best_split) -> Iterator[Step]:
    """The nodes of a prepared table's tree, level by level."""
    impurity, method, one_unit = CRITERIA[options.criterion], METHODS[options.missing], unit(table)
    limit = one_unit if options.min_leaf_weight is None else options.min_leaf_weight
    waiting, index = deque([(0, Sample.of(table))]), 0
    while waiting:
        depth, sample = waiting.popleft()
        rule, children = None, []
        stop = is_pure(sample) or at_max_depth(depth, options.max_depth)
        if not stop and (split := search(sample, impurity, limit)):
            rule = method.rule(sample, split, one_unit)
            children = partition(sample, rule)
        yield Step(index, depth, sample, _node(sample, rule, index + len(waiting) + 1))
        waiting += [(depth + 1, child) for child in children]
        index += 1


def _node(sample: Sample, rule: Rule | None, first_child: int) -> Node:
    children = range(first_child, first_child + (rule.split.size if rule else 0))
    if children.stop > MAX_NODES:
        raise InputError(f"the tree passes the limit of {MAX_NODES:,} nodes; raise min_leaf_weight")
    weights = tuple(stored(part, sample.denominator) for part in sample.class_parts())
    return Node(weights, rule, tuple(children))


def grow(
    table: Table,
    options: Options,
    search: Search = sweep.best_split,
    progress: Callable[[Step], None] = lambda step: None,
) -> Tree:
    """Prepare the table by the missing-value method, and grow its tree.

    >>> from reference_tree.article import FRUITS
    >>> [node.weight for node in grow(FRUITS, Options()).nodes]
    [Fraction(10, 1), Fraction(4, 1), Fraction(6, 1)]
    """
    table, fills = METHODS[options.missing].prepare(table)
    nodes = []
    for step in steps(table, options, search):
        nodes.append(step.node)
        progress(step)
    source = table.label, table.gap_markers, table.decimal_mark, table.left_out
    return Tree(table.attributes, table.classes, tuple(nodes), fills, options, *source)
