"""Comparing a model that can be read with its copy, at every node.

Each leaf gets a query that ends in it. Each split gets queries that reach it with a value on its
threshold and beside it, with a gap, with each category, and with odd numbers. A node counts as
checked if a fault there would have moved the answer to one of its queries.

All of that rests on the reading, so a sample of what was asked is kept, and `proof` holds the trees
to it before any verdict is given.
"""

from dataclasses import replace
from typing import Final

import numpy as np

from .arrays import BATCH_CELLS, Floats, Ints, Marks, batches, with_cells
from .differences import CopyComparison
from .explaining.causes import Causes
from .explaining.verdict import Explainer
from .models import ParsedModel, Unreadable
from .pair import ModelAndCopy
from .proof import prove, scattered
from .queries.building import QueryBuilder
from .queries.columns import Columns
from .queries.edges import Edges, edges, neighbours
from .queries.reaching import Paths
from .tally import Options, Tally
from .tolerance import tolerance_for

_STARTS: Final = 4096
"""Enough for a model with 1% positives to be unsure of some dozens."""
_SAMPLE: Final = 512
"""Starting points, and as many leaves' queries, that a theory of a fault has to fit."""
_PROOF_WALKS: Final = 2**21
"""A proof walks about so many trees, in a second. For a small model that covers all queries."""
_LEAST_CHECKED: Final = 0.5
"""With a smaller share of its nodes checked, a fault would more likely be missed than found."""


def _starts(pair: ModelAndCopy, columns: Columns) -> Floats:
    """Plain queries to start from: some of the real rows, and random ones."""
    forest, rng = columns.forest, np.random.default_rng(0)
    count = max(32, min(_STARTS, 8 * len(forest), 4 * BATCH_CELLS // forest.width))
    drawn = columns.drawn(rng, count)
    if pair.rows is None:
        return drawn
    real = pair.rows.sample[:count]
    return rng.permutation(np.concatenate([columns.plain(real), drawn]))


class Comparer:
    """One comparison. Making it proves the reading on a few queries, before the copy is asked."""

    def __init__(self, pair: ModelAndCopy, parsed: ParsedModel, options: Options) -> None:
        self.parsed, self.forest = parsed, parsed.forest
        columns = Columns(parsed, pair.types, pair.rows)
        starts = _starts(pair, columns)
        # So many queries can be walked through every tree, and be kept in memory.
        most = _PROOF_WALKS // max(len(self.forest.roots), self.forest.width // 2)
        others = scattered(columns, few := starts[: 32 + most // 8])
        prove(pair, parsed, np.concatenate([few, others[pair.taken(others)]]))
        allowed = tolerance_for(
            pair.original, starts[:128], pair.expected(starts[:128]), options.tolerance
        )
        self.pair = pair = replace(pair, tolerance=allowed)
        self.causes = Causes(pair, columns)
        self.tally = tally = Tally(pair, self.causes.sort, options, starts)
        unseen = tally.allowing("unseen", columns.is_categorical, columns.unseen, options.unseen)
        self.paths = Paths(columns, tally.gaps, unseen, options.rounding)
        self.builder = QueryBuilder(pair, self.paths, parsed.link, starts)
        self.checked = np.zeros(len(self.forest), dtype=bool)
        self.sample = [starts[:_SAMPLE]]
        self.leaves = np.flatnonzero(self.paths.reached & ~self.forest.is_split)
        self.edges = list(edges(self.paths, options.gaps))
        self._work = len(self.leaves) + sum(map(_work_of, self.edges))
        self._done = 0.0
        self._to_prove = [few]
        self._stride = 1 + self._work // (most + 1)
        if pair.rows:
            real = pair.rows.sample[: len(few)]
            self._to_prove.append(real[pair.taken(real)])

    def _ask(self, queries: Floats, built_for: str) -> None:
        self._to_prove.append(queries[:: self._stride].copy())
        self.tally.ask(queries, built_for)

    def _advance(self, work: float) -> None:
        self._done += work
        self.tally.options.progress(self._done / self._work)

    def _batches(self, count: int) -> list[Ints]:
        """Small enough for progress to be shown."""
        return list(batches(count, max(self.forest.width, 128)))

    def _ask_leaves(self) -> None:
        for rows in self._batches(len(self.leaves)):
            queries, tells = self.builder.build(self.leaves[rows])
            self.checked[self.leaves[rows]] = tells
            self._ask(queries, "plain")
            self.sample.append(queries[:: 1 + len(self.leaves) // _SAMPLE])
            self._advance(len(rows))

    def _ask_edges(self, part: Edges) -> None:
        queries, tells = self.builder.build(part.splits, part.cells)
        self.checked[part.splits[tells]] = True
        self._ask(queries, part.built_for)
        if part.built_for == "threshold":
            for rows, cells in neighbours(self.paths, part.splits):
                columns = self.forest.column[part.splits[rows]]
                self._ask(with_cells(queries[rows], columns, cells), "rounding")
        self._advance(_work_of(part))

    def _at_splits(self, columns: Ints) -> Floats:
        """For each of these columns, an unsure query that comes to one of the splits on it."""
        splits = np.append(self.forest.splits[self.paths.reached[self.forest.splits]], 0)
        by_column = Marks(self.forest.column[splits], splits)
        first, counts = by_column.spans(columns)
        picked = first + (self.builder.rng.random(len(columns)) * counts).astype(int)
        return self.builder.unsure(by_column.values[picked % len(by_column.values)].astype(int))

    def comparison(self) -> CopyComparison:
        """Raises `Unreadable` if the model was misread, or too little of it could be checked."""
        tally, nodes, split_count = self.tally, len(self.forest), len(self.forest.splits)
        tally.ask_rows()
        tally.ask(tally.starts, "plain")
        gapped = tally.ask_cells("gap", tally.gaps, np.nan)
        self._to_prove.append(gapped[: len(self._to_prove[0])])
        self._ask_leaves()
        for built_for, splits, cells in self.edges:
            for rows in self._batches(len(splits)):
                self._ask_edges(Edges(built_for, splits[rows], cells[rows]))
        columns = self.paths.columns
        tally.ask_cells("unseen", self.paths.unseen, columns.unseen)
        tally.ask_odd_numbers(columns.all[~columns.is_categorical], columns.ranges, self._at_splits)
        tally.ask_alone(gapped)
        witnesses = (trials.queries for trials in tally.witnesses.values())
        prove(self.pair, self.parsed, np.concatenate([*self._to_prove, *witnesses]))
        checked = int(self.checked.sum())
        # A difference that was seen is true however little else was checked. And a model without
        # splits has only one answer, which was compared.
        if checked < _LEAST_CHECKED * nodes and not tally.causes and split_count:
            raise Unreadable(f"a fault would show at only {checked:,} of its {nodes:,} nodes")
        sample = np.concatenate(self.sample)
        explainer = Explainer(tally, self.causes, self.builder, sample)
        found = tally.comparison(explainer.differences())
        reached = int(self.paths.reached.sum())
        return replace(found, nodes=nodes, reached=reached, checked=checked, splits=split_count)


def _work_of(part: Edges) -> int:
    """About how many queries these take: a threshold is asked with its neighbours."""
    return len(part.splits) * (4 if part.built_for == "threshold" else 1)
