"""A fitted tree and the options that it was grown with."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Final

from .errors import InputError
from .gain import total
from .impurity import CRITERIA, proportions
from .missing import METHODS
from .routing import Rule
from .table import Attribute, LeftOut, Row

MAX_NODES: Final = 1_000_000


@dataclass(frozen=True)
class Options:
    """How to grow a tree. Named like the command's flags."""

    criterion: str = "gini"
    missing: str = "fractional"
    max_depth: int | None = None
    min_leaf_weight: Fraction | None = None
    """None stands for the table's unit."""

    def __post_init__(self) -> None:
        for name, choices in (("criterion", CRITERIA), ("missing", METHODS)):
            if (given := getattr(self, name)) not in list(choices):
                raise InputError(f"{name} is {given!r:.40}; choose from {', '.join(choices)}")
        if self.max_depth is not None and (type(self.max_depth) is not int or self.max_depth < 0):
            raise InputError("max_depth must be a whole number, 0 or more")
        if self.min_leaf_weight is not None and self.min_leaf_weight < 0:
            raise InputError("min_leaf_weight must be 0 or more")


@dataclass(frozen=True)
class Node:
    """A leaf has no rule and no children."""

    weights: tuple[Fraction, ...]
    """The training weight of each class."""
    rule: Rule | None = None
    children: tuple[int, ...] = ()
    """Positions in the tree's list of nodes, one per branch."""

    @cached_property
    def weight(self) -> Fraction:
        return total(self.weights)


@dataclass(frozen=True)
class Tree:
    """The nodes are a flat list, root first, so that no depth meets a recursion limit."""

    attributes: tuple[Attribute, ...]
    classes: tuple[str, ...]
    nodes: tuple[Node, ...] = field(repr=False)
    fills: Row
    """Per attribute, the value that fills a query's gap, or None."""
    options: Options
    label: str = "label"
    gap_markers: tuple[str, ...] | None = None
    decimal_mark: str | None = None
    left_out: LeftOut = field(default=LeftOut(), compare=False)

    def shares(self, node: Node) -> list[Fraction]:
        """The weight of each path out of a node: its children's totals over their sum."""
        return proportions(self.nodes[child].weight for child in node.children)

    def _repr_svg_(self) -> str:
        """A notebook shows a tree as its picture."""
        from .pictures import tree_svg  # Imported here because pictures build on this module.

        return str(tree_svg(self))
