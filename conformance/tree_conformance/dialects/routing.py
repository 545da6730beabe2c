"""Where each dialect sends a training row, and a query, that a split cannot place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Final, Generic, TypeVar

from reference_tree.routing import Rule, Surrogate, heaviest, partition
from reference_tree.sample import Sample
from reference_tree.table import Row
from reference_tree.thresholds import Split

from ..errors import Undecided
from .offers import Offer
from .place import Place
from .problem import Problem
from .splits import Threshold
from .surrogates import surrogates

N = TypeVar("N")


def known_weights(place: Place, split: Split) -> list[Fraction]:
    """Each branch's weight before any gap is routed."""
    return [place.sample.weight(rows) for rows in place.branches(split)]


def training_rule(
    place: Place, split: Split, offer: Offer, shown: Sequence[Surrogate] = ()
) -> Rule:
    """A split with what the profile adds for training rows that have a gap."""
    routing = place.problem.profile.gap_training
    if routing in ("fractional", "dropped", "learned-side"):
        return Rule(split, missing_to=offer.missing_to)
    weights = known_weights(place, split)
    if routing == "heaviest":
        return Rule(split, missing_to=heaviest(weights))
    stays = routing == "surrogate-by-rows" and weights.count(max(weights)) > 1
    stand_ins = surrogates(place, split, max(weights), shown)
    return Rule(split, stand_ins, None if stays else heaviest(weights))


def children(place: Place, rule: Rule) -> list[Place]:
    """Send a node's rows down. One that the rule cannot route is shared out, or stays behind."""
    sample, rows = place.sample, place.sample.table.rows
    unrouted = {i for i in place.gaps(rule.split.attribute) if rule.route(rows[i]) is None}
    shared = place.shared
    if place.problem.profile.gap_training == "fractional":
        shared |= unrouted
    elif unrouted:
        routed = {i: part for i, part in sample.parts.items() if i not in unrouted}
        sample = Sample(sample.table, routed, sample.denominator)
    return [
        Place(place.problem, part, place.depth + 1, frozenset(part.parts.keys() & shared))
        for part in partition(sample, rule)
    ]


def _stored_side(rule: Rule, below: list[Place]) -> Rule:
    """Where training saw no gap: the child with more rows, the last on a tie."""
    most = max(range(len(below)), key=lambda child: (len(below[child].sample.parts), child))
    return Rule(rule.split, missing_to=most if rule.missing_to is None else rule.missing_to)


def _surrogate_then_rows(rule: Rule, below: list[Place]) -> Rule:
    rows = [len(child.sample.parts) for child in below]
    return replace(rule, missing_to=None if rows.count(max(rows)) > 1 else heaviest(rows))


QUERY_RULES: Final[dict[str, Callable[[Rule, list[Place]], Rule]]] = {
    "multi-path": lambda rule, below: Rule(rule.split),
    "pooled": lambda rule, below: Rule(rule.split),
    "stop": lambda rule, below: Rule(rule.split),
    "heaviest": lambda rule, below: Rule(rule.split, (), heaviest([c.weight for c in below])),
    "surrogate": lambda rule, below: rule,
    "surrogate-then-rows": _surrogate_then_rows,
    "stored-side": _stored_side,
}
"""The rule for queries, from the rule for training and the children that it made."""


@dataclass(frozen=True)
class Junction(Generic[N]):
    """What a query meets at one node."""

    counts: list[tuple[int, float]]
    """The node's classes with their shares of it. Empty for a leaf that no row reached."""
    mass: float
    """The node's share of the root's weight."""
    rule: Rule | None = None
    children: Sequence[N] = ()
    shares: Sequence[float] = ()


def leaf(place: Place) -> Junction[N]:
    whole = sum(place.class_parts)
    counts = [(k, part / whole) for k, part in enumerate(place.class_parts) if part]
    return Junction(counts, float(place.weight / place.problem.weight))


def fork(place: Place, rule: Rule, below: list[Place], names: Sequence[N]) -> Junction[N]:
    """An inner node. `names` is how the caller refers to the children."""
    own: Junction[N] = leaf(place)
    whole = sum(child.weight for child in below)
    for_queries = QUERY_RULES[place.problem.profile.gap_query](rule, below)
    shares = [float(child.weight / whole) for child in below]
    return Junction(own.counts, own.mass, for_queries, names, shares)


def _check_clear(problem: Problem, rule: Rule, query: Row) -> None:
    for split in (rule.split, *(surrogate.split for surrogate in rule.surrogates)):
        value = query[split.attribute]
        if isinstance(split, Threshold) and problem.too_close(split, value):
            raise Undecided("a query lies within rounding of a threshold")
        if split.branch(value) is not None:
            return


def answer(
    problem: Problem, query: Row, root: N, meet: Callable[[N], Junction[N]], wary: bool = False
) -> list[float]:
    """A query's probabilities. If `wary`, a step that rounding could change raises `Undecided`."""
    routing, sums = problem.profile.gap_query, [0.0] * len(problem.table.classes)
    first = meet(root)
    waiting = [(first, first, 1.0)]
    while waiting:
        node, parent, weight = waiting.pop()
        if node.rule and wary:
            _check_clear(problem, node.rule, query)
        if wary and node is not first and 0 < node.mass * problem.weight <= problem.epsilon:
            raise Undecided("a query reaches a node that is lighter than the profile's epsilon")
        if node.rule and (branch := node.rule.route(query)) is not None:
            waiting.append((meet(node.children[branch]), node, weight))
        elif node.rule and routing in ("multi-path", "pooled"):
            paths = zip(node.children, node.shares)
            waiting += [(meet(child), node, weight * share) for child, share in paths if share]
        else:
            source = node if node.counts else parent
            for k, share in source.counts:
                sums[k] += share * (source.mass if routing == "pooled" else weight)
    whole = sum(sums)
    return [p / whole for p in sums]
