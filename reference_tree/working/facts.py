"""The working as plain data. The modules that turn it into text build on this one."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Final, Literal

from .. import prediction
from ..arithmetic import Measure, to_decimal
from ..missing.surrogates import StandIn
from ..search import Candidate
from ..table import Row
from ..thresholds import Split
from ..tree import Options, Tree
from .candidates import AttributeWorking
from .gaps import Branch, FilledColumn, How, Journey
from .reached import Reached

Stop = Literal["pure", "max_depth", "no candidate", "none admissible", "no gain"]

_MOST_EXACT_PATHS: Final = 200


@dataclass(frozen=True, repr=False)
class SplitFacts:
    """How a node was split, or why it was not."""

    at: Reached
    """The node's number and route, its rows, and its rule."""
    options: Options
    limit: Fraction
    """The `min_leaf_weight` in force."""
    impurity: Measure
    attributes: tuple[AttributeWorking, ...]
    """Empty if the node is pure or at `max_depth`, since nothing is tried there."""
    winner: Candidate | None
    tied: tuple[Split, ...]
    """The other splits that score as much as the winner."""
    stop: Stop | None
    branches: tuple[Branch, ...]
    offers: tuple[StandIn, ...]
    journeys: tuple[Journey, ...]
    fills: tuple[FilledColumn, ...]
    deleted: tuple[int, ...]
    """The numbers of the incomplete rows that were left out before growing."""
    everything: bool


@dataclass(frozen=True)
class Turn:
    """A step from a node into one of its children."""

    node: int
    branch: int
    child: int
    share: Fraction
    """The part of the query that goes this way: 1 unless it takes every branch."""
    how: How
    by: Split | None


@dataclass(frozen=True)
class QueryPath:
    """One way from the root to a leaf."""

    turns: tuple[Turn, ...]
    weight: Fraction
    leaf: int


@dataclass(frozen=True, repr=False)
class PredictionFacts:
    """How a tree answered one query."""

    tree: Tree
    query: Row
    paths: tuple[QueryPath, ...]
    answers: tuple[tuple[Fraction, ...], ...]
    """For each path, its leaf's probability of each class."""
    everything: bool

    @cached_property
    def probabilities(self) -> tuple[Fraction, ...]:
        """The exact sums. Over thousands of paths they have many thousands of digits."""
        return tuple(prediction.mix([path.weight for path in self.paths], self.answers))

    @cached_property
    def sums(self) -> tuple[Fraction, ...]:
        """The same, as they are shown: over many paths, from terms of 50 digits."""
        if len(self.paths) <= _MOST_EXACT_PATHS:
            return self.probabilities
        answers = ([p and Fraction(to_decimal(p)) for p in answer] for answer in self.answers)
        sums = prediction.mix([Fraction(to_decimal(path.weight)) for path in self.paths], answers)
        return tuple(Fraction(to_decimal(one, 40)) for one in sums)

    @property
    def label(self) -> str:
        return self.tree.classes[prediction.likeliest(self.sums)]
