"""Sending a node's training rows on, and telling where a tie could have sent them elsewhere."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from reference_tree.missing.surrogates import MOST_SURROGATES
from reference_tree.routing import Rule, Surrogate
from reference_tree.table import Row
from reference_tree.thresholds import ByValue

from ...dialects.gap_training import BySurrogates
from ...engine import Imitation, sent, taken_by
from ...protocol.splits import Groups, Question
from ..splits.candidates import Candidate
from ..table.node import Node


class Partition:
    """What becomes of the rows that a split cannot place.

    `shown` and `side` are the surrogates and the last resort that the learner reported. What it
    did not report is taken as the reference breaks ties.
    """

    def __init__(
        self,
        node: Node,
        split: Question,
        candidate: Candidate,
        shown: Sequence[Surrogate] | None = None,
        side: int | None = None,
    ) -> None:
        self.node, self.split, self.shown = node, split, shown
        self.training, self.gaps = (
            node.problem.profile.gap_training,
            node.rows.gaps(split.attribute),
        )
        self.branches = (
            candidate.branches if len(candidate.branches) == split.size else node.branches(split)
        )
        self.sides = self._sides(candidate, side)
        """The right last resorts; just one if the learner showed it."""

    def _sides(self, candidate: Candidate, side: int | None) -> Sequence[int | None]:
        if self.training.learns_side:
            return [candidate.missing_to if self.gaps else None]
        if self.training.shares_out:
            return [None]
        sides = self.training.sides(self.sizes, self.node.slack)
        return [side] if side is not None and side in sides else sides

    @property
    def is_ordered(self) -> bool:
        """Whether its children have an order, as two groups of values have not."""
        return not (isinstance(self.split, Groups) and self.node.problem.profile.discrete.grouped)

    @cached_property
    def sizes(self) -> list[int]:
        """Each branch's parts before any gap is routed."""
        return list(map(self.node.rows.size_of, self.branches))

    @cached_property
    def taken(self) -> dict[int, int]:
        return taken_by(self.branches)

    def imitations(self, attribute: int) -> Iterator[Imitation]:
        """An attribute's tied-best surrogates."""
        if not isinstance(self.training, BySurrogates) or attribute == self.split.attribute:
            return iter([])
        rows, unit = self.node.rows, self.node.problem.unit
        return self.training.imitations(rows, self.taken, attribute, unit, self.shown or ())

    @cached_property
    def useful(self) -> list[Imitation]:
        """Each attribute's best surrogate, if it beats the heaviest branch; the best first."""
        attributes = range(len(self.node.rows.orders)) if self.training.has_surrogates else ()
        found = filter(None, (next(self.imitations(j), None) for j in attributes))
        return sorted(
            (o for o in found if o.agreement > max(self.sizes)), key=lambda o: -o.agreement
        )

    def in_dialect(self, one: Imitation) -> Surrogate:
        split, problem = one.surrogate.split, self.node.problem
        if isinstance(split, ByValue):
            return replace(one.surrogate, split=Groups.of(split.attribute, zip(split.values)))
        ends = (
            problem.number(i, split.attribute) for i in (one.branches[0][-1], one.branches[1][0])
        )
        return replace(one.surrogate, split=problem.cut(split.attribute, *ends))

    @cached_property
    def rule(self) -> Rule:
        if not self.training.has_surrogates:
            return Rule(self.split, (), self.sides[0])
        if self.shown is not None:
            return Rule(self.split, tuple(self.shown), self.sides[0])
        best = map(self.in_dialect, self.useful[:MOST_SURROGATES])
        return Rule(self.split, tuple(best), self.sides[0])

    def children(self) -> list[Node]:
        node, rule, branches, unplaced = self.node, self.rule, self.branches, self.gaps
        if unplaced and (rule.surrogates or rule.missing_to is not None):
            branches, unplaced = list(map(list, branches)), []
            for i in self.gaps:
                child = rule.route(node.rows.table.rows[i])
                (unplaced if child is None else branches[child]).append(i)
        if node.problem.profile.discrete.drops_light:
            unplaced = list(node.rows.parts.keys() - self.taken.keys())
        below = node.rows.children(branches, unplaced, self.training.shares(node.rows, branches))
        shared = bool(unplaced) and self.training.shares_out
        whole = [] if shared or not node.fragments else [_is_whole(node, own) for own in branches]
        depth = node.depth + 1
        return [
            Node(node.problem, rows, depth, shared or (node.fragments and not whole[b]), node)
            for b, rows in enumerate(below)
        ]

    @cached_property
    def _variants(self) -> list[list[list[tuple[Surrogate, list[list[int]]]]]]:
        """By rank, the attributes that tie there, each with its tied cuts and children."""
        rows, ranks, count = self.node.rows, [], 0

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
        if self.training.has_surrogates and not self.node.problem.exact_sums:
            return True  # Rounding may have changed any agreement's rank.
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
        cells = self.node.rows.table.rows
        return self.can_tie and any(self.is_unsure(cells[i]) for i in self.gaps)


def _is_whole(node: Node, rows: list[int]) -> bool:
    """Whether these rows all have the weight that they had at the root."""
    root, here = node.problem.rows, node.rows
    scale = here.denominator // root.denominator
    return all(here.parts[i] == root.parts[i] * scale for i in reversed(rows))
