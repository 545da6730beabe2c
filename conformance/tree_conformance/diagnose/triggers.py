"""What would not shrink away from a failing table, and so is part of what triggers the fault."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from ..generate.traits import REQUEST_TRAITS, has_awkward_names
from ..protocol.request import Request
from .edits import numbered

_MANY: Final = 8
_MANY_ROWS: Final = 30


class Trigger(NamedTuple):
    """Something that a tidy table lacks. No learner depends on such a thing on purpose."""

    says: str
    clause: str | None
    """The clause that such a dependence breaks, if one does."""
    trait: str | None = None
    """The trait of the tables that have it."""


_OF_NUMBERS: Final = {
    "largest-double": "the largest double",
    "huge-values": "values near the largest double",
    "huge-for-float32": "values near the largest float32",
    "neighbouring-doubles": "neighbouring doubles",
    "neighbouring-singles": "values that are neighbours in float32, or closer",
    "tiny-values": "tiny values",
    "far-from-zero": "large values",
}
_OF_WEIGHTS: Final = {
    "huge-weights": "very heavy weights",
    "tiny-weights": "very light weights",
    "inexact-weights": "weights that floats cannot add exactly",
}
_OF_TARGETS: Final = {
    "tiny-targets": "targets that differ by very little",
    "close-targets": "targets that are close for the size of the largest",
    "huge-targets": "large targets",
    "inexact-targets": "targets that floats cannot add exactly",
}


def _sizes(request: Request) -> Iterator[Trigger]:
    values = max(len(attribute.values) for attribute in request.attributes)
    if len(request.classes) > _MANY // 2 and not request.regresses:
        yield Trigger(f"{len(request.classes):,} declared classes", None, "many-classes")
    if values > _MANY:
        yield Trigger(f"{values:,} declared values", "D8", "discrete")
    if len(request.attributes) > _MANY - 2:
        yield Trigger(f"{len(request.attributes):,} columns", "C7", "many-columns")
    if len(request.rows) > _MANY_ROWS:
        yield Trigger(f"{len(request.rows):,} rows", None, "dozens-of-rows")
    if len(request.queries) > _MANY:
        yield Trigger(f"{len(request.queries):,} queries", "D13")


def triggers(request: Request) -> list[Trigger]:
    """What is out of the ordinary in a shrunk table."""
    found = []
    if has_awkward_names(request):
        found.append(Trigger("these very names", "D13", "awkward-names"))
    for kinds, clause in ((_OF_NUMBERS, "D12"), (_OF_WEIGHTS, "D10"), (_OF_TARGETS, "D12")):
        held = (trait for trait in kinds if REQUEST_TRAITS[trait](request))
        found += [Trigger(kinds[trait], clause, trait) for trait in list(held)[:1]]
    return [*found, *_sizes(request)]


def has_odd_numbers(request: Request) -> bool:
    """Such tables find bugs, and say little of a dialect but how finely it computes."""
    traits = (*_OF_NUMBERS, *_OF_WEIGHTS, *_OF_TARGETS, "lopsided-weights")
    return any(REQUEST_TRAITS[trait](request) for trait in traits)


def ordinary_features(request: Request) -> list[str]:
    """The features of a shrunk table that many tables have, as their traits."""
    traits = (
        "absolute-error",
        "poisson",
        "gaps",
        "zero-weight",
        "weights",
        "discrete",
        "entropy",
        "max-depth",
        "min-leaf-weight",
    )
    return [trait for trait in traits if REQUEST_TRAITS[trait](request)]


def has_particular_numbers(request: Request) -> bool:
    """Whether the training values could not be replaced by plain ones in the same order."""
    return numbered(request).rows != request.rows
