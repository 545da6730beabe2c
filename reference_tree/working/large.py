"""A node of a table that is too large for the literal search.

The fast engine finds the node's rows and picks the candidates worth showing. The literal functions
still score those.
"""

from collections.abc import Iterable
from fractions import Fraction

from ..arithmetic import total
from ..fast import preparation, surrogates
from ..fast.grow import steps
from ..fast.highlights import Highlights, Weighed
from ..fast.parts import least_reaching
from ..fast.search import best_division, best_places, split_at
from ..gain import score
from ..missing.surrogates import StandIn
from ..sample import Sample, WeightedRow
from ..search import Candidate, admissible, unit
from ..table import Table
from ..thresholds import Split
from ..tree import Options
from .reached import BEST_FEW, Reached, Route


class ReachedQuickly(Reached):
    def __init__(self, given: Table, options: Options, number: int) -> None:
        super().__init__(options, number)
        table, self.fills = preparation.prepared(given, options.missing)
        self.table = table
        routes: dict[int, Route] = {0: ()}
        for step in steps(table, options):
            self.route, self.rule = routes.pop(step.number), step.node.rule
            if step.number == number:
                break
            if rule := self.rule:
                below = enumerate(step.node.children)
                routes |= {child: (*self.route, (rule.split, b)) for b, child in below}
        else:
            raise self._absent(step.number + 1)
        self._rows = rows = step.rows
        self.children = step.node.children
        self.class_weights = rows.weights(rows.class_parts)
        self.sample = Sample(table, tuple(map(self._weighted, sorted(rows.parts))))
        self._least = rows.parts_for(least_reaching(self.limit))
        self._highlights = [
            Highlights(rows, j, options.criterion, self._least) for j in range(len(rows.orders))
        ]

    def _weighted(self, i: int) -> WeightedRow:
        table, weight = self.table, Fraction(self._rows.parts[i], self._rows.denominator)
        return WeightedRow(table.numbers[i], table.rows[i], table.labels[i], weight)

    def _scored(self, attribute: int, cuts: Iterable[int]) -> list[Candidate]:
        return list(map(self._candidate, self._highlights[attribute].weighed(cuts)))

    def _candidate(self, weighed: Weighed) -> Candidate:
        split, branches = weighed
        allowed = admissible(map(total, branches), self.limit)
        return Candidate(split, branches, score(branches, self.weight, self.impurity), allowed)

    def known(self, attribute: int) -> tuple[Fraction, ...]:
        return self._rows.weights(self._rows.tally(self._rows.known(attribute)))

    def count(self, attribute: int) -> int:
        return len(self._highlights[attribute].cuts)

    def listed(self, attribute: int) -> list[Candidate]:
        return self._scored(attribute, self._highlights[attribute].cuts)

    def best_few(self, attribute: int) -> list[Candidate]:
        return self._scored(attribute, self._highlights[attribute].best(BEST_FEW))

    def curve(self, attribute: int, most: int) -> list[Candidate]:
        cuts = self._highlights[attribute]
        return self._scored(attribute, cuts.peaks(most) + cuts.best(BEST_FEW))

    def best_splits(self) -> list[Split]:
        rows = self._rows
        places = best_places(rows, self.options.criterion, self._least)
        return [split_at(rows, j, rows.known(j), position) for j, position in places]

    def stand_ins(self, primary: Split) -> Iterable[StandIn]:
        rows = self._rows
        divided = best_division(rows, self.options.criterion, self._least)
        assert divided is not None
        least = rows.parts_for(least_reaching(2 * unit(self.table)))
        for one in surrogates.imitations(rows, divided, least):
            yield StandIn(one.surrogate, Fraction(one.agreement, rows.denominator))
