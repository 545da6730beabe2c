"""Hypothesis strategies for fit requests. `assert_conforms` judges what they draw.

Each strategy takes what the learner supports and its profile: a name, or a dict as in a hello.
"""

from collections.abc import Callable, Collection
from typing import Final

from hypothesis import strategies as st

from .dialects.profile import read_profile
from .generate.lifelike import lifelike_table
from .generate.scope import Scope
from .generate.shrinkable import CHANCE, SEEDED, shrinkable_tables
from .generate.tables import Shape
from .generate.tie_free import tie_free_table
from .generate.variants import VARIANTS
from .protocol.request import INPUTS, Request

__all__ = ["Shape", "dressed_requests", "lifelike_requests", "requests", "tie_free_requests"]

Requests = st.SearchStrategy[Request]

_TURNS: Final = st.integers(0, 59)


def _of_each_kind(
    supports: Collection[str], profile: object, strategy: Callable[[Scope], Requests]
) -> Requests:
    """Tables with classes, with targets, or both, as the learner takes them."""
    return st.one_of(*map(strategy, Scope(supports, read_profile(profile)).kinds))


def requests(
    supports: Collection[str] = INPUTS, profile: object = "article", shape: Shape = Shape()
) -> Requests:
    """Small tables of exact numbers, with queries on and beside their thresholds."""
    return _of_each_kind(supports, profile, lambda scope: shrinkable_tables(scope, shape))


@st.composite
def _dressed(draw: st.DrawFn, scope: Scope) -> Request:
    usable = [one for one, needs in VARIANTS.items() if needs is None or needs in scope.supports]
    variant, request = draw(st.sampled_from(usable)), draw(shrinkable_tables(scope, Shape()))
    return variant(draw(SEEDED), request, scope, draw(_TURNS))


def dressed_requests(supports: Collection[str] = INPUTS, profile: object = "article") -> Requests:
    """A small table with one awkward thing added: a size, a scale, or names."""
    return _of_each_kind(
        supports, profile, lambda scope: _dressed(scope).filter(lambda r: not scope.obstacle(r))
    )


def lifelike_requests(supports: Collection[str] = INPUTS, profile: object = "article") -> Requests:
    """Over a thousand rows, with decimals, timestamps and skewed weights. These do not shrink."""
    return _of_each_kind(
        supports, profile, lambda scope: st.builds(lifelike_table, SEEDED, st.just(scope), _TURNS)
    )


@st.composite
def _tie_free(draw: st.DrawFn, scope: Scope) -> Request:
    return tie_free_table(draw(CHANCE), scope)


def tie_free_requests(supports: Collection[str] = INPUTS, profile: object = "article") -> Requests:
    """Complete tables on which no two splits tie, so that answers can be compared outright."""
    return _of_each_kind(supports, profile, _tie_free)
