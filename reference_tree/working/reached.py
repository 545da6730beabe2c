"""What the working needs to know of one node of a growing tree."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Final

from ..arithmetic import total
from ..errors import InputError
from ..grow import leaf_limit
from ..impurity import CRITERIA
from ..missing.surrogates import StandIn
from ..routing import Rule
from ..sample import Sample
from ..search import Candidate, tied_best
from ..table import Row, Table
from ..thresholds import Split
from ..tree import Options

BEST_FEW: Final = 5

Route = tuple[tuple[Split, int], ...]
"""Each split on the way from the root, with the branch taken."""


class Reached(ABC):
    """A node as `fit` grows it."""

    table: Table
    """After deletion or filling."""
    fills: Row
    route: Route
    sample: Sample
    class_weights: tuple[Fraction, ...]
    rule: Rule | None
    children: Sequence[int]

    def __init__(self, options: Options, number: int) -> None:
        self.options, self.number, self.impurity = options, number, CRITERIA[options.criterion]

    @cached_property
    def weight(self) -> Fraction:
        return total(self.class_weights)

    @cached_property
    def limit(self) -> Fraction:
        return leaf_limit(self.table, self.options)

    @abstractmethod
    def known(self, attribute: int) -> tuple[Fraction, ...]:
        """The class weights of the rows that know an attribute."""

    @abstractmethod
    def count(self, attribute: int) -> int:
        """How many candidates an attribute has."""

    @abstractmethod
    def listed(self, attribute: int) -> list[Candidate]:
        """All of them, by threshold."""

    @abstractmethod
    def best_few(self, attribute: int) -> list[Candidate]:
        """The best few of a continuous attribute's, by threshold: admissible ones, if any are."""

    @abstractmethod
    def curve(self, attribute: int, most: int) -> list[Candidate]:
        """Enough of them to plot, the best among them."""

    @abstractmethod
    def best_splits(self) -> list[Split]:
        """The node's split, then those that tie with it."""

    @abstractmethod
    def stand_ins(self, primary: Split) -> Iterable[StandIn]:
        """Each other attribute's best stand-in."""

    def _absent(self, count: int) -> InputError:
        return InputError(f"there is no node {self.number}: this tree's nodes are 0 to {count - 1}")


def best_of(listed: Sequence[Candidate]) -> list[Candidate]:
    """The admissible candidates that tie for the highest score, if it is above zero."""
    allowed = [c for c in listed if c.admissible]
    return [allowed[n] for n in tied_best([c.score for c in allowed])]
