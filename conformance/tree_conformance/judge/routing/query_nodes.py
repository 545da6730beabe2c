"""What a query meets at each node of a right tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, TypeVar

from reference_tree.errors import InputError
from reference_tree.routing import Rule

from ...clauses import Clause
from ...dialects.gap_query import Fork, Shares
from ...dialects.gap_training import heaviest_within
from ...protocol.splits import Groups, Threshold
from ...tolerances import SHARES_ADD_UP
from ..table.node import Node
from .partition import Partition

N = TypeVar("N")


@dataclass(frozen=True)
class GapRoute:
    """What becomes of a query that neither the split nor a surrogate places."""

    clause: Clause
    shares: Shares = None
    free: bool = False
    tied: bool = False


@dataclass(frozen=True)
class QueryNode(Generic[N]):
    """A node as a query meets it. It holds no rows, unless a tie may have to be looked into."""

    answer: list[tuple[int, float]]
    """The node's own answer, as places in an `Answer`. Empty for a leaf that no row reached."""
    weight: float = 0.0
    rule: Rule | None = None
    children: Sequence[N] = ()
    gap: GapRoute = GapRoute("F4")
    absent: GapRoute = GapRoute("D9")
    present: frozenset[object] | None = None
    """The values that the node saw, where the split may name others too."""
    partition: Partition | None = None
    excuse: Clause | None = None
    """The clause of a free decision that hides what the node does."""


def hidden(clause: Clause) -> QueryNode[N]:
    return QueryNode([], excuse=clause)


def _answer(node: Node) -> list[tuple[int, float]]:
    if not (size := node.rows.size):
        return []
    if node.problem.loss:
        return list(enumerate(node.predictions))
    # Weights so light that floats lose their digits are given as shares.
    light = node.weight < 1e-280
    weights = [part / size for part in node.rows.class_parts] if light else node.class_weights
    answer = list(map(float, node.problem.profile.leaf.answer(weights)))
    whole = sum(answer)
    return [(k, p / whole) for k, p in enumerate(answer) if p]


def leaf(node: Node) -> QueryNode[N]:
    return QueryNode(_answer(node), node.weight)


def _usual_route(partition: Partition, below: list[Node], clause: Clause) -> GapRoute:
    profile = partition.node.problem.profile
    rule, sizes = profile.gap_query, [child.rows.size for child in below]
    untrained = rule.follows_training and profile.gap_training.free
    if rule.free or (untrained and (partition.gaps or rule.asks_surrogates)):
        return GapRoute(clause, free=True)
    whole = sum(sizes)
    heaviest = heaviest_within(sizes, max(child.slack for child in below))
    weights = [size / whole for size in sizes]
    placed = sum(partition.sizes) if partition.gaps else 0
    known = [size / placed for size in partition.sizes] if placed else weights
    rows = [len(child.rows.parts) for child in below]
    fork = Fork(weights, known, rows, partition.sides[0], heaviest, partition.is_ordered)
    shares = rule.shares(fork)
    if shares is not None:
        shares = checked_shares(str(rule.name), shares, len(below))
    blended = shares is not None and sum(map(bool, shares)) > 1
    return GapRoute(
        clause, shares, free=blended and profile.leaf.free, tied=rule.rests_on_tie(fork)
    )


def checked_shares(name: str, shares: Sequence[float], size: int) -> list[float]:
    found = [float(share) for share in shares]
    if len(found) != size or min(found) < 0 or abs(sum(found) - 1) > SHARES_ADD_UP:
        raise InputError(
            f"gap_query {name} gave {found!r:.60}; give each child a share, adding to 1"
        )
    return found


def _gap_route(partition: Partition, usual: GapRoute) -> GapRoute:
    problem, split = partition.node.problem, partition.split
    rule = problem.profile.unseen_gap
    if problem.profile.fills_freely:
        return GapRoute("M6", free=True)
    if partition.gaps:
        return usual
    never = not problem.gappy[split.attribute] and not isinstance(split, Groups)
    child = rule.child(split.size, split.branch(Fraction(0)) if never else None)
    if child is None:
        return GapRoute("F4", free=True) if rule.free or rule.open_elsewhere else usual
    # Where the threshold is not known exactly, neither is the side of 0.
    span = split.open if isinstance(split, Threshold) else None
    doubt = never and rule.child(split.size, 1) != rule.child(split.size, 0)
    tied = (doubt and bool(span and span[0] <= 0 <= span[1])) or not partition.is_ordered
    return GapRoute("F4", [float(b == child) for b in range(split.size)], tied=tied)


def fork(partition: Partition, below: list[Node], names: Sequence[N]) -> QueryNode[N]:
    """An inner node. `names` is how the caller refers to the children."""
    node, profile, split = partition.node, partition.node.problem.profile, partition.split
    usual = _usual_route(partition, below, profile.gap_query.clauses[0])
    surrogates = partition.rule.surrogates if profile.gap_query.asks_surrogates else ()
    present = None
    if isinstance(split, Groups) and profile.absent_value.may_list:
        cells = node.rows.table.rows
        present = frozenset(cells[i][split.attribute] for i in node.rows.known(split.attribute))
    return QueryNode(
        _answer(node),
        node.weight,
        Rule(split, surrogates),
        names,
        _gap_route(partition, usual),
        GapRoute("D9", usual.shares, usual.free, usual.tied),
        present,
        partition if partition.can_tie else None,
    )
