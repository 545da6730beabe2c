"""The tables that a source's models are fitted to. The queries come from the models' thresholds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import cycle
from random import Random
from typing import Final, NamedTuple

from reference_tree.table import Attribute

from ...checks.check import Check, Sampling
from ...checks.generated import Generated
from ...checks.session import Session
from ...checks.trial import Answered, Trial
from ...clauses import Clause, clauses_in
from ...generate import variants
from ...generate.queries import with_queries
from ...generate.scope import Scope
from ...generate.tables import Shape, table, using
from ...protocol.request import Cell, Request
from .options import drawn
from .recipes import Recipe
from .sources import SOURCES, model_words

_COMPLETE: Final = Shape((6, 24), (1, 3), (2, 2), never=using("missing"))
_ODD_NUMBERS: Final = (variants.offset, variants.scale, variants.neighbours)
_LOW_CODES: Final = range(1, 6)
"""Beside 0, which every table has, since a gap is easily taken for it."""
_HIGH_CODES: Final = (31, 32, 40, 63, 64, 99, 300)
"""Libraries keep a split's codes as bits, in words of 32, and some keep a code in a byte."""
_BYTE: Final = 256
"""A copy that keeps a code in a byte takes one that is higher by so much for the same."""


def _thresholds(rng: Random, scope: Scope, turn: int) -> Request:
    return table(rng, scope, _COMPLETE)


def _decimals(rng: Random, scope: Scope, turn: int) -> Request:
    request = table(rng, scope, _COMPLETE)
    rows = tuple(tuple(round(rng.gauss(2, 3), 1 + turn % 3) for _ in row) for row in request.rows)
    return replace(request, rows=rows, queries=rows)


def _odd_numbers(rng: Random, scope: Scope, turn: int) -> Request:
    complete, kinds = replace(scope, supports=()), len(_ODD_NUMBERS)
    return _ODD_NUMBERS[turn % kinds](rng, table(rng, scope, _COMPLETE), complete, turn // kinds)


def _classes(rng: Random, scope: Scope, turn: int) -> Request:
    return table(rng, scope, replace(_COMPLETE, rows=(12, 30), classes=(3, 5)))


def _gaps(rng: Random, scope: Scope, turn: int) -> Request:
    """In every third table only the queries have gaps."""
    shape = Shape((6, 24), (1, 3), (2, 3), always=using("missing")) if turn % 3 else _COMPLETE
    return with_queries(rng, table(rng, scope, shape), scope)


def _categories(rng: Random, scope: Scope, turn: int) -> Request:
    """The last column holds codes, which mostly decide the class. Every other table has gaps.

    Each row is also asked with codes that none has: negative, just past the last, and past a byte.
    """
    request = table(rng, scope, replace(_COMPLETE, rows=(16, 40), columns=(1, 2), classes=(2, 3)))
    seen = [0, *rng.sample(_LOW_CODES, 2), *rng.sample(_HIGH_CODES, 2)]
    codes: list[Cell] = [*seen] if turn % 2 else [*seen, None]
    classes = dict(zip(rng.sample(codes, len(codes)), cycle(request.classes)))
    rows = tuple((*row[:-1], rng.choice(codes)) for row in request.rows)
    labels = tuple(
        classes[row[-1]] if rng.random() < 0.9 else other
        for row, other in zip(rows, request.labels)
    )
    unseen = (-1, max(seen) + 1, *(code + _BYTE for code in seen))
    queries = dict.fromkeys([*rows, *((*row[:-1], code) for row in rows for code in unseen)])
    return replace(request, rows=rows, labels=labels, queries=tuple(queries))


def _one_class(rng: Random, scope: Scope, turn: int) -> Request:
    request = table(rng, scope, _COMPLETE)
    return replace(request, labels=request.classes[:1] * len(request.rows))


class _Aim(NamedTuple):
    draw: Callable[[Random, Scope, int], Request]
    tables: int
    clauses: str
    about: str


_AIMS: Final = {
    "thresholds": _Aim(_thresholds, 6, "C3 D12 F5", "numbers that float32 holds exactly"),
    "decimals": _Aim(_decimals, 6, "D12 C3 F5", "decimals, which float32 rounds"),
    "odd-numbers": _Aim(_odd_numbers, 9, "D12 C3 F5", "huge, tiny and neighbouring numbers"),
    "classes": _Aim(_classes, 4, "F5 C3 D12", "three to five classes"),
    "gaps": _Aim(_gaps, 12, "F4 C3 D12", "gaps, or asked with gaps that it never saw"),
    "categories": _Aim(_categories, 10, "F5 D9 F4", "low and high codes in its last column"),
    "one-class": _Aim(_one_class, 2, "F5 D3", "rows that all have the same label"),
}


class _OfModel(Generated):
    def trials(self, session: Session, sampling: Sampling) -> Iterator[Trial]:
        """One refusal of a kind of model stands for all its tables. One of an option does not."""
        for trial in super().trials(session, sampling):
            yield trial
            declined = isinstance(trial, Answered) and getattr(trial.reply, "declined", False)
            if declined and not model_words(trial.request.options)[1:]:
                return


def _generated(model: str, recipe: Recipe, aim: str) -> Generated:
    draw, count, clauses, about = _AIMS[aim]

    def with_model(rng: Random, scope: Scope, turn: int) -> Request:
        """One query with gaps is enough to have the model asked about a gap at every split."""
        request = draw(rng, scope, turn)
        request = request.with_queries([*request.queries, (None,) * len(request.attributes)])
        return request.with_options(model=" ".join([model, *drawn(rng, recipe, turn)]))

    return _OfModel(
        f"generated/{model}" if model == aim else f"generated/{model}-{aim}",
        clauses_in(clauses),
        f"{recipe.title}, fitted to {about}.",
        count,
        with_model,
    )


@dataclass(frozen=True)
class Reported(Check):
    """Two rows on which a public bug report's fault shows."""

    id: str
    clauses: tuple[Clause, ...]
    about: str
    values: tuple[float, ...]
    asked: tuple[float, ...]

    @property
    def request(self) -> Request:
        rows, queries = tuple(zip(self.values)), tuple(zip(self.asked))
        return Request((Attribute("x"),), ("a", "b"), rows, ("a", "b"), queries=queries)

    def trials(self, session: Session, sampling: Sampling) -> Iterator[Trial]:
        yield session.trial(self.request)


REPORTED: Final = (
    Reported(
        "case/double-query-rounds-onto-threshold",
        ("D12",),
        "A float32 model rounds the query first: github.com/BayesWitnesses/m2cgen/issues/168",
        (1, 2),
        (1.50000001,),
    ),
    Reported(
        "case/converted-threshold-stays-inclusive",
        ("C3",),
        "The threshold keeps its side: github.com/uxlfoundation/scikit-learn-intelex/pull/3351",
        (100.25, 100.75),
        (100.5, 100.50001),
    ),
)


def copy_checks(source: str) -> list[Check]:
    """The checks of a source, in running order."""
    checks: list[Check] = [
        _generated(model, recipe, aim)
        for model, recipe in SOURCES[source].items()
        for aim in recipe.aims
    ]
    return [*checks, *REPORTED]
