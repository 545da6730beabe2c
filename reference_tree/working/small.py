"""A node of a small table, by the literal learner alone."""

from collections import deque
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property

from ..grow import at_max_depth, is_pure
from ..missing import METHODS
from ..missing.surrogates import StandIn, stand_ins
from ..routing import Rule, partition
from ..sample import Sample
from ..search import Candidate, best_split, candidates, tied_best
from ..table import Table
from ..thresholds import Split
from ..tree import Options
from .reached import BEST_FEW, Reached, Route, best_of


class ReachedLiterally(Reached):
    def __init__(self, given: Table, options: Options, number: int) -> None:
        super().__init__(options, number)
        self.table, self.fills = METHODS[options.missing].prepare(given)
        waiting: deque[tuple[Sample, Route]] = deque([(Sample.of(self.table), ())])
        count = 1
        while waiting:
            here = count - len(waiting)
            self.sample, self.route = waiting.popleft()
            self.rule = rule = self._rule()
            if rule:
                below = enumerate(partition(self.sample, rule))
                waiting += [(child, (*self.route, (rule.split, b))) for b, child in below]
            self.children = range(count, count + (rule.split.size if rule else 0))
            count = self.children.stop
            if here == number:
                self.class_weights = self.sample.class_weights()
                return
        raise self._absent(count)

    def _rule(self) -> Rule | None:
        if is_pure(self.sample) or at_max_depth(len(self.route), self.options.max_depth):
            return None
        split = best_split(self.sample, self.impurity, self.limit)
        return METHODS[self.options.missing].rule(self.sample, split) if split else None

    @cached_property
    def _candidates(self) -> list[Candidate]:
        return candidates(self.sample, self.impurity, self.limit)

    def known(self, attribute: int) -> tuple[Fraction, ...]:
        return self.sample.knowing(attribute).class_weights()

    def count(self, attribute: int) -> int:
        return len(self.listed(attribute))

    def listed(self, attribute: int) -> list[Candidate]:
        return [c for c in self._candidates if c.split.attribute == attribute]

    def best_few(self, attribute: int) -> list[Candidate]:
        every = self.listed(attribute)
        allowed = [c for c in every if c.admissible] or every
        tied = [allowed[n] for n in tied_best([c.score for c in allowed])]
        ranked = sorted(allowed, key=lambda c: c.score, reverse=True)
        few = list(dict.fromkeys(tied + ranked))[:BEST_FEW]
        return [c for c in every if c in few]

    def curve(self, attribute: int, most: int) -> list[Candidate]:
        return self.listed(attribute)

    def best_splits(self) -> list[Split]:
        return [c.split for c in best_of(self._candidates)]

    def stand_ins(self, primary: Split) -> Iterable[StandIn]:
        return stand_ins(self.sample, primary)
