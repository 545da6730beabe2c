"""All the trees that a right learner may grow, unfolded only as far as they are asked for."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Final

from ..dialects.settings import Freedom
from ..errors import Excused, Undecided
from ..protocol.splits import INFINITY, Groups, Question, Threshold
from .freedom import all_choices, gaps_are_free
from .junctions import Junction, fork, hidden, leaf
from .offers import Offer
from .place import Place
from .problem import Problem
from .ranking import must_stop
from .steering import Steering

# Work is counted, not timed, so that a verdict is the same on every machine.
_BASE_EFFORT: Final = 60_000
_EFFORT_PER_CELL: Final = 300
_FREE_EFFORT: Final = 4_000
"""A free choice leaves so many trees that a long search among them is seldom worth it."""
_MOST_FREE_CELLS: Final = 120


def splits_for(place: Place, offer: Offer) -> list[Question]:
    """An offer as a split. There are more if the values that the node never saw join a group."""
    problem, j = place.problem, offer.attribute
    attribute = problem.table.attributes[j]
    if attribute.continuous:
        low, high = offer.branches
        if not high:
            return _apart_from_gaps(place, j, low)
        return [problem.cut(j, problem.number(low[-1], j), problem.number(high[0], j))]
    named = ((str(problem.table.rows[i][j]) for i in rows) for rows in offer.branches)
    groups = tuple(tuple(dict.fromkeys(names)) for names in named)
    present = {value for group in groups for value in group}
    absent = tuple(value for value in attribute.values if value not in present)
    ways = problem.profile.absent_value.placements(groups, absent) if absent else [groups]
    return [Groups.of(j, way) for way in ways]


def _apart_from_gaps(place: Place, j: int, known: list[int]) -> list[Question]:
    """Some learners put this threshold just beyond the known values, at either end."""
    ends = place.problem.number(known[0], j), place.problem.number(known[-1], j)
    spans = (ends[1], INFINITY), (-INFINITY, ends[0])
    return [Threshold(j, INFINITY, between=ends, open=span) for span in spans]


@dataclass(eq=False)
class Option:
    """One right thing to do at a node: a split, or with none, to stop."""

    split: Question | None = None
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
        self._freed_by: str | None = None
        self._places: dict[object, Place] = {}
        self._grown: dict[Place, list[Option]] = {}
        self._kept: dict[Place, list[Option]] = {}
        self._errors: dict[Place, tuple[Fraction, Fraction]] = {}

    def begin_search(self) -> None:
        """From here on, allow only what a search among the options may take."""
        self._effort = _FREE_EFFORT if self._freed_by else self._allowance

    def end_search(self) -> None:
        """What follows only looks again at nodes that the search has unfolded."""
        self._effort = sys.maxsize

    def spend(self, effort: int) -> None:
        self._effort -= effort
        if self._effort < 0:
            raise (
                Excused(self._freed_by)
                if self._freed_by
                else Undecided("too many tied trees to enumerate")
            )

    def options(self, place: Place) -> list[Option]:
        """What the finished tree may do at a node, the reference's choice first."""
        if not self.problem.profile.collapse.least_mended:
            return self._grown_options(place)
        if place not in self._kept:
            splits = [
                option for option in self._grown_options(place) if option.split or option.junction
            ]
            may_keep, may_collapse = self.collapse(place)
            self._kept[place] = splits * may_keep + [Option()] * may_collapse
        return self._kept[place]

    def junction(self, place: Place, option: Option) -> Junction[Place]:
        if option.junction is None and option.split and option.offer:
            self.spend(20 + len(place.rows.parts))
            if self.problem.profile.gap_training.free and place.rows.gaps(option.split.attribute):
                option.junction = hidden("F3")
            else:
                steering = Steering(place, option.split, option.offer)
                below = [self._shared(child) for child in steering.children()]
                option.junction = fork(steering, below, below)
        option.junction = option.junction or leaf(place)
        return option.junction

    def first_junction(self, place: Place) -> Junction[Place]:
        """A node as the reference's tie-breaking has it."""
        return self.junction(place, self.options(place)[0])

    def collapse(self, place: Place) -> tuple[bool, bool]:
        """Whether some right subtree here would be kept, and whether some would be collapsed."""
        if place.excuses:
            return True, True
        least, most = self._error_range(place)
        bar = place.training_errors - (self.problem.profile.collapse.least_mended or 0)
        slack = place.slack / place.rows.denominator
        return least < bar + slack, most >= bar - slack

    def _hiding(self, place: Place) -> str | None:
        """The clause of a free decision that leaves more options here than can be listed."""
        profile, clause = self.problem.profile, place.excuses.get(Freedom.CHOICE)
        if profile.discrete.free and place.has_groupings:
            return "D8"
        if gaps_are_free(place) and profile.gap_training.free:
            return "F2"
        clause = clause or ("D7" if profile.min_leaf_weight.free else None)
        large = len(place.rows.parts) * len(place.rows.orders) > _MOST_FREE_CELLS
        return clause if large else None

    def _grown_options(self, place: Place) -> list[Option]:
        if place not in self._grown:
            self._grown[place] = self._listed(place)
        return self._grown[place]

    def _listed(self, place: Place) -> list[Option]:
        if not place.rows.size or place.rows.pure or must_stop(place):
            return [Option()]
        self.spend(len(self.problem.table.attributes) * (5 + len(place.rows.parts) // 4))
        if clause := self._hiding(place):
            return [Option(junction=hidden(clause))]
        right, free = all_choices(place), Freedom.CHOICE in place.excuses
        self._freed_by = self._freed_by or next(iter(place.excuses.values()), None)
        offers = [rated.offer for rated in right.splits]
        offers = offers if free else sorted(offers, key=_reference_order)
        options = [Option(split, offer) for offer in offers for split in splits_for(place, offer)]
        return options + [Option()] * right.may_stop

    def _shared(self, place: Place) -> Place:
        key = place.depth, place.rows.denominator, frozenset(place.rows.parts.items())
        return self._places.setdefault(key, place)

    def _subtrees(self, place: Place) -> Iterator[list[Place] | None]:
        for option in self._grown_options(place):
            junction = self.junction(place, option)
            yield None if junction.excuse else list(junction.children)

    def _error_range(self, top: Place) -> tuple[Fraction, Fraction]:
        """The least and the most training error among the subtrees that may be grown here."""
        waiting, errors = [top], self._errors
        while waiting:
            place = waiting[-1]
            if None in (found := [None] if place.excuses else list(self._subtrees(place))):
                errors[waiting.pop()] = Fraction(0), place.training_errors
                continue
            ways = [below for below in found if below is not None]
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
