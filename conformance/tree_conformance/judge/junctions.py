"""What a query meets at each node of a right tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Generic, TypeVar

from reference_tree.errors import InputError
from reference_tree.routing import Rule

from ..dialects.gap_query import Fork, Shares
from ..dialects.gap_training import heaviest_within
from ..protocol.splits import Groups
from .place import Place
from .steering import Steering

N = TypeVar("N")


@dataclass(frozen=True)
class Way:
    """What becomes of a query that neither the split nor a surrogate places."""

    clause: str
    shares: Shares = None
    free: bool = False
    tied: bool = False


@dataclass(frozen=True)
class Junction(Generic[N]):
    """It holds no rows, unless a tie may have to be looked into."""

    answer: list[tuple[int, float]]
    """The node's own answer, by class. Empty for a leaf that no row reached."""
    weight: float = 0.0
    rule: Rule | None = None
    children: Sequence[N] = ()
    gap: Way = Way("F4")
    absent: Way = Way("D9")
    present: frozenset[object] | None = None
    """The values that the node saw, where the split may name others too."""
    steering: Steering | None = None
    excuse: str | None = None
    """The clause of a free decision that hides what the node does."""


def hidden(clause: str) -> Junction[N]:
    return Junction([], excuse=clause)


def _answer(place: Place) -> list[tuple[int, float]]:
    if not (size := place.rows.size):
        return []
    # Weights so light that floats lose their digits are given as shares.
    light = place.weight < 1e-280
    weights = [part / size for part in place.rows.class_parts] if light else place.class_weights
    return [(k, float(p)) for k, p in enumerate(place.problem.profile.leaf.answer(weights)) if p]


def leaf(place: Place) -> Junction[N]:
    return Junction(_answer(place), place.weight)


class _RowCounts(Sequence[int]):
    """Few rules ask for them, and a leaf's rows are not listed until someone does."""

    def __init__(self, below: list[Place]) -> None:
        self._below = below

    def __len__(self) -> int:
        return len(self._below)

    def __getitem__(self, child: Any) -> Any:
        return [len(place.rows.parts) for place in self._below][child]


def _usual_way(steering: Steering, below: list[Place], clause: str) -> Way:
    profile = steering.place.problem.profile
    rule, sizes = profile.gap_query, [child.rows.size for child in below]
    untrained = rule.follows_training and profile.gap_training.free
    if rule.free or (untrained and (steering.gaps or rule.asks_surrogates)):
        return Way(clause, free=True)
    whole = sum(sizes)
    heaviest = heaviest_within(sizes, max(child.slack for child in below))
    weights = [size / whole for size in sizes]
    placed = sum(steering.sizes) if steering.gaps else 0
    known = [size / placed for size in steering.sizes] if placed else weights
    fork = Fork(weights, known, _RowCounts(below), steering.sides[0], heaviest)
    shares = rule.shares(fork)
    if shares is not None:
        shares = checked_shares(rule.name, shares, len(below))
    blended = shares is not None and sum(map(bool, shares)) > 1
    return Way(clause, shares, free=blended and profile.leaf.free, tied=rule.rests_on_tie(fork))


def checked_shares(name: str, shares: Sequence[float], size: int) -> list[float]:
    found = [float(share) for share in shares]
    if len(found) != size or min(found) < 0 or abs(sum(found) - 1) > 1e-6:
        raise InputError(
            f"gap_query {name} gave {found!r:.60}; give each child a share, adding to 1"
        )
    return found


def _gap_way(steering: Steering, usual: Way) -> Way:
    problem, split = steering.place.problem, steering.split
    rule = problem.profile.unseen_gap
    if problem.profile.fills_freely:
        return Way("M6", free=True)
    if steering.gaps:
        return usual
    never = not problem.gappy[split.attribute] and not isinstance(split, Groups)
    child = rule.child(split.size, split.branch(Fraction(0)) if never else None)
    if child is None:
        return Way("F4", free=True) if rule.free or rule.open_elsewhere else usual
    # Where the threshold is not known exactly, neither is the side of 0.
    span = getattr(split, "open", None)
    doubt = never and rule.child(split.size, 1) != rule.child(split.size, 0)
    tied = doubt and bool(span and span[0] <= 0 <= span[1])
    return Way("F4", [float(b == child) for b in range(split.size)], tied=tied)


def fork(steering: Steering, below: list[Place], names: Sequence[N]) -> Junction[N]:
    """An inner node. `names` is how the caller refers to the children."""
    place, profile, split = steering.place, steering.place.problem.profile, steering.split
    usual = _usual_way(steering, below, profile.gap_query.clauses[0])
    surrogates = steering.rule.surrogates if profile.gap_query.asks_surrogates else ()
    present = None
    if isinstance(split, Groups) and profile.absent_value.may_list:
        cells = place.rows.table.rows
        present = frozenset(cells[i][split.attribute] for i in place.rows.known(split.attribute))
    return Junction(
        _answer(place),
        place.weight,
        Rule(split, surrogates),
        names,
        _gap_way(steering, usual),
        Way("D9", usual.shares, usual.free, usual.tied),
        present,
        steering if steering.can_tie else None,
    )
