"""Discrete splits: their shape, and what becomes of a value that a node never saw."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Final

from ..engine import NodeRows
from ..errors import TooLarge
from ..tolerances import means_apart
from .losses import Loss
from .settings import ANY, Freedom, Setting, Situation

MOST_GROUPED_VALUES: Final = 12
"""They make 2,047 pairs of groups at every node, and each further value doubles that."""

Grouping = tuple[list[list[int]], bool]
"""The values of each branch, by position, and whether the learner surely tries it."""
Listed = tuple[tuple[str, ...], ...]


class Branching(Setting, axis="discrete", clause="D8"):
    grouped = False
    sorts = False
    """Whether any two groups are right that score as well as the best cut of the sorted values."""
    is_exhaustive = False
    """Whether it tries every two groups, which double with each value."""
    drops_light = False
    """Whether a value under the leaf limit gets no branch, and its rows no part in the score."""

    def groupings(
        self, node: NodeRows, values: list[list[int]], loss: Loss | None
    ) -> Iterator[Grouping]:
        """The ways to split an attribute, given the rows of each of its values."""
        yield [[v] for v in range(len(values))], True

    def takes_gaps(self, others: list[int]) -> bool:
        """Whether the rows with a gap may be tried opposite these values, where each side is."""
        return True

    def objection(self, groups: Listed) -> str | None:
        """What is wrong with the form of a reported split."""
        alone = all(len(group) == 1 for group in groups)
        return None if alone else "but each value needs a branch of its own"


class Multiway(Branching):
    name = "multiway"
    says = "each value had a branch"


class MultiwayOverLimit(Branching):
    """Orange's discrete split."""

    name = "multiway-over-limit"
    says = "only a value that reached the leaf limit had a branch"
    drops_light = True
    waives = ("best-split-by-value", "conserved-by-value")
    departs = ("D8", "D6")


class TwoGroups(Branching):
    name = "two-groups"
    says = "values were split into two groups"
    grouped = is_exhaustive = True
    waives = ("best-split-by-value",)

    def groupings(
        self, node: NodeRows, values: list[list[int]], loss: Loss | None
    ) -> Iterator[Grouping]:
        if (count := len(values)) > MOST_GROUPED_VALUES:
            raise TooLarge(f"an attribute has more than {MOST_GROUPED_VALUES} values to group")
        for mask in range(2, 2**count, 2):
            yield [[v for v in range(count) if mask >> v & 1 == side] for side in (0, 1)], True

    def objection(self, groups: Listed) -> str | None:
        return None if len(groups) == 2 else "which is the wrong number of branches"


def _sorted_cuts(keys: Sequence[Fraction | float], apart: float) -> Iterator[Grouping]:
    """The cuts of the values in the order of their keys. The best never parts two that tie."""
    order = sorted(range(len(keys)), key=keys.__getitem__)
    for count, (low, high) in enumerate(pairwise(order), start=1):
        if keys[low] < keys[high]:
            sides = sorted(order[:count]), sorted(order[count:])
            yield sorted(sides), keys[high] - keys[low] > apart


class SortedGroups(TwoGroups):
    """Sorting by class share or by mean target finds the best groups, but for the leaf limit."""

    name = "sorted-groups"
    sorts = True
    is_exhaustive = False
    lenient = True
    says = "values were split into two groups, sorted by mean, or by share if two classes"

    def key(self, last_class: int, whole: int) -> Fraction:
        """What a value is sorted by, given its weight in the last class and in all."""
        return Fraction(last_class, whole)

    def groupings(
        self, node: NodeRows, values: list[list[int]], loss: Loss | None
    ) -> Iterator[Grouping]:
        in_order, last = loss or len(set(node.table.labels)) == 2, max(node.table.labels)
        tallies = list(map(node.tally, values))
        keys = [loss.answers(t)[0] if loss else self.key(t[last], sum(t)) for t in tallies]
        # A learner's own means are rounded, so it may put close ones in either order.
        apart = means_apart(loss.targets) if loss else 0
        if in_order and len(values) > MOST_GROUPED_VALUES:
            yield from _sorted_cuts(keys, apart)
            return
        for sides, _ in super().groupings(node, values, loss):
            a, b = ([keys[v] for v in side] for side in sides)
            yield sides, not in_order or max(min(b) - max(a), min(a) - max(b)) > apart


class OneAgainstRest(TwoGroups):
    name = "one-against-rest"
    says = "one value were split from the rest"
    is_exhaustive = False

    def groupings(
        self, node: NodeRows, values: list[list[int]], loss: Loss | None
    ) -> Iterator[Grouping]:
        every = range(len(values))
        for one in every if len(values) > 2 else [0]:
            yield sorted([[one], [v for v in every if v != one]]), True


class OneAgainstAllElse(OneAgainstRest):
    """LightGBM's discrete split."""

    name = "one-against-rest-and-gaps"
    says = "one value were split from the rest, and rows with a gap stayed with the rest"

    def takes_gaps(self, others: list[int]) -> bool:
        return len(others) == 1


class AnyBranching(Branching):
    name = ANY
    says = "it split discrete attributes in a way of its own"
    is_exhaustive = True
    waives = (*TwoGroups.waives, "conserved-by-value")

    def objection(self, groups: Listed) -> str | None:
        return None

    def frees(self, at: Situation) -> Freedom:
        return Freedom.CHOICE | Freedom.STOP if at.has_groupings else Freedom.NONE


class AbsentValue(Setting, axis="absent_value", clause="D9"):
    must_list = False
    may_list = True
    """Whether a reported split must, and may, name values that its node lacks."""

    def placements(self, groups: Listed, absent: tuple[str, ...]) -> list[Listed]:
        """The splits that a learner may make of these groups, given the values that it lacks."""
        return [groups]


class AsMissing(AbsentValue):
    name = "missing"
    says = "a value that the node never saw counted as missing"
    may_list = False


class EmptyLeaf(AbsentValue):
    name = "empty-leaf"
    says = "a value that the node never saw got the node's own answer"
    must_list = True

    def placements(self, groups: Listed, absent: tuple[str, ...]) -> list[Listed]:
        return [(*groups, absent)]


class EitherGroup(AbsentValue):
    name = "either-group"
    says = "values that the node never saw joined one of the two groups"
    lenient = True

    def placements(self, groups: Listed, absent: tuple[str, ...]) -> list[Listed]:
        return [
            tuple(group + absent if b == to else group for b, group in enumerate(groups))
            for to in reversed(range(len(groups)))
        ]


class AnyAbsentValue(AbsentValue):
    name = ANY
    says = "a value that the node never saw went a way of its own"
