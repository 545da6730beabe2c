"""Asking queries, and keeping count of those that differ, by cause.

What is asked alike of a model that is read and of one that is searched is here too: the real rows,
gaps, unseen categories, odd numbers, and queries on their own. None of these is sent where the
copy's types cannot hold it, or the model refuses it.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Final

import numpy as np

from .answers import Unanswered
from .arrays import Bools, Floats, Ints, batches, with_cells
from .differences import CAUSES, CopyComparison, Difference
from .methods import by_other_methods
from .models import ModelFailed, Unusable
from .pair import ModelAndCopy, Trials
from .queries.extremes import Ranges, odd_numbers
from .tolerance import tolerance_for
from .wording import written

Sorter = Callable[[Trials], dict[str, Trials]]
"""Sorts queries that differ by cause. It may make them plainer, as long as they still differ."""

_WITNESSES: Final = 64
"""The queries kept for each cause. A wrong theory of a fault seldom fits so many."""
_MOST_ROUNDED: Final = 0.05
"""Few real rows lie within rounding of a threshold by chance. If more than this share differ, the
thresholds lie on the data's own values, and the copy is wrong in everyday use."""
_ALONE: Final = 16
"""Queries that are asked on their own. Each costs a call, and a runtime's path for one row that is
wrong at all is wrong on most."""
_REPEATS: Final = 8
"""Queries for each odd number in each column. A misreading shows in about every other one."""
_FEWEST_STARTS: Final = 256
"""Fewer starting points are used several times over, with other cells changed each time."""
_MOST_NAMED: Final = 12
"""Columns in one line of the summary."""


@dataclass(frozen=True)
class Options:
    """`check_copy` says what these mean."""

    gaps: bool = True
    rounding: bool = True
    unseen: bool = True
    tolerance: float | None = None
    ties: bool = True
    extremes: bool = True
    method: str | None = None
    search: bool = True
    """Whether a model that cannot be read is searched. Otherwise it is refused."""
    progress: Callable[[float], None] = lambda share: None


class Tally:
    def __init__(self, pair: ModelAndCopy, sort: Sorter, options: Options, starts: Floats) -> None:
        """`starts` are ordinary queries, which the model answers."""
        self.pair = pair
        self.sort = sort
        self.options = options
        self.starts = starts
        self.asked = dict.fromkeys(("plain", "gap", "unseen", "threshold", "rounding"), 0)
        self.counts: Counter[str] = Counter()
        self.witnesses: dict[str, Trials] = {}
        """By cause, the queries that differ most."""
        minded = {"rounding": options.rounding, "unseen": options.unseen, "tie": options.ties}
        self.accepted = {cause for cause, minds in minded.items() if not minds}
        parsed, rows = pair.original.parsed, pair.rows
        self.notes = list(parsed.notes if parsed else ())
        # A frame names the columns and the categories. Without one, the model may.
        namer = rows if rows and rows.is_frame else parsed
        self._names = namer.names if namer else None
        self._categories = namer.categories if namer else {}
        self.gaps = self.allowing("gap", pair.types.gaps, np.nan, options.gaps)
        """The columns that are sent gaps."""

    def allowing(self, cause: str, columns: Bools, cells: Floats | float, wanted: bool) -> Bools:
        """In which of these columns the model takes that column's cell. The others are named."""
        taken = self.pair.takes(self.starts[0], columns & wanted, cells)
        left = np.flatnonzero(~taken & (columns | (cause == "gap"))).tolist()
        if wanted and left:
            names = [f"column {j}" if self._names is None else self._names[j] for j in left]
            more = f" and {len(left) - _MOST_NAMED:,} more" if len(left) > _MOST_NAMED else ""
            self.notes.append(f"never sent {CAUSES[cause]}: {', '.join(names[:_MOST_NAMED])}{more}")
        return taken

    def _trials(self, queries: Floats, built_for: str) -> Trials:
        try:
            trials = self.pair.ask(queries, alone=built_for == "batch")
        except Unanswered as error:
            if built_for == "plain":
                error.args += self._suggestions()
            else:
                error.cause = built_for
                error.args = (f"{error}, when sent {CAUSES[built_for]}",)
            raise
        self.asked[built_for] = self.asked.get(built_for, 0) + len(queries)
        return trials

    def ask(self, queries: Floats, built_for: str) -> None:
        """Ask both, and count each query that differs under its cause."""
        for rows in batches(*queries.shape):
            trials = self._trials(queries[rows], built_for)
            differs = trials.differs
            self._keep("tie", trials.at(trials.tied & ~differs))
            self._keep("label", trials.at(trials.mislabelled & ~trials.tied & ~differs))
            if differs.any():
                for cause, own in self.sort(trials.at(differs)).items():
                    self._keep(cause, own)

    def _keep(self, cause: str, trials: Trials) -> None:
        self.counts[cause] += len(trials.queries)
        if not len(trials.queries):
            return
        if cause in self.witnesses:
            trials = self.witnesses[cause].plus(trials)
        gaps = np.isnan(trials.queries).sum(axis=1)
        self.witnesses[cause] = trials.at(np.lexsort((-trials.excess, gaps))[:_WITNESSES])

    def ask_rows(self) -> None:
        """Ask the real rows, less those with a gap where none is sent."""
        if (rows := self.pair.rows) is None:
            return
        before, count = self.counts.copy(), 0
        for positions in batches(rows.count, rows.width):
            queries = rows.take(positions)
            queries = queries[~(np.isnan(queries) & ~self.gaps).any(axis=1)]
            self.ask(queries, "plain")
            count += len(queries)
        differing = self.counts - before
        left = f"; {rows.count - count:,} more were left out for a gap" * (count < rows.count)
        self.notes.append(
            f"of {count:,} given rows, {differing.total():,} are answered differently{left}"
        )
        if differing["rounding"] > _MOST_ROUNDED * count:
            self.accepted.discard("rounding")

    def ask_cells(self, cause: str, columns: Bools, cells: Floats | float) -> Floats:
        """Ask the starting points with these cells in a fifth of their places, and return them."""
        starts = np.resize(self.starts, (max(len(self.starts), _FEWEST_STARTS), len(columns)))
        places = columns & (np.random.default_rng(0).random(starts.shape) < 0.2)
        return self.ask_taken(np.where(places, cells, starts)[places.any(axis=1)], cause)

    def ask_taken(self, queries: Floats, built_for: str) -> Floats:
        """Ask those of the queries that the model answers, and return them."""
        self.ask(queries := queries[self.pair.taken(queries)], built_for)
        return queries

    def ask_odd_numbers(
        self, columns: Ints, ranges: Ranges, into: Callable[[Ints], Floats]
    ) -> None:
        """Put markers and far values into these columns. `into` gives a query for each column."""
        width = self.starts.shape[1]
        columns, cells = odd_numbers(columns, width)
        cells = self.pair.types.held(columns, cells)
        far = ranges.is_far(columns, cells)
        kept = self.options.extremes | ~far
        if parsed := self.pair.original.parsed:  # The model's own marker is asked as a gap.
            kept &= ~parsed.forest.is_gap(columns, cells)
        kept &= self.pair.taken(with_cells(self.starts[columns * 0], columns, cells))
        for cause, own in (("marker", kept & ~far), ("extreme", kept & far)):
            pairs = np.flatnonzero(own).repeat(_REPEATS)
            for rows in map(pairs.take, batches(len(pairs), width)):
                self.ask_taken(with_cells(into(columns[rows]), columns[rows], cells[rows]), cause)

    def ask_alone(self, gapped: Floats) -> None:
        """Ask some queries on their own, of those that the copy answers rightly in a batch."""
        trials = self.pair.ask(np.concatenate([self.starts[: _ALONE // 2], gapped[: _ALONE // 2]]))
        for query in trials.queries[~trials.differs & ~trials.mislabelled]:
            alone = self._trials(query[None], "batch")
            if alone.differs[0] or alone.mislabelled[0]:
                self._keep("tie" if alone.tied[0] and not alone.differs[0] else "batch", alone)

    def _suggestions(self) -> tuple[str, ...]:
        """The model's other methods that the copy fits, on nearly all of some starting points."""
        queries, found = self.starts[:256], []
        for other in by_other_methods(self.pair.original):
            with suppress(Unanswered, ModelFailed, Unusable):
                pair = replace(self.pair, original=replace(other, parsed=None))
                allowed = tolerance_for(pair.original, queries, pair.expected(queries), None)
                if replace(pair, tolerance=allowed).ask(queries).differs.mean() <= _MOST_ROUNDED:
                    found.append(f'the copy fits method="{other.method}"; give that if it is meant')
        return tuple(found)

    def difference(self, cause: str, example: Trials) -> Difference:
        """The difference for one cause, with the first of these queries as its example."""
        query = example.queries[0]
        own, other = example.labels[0]
        by_label = example.mislabelled[0] and (
            self.pair.original.gives_labels or not example.differs[0]
        )
        return Difference(
            cause,
            self.counts[cause],
            [None if np.isnan(cell) else cell for cell in query.tolist()],
            written(query, self._names, self._categories),
            example.expected[0].tolist(),
            example.got[0].tolist(),
            reason=f"the copy says {other}, and the model {own}" if by_label else None,
        )

    @property
    def causes(self) -> list[str]:
        """Those that were found and are not accepted."""
        return [cause for cause in CAUSES if cause in self.witnesses.keys() - self.accepted]

    def comparison(self, differences: list[Difference]) -> CopyComparison:
        accepted = [
            f"accepted: {count:,} queries differ with {CAUSES[cause]}"
            for cause, count in self.counts.items()
            if count and cause in self.accepted
        ]
        differing = sum(self.counts[cause] for cause in self.causes)
        notes = [*self.notes, *accepted, *(self._suggestions() if "plain" in self.causes else ())]
        return CopyComparison(self.asked, differing, differences, notes=notes)
