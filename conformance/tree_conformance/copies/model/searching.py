"""Comparing a model that cannot be read with its copy: on real rows, and where its answer jumps.

`queries/jumps` finds the jumps, and both sides of each are asked. So are real rows with one cell
changed: to another row's, a gap, an unseen category, or an odd number. A search cannot know what it
did not find, so it claims no coverage. It refuses only if it saw the model give a single answer.
"""

from dataclasses import replace
from typing import Final

import numpy as np

from .arrays import Bools, Floats, Ints, Marks, batches, in_float32
from .differences import CopyComparison, Difference
from .explaining.reasons import usual_reason
from .links import IDENTITY, SOFTMAX
from .models import Unusable
from .pair import ModelAndCopy, Trials
from .queries.extremes import MARKERS, Ranges
from .queries.jumps import JumpFinder, Jumps
from .rows import Rows
from .tally import Options, Tally
from .tolerance import tolerance_for

_TRIES: Final = 8192
"""Each takes up to 64 answers of the model, so this keeps a search to some seconds."""
_BEYOND: Final = 3
"""So many times its reach away from a jump, rounding explains nothing."""


def _starts(rows: Rows, gaps: Bools) -> Floats:
    """Real rows in random order, with gaps only in the columns that may hold one."""
    starts = rows.sample
    if not len(starts := starts[~(np.isnan(starts) & ~gaps).any(axis=1)]):
        raise Unusable("every row has a gap where none is to be sent: give some without")
    return starts


def _weights(answers: Floats) -> Floats:
    """Each row's chance to be tried. Unusual answers get half, as most rows may lie on a flat."""
    unusual = abs(answers - np.median(answers, axis=0)).max(axis=1)
    weights: Floats = unusual + (unusual.mean() or 1)
    return weights / float(weights.sum())


class Searcher:
    def __init__(self, pair: ModelAndCopy, rows: Rows, options: Options) -> None:
        starts = _starts(rows, pair.types.gaps & options.gaps)
        answers = pair.expected(starts)
        allowed = tolerance_for(pair.original, starts, answers, options.tolerance)
        self.pair = replace(pair, tolerance=allowed)
        self.rows = rows
        self.weights = _weights(answers)
        self.finder = finder = JumpFinder(self.pair, rows, starts)
        self.types = pair.types
        self.tally = tally = Tally(self.pair, self._sort, options, starts)
        self.unseen = np.array([len(rows.categories.get(j, ())) for j in finder.all], dtype=float)
        self.takes_unseen = tally.allowing(
            "unseen", ~finder.is_numeric, self.unseen, options.unseen
        )
        self.ranges = Ranges(starts)
        is_marker = np.isin(starts, MARKERS)
        self._markers = Marks(np.nonzero(is_marker)[1], starts[is_marker])
        """Those that real rows hold, and that are ordinary values in their columns."""
        self._may_round = True
        self._varies = bool((abs(answers - answers[0]) > allowed.usual(answers)).any())

    def _filled(self, queries: Floats, odd: Bools) -> Floats:
        """The queries, with the first known value of each column in place of the odd cells."""
        starts = self.finder.starts
        usual = starts[np.argmin(np.isnan(starts), axis=0), self.finder.all]
        return np.where(odd, usual, queries)

    def _by_rounding(self, queries: Floats) -> Bools:
        """Which queries lie near a jump, and are answered alike once moved away to either side."""
        finder = self.finder
        found: Bools = np.asarray(finder.near_found(queries).any(axis=1))
        if not found.all():
            found[~found] = finder.near(queries[~found])
        for reaches in (-_BEYOND, _BEYOND):
            if found.any():
                own = queries[found]
                away = self.types.moved(finder.all, own, finder.nudged(own, reaches))
                alike = ~self.pair.ask(away).differs
                if not alike.all():
                    alike[~alike] = finder.near(away[~alike])
                found[found] = alike
        return found

    def _odd_cells(self, cause: str, queries: Floats) -> Bools:
        """The cells that could be to blame under this cause."""
        columns, is_number = self.finder.all, self.finder.is_continuous
        if cause == "extreme":
            return is_number & self.ranges.is_far(columns, queries)
        if cause == "marker":
            return is_number & np.isin(queries, MARKERS) & ~self._markers.has(columns, queries)
        return np.isnan(queries) if cause == "gap" else self.takes_unseen & (queries >= self.unseen)

    def _sort(self, trials: Trials) -> dict[str, Trials]:
        """Odd cells are to blame if the copy agrees without them. Else the query loses them."""
        rounding = self._by_rounding(trials.queries) & self._may_round
        found = {"rounding": trials.at(rounding)}
        trials = trials.at(~rounding)
        for cause in ("extreme", "marker", "unseen", "gap"):
            odd = self._odd_cells(cause, trials.queries)
            rows: Bools = np.asarray(odd.any(axis=1))
            if rows.any():
                filled = self.pair.ask(self._filled(trials.queries, odd)[rows])
                blamed = ~filled.differs | self._by_rounding(filled.queries)
                found[cause] = trials.at(rows).at(blamed)
                trials = trials.at(~rows).plus(filled.at(~blamed))
        return found | {"plain": trials}

    def _unusual(self, columns: Ints) -> Floats:
        """As many real rows as there are columns, picked by their weights."""
        return self.finder.rng.choice(self.finder.starts, len(columns), p=self.weights)

    def _ask_around(self, jumps: Jumps) -> None:
        self.tally.ask(jumps.given(jumps.low), "threshold")
        self.tally.ask(jumps.given(jumps.high), "threshold")
        jumps = jumps.at(~self.types.whole[jumps.columns])
        for cells in in_float32(jumps.low):
            self.tally.ask(jumps.given(cells), "rounding")
        reach = _BEYOND * self.finder.reach(jumps.columns, jumps.low)
        for cells in (jumps.low - 2 * reach, jumps.high + 2 * reach):
            self.tally.ask(jumps.given(self.types.held(jumps.columns, cells)), "plain")

    def _difference(self, cause: str) -> Difference:
        witnesses = self.tally.witnesses[cause]
        difference = self.tally.difference(cause, witnesses)
        if cause != "plain" or self.pair.original.gives_labels:
            return difference
        starts = self.finder.starts[:1024]
        trials = self.pair.ask(self._filled(starts, np.isnan(starts)))
        trials = trials.at(~self.finder.near(trials.queries)).plus(witnesses)
        link = SOFTMAX if self.pair.original.gives_shares else IDENTITY
        return replace(difference, reason=usual_reason(self.pair, trials, link))

    def comparison(self) -> CopyComparison:
        tally, finder = self.tally, self.finder
        count = min(_TRIES, 8 * self.rows.count * self.rows.width)
        found: list[Jumps] = []
        parts = list(batches(count, max(self.rows.width, 512)))
        # All are found before any is asked: a query's cause depends on what the search learns.
        tries = [finder.tries(self.weights, len(part)) for part in parts]
        for part in tries:
            finder.note_spikes(part)
        for done, part in enumerate(tries, 1):
            found.append(finder.narrowed(part))
            tally.options.progress(0.7 * done / len(parts))
        tally.ask_rows()
        for done, (part, jumps) in enumerate(zip(tries, found), 1):
            known = part.at(~np.isnan(part.low))
            tally.ask(np.concatenate([known.given(known.low), known.given(known.high)]), "plain")
            self._ask_around(jumps)
            tally.options.progress(0.7 + 0.3 * done / len(parts))
        # Among whole numbers nearly every query may lie on a jump. If the copy has not differed at
        # any so far, that must not excuse what it does with the odd cells that come now.
        self._may_round = tally.counts["rounding"] > 0
        tally.ask_cells("unseen", self.takes_unseen, self.unseen)
        tally.ask_odd_numbers(finder.all[finder.is_continuous], self.ranges, self._unusual)
        tally.ask_alone(tally.ask_cells("gap", tally.gaps, np.nan))
        if not (self._varies or tally.causes):
            raise Unusable("the model answers all the rows alike, so a search has nothing to go by")
        tally.notes.insert(0, f"compared with the model's {self.pair.original.method}")
        # A copy that is wrong on plain values is wrong on others for the same reason.
        causes = ["plain"] if "plain" in tally.causes else tally.causes
        differences = list(map(self._difference, causes))
        return replace(tally.comparison(differences), jumps=len(finder.found.values))
