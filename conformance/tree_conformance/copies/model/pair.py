"""A model and its copy, asked the same queries."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from .aliases import Predict
from .answers import Labels, Misshapen, as_numbers, without_labels
from .arrays import Bools, Floats, Ints
from .models import ModelFailed, Original, quietly
from .rows import Rows
from .tolerance import OF_PROBABILITIES, Tolerance

_FEWEST: Final = 3
_UNTIL_KNOWN: Final = Tolerance(OF_PROBABILITIES)


class Trials(NamedTuple):
    """Queries, with the model's answers and the copy's."""

    queries: Floats
    expected: Floats
    got: Floats
    allowed: Floats
    labels: Labels
    """For each, the model's label and the copy's if they differ, else twice None."""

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
    rows: Rows | None = None
    tolerance: Tolerance = _UNTIL_KNOWN

    def _table(self, queries: Floats) -> object:
        return queries if self.rows is None else self.rows.for_model(queries)

    def expected(self, queries: Floats, predict: Predict | None = None) -> Floats:
        return self.original.answers(self._table(queries), predict)

    def takes(self, queries: Floats) -> bool:
        """Whether the model answers these."""
        try:
            self.expected(queries)
        except ModelFailed:
            return False
        return True

    def ask(self, queries: Floats) -> Trials:
        expected = self.expected(queries)
        count, width = expected.shape
        # With more queries than anything else, the axis that runs over them is plain to see.
        sent = queries[np.arange(max(count, width + 1, _FEWEST)) % count]
        labels, given = without_labels(self.copy(sent), len(sent))
        got = self.original.completed(as_numbers(given, len(sent), self.original.classes))[:count]
        if got.shape != expected.shape:
            due = f"the model gives {width} numbers for each query"
            raise Misshapen(f"the copy gave answers of shape {got.shape}, where {due}")
        allowed = self.tolerance.allowed(queries, expected, got)
        trials = Trials(queries, expected, got, allowed, np.full((count, 2), None))
        if labels is not None:
            self._compare_labels(trials, labels[:count])
        return trials

    def _compare_labels(self, trials: Trials, got: Labels) -> None:
        """Not where the answers differ anyway, or leave the label to a tie."""
        original, expected = self.original, trials.expected
        if original.label is not None:
            own = np.asarray(quietly(original.label, self._table(trials.queries)), object).ravel()
        elif original.classes is not None:
            own = np.array(original.classes, dtype=object)[expected.argmax(axis=1)]
        else:
            return
        if expected.shape[1] > 1:
            lead = np.diff(np.sort(expected)[:, -2:])[:, 0]
        else:
            lead = abs(expected[:, 0])
        wrong = (own != got) & (own.astype(str) != got.astype(str))
        wrong &= (lead > 2 * trials.allowed.max(axis=1)) & ~trials.differs
        trials.labels[wrong] = np.column_stack([own, got])[wrong]
