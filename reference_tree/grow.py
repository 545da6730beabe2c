"""Growing a tree: stop, or choose a split, partition the rows and recurse."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from .arithmetic import stored
from .errors import InputError
from .impurity import CRITERIA
from .missing import METHODS
from .routing import Rule, partition
from .sample import Sample
from .search import best_split, unit
from .table import Table
from .tree import Node, Options, Tree


@dataclass(frozen=True)
class Subtree:
    """A node's rows, and unless it is a leaf, its rule and what grew below it."""

    sample: Sample
    rule: Rule | None = None
    children: Sequence["Subtree"] = ()


def grow(table: Table, options: Options) -> Tree:
    """Prepare the table by the missing-value method, and grow its tree.

    >>> from reference_tree.article import FRUITS
    >>> [node.weight for node in grow(FRUITS, Options()).nodes]
    [Fraction(10, 1), Fraction(4, 1), Fraction(6, 1)]
    """
    table, fills = METHODS[options.missing].prepare(table)
    try:
        root = subtree(Sample.of(table), options, depth=0)
    except RecursionError:
        raise InputError("the tree is deeper than Python recurses; use the fast engine") from None
    return Tree.of(table, level_by_level(root), fills, options)


def subtree(sample: Sample, options: Options, depth: int) -> Subtree:
    """The learner."""
    if is_pure(sample) or at_max_depth(depth, options.max_depth):
        return Subtree(sample)
    split = best_split(sample, CRITERIA[options.criterion], leaf_limit(sample.table, options))
    if split is None:
        return Subtree(sample)
    rule = METHODS[options.missing].rule(sample, split)
    children = partition(sample, rule)
    return Subtree(sample, rule, [subtree(child, options, depth + 1) for child in children])


def is_pure(sample: Sample) -> bool:
    """[D4] A node whose rows share one class is a leaf.

    >>> from reference_tree.article import FRUITS
    >>> is_pure(Sample.of(FRUITS))
    False
    """
    return len({row.label for row in sample.rows}) == 1


def at_max_depth(depth: int, max_depth: int | None) -> bool:
    """[D5] A node at `max_depth` is a leaf. The root is at depth 0.

    >>> at_max_depth(0, max_depth=1), at_max_depth(1, max_depth=1), at_max_depth(9, None)
    (False, True, False)
    """
    return depth == max_depth


def leaf_limit(table: Table, options: Options) -> Fraction:
    """[D7] The `min_leaf_weight` in force."""
    return unit(table) if options.min_leaf_weight is None else options.min_leaf_weight


def level_by_level(root: Subtree) -> Iterator[Node]:
    """The nodes as a model keeps them: numbered from the root, with class weights for rows."""
    numbered = [root]
    for one in numbered:
        children = range(len(numbered), len(numbered) + len(one.children))
        numbered += one.children
        yield Node(tuple(map(stored, one.sample.class_weights())), one.rule, tuple(children))
