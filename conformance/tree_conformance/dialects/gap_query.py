"""Where a query goes that a split cannot place."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..clauses import Clause
from .settings import ANY, Setting, Waivers

Shares = Sequence[float] | None
"""The part of a query that each child takes. None if the node itself answers."""


@dataclass(frozen=True)
class Fork:
    """What a query rule knows of a split."""

    weights: Sequence[float]
    """Each child's share of the training weight. The first child is the low side of a cut."""
    known: Sequence[float]
    """Each child's share of the weight of the rows that know the attribute."""
    rows: Sequence[int]
    """How many training rows each child got."""
    side: int | None
    """The child that took whole the training rows which nothing else placed, if one did."""
    heaviest: Sequence[int]
    """The heaviest child, then those that tie with it."""
    is_ordered: bool = True
    """False for two groups of values, of which a learner may take either for its first."""

    def only(self, child: int | None) -> Shares:
        """The whole query to one child."""
        return None if child is None else [float(b == child) for b in range(len(self.rows))]


class QueryRule(Setting, axis="gap_query", clause="F4"):
    """A value of your own needs `name` and `shares`."""

    waives: Waivers = ("all-missing-query",)
    asks_surrogates = False
    pools = False
    """Whether leaves count by their training weight, not by the weight of their paths."""
    follows_training = False
    """Whether it needs to know where training rows with a gap went."""

    def shares(self, fork: Fork) -> Shares:
        """The part of the query that each child takes, or None to answer at this node."""
        raise NotImplementedError

    def rests_on_tie(self, fork: Fork) -> bool:
        """Whether a tie leaves more than one way right."""
        return False


class MultiPath(QueryRule):
    name = "multi-path"
    says = "a query with a gap followed every path"
    waives = ()

    def shares(self, fork: Fork) -> Shares:
        return fork.weights


class ByKnownRows(QueryRule):
    """Under fractional training this is `multi-path`."""

    name = "known-shares"
    says = "a query's paths were weighted by the rows that know the attribute"

    def shares(self, fork: Fork) -> Shares:
        return fork.known


class Pooled(MultiPath):
    name = "pooled"
    says = "the leaves' counts were pooled"
    pools = True


class StopAtNode(QueryRule):
    name = "stop"
    says = "a query with a gap stopped at the node"

    def shares(self, fork: Fork) -> Shares:
        return None


class HeaviestChild(QueryRule):
    name = "heaviest"
    says = "a query with a gap took the heaviest child"

    def shares(self, fork: Fork) -> Shares:
        return fork.only(fork.heaviest[0])

    def rests_on_tie(self, fork: Fork) -> bool:
        return len(fork.heaviest) > 1


class FirstChild(QueryRule):
    name = "first-child"
    says = "a query with a gap took the first child, or the low side"

    def shares(self, fork: Fork) -> Shares:
        return fork.only(0)


class LastChild(QueryRule):
    name = "last-child"
    says = "a query with a gap took the last child, or the high side"

    def shares(self, fork: Fork) -> Shares:
        return fork.only(len(fork.rows) - 1)


class LikeTraining(QueryRule):
    name = "surrogate"
    says = "a query with a gap were routed like a training row"
    asks_surrogates = follows_training = True
    departs: tuple[Clause, ...] = ("S5", "F4")

    def shares(self, fork: Fork) -> Shares:
        return fork.only(fork.side)


class StoredSide(QueryRule):
    name = "stored-side"
    says = "a query with a gap took the side that rows with a gap took"
    follows_training = True
    departs = ("F4", "D10")

    def shares(self, fork: Fork) -> Shares:
        most = max(range(len(fork.rows)), key=lambda child: (fork.rows[child], child))
        return fork.only(most if fork.side is None else fork.side)

    def rests_on_tie(self, fork: Fork) -> bool:
        return fork.side is None and not fork.is_ordered and len(set(fork.rows)) == 1


class AnyQueryRule(QueryRule):
    name = ANY
    says = "a query with a gap went a way of its own"


class UnseenGap(Setting, axis="unseen_gap", clause="F4"):
    """The side for a query's gap at a node where no training row had one."""

    waives: Waivers = ("all-missing-query",)
    open_elsewhere = False
    """Whether any way is right where `child` names none."""

    def child(self, size: int, of_zero: int | None) -> int | None:
        """Given the child that 0 takes, if no row of the table had the gap. None is as usual."""
        return None


class AsUsual(UnseenGap):
    name = "usual"
    says = "a gap that training never saw went like any other"
    waives = ()


class GoesLow(UnseenGap):
    name = "low"
    says = "a gap that training never saw took the first child"

    def child(self, size: int, of_zero: int | None) -> int | None:
        return 0


class GoesHigh(UnseenGap):
    name = "high"
    says = "a gap that training never saw took the last child"

    def child(self, size: int, of_zero: int | None) -> int | None:
        return size - 1


class CountsAsZero(UnseenGap):
    name = "zero"
    says = "a gap in a column that had none were 0, and other unseen gaps went low"

    def child(self, size: int, of_zero: int | None) -> int | None:
        return of_zero or 0


class ZeroOrEither(UnseenGap):
    """LightGBM scores such a split once for each side, and rounding breaks the tie."""

    name = "zero-or-either"
    lenient = True
    open_elsewhere = True
    says = "a gap in a column that had none were 0, and other unseen gaps took either side"

    def child(self, size: int, of_zero: int | None) -> int | None:
        return of_zero


class HighIfSeenElsewhere(UnseenGap):
    name = "low-or-high"
    says = "a gap in a column that had none went low, and other unseen gaps went high"

    def child(self, size: int, of_zero: int | None) -> int | None:
        return size - 1 if of_zero is None else 0


class AnyUnseenGap(UnseenGap):
    name = ANY
    says = "a gap that training never saw went a way of its own"
