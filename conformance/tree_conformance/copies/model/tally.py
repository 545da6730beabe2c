"""Asking queries, and keeping count of those that differ, by cause."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

import numpy as np

from .arrays import Floats, batches
from .differences import CAUSES, CopyComparison, Difference
from .pair import ModelAndCopy, Trials
from .wording import written

Sorter = Callable[[Trials], dict[str, Trials]]
"""Sorts queries that differ by cause. It may make them plainer, as long as they still differ."""

_WITNESSES: Final = 64


@dataclass(frozen=True)
class Options:
    """`check_copy` says what these mean."""

    gaps: bool = True
    rounding: bool = True
    unseen: bool = True
    tolerance: float | None = None
    progress: Callable[[float], None] = lambda share: None

    def accepts(self, cause: str) -> bool:
        return not {"rounding": self.rounding, "unseen": self.unseen}.get(cause, True)


class Tally:
    def __init__(self, pair: ModelAndCopy, sort: Sorter, options: Options) -> None:
        self.pair = pair
        self.sort = sort
        self.options = options
        self.asked = dict.fromkeys(("plain", "gap", "unseen", "threshold", "rounding"), 0)
        self.counts: Counter[str] = Counter()
        self.witnesses: dict[str, Trials] = {}
        """By cause that is not accepted, the queries that differ most."""
        self.notes = list(pair.original.notes)

    def ask(self, queries: Floats, built_for: str) -> None:
        self.asked[built_for] += len(queries)
        for rows in batches(*queries.shape):
            trials = self.pair.ask(queries[rows])
            self._keep("label", trials.at(trials.mislabelled))
            if (differs := trials.differs).any():
                for cause, own in self.sort(trials.at(differs)).items():
                    self._keep(cause, own)

    def _keep(self, cause: str, trials: Trials) -> None:
        self.counts[cause] += len(trials.queries)
        if not len(trials.queries) or self.options.accepts(cause):
            return
        if cause in self.witnesses:
            trials = self.witnesses[cause].plus(trials)
        gaps = np.isnan(trials.queries).sum(axis=1)
        self.witnesses[cause] = trials.at(np.lexsort((-trials.excess, gaps))[:_WITNESSES])

    def ask_rows(self) -> None:
        """Without gaps, the rows that have some are left out."""
        if (rows := self.pair.rows) is None:
            return
        before, count = self.counts.total(), 0
        for positions in batches(rows.count, rows.width):
            queries = rows.take(positions)
            if not self.options.gaps:
                queries = queries[~np.isnan(queries).any(axis=1)]
            self.ask(queries, "plain")
            count += len(queries)
        differing = self.counts.total() - before
        self.notes.append(f"of {count:,} given rows, {differing:,} are answered differently")

    def difference(self, cause: str, example: Trials) -> Difference:
        """With the first of these queries as its example."""
        original, rows, query = self.pair.original, self.pair.rows, example.queries[0]
        names, categories = original.names, original.inside.categories if original.inside else {}
        if rows is not None and rows.is_frame:
            names, categories = rows.names, rows.categories
        own, other = example.labels[0]
        return Difference(
            cause,
            self.counts[cause],
            [None if np.isnan(cell) else cell for cell in query.tolist()],
            written(query, names, categories),
            example.expected[0].tolist(),
            example.got[0].tolist(),
            reason=f"the copy says {other}, and the model {own}" if cause == "label" else None,
        )

    @property
    def causes(self) -> list[str]:
        return [cause for cause in CAUSES if cause in self.witnesses]

    def comparison(self, differences: list[Difference]) -> CopyComparison:
        accepted = [
            f"accepted: {count:,} queries differ with {CAUSES[cause]}"
            for cause, count in self.counts.items()
            if count and self.options.accepts(cause)
        ]
        differing = sum(self.counts[cause] for cause in self.causes)
        return CopyComparison(self.asked, differing, differences, notes=[*self.notes, *accepted])
