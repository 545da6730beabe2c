"""Small tables whose every cell Hypothesis draws, so that it can shrink them.

A row is one element of a list, and always has the same draws: a cell for each of the most
columns, a class and a weight. So dropping a row, a column or a feature leaves the rest in place.
"""

from collections.abc import Sequence
from random import Random
from typing import Final

from hypothesis import strategies as st

from reference_tree.table import Attribute

from ..protocol.request import Cell, Request, plain
from . import tables
from .queries import with_queries
from .scope import Scope
from .tables import Shape
from .targets import with_targets

CHANCE: Final = st.randoms(use_true_random=False)
"""A `Random` whose every draw is Hypothesis's."""
SEEDED: Final = st.builds(Random, st.integers(0, 2**32))

_MOST_CELLS: Final = 200
"""Hypothesis records each draw, and has no room for those of a larger table."""
_LEVELS: Final = 6
"""With two more places for a gap, a cell is one of eight digits."""
_PLACES: Final = "01234567"
"""A value's place in its column. The last two stand for a gap, in a table that has gaps."""
_PICKS: Final = st.integers(0, 11)
_OFTEN: Final = st.sampled_from([False, True, True])

Column = tuple[Attribute, Sequence[Cell]]
"""An attribute, and the values that its rows choose among."""
Row = tuple[str, int, int]
"""The picks for its cells, its class and its weight."""


def _column(name: str, pick: int, scope: Scope, shape: Shape, uses: set[str]) -> Column:
    if "discrete-only" in scope.supports or ("discrete" in uses and pick % 2):
        count = scope.most_values(shape.values[pick // 2 % len(shape.values)], shape.classes[1])
        return tables.discrete_column(Random(pick), name, count)
    spacings = tables.spacings(scope)
    start, step = spacings[pick % len(spacings)]
    levels = range(min(max(shape.levels), _LEVELS))
    return Attribute(name), [plain(float(start + step * n)) for n in levels]


def _cell(place: int, values: Sequence[Cell], uses: set[str]) -> Cell:
    return None if place >= _LEVELS and "missing" in uses else values[place % len(values)]


@st.composite
def _table(
    draw: st.DrawFn, scope: Scope, shape: Shape, rows: st.SearchStrategy[list[Row]]
) -> Request:
    allowed, (least, most) = tables.allowed_features(scope, shape), shape.columns
    chances = {feature: _OFTEN if feature == "missing" else st.booleans() for feature in allowed}
    uses = {feature for feature in allowed if draw(chances[feature]) or feature in shape.always}
    slots = [(draw(_OFTEN), draw(_PICKS)) for _ in range(most)]
    kept = sorted(range(most), key=lambda j: not slots[j][0])
    kept = sorted(kept[: max(least, sum(used for used, _ in slots))])
    columns = [_column(f"x{n}", slots[j][1], scope, shape, uses) for n, j in enumerate(kept)]
    rng, drawn = draw(CHANCE), draw(rows)
    classes = tables.some_classes(rng, scope, shape)
    usable = [w for w in rng.choice(shape.weights) if w or scope.profile.zero_weight.sent]
    weights = tuple(usable[weight % len(usable)] for _, _, weight in drawn)
    request = Request(
        tuple(attribute for attribute, _ in columns),
        tuple(classes),
        tuple(
            tuple(_cell(int(places[j]), values, uses) for j, (_, values) in zip(kept, columns))
            for places, _, _ in drawn
        ),
        tuple(classes[label % len(classes)] for _, label, _ in drawn),
        weights if "weights" in uses and any(weights) else None,
        tables.some_options(rng, scope, shape, uses),
    )
    if scope.regresses:
        request = with_targets(rng, request, tables.loss_for(rng, scope, shape))
    # The queries follow from the table, so they stay on its thresholds while it shrinks.
    return with_queries(Random(0), request, scope.without(shape.never))


def shrinkable_tables(scope: Scope, shape: Shape) -> st.SearchStrategy[Request]:
    """Those of a large shape come from a seed."""
    (least, most), width = shape.rows, shape.columns[1]
    more = scope.rows_to_split if scope.rows_to_split > most // 2 else 0
    if (most + more) * width > _MOST_CELLS or shape.stripes:
        return SEEDED.map(lambda rng: tables.table(rng, scope, shape))
    # Hypothesis deletes at most five draws at once, so a row's cells are one string of digits.
    row = st.tuples(st.text(_PLACES, min_size=width, max_size=width), _PICKS, _PICKS)
    rows = st.lists(row, min_size=least + more, max_size=most + more)
    return _table(scope, shape, rows).filter(lambda request: not scope.obstacle(request))
