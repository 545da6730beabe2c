"""Sending a node's training rows on, and telling where a tie could have sent them elsewhere."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from reference_tree.fast.surrogates import Imitation, sent, taken_by
from reference_tree.missing.surrogates import MOST_SURROGATES
from reference_tree.routing import Rule, Surrogate
from reference_tree.table import Row
from reference_tree.thresholds import ByValue

from ..dialects.gap_training import BySurrogates
from ..protocol.splits import Groups, Question
from .offers import Offer
from .place import Place


class Steering:
    """What becomes of the rows that a split cannot place.

    `shown` and `side` are the surrogates and the last resort that the learner reported. What it
    did not report is taken as the reference breaks ties.
    """

    def __init__(
        self,
        place: Place,
        split: Question,
        offer: Offer,
        shown: Sequence[Surrogate] | None = None,
        side: int | None = None,
    ) -> None:
        self.place, self.split, self.shown = place, split, shown
        self.training, self.gaps = (
            place.problem.profile.gap_training,
            place.rows.gaps(split.attribute),
        )
        self.branches = (
            offer.branches if len(offer.branches) == split.size else place.branches(split)
        )
        self.sides = self._sides(offer, side)
        """The right last resorts; just one if the learner showed it."""

    def _sides(self, offer: Offer, side: int | None) -> Sequence[int | None]:
        if self.training.learns_side:
            return [offer.missing_to if self.gaps else None]
        if self.training.shares_out:
            return [None]
        sides = self.training.sides(self.sizes, self.place.slack)
        return [side] if side is not None and side in sides else sides

    @cached_property
    def sizes(self) -> list[int]:
        """Each branch's parts before any gap is routed."""
        return list(map(self.place.rows.size_of, self.branches))

    @cached_property
    def taken(self) -> dict[int, int]:
        return taken_by(self.branches)

    def imitations(self, attribute: int) -> Iterator[Imitation]:
        """An attribute's tied-best stand-ins."""
        if not isinstance(self.training, BySurrogates) or attribute == self.split.attribute:
            return iter([])
        rows, unit = self.place.rows, self.place.problem.unit
        return self.training.imitations(rows, self.taken, attribute, unit, self.shown or ())

    @cached_property
    def useful(self) -> list[Imitation]:
        """Each attribute's best stand-in, if it beats the heaviest branch; the best first."""
        attributes = range(len(self.place.rows.orders)) if self.training.has_surrogates else ()
        found = filter(None, (next(self.imitations(j), None) for j in attributes))
        return sorted(
            (o for o in found if o.agreement > max(self.sizes)), key=lambda o: -o.agreement
        )

    def in_dialect(self, one: Imitation) -> Surrogate:
        split, problem = one.surrogate.split, self.place.problem
        if isinstance(split, ByValue):
            return replace(one.surrogate, split=Groups.of(split.attribute, zip(split.values)))
        ends = (
            problem.number(i, split.attribute) for i in (one.branches[0][-1], one.branches[1][0])
        )
        return replace(one.surrogate, split=problem.cut(split.attribute, *ends))

    @cached_property
    def rule(self) -> Rule:
        if self.shown is not None or not self.training.has_surrogates:
            return Rule(
                self.split, tuple(self.shown or ()) * self.training.has_surrogates, self.sides[0]
            )
        return Rule(
            self.split, tuple(map(self.in_dialect, self.useful[:MOST_SURROGATES])), self.sides[0]
        )

    def children(self) -> list[Place]:
        place, rule, branches, unplaced = self.place, self.rule, self.branches, self.gaps
        if unplaced and (rule.surrogates or rule.missing_to is not None):
            branches, unplaced = list(map(list, branches)), []
            for i in self.gaps:
                child = rule.route(place.rows.table.rows[i])
                (unplaced if child is None else branches[child]).append(i)
        if place.problem.profile.discrete.drops_light:
            unplaced = list(place.rows.parts.keys() - self.taken.keys())
        below = place.rows.children(branches, unplaced, self.training.shares(place.rows, branches))
        shared = bool(unplaced) and self.training.shares_out
        whole = [] if shared or not place.fragments else [_is_whole(place, own) for own in branches]
        depth = place.depth + 1
        return [
            Place(place.problem, rows, depth, shared or (place.fragments and not whole[b]), place)
            for b, rows in enumerate(below)
        ]

    @cached_property
    def _variants(self) -> list[list[list[tuple[Surrogate, list[list[int]]]]]]:
        """By rank, the attributes that tie there, each with its tied cuts and children."""
        rows, ranks, count = self.place.rows, [], 0

        def tied(one: Imitation) -> list[list[int]]:
            weights = [sent(rows, self.taken, branch) for branch in one.branches]
            return [[c for c in w if w[c] == max(w.values())] for w in weights]

        for _, same in groupby(self.useful, key=lambda one: one.agreement):
            if count < MOST_SURROGATES:
                attributes = [self.imitations(one.surrogate.split.attribute) for one in same]
                ranks.append([[(self.in_dialect(o), tied(o)) for o in cuts] for cuts in attributes])
                count += len(attributes)
        return ranks

    def is_unsure(self, row: Row) -> bool:
        """Whether ties that the learner did not show leave more than one way for a row."""
        found: set[int | None] = set()
        if self.shown is not None:
            asked = (s.split.branch(row[s.split.attribute]) for s in self.rule.surrogates)
            return len(self.sides) > 1 and all(branch is None for branch in asked)
        room = MOST_SURROGATES
        for attributes in self._variants:
            applying = 0
            for variants in attributes:
                asked = (s.split.branch(row[s.split.attribute]) for s, _ in variants)
                ways = [to[b] for b, (_, to) in zip(asked, variants) if b is not None]
                found.update(*ways)
                applying += bool(ways)
            if applying and len(attributes) - applying < room:
                return len(found) > 1
            room -= len(attributes)
        return len(found.union(self.sides)) > 1

    @property
    def can_tie(self) -> bool:
        return len(self.sides) > 1 or (self.training.has_surrogates and self.shown is None)

    @cached_property
    def training_is_unsure(self) -> bool:
        cells = self.place.rows.table.rows
        return self.can_tie and any(self.is_unsure(cells[i]) for i in self.gaps)


def _is_whole(place: Place, rows: list[int]) -> bool:
    """Whether these rows all have the weight that they had at the root."""
    root, node = place.problem.rows, place.rows
    scale = node.denominator // root.denominator
    return all(node.parts[i] == root.parts[i] * scale for i in reversed(rows))
