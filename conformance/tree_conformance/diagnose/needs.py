"""What would not shrink away from a failing table, and so is needed for the fault to show.

That is an observation, and it is reported as one. It names a clause only where the thing needed is
the subject of just one, as huge values are of D12. Gaps and weights are the subject of many.
"""

from collections.abc import Iterator
from typing import Final, NamedTuple

from ..clauses import Clause
from ..dialects.profile import Profile
from ..generate.traits import REQUEST_TRAITS
from ..protocol.request import Request


class Need(NamedTuple):
    says: str
    """The words that complete "only with ..."."""
    trait: str | None
    """The trait of the tables that have it."""
    clause: Clause | None = None


_OF_NUMBERS: Final = (
    Need("the largest double", "largest-double", "D12"),
    Need("values near the largest double", "huge-values", "D12"),
    Need("values near the largest float32", "huge-for-float32", "D12"),
    Need("neighbouring doubles", "neighbouring-doubles", "D12"),
    Need("values that are neighbours in float32, or closer", "neighbouring-singles", "D12"),
    Need("tiny values", "tiny-values", "D12"),
    Need("large values", "far-from-zero", "D12"),
)
_OF_WEIGHTS: Final = (
    Need("very heavy weights", "huge-weights", "D10"),
    Need("very light weights", "tiny-weights", "D10"),
    Need("weights that floats cannot add exactly", "inexact-weights", "D10"),
    Need("weights that are far apart", "lopsided-weights", "D10"),
)
_OF_TARGETS: Final = (
    Need("targets that differ by very little", "tiny-targets", "D12"),
    Need("targets that are close for the size of the largest", "close-targets", "D12"),
    Need("large targets", "huge-targets", "D12"),
    Need("targets that floats cannot add exactly", "inexact-targets", "D12"),
)
_OF_NAMES: Final = (Need("these very names", "awkward-names", "D13"),)
_FEATURES: Final = (
    Need("absolute error", "absolute-error", "R2"),
    Need("Poisson loss", "poisson", "R3"),
    Need("a gap", "gaps"),
    Need("a row of weight zero", "zero-weight", "D11"),
    Need("weights", "weights"),
    Need("a value that training never saw", "query-with-unseen-value", "D9"),
    Need("a discrete attribute", "discrete", "D8"),
    Need("entropy", "entropy", "C5"),
    Need("max_depth", "max-depth"),
    Need("min_leaf_weight", "min-leaf-weight", "D6"),
    Need("a gap in a query", "query-with-gap", "F4"),
)
_MANY: Final = 8
"""More values or queries than this are past what any small generated table declares or needs."""
_MANY_ROWS: Final = 30
"""A report prints no more rows. With fewer it may be the shrinker that got stuck."""


def _held(needs: tuple[Need, ...], request: Request) -> list[Need]:
    return [need for need in needs if need.trait and REQUEST_TRAITS[need.trait](request)]


def sizes(request: Request) -> Iterator[Need]:
    """The ways in which a shrunk table is still large."""
    values = max(len(attribute.values) for attribute in request.attributes)
    if len(request.classes) > _MANY // 2 and not request.regresses:
        yield Need(f"{len(request.classes):,} declared classes", None)
    if values > _MANY:
        yield Need(f"{values:,} declared values", "discrete", "D8")
    if REQUEST_TRAITS["many-columns"](request):
        yield Need(f"{len(request.attributes):,} columns", "many-columns", "C7")
    if len(request.rows) > _MANY_ROWS:
        yield Need(f"{len(request.rows):,} rows", "dozens-of-rows")
    if len(request.queries) > _MANY:
        yield Need(f"{len(request.queries):,} queries", None, "D13")


def oddities(request: Request) -> list[Need]:
    """The odd names and numbers in a table. No learner depends on such a thing on purpose."""
    groups = (_OF_NAMES, _OF_NUMBERS, _OF_WEIGHTS, _OF_TARGETS)
    return [need for group in groups for need in _held(group, request)[:1]]


def is_ordinary(request: Request) -> bool:
    """Whether a table has no odd numbers. Those find bugs, and say little of a learner's rules."""
    return not _held((*_OF_NUMBERS, *_OF_WEIGHTS, *_OF_TARGETS), request)


def features(request: Request) -> list[Need]:
    """What a table has that many tables have, and that a shrinker would take out if it could."""
    return _held(_FEATURES, request)


def clause_of(triggers: list[Need], features: list[Need], profile: Profile) -> Clause | None:
    """The clause that a shrunk table's needs belong to, if they point to just one."""
    if triggers:
        return triggers[0].clause if len({need.clause for need in triggers}) == 1 else None
    traits, clauses = {need.trait for need in features}, {need.clause for need in features} - {None}
    if traits & {"gaps", "query-with-gap", "query-with-unseen-value"}:
        # How a split is made is then the least of it. A fill or a surrogate has several clauses.
        if profile.method != "fractional":
            return "M2" if profile.method == "delete" and "gaps" in traits else None
        clauses.discard("D8")
    return clauses.pop() if len(clauses) == 1 else None
