"""A model and its copy, asked the same queries.

Their numbers are compared within a tolerance. If the copy gives labels too, those are compared with
what the model's own `predict` gives, for every output. Another label where the model's classes tie
is still another label, and is only marked as a tie.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from .aliases import Predict
from .answers import Labels, Unanswered, as_labels, as_numbers, same_labels, without_labels
from .arrays import Bools, Floats, Ints, batches, with_cells
from .column_types import ColumnTypes
from .models import ModelFailed, Original, quietly
from .rows import Rows
from .tolerance import OF_PROBABILITIES, Tolerance

_FEWEST: Final = 3
"""A list of two answers could be taken for a pair of labels and numbers."""
_MOST_REFUSALS: Final = 128
"""Enough to single out a few refused queries among thousands, and soon over if all are refused."""
_UNTIL_KNOWN: Final = Tolerance(OF_PROBABILITIES)


class Trials(NamedTuple):
    """Queries, with the model's answers and the copy's."""

    queries: Floats
    expected: Floats
    got: Floats
    allowed: Floats
    labels: Labels
    """For each query, the model's label and the copy's if they differ, else twice None."""
    tied: Bools
    """Whether those two labels tie in the model."""

    @property
    def excess(self) -> Floats:
        """How many times the tolerance each answer is off. NaN is like nothing."""
        times = (abs(self.got - self.expected) / self.allowed).max(axis=1)
        return np.where(np.isnan(times), np.inf, times)

    @property
    def differs(self) -> Bools:
        return self.excess > 1

    @property
    def mislabelled(self) -> Bools:
        return np.asarray(self.labels[:, 0] != self.labels[:, 1], dtype=bool)

    def fit(self, predicted: Floats) -> Bools:
        """Which of the copy's answers are as predicted. A prediction is itself rounded."""
        slack = 1.5 * self.allowed + 1e-3 * abs(self.got - self.expected)
        return np.asarray((abs(predicted - self.got) <= slack).all(axis=-1))

    def at(self, rows: Ints | Bools) -> "Trials":
        return Trials._make(part[rows] for part in self)

    def worst(self, count: int) -> "Trials":
        return self.at(np.argsort(-self.excess, kind="stable")[:count])

    def plus(self, other: "Trials") -> "Trials":
        return Trials._make(np.concatenate(parts) for parts in zip(self, other))


@dataclass(frozen=True)
class ModelAndCopy:
    original: Original
    copy: Callable[[Floats], object]
    rows: Rows | None
    types: ColumnTypes
    tolerance: Tolerance = _UNTIL_KNOWN

    def _table(self, queries: Floats) -> object:
        return queries if self.rows is None else self.rows.for_model(queries)

    def expected(self, queries: Floats, predict: Predict | None = None) -> Floats:
        """The model's answers. The copy is not asked."""
        return self.original.answers(self._table(queries), predict)

    def taken(self, queries: Floats) -> Bools:
        """Which queries the model answers. A batch that it refuses is halved, and tried again."""
        found, refusals = np.zeros(len(queries), dtype=bool), 0
        waiting = list(batches(*queries.shape))
        for rows in waiting:
            try:
                self.expected(queries[rows])
                found[rows] = True
            except ModelFailed:
                refusals += 1
                if len(rows) > 1 and refusals < _MOST_REFUSALS:
                    waiting += np.array_split(rows, 2)
        return found

    def takes(self, start: Floats, columns: Bools, cells: Floats | float) -> Bools:
        """In which of these columns the model takes that column's cell, in place of `start`'s."""
        found, full = columns.copy(), np.where(columns, cells, start)
        if not self.taken(full[None])[0]:
            own = np.flatnonzero(columns)
            found[own] = self.taken(with_cells(np.tile(start, (len(own), 1)), own, full[own]))
        return found

    def ask(self, queries: Floats, alone: bool = False) -> Trials:
        """Ask both. `alone` hands a single query to the copy as a batch of one."""
        original, expected = self.original, self.expected(queries)
        count, width = expected.shape
        # With more queries than anything else, the axis that runs over them is plain to see.
        size = 1 if alone else max(count, width + 1, _FEWEST)
        labels, given = without_labels(self.copy(queries[np.arange(size) % count]), size, width)
        if original.gives_labels:
            given = given if labels is None else labels
            labels = as_labels(given, size) if original.classes else None
        got = original.numbers(given, size)[:count]
        if labels is not None and (width, got.shape[1]) == (1, 2) and not original.classes:
            got = got[:, 1:]  # A bare booster gives only the second class's probability.
        if got.shape != expected.shape:
            due = f"the model's {original.method} gives {width}"
            raise Unanswered(f"the copy gave {got.shape[1]} numbers for each query, where {due}")
        allowed = self.tolerance.allowed(queries, expected, got)
        trials = Trials(
            queries, expected, got, allowed, np.full((count, 2), None), np.zeros(count, bool)
        )
        if labels is not None and (original.label or original.classes):
            self._compare_labels(trials, labels[:count])
        return trials

    def _compare_labels(self, trials: Trials, got: Labels) -> None:
        """Note in `trials` which of the copy's labels are not the model's, and which are ties."""
        original, table = self.original, self._table(trials.queries)
        if original.label:
            own = as_labels(quietly(original.label, table), len(got))
        else:
            own = original.classes[0][trials.expected.argmax(axis=1), None]
        if own.shape != got.shape:
            due = f"the model gives {own.shape[1]}"
            raise Unanswered(f"the copy gave {got.shape[1]} labels for each query, where {due}")
        same = same_labels(own, got)
        if same.all():
            return
        rows = np.flatnonzero(~same.all(axis=1))
        trials.labels[rows] = np.stack([own, got], axis=2)[rows, same[rows].argmin(axis=1)]
        if original.shares and original.classes:
            shares = as_numbers(quietly(original.shares, table), len(got))
            # Each of two probabilities may be off by the tolerance.
            slack = 2 * (trials.allowed[:, :1] if original.gives_shares else OF_PROBABILITIES)
            tied = _leads(own, shares, original, slack) & _leads(got, shares, original, slack)
            trials.tied[rows] = (tied | same)[rows].all(axis=1)
        if original.gives_labels:  # Its numbers are the labels again, and would hide the tie.
            trials.got[trials.tied] = trials.expected[trials.tied]


def _leads(labels: Labels, shares: Floats, original: Original, slack: Floats | float) -> Bools:
    """For each query and output, whether that label's class is the likeliest, within the slack."""
    if shares.shape == labels.shape:  # Each output has two classes, and one probability.
        return abs(2 * shares - 1) <= slack
    blocks = np.split(shares, np.cumsum([len(own) for own in original.classes])[:-1], axis=1)
    found = []
    for label, block, classes in zip(labels.T, blocks, original.classes):
        own = (same_labels(label[:, None], classes) * block[:, : len(classes)]).max(axis=1)
        found.append(block.max(axis=1) - own)
    return np.column_stack(found) <= slack
