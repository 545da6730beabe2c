"""Hypothesis strategies for fit requests, and the invariants as properties to run on them.

Each strategy takes what the learner supports and its profile: a name, or a dict as in a hello.
The tables are those that a run draws. A run seeds them itself, so that nothing else that is
imported can change them.
"""

from collections.abc import Collection
from random import Random
from typing import Final

from hypothesis import strategies as st

from .dialects.profile import read_profile
from .generate.lifelike import lifelike_table
from .generate.scope import Scope
from .generate.tables import Shape, table
from .generate.tie_free import tie_free_table
from .generate.variants import VARIANTS
from .protocol.request import INPUTS, Request

__all__ = ["Shape", "dressed_requests", "lifelike_requests", "requests", "tie_free_requests"]

_MOST_SHRINKABLE_CELLS: Final = 80
"""Hypothesis records each draw so as to shrink it, and has no room for those of a larger table."""

_SEEDED: Final = st.builds(Random, st.integers(0, 2**32))
_TURNS: Final = st.integers(0, 59)


def requests(
    supports: Collection[str] = INPUTS, profile: object = "article", shape: Shape = Shape()
) -> st.SearchStrategy[Request]:
    """Small tables of exact numbers, with queries on and beside their thresholds."""
    shrinkable = shape.rows[1] * shape.columns[1] <= _MOST_SHRINKABLE_CELLS
    chance = st.randoms(use_true_random=False) if shrinkable else _SEEDED
    return st.builds(table, chance, st.just(Scope(supports, read_profile(profile))), st.just(shape))


def dressed_requests(
    supports: Collection[str] = INPUTS, profile: object = "article"
) -> st.SearchStrategy[Request]:
    """A small table with one awkward thing added: a size, a scale, or names."""
    scope = Scope(supports, read_profile(profile))
    variants = [
        variant for variant, needs in VARIANTS.items() if needs is None or needs in supports
    ]
    return st.builds(
        lambda variant, rng, request, turn: variant(rng, request, scope, turn),
        st.sampled_from(variants),
        _SEEDED,
        requests(supports, profile),
        _TURNS,
    ).filter(lambda request: not scope.obstacle(request))


def lifelike_requests(
    supports: Collection[str] = INPUTS, profile: object = "article"
) -> st.SearchStrategy[Request]:
    """Over a thousand rows, with decimals, timestamps and skewed weights."""
    return st.builds(
        lifelike_table, _SEEDED, st.just(Scope(supports, read_profile(profile))), _TURNS
    )


def tie_free_requests(
    supports: Collection[str] = INPUTS, profile: object = "article"
) -> st.SearchStrategy[Request]:
    """Complete tables on which no two splits tie, so that answers can be compared outright."""
    return st.builds(tie_free_table, _SEEDED, st.just(Scope(supports, read_profile(profile))))
