"""All the trees that a right learner may grow, unfolded only as far as they are asked for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Final

from reference_tree.thresholds import Split

from ..dialects.offers import Offer
from ..dialects.place import Place
from ..dialects.problem import Problem
from ..dialects.ranking import choices
from ..dialects.routing import Junction, children, fork, leaf, training_rule
from ..dialects.splits import Groups, Threshold
from ..errors import Undecided

LEAST_MENDED: Final = Fraction(1, 1000)
"""Under `collapse`, a subtree is kept if it mends more training error than this."""

# Work is counted, not timed, so that a verdict is the same on every machine.
_BASE_EFFORT: Final = 60_000
_EFFORT_PER_CELL: Final = 300


def splits_for(place: Place, offer: Offer) -> list[Split]:
    """An offer as a split. There are two if the values that the node never saw join a group."""
    problem, j = place.problem, offer.attribute
    attribute = problem.table.attributes[j]
    if attribute.continuous:
        low, high = offer.branches
        if not high:
            return [Threshold(j, math.inf, problem.profile.equality)]
        return [problem.cut(j, problem.number(low[-1], j), problem.number(high[0], j))]
    named = ((str(problem.table.rows[i][j]) for i in rows) for rows in offer.branches)
    groups = [tuple(dict.fromkeys(names)) for names in named]
    present = {value for group in groups for value in group}
    absent = tuple(value for value in attribute.values if value not in present)
    if absent and problem.profile.absent_value == "empty-leaf":
        return [Groups(j, (*groups, absent))]
    if absent and problem.profile.absent_value == "either-group":
        first, second = groups
        return [Groups(j, (first, second + absent)), Groups(j, (first + absent, second))]
    return [Groups(j, tuple(groups))]


@dataclass(eq=False)
class Option:
    """One right thing to do at a node: a split, or with none, to stop."""

    split: Split | None = None
    offer: Offer | None = None
    junction: "Junction[Place] | None" = field(default=None, repr=False)


class Trees:
    """Tied splits often lead to the same rows, so equal nodes are shared."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.root = problem, Place.root(problem)
        rows = len(problem.table.rows)
        cells = (rows + len(problem.queries)) * len(problem.table.attributes)
        self._allowance = _BASE_EFFORT + _EFFORT_PER_CELL * cells
        # One tree may be a chain as long as the table, and must always be affordable.
        self._effort = self._allowance + 2 * rows * cells
        self._places: dict[object, Place] = {}
        self._grown: dict[Place, list[Option]] = {}
        self._kept: dict[Place, list[Option]] = {}
        self._errors: dict[Place, tuple[Fraction, Fraction]] = {}

    def begin_search(self) -> None:
        """From here on, allow only what a search among the ties may take."""
        self._effort = self._allowance

    def spend(self, effort: int) -> None:
        self._effort -= effort
        if self._effort < 0:
            raise Undecided("too many tied trees to enumerate")

    def options(self, place: Place) -> list[Option]:
        """What the finished tree may do at a node, the reference's choice first."""
        if self.problem.profile.collapse == "none":
            return self._grown_options(place)
        if place not in self._kept:
            splits = [option for option in self._grown_options(place) if option.split]
            may_keep, may_collapse = self.collapse(place)
            self._kept[place] = splits * may_keep + [Option()] * may_collapse
        return self._kept[place]

    def junction(self, place: Place, option: Option) -> Junction[Place]:
        if option.junction is None and option.split and option.offer:
            self.spend(20 + len(place.sample.parts))
            rule = training_rule(place, option.split, option.offer)
            below = [self._shared(child) for child in children(place, rule)]
            option.junction = fork(place, rule, below, below)
        option.junction = option.junction or leaf(place)
        return option.junction

    def first_junction(self, place: Place) -> Junction[Place]:
        """A node as the reference's tie-breaking has it."""
        return self.junction(place, self.options(place)[0])

    def collapse(self, place: Place) -> tuple[bool, bool]:
        """Whether some right subtree here would be kept, and whether some would be collapsed."""
        least, most = self._error_range(place)
        bar, slack = place.training_errors - LEAST_MENDED, place.weight_slack
        return least < bar + slack, most >= bar - slack

    def _grown_options(self, place: Place) -> list[Option]:
        if place not in self._grown:
            self.spend(len(self.problem.table.attributes) * (5 + len(place.sample.parts) // 4))
            right = choices(place)
            offers = sorted((r.offer for r in right.splits), key=_reference_order)
            options = [
                Option(split, offer) for offer in offers for split in splits_for(place, offer)
            ]
            self._grown[place] = options + [Option()] * right.may_stop
        return self._grown[place]

    def _shared(self, place: Place) -> Place:
        key = place.depth, place.sample.denominator, frozenset(place.sample.parts.items())
        return self._places.setdefault(key, place)

    def _subtrees(self, place: Place) -> Iterator[list[Place]]:
        for option in self._grown_options(place):
            yield list(self.junction(place, option).children)

    def _error_range(self, top: Place) -> tuple[Fraction, Fraction]:
        """The least and the most training error among the subtrees that may be grown here."""
        waiting, errors = [top], self._errors
        while waiting:
            place = waiting[-1]
            ways = list(self._subtrees(place))
            if unknown := [child for below in ways for child in below if child not in errors]:
                waiting += unknown
                continue
            totals = [
                sum((errors[child][end] for child in below), Fraction(0))
                if below
                else place.training_errors
                for below in ways
                for end in (0, 1)
            ]
            errors[waiting.pop()] = min(totals), max(totals)
        return errors[top]


def _reference_order(offer: Offer) -> tuple[int, int]:
    return offer.attribute, len(offer.branches[0])
