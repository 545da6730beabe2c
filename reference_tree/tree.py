"""A fitted tree and the options that it was grown with."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Final

from .routing import Rule
from .table import Attribute, LeftOut, Row, Table

MAX_NODES: Final = 1_000_000


@dataclass(frozen=True)
class Options:
    """How to grow a tree. Named like the command's flags."""

    criterion: str = "gini"
    missing: str = "fractional"
    max_depth: int | None = None
    min_leaf_weight: Fraction | None = None
    """None stands for the table's unit."""


@dataclass(frozen=True)
class Node:
    """A leaf has no rule and no children."""

    weights: tuple[Fraction, ...]
    """The training weight of each class."""
    rule: Rule | None = None
    children: tuple[int, ...] = ()
    """Positions in the tree's list of nodes, one per branch."""

    @property
    def weight(self) -> Fraction:
        return sum(filter(None, self.weights), Fraction(0))


@dataclass(frozen=True)
class Tree:
    """The nodes are a flat list, level by level, so that any depth can be stored and used."""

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
    decimal_despite_commas: bool = False
    code_page: str | None = field(default=None, compare=False)
    format_1_gaps: tuple[str, ...] = field(default=(), compare=False)
    """For a model that was stored in format 1, the gap markers that were usual then."""

    @classmethod
    def of(cls, table: Table, nodes: Iterable[Node], fills: Row, options: Options) -> "Tree":
        """A tree that remembers how its table was read."""
        return cls(
            table.attributes,
            table.classes,
            tuple(nodes),
            fills,
            options,
            table.label,
            table.gap_markers,
            table.decimal_mark,
            table.left_out,
            table.decimal_despite_commas,
            table.code_page,
        )
