"""Where a training row goes that a split cannot place."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Final

from reference_tree.routing import Surrogate

from ..clauses import Clause
from ..engine import (
    Imitation,
    NodeRows,
    Ratio,
    Taken,
    best_cuts,
    least_reaching,
    sent,
    shares,
    value_imitation,
)
from .settings import ANY, Setting, Waivers

_LEAST_ROWS: Final = 2
"""rpart asks for so many rows on each side of a surrogate."""
_LOSES_ROWS: Final[Waivers] = ("conserved-with-gaps", "all-missing-query")


def heaviest_within(sizes: Sequence[int], slack: Fraction) -> list[int]:
    """The positions of the largest size and of those within `slack` of it, the largest first."""
    least = max(sizes) - slack
    return sorted((b for b, size in enumerate(sizes) if size >= least), key=lambda b: -sizes[b])


class TrainingRule(Setting, axis="gap_training", clause="F3"):
    waives: Waivers = ()
    shares_out = False
    learns_side = False
    has_surrogates = False

    def sides(self, sizes: Sequence[int], slack: Fraction) -> Sequence[int | None]:
        """The children that may take such a row whole, given their known sizes; None for none."""
        return [None]

    def shares(self, node: NodeRows, branches: Sequence[list[int]]) -> list[Ratio] | None:
        """Each child's share of such a row, where these are not the article's."""
        return None if self.shares_out else [(0, 1)] * len(branches)


class Fractional(TrainingRule):
    name = "fractional"
    says = "a row with a gap were shared among the branches"
    shares_out = True


class SharedByRows(Fractional):
    name = "fractional-by-rows"
    says = "a row with a gap were shared out by row count"
    departs = ("D1", "F3")

    def shares(self, node: NodeRows, branches: Sequence[list[int]]) -> list[Ratio] | None:
        return shares(list(map(len, branches)))


class ToHeaviest(TrainingRule):
    name = "heaviest"
    says = "a row with a gap went whole to the heaviest branch"

    def sides(self, sizes: Sequence[int], slack: Fraction) -> Sequence[int | None]:
        return heaviest_within(sizes, slack)


class BySurrogates(ToHeaviest):
    name = "surrogate"
    says = "a row with a gap followed surrogates"
    has_surrogates = True
    departs: tuple[Clause, ...] = ("S1", "F3")

    def side_limit(self, node: NodeRows, unit: Fraction) -> tuple[Callable[[int], int], int]:
        """What a row counts for on a side of a continuous surrogate, and how much a side needs."""
        return node.parts.__getitem__, node.parts_for(least_reaching(2 * unit))

    def imitations(
        self, node: NodeRows, taken: Taken, j: int, unit: Fraction, shown: Iterable[Surrogate]
    ) -> Iterator[Imitation]:
        """An attribute's tied-best surrogates. Where the rule leaves a choice, `shown` decides."""
        if node.table.attributes[j].continuous:
            return best_cuts(node, taken, j, *self.side_limit(node, unit))
        return iter([value_imitation(node, taken, j)])


class BySurrogatesOfRows(BySurrogates):
    """rpart's surrogates."""

    name = "surrogate-by-rows"
    says = "a row with a gap followed surrogates sized in rows"
    departs = ("S2", "F3", "S3", "S5")
    waives = _LOSES_ROWS

    def sides(self, sizes: Sequence[int], slack: Fraction) -> Sequence[int | None]:
        tied = heaviest_within(sizes, slack)
        if sizes.count(max(sizes)) > 1:
            return [None, *(tied if slack else ())]
        return [*tied, None] if len(tied) > 1 else tied

    def side_limit(self, node: NodeRows, unit: Fraction) -> tuple[Callable[[int], int], int]:
        return (lambda row: 1), _LEAST_ROWS

    def imitations(
        self, node: NodeRows, taken: Taken, j: int, unit: Fraction, shown: Iterable[Surrogate]
    ) -> Iterator[Imitation]:
        if node.table.attributes[j].continuous:
            yield from super().imitations(node, taken, j, unit, shown)
            return
        plain = value_imitation(node, taken, j)
        hint = next((s for s in shown if s.split.attribute == j), plain.surrogate)
        whole, to, rows_sent = sent(node, taken, node.known(j)), [], Counter[int]()
        for rows in plain.branches:
            weights, branch = (
                sent(node, taken, rows),
                hint.split.branch(node.table.rows[rows[0]][j]),
            )
            liked = None if branch is None else hint.to[branch]
            # An evenly divided value follows the heavier side; if that ties too, either is right.
            to.append(max(weights, key=lambda c: (weights[c], whole[c], c == liked)))
            rows_sent[to[-1]] += sum(i in taken for i in rows)
        if sum(count >= _LEAST_ROWS for count in rows_sent.values()) >= 2:
            yield plain._replace(surrogate=Surrogate(plain.surrogate.split, tuple(to)))


class LearnedSide(TrainingRule):
    name = "learned-side"
    says = "rows with a gap went to the side that scored best"
    learns_side = True

    def sides(self, sizes: Sequence[int], slack: Fraction) -> Sequence[int | None]:
        return range(len(sizes))


class ToFirst(TrainingRule):
    name = "first-child"
    says = "a row with a gap went to the first child, or the low side"

    def sides(self, sizes: Sequence[int], slack: Fraction) -> Sequence[int | None]:
        return [0]


class ToLast(TrainingRule):
    name = "last-child"
    says = "a row with a gap went to the last child, or the high side"

    def sides(self, sizes: Sequence[int], slack: Fraction) -> Sequence[int | None]:
        return [len(sizes) - 1]


class Dropped(TrainingRule):
    name = "dropped"
    says = "a row with a gap went down no branch"
    waives = _LOSES_ROWS


class AnyTrainingRule(TrainingRule):
    name = ANY
    says = "rows with a gap went a way of its own"
    waives = Dropped.waives
