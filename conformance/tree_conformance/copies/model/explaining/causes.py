"""Which cells of a query are to blame: it is made plainer, step by step, until the copy agrees.

The step that makes it agree names the cause. The steps go from the smallest change to the largest,
so that each removes one cause alone: first a hair off a threshold, last a value in place of a gap.
A query that differs after them all is wrong on plain values.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Final

import numpy as np

from ..arrays import Floats, Ints, batches, changed_cells
from ..pair import ModelAndCopy, Trials
from ..queries.columns import Columns

_HAIR: Final = 2**-20
"""A share of the step between two float32 values: far below it, and far above that of float64."""
_ROUNDS: Final = 6
"""Rounds of simplifying an example. Each resets many cells at once, so later ones gain little."""
_MOST_SHRINKING: Final = 4
"""A simpler example has to keep the difference within this factor."""


class Causes:
    def __init__(self, pair: ModelAndCopy, columns: Columns) -> None:
        self.pair = pair
        self.columns = columns
        self.numbers = columns.forest.numbers

    def _as_held(self, columns: Ints, cells: Floats) -> Floats:
        return np.where(self.columns.is_near(columns, cells), self.numbers.held(cells), cells)

    def _off_thresholds(self, share: float, columns: Ints, cells: Floats) -> Floats:
        """A cell on a threshold moves to its own side, by a share of the step in float32."""
        held = self.numbers.held(cells)
        on = self.columns.thresholds.has(columns, held) & ~self.columns.is_gap(columns, cells)
        single = held.astype(np.float32)
        side = np.float32(np.inf if self.numbers.strict else -np.inf)
        step = np.nextafter(single, side).astype(float) - single
        return np.where(on & np.isfinite(step), held + share * step, cells)

    def _off_halfway(self, columns: Ints, cells: Floats) -> Floats:
        """On a threshold halfway between two float32 values, rounding looks like a wrong sign."""
        moved = self._off_thresholds(_HAIR, columns, cells)
        return np.where(moved.astype(np.float32) != cells.astype(np.float32), moved, cells)

    def _steps(self) -> Iterator[tuple[str, Callable[[Ints, Floats], Floats]]]:
        """The ways to make cells plainer, each with the cause that it removes."""
        columns = self.columns
        yield "rounding", self._as_held
        yield "rounding", self._off_halfway
        # A wrong sign errs on the threshold alone, if the copy holds values in float64, or on all
        # that rounds to it, if in float32. A rounded threshold errs on a part of that.
        yield "threshold", partial(self._off_thresholds, _HAIR)
        if self.numbers.kind is np.float32:
            yield "rounding", partial(self._off_thresholds, 0.5 - _HAIR)
        yield "threshold", partial(self._off_thresholds, 1)
        yield "rounding", columns.beyond_rounding
        yield "extreme", partial(columns.without, columns.is_far)
        yield "marker", partial(columns.without, columns.is_marker)
        yield "moved", columns.cleared
        yield "unseen", partial(columns.without, columns.is_unseen)
        yield "gap", partial(columns.without, columns.is_gap)
        yield "threshold", partial(columns.without, columns.is_stuck)

    def _climb(self, trials: Trials) -> tuple[list[str], Trials]:
        """Each one's cause, and its plainest form that still differs."""
        causes = np.full(len(trials.queries), "plain", dtype=object)
        trials = trials.at(np.arange(len(causes)))
        owners, columns = self.columns.odd(trials.queries)
        for cause, step in self._steps():
            plainer, cells = trials.queries.copy(), trials.queries[owners, columns]
            plainer[owners, columns] = self.pair.types.moved(columns, cells, step(columns, cells))
            if len(rows := np.unique(owners[changed_cells(cells, plainer[owners, columns])])):
                again = self.pair.ask(plainer[rows])
                differs = again.differs
                causes[rows[~differs]] = cause
                for part, new in zip(trials, again.at(differs)):
                    part[rows[differs]] = new
                going = ~np.isin(owners, rows[~differs])
                owners, columns = owners[going], columns[going]
        return causes.tolist(), trials

    def sort(self, trials: Trials) -> dict[str, Trials]:
        causes, plainest = self._climb(trials)
        return {cause: plainest.at(np.array(causes) == cause) for cause in dict.fromkeys(causes)}

    def _keeping(self, queries: Floats, cause: str, least: float) -> list[int]:
        """The positions of those that differ by so much, and for that cause."""
        kept = []
        for rows in batches(*queries.shape):
            trials = self.pair.ask(queries[rows])
            differs = trials.differs & (trials.excess >= least)
            causes, _ = self._climb(trials.at(differs))
            kept += [row for row, own in zip(rows[differs].tolist(), causes) if own == cause]
        return kept

    def simplest(self, witnesses: Trials, cause: str) -> Trials:
        """The first of them, with as many cells at their usual value as its difference allows."""
        query, usual = witnesses.queries[0], self.columns.usual
        least = witnesses.excess[0] / _MOST_SHRINKING
        for _ in range(_ROUNDS):
            unusual = np.flatnonzero(query != usual)
            # In a wide query, cells go back in groups.
            groups = np.array([np.isin(self.columns.all, g) for g in np.array_split(unusual, 64)])
            groups = groups[groups.any(axis=1)]
            spare = groups[self._keeping(np.where(groups, usual, query), cause, least)]
            if not len(spare):
                break
            tried = np.where(np.logical_or.accumulate(spare), usual, query)
            query = tried[max(self._keeping(tried, cause, least), default=0)]
        return self.pair.ask(query[None])
