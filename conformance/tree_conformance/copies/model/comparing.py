"""Comparing a model that can be read with its copy, at every node."""

from dataclasses import replace
from typing import Final

import numpy as np

from .arrays import BATCH_CELLS, Floats, Ints, batches, with_cells
from .differences import CopyComparison
from .explaining.causes import Causes
from .explaining.verdict import Explainer
from .links import IDENTITY
from .models import Inside
from .pair import ModelAndCopy
from .queries.columns import Columns
from .queries.edges import Edges, edges, neighbours
from .queries.reaching import Paths
from .queries.steering import Steering
from .tally import Options, Tally
from .tolerance import tolerance_for

_STARTS: Final = 4096
_SAMPLE: Final = 512
_UNFOLLOWED: Final = "no node counts as checked, since the answers do not follow the trees' sum"


def _starts(pair: ModelAndCopy, columns: Columns) -> Floats:
    """Plain queries to start from: some of the real rows, and random ones."""
    forest, rng = columns.forest, np.random.default_rng(0)
    count = max(32, min(_STARTS, 8 * len(forest), 4 * BATCH_CELLS // forest.width))
    drawn = columns.drawn(rng, count)
    if pair.rows is None:
        return drawn
    real = pair.rows.take(rng.permutation(pair.rows.count)[:count])
    return rng.permutation(np.concatenate([columns.plain(real), drawn]))


def _follows(inside: Inside, queries: Floats, expected: Floats) -> bool:
    if inside.link is None or expected.shape[1] != inside.forest.outputs:
        return False
    return not inside.astray(queries, expected).any()


def _prepared(
    pair: ModelAndCopy, inside: Inside, queries: Floats, given: float | None
) -> ModelAndCopy:
    """With its tolerance, and without its link if that does not hold."""
    original, expected = pair.original, pair.expected(queries)
    if not _follows(inside, queries, expected):
        inside = replace(inside, link=None)
        original = replace(original, inside=inside, notes=(*original.notes, _UNFOLLOWED))
    allowed = tolerance_for(original, queries, expected, given)
    return replace(pair, original=original, tolerance=allowed)


def _paths(pair: ModelAndCopy, columns: Columns, options: Options) -> Paths:
    """A model is sent only what it takes."""
    gaps = np.where(columns.is_used, np.nan, columns.usual)[None]
    if not columns.is_used.any():
        gaps[:] = np.nan
    unseen = np.where(columns.is_categorical, columns.unseen, columns.usual)[None]
    takes_unseen = options.unseen and columns.is_categorical.any() and pair.takes(unseen)
    return Paths(columns, options.gaps and pair.takes(gaps), bool(takes_unseen), options.rounding)


class _Comparer:
    def __init__(self, pair: ModelAndCopy, inside: Inside, options: Options) -> None:
        columns = Columns(inside)
        starts = _starts(pair, columns)
        pair = _prepared(pair, inside, starts[:128], options.tolerance)
        self.inside = pair.original.inside or inside
        self.forest = inside.forest
        self.paths = _paths(pair, columns, options)
        self.steering = Steering(pair, self.paths, self.inside.link or IDENTITY, starts)
        self.causes = Causes(pair, columns)
        self.tally = Tally(pair, self.causes.sort, options)
        self.checked = np.zeros(len(self.forest), dtype=bool)
        self.sample = [starts[:_SAMPLE]]
        self.leaves = np.flatnonzero(self.paths.reached & ~self.forest.is_split)
        self.edges = list(edges(self.paths))
        self._work = len(self.leaves) + sum(map(_work_of, self.edges))
        self._done = 0.0

    def _advance(self, work: float) -> None:
        self._done += work
        self.tally.options.progress(self._done / self._work)

    def _batches(self, count: int) -> list[Ints]:
        """Small enough for progress to be shown."""
        return list(batches(count, max(self.forest.width, 128)))

    def _ask_leaves(self) -> None:
        for rows in self._batches(len(self.leaves)):
            queries, tells = self.steering.steer(self.leaves[rows])
            self.checked[self.leaves[rows]] = tells
            self.tally.ask(queries, "plain")
            self.sample.append(queries[:: 1 + len(self.leaves) // _SAMPLE])
            self._advance(len(rows))

    def _ask_edges(self, part: Edges) -> None:
        queries, tells = self.steering.steer(part.splits, part.cells)
        self.checked[part.splits[tells]] = True
        self.tally.ask(queries, part.built_for)
        if part.built_for == "threshold":
            for rows, cells in neighbours(self.paths, part.splits):
                columns = self.forest.column[part.splits[rows]]
                self.tally.ask(with_cells(queries[rows], columns, cells), "rounding")
        self._advance(_work_of(part))

    def comparison(self) -> CopyComparison:
        tally, starts = self.tally, self.steering.starts
        tally.ask_rows()
        tally.ask(starts, "plain")
        if self.paths.gaps:
            emptied = self.steering.rng.random(starts.shape) < 0.2
            tally.ask(np.where(emptied, np.nan, starts)[emptied.any(axis=1)], "gap")
        self._ask_leaves()
        for built_for, splits, cells in self.edges:
            for rows in self._batches(len(splits)):
                self._ask_edges(Edges(built_for, splits[rows], cells[rows]))
        sample = np.concatenate(self.sample)
        explainer = Explainer(tally, self.causes, self.steering, self.inside, sample)
        return replace(
            tally.comparison(explainer.differences()),
            nodes=len(self.forest),
            reached=int(self.paths.reached.sum()),
            checked=int(self.checked.sum()) if self.inside.link else 0,
        )


def _work_of(part: Edges) -> int:
    """A threshold is asked with its neighbours."""
    return len(part.splits) * (4 if part.built_for == "threshold" else 1)


def compare(pair: ModelAndCopy, inside: Inside, options: Options) -> CopyComparison:
    return _Comparer(pair, inside, options).comparison()
