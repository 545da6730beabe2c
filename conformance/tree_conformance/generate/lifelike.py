"""Drawing lifelike tables: long, with decimals, timestamps and skewed weights."""

from dataclasses import replace
from random import Random
from typing import Final, NamedTuple

from reference_tree.table import Attribute

from ..protocol.request import Cell, Request, plain
from .scope import Scope

_REGIONS: Final = ("north", "south", "east", "west", "abroad")
_QUERIES: Final = 150
"""Held-out rows: several for each leaf of a tree four levels deep."""


class _Customer(NamedTuple):
    price: float
    time: int
    region: str
    ratio: float
    visits: int
    plan: str


def _customer(rng: Random) -> _Customer:
    return _Customer(
        price=round(rng.lognormvariate(3, 1), 2),
        time=1_700_000_000 + rng.randrange(30_000_000),
        region=rng.choices(_REGIONS, (8, 6, 3, 2, 1))[0],
        ratio=rng.random(),
        visits=int(rng.expovariate(0.3)),
        plan=rng.choice(("free", "paid")),
    )


def _outcome(rng: Random, one: _Customer, classes: tuple[str, ...], noise: float) -> str:
    if rng.random() < noise:
        return rng.choice(classes)
    signs = (one.price > 25, one.time > 1_712_000_000, one.region in ("north", "west"))
    return classes[(sum(signs) * (len(classes) - 1) + 1) // 3]


def lifelike_table(rng: Random, scope: Scope, turn: int) -> Request:
    """Over a thousand rows. Without a depth limit there is little noise, to keep the tree small."""
    supports, count = scope.supports, rng.randint(1050, 1300)
    numbers = () if "discrete-only" in supports else ("price", "time", "ratio", "visits")
    attributes = list(map(Attribute, numbers))
    if "discrete" in supports:
        attributes.insert(1, Attribute("region", "discrete", _REGIONS))
        attributes.append(Attribute("plan", "discrete", ("free", "paid")))
    classes = ("stays", "leaves", "returns")[
        : 2 if "two-classes-only" in supports else 3 - turn % 2
    ]
    limited, customers = "max_depth" in supports, [_customer(rng) for _ in range(count + _QUERIES)]
    rate = 0.05 if "missing" in supports and turn % 3 != 1 else 0

    def cell(value: float | str) -> Cell:
        return None if rng.random() < rate else value if isinstance(value, str) else plain(value)

    rows = [tuple(cell(getattr(one, a.name)) for a in attributes) for one in customers]
    labels = [_outcome(rng, one, classes, 0.2 if limited else 0.01) for one in customers[:count]]
    request = Request(tuple(attributes), classes, tuple(rows[:count]), tuple(labels))
    if scope.regresses:
        fees = [round(9.95 + 10 * classes.index(label), 2) for label in labels]
        request = request.with_targets(fees, scope.losses[turn % len(scope.losses)])
    if "weights" in supports and turn % 3 != 2:
        request = replace(request, weights=tuple(rng.lognormvariate(0, 1.5) for _ in labels))
    request = replace(request, queries=tuple(rows[count - 50 :]))
    return request.with_options(max_depth=rng.randint(2, 4) if limited else None)
