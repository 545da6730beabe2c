"""Invariants: what must hold whichever way ties are broken, and under which profiles.

A pair of tables is not compared answer for answer, since a right learner may break a tie one way
in each. Instead both replies are judged. If only the restated table's is wrong, and would be wrong
for the original too, the invariant is named as the cause.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random
from typing import Final

from ..dialects.problem import Problem
from ..dialects.profile import Profile
from ..findings import Finding
from ..reply import Reply
from ..request import Request
from ..session import Session, Trial
from ..strategies import Shape, requests
from . import conditions as when
from . import laws, variations
from .check import Check, Result, Search
from .generated import using
from .variations import Variation

_TABLES: Final = 20

Conditions = Callable[[Profile], Shape | str]
"""The tables on which an invariant holds under a profile, or why it does not hold at all."""


@dataclass(frozen=True)
class Invariant(Check):
    id: str
    clauses: tuple[str, ...]
    about: str
    needs: frozenset[str] = field(default=frozenset(), kw_only=True)
    conditions: Conditions = field(default=lambda profile: when.ANY, kw_only=True)

    def attempt(self, session: Session, request: Request, rng: Random) -> Trial:
        raise NotImplementedError

    def run(self, session: Session, search: Search) -> Result:
        shape = self.conditions(session.profile)
        if isinstance(shape, str):
            return Result(self, reason=f"does not hold where {shape}")
        if reason := session.lacking(self.needs | shape.always):
            return Result(self, reason=reason)
        tables = requests(session.hello.supports, session.profile, shape)
        return self.search(
            tables, lambda r: self.attempt(session, r, Random(repr(r.rows))), _TABLES, search
        )

    def broken(self, session: Session, trial: Trial, how: str | None) -> Trial:
        if how is None:
            return trial
        message = f"it does not hold that {self.about[0].lower()}{self.about[1:-1]}: {how}"
        return session.with_finding(trial, Finding("invariant", self.clauses[0], message))


@dataclass(frozen=True)
class Law(Invariant):
    """An invariant of one reply."""

    law: Callable[[Problem, Reply], str | None]
    adjust: Callable[[Request], Request] = lambda request: request

    def attempt(self, session: Session, request: Request, rng: Random) -> Trial:
        trial = session.trial(self.adjust(request))
        reply = trial.answers
        how = self.law(Problem(trial.request, session.profile), reply) if reply else None
        return self.broken(session, trial, how)


@dataclass(frozen=True)
class Restatement(Invariant):
    """An invariant of two tables that say the same thing."""

    vary: Callable[[Request, Random, Profile], Variation]

    def attempt(self, session: Session, request: Request, rng: Random) -> Trial:
        pair = self.vary(request, rng, session.profile)
        if (first := session.trial(pair.original)).verdict != "pass":
            return first
        trial = session.trial(pair.variant)
        if trial.verdict != "fail" or trial.answers is None:
            return trial
        return self.broken(session, trial, pair.difference(trial.answers, session.profile))


class Independence(Invariant):
    """A request is followed at once by one of the same shape, which a stale cache would answer."""

    def attempt(self, session: Session, request: Request, rng: Random) -> Trial:
        if (first := session.trial(request)).verdict == "fail":
            return first
        return session.trial(variations.same_shape(request, rng))


def _with_empty_query(request: Request) -> Request:
    return replace(request, queries=(*request.queries[:3], (None,) * len(request.attributes)))


def _with_whole_weights(request: Request) -> Request:
    weights = request.weights and tuple(min(int(weight) + 1, 9) for weight in request.weights)
    return replace(request, weights=weights)


INVARIANTS: Final = (
    Law(
        "invariant/weight-is-conserved",
        ("F3",),
        "A node's children together weigh what it weighs.",
        laws.weight_is_conserved,
        needs=using("tree"),
        conditions=when.conserving,
    ),
    Law(
        "invariant/probabilities-sum-to-one",
        ("F5", "F4"),
        "Probabilities are not negative and sum to 1.",
        laws.probabilities_sum_to_one,
        needs=using("probabilities"),
    ),
    Law(
        "invariant/all-missing-query",
        ("F4",),
        "A query with every value missing gets the root's class shares.",
        laws.empty_query_gets_root_shares,
        _with_empty_query,
        conditions=when.mixing,
    ),
    Law(
        "invariant/whole-weights",
        ("F3",),
        "Without gaps, whole weights stay whole.",
        laws.weights_stay_whole,
        _with_whole_weights,
        needs=using("tree"),
        conditions=lambda profile: when.without("missing"),
    ),
    Law(
        "invariant/best-split",
        ("C7",),
        "No admissible candidate beats the chosen split.",
        laws.no_candidate_beats_the_root,
        needs=using("tree"),
        conditions=when.scored_as_the_article,
    ),
    Restatement(
        "invariant/row-order", ("D13",), "Row order does not matter.", variations.shuffled_rows
    ),
    Restatement(
        "invariant/column-order",
        ("D13",),
        "Column order does not matter.",
        variations.shuffled_columns,
        conditions=when.any_column_order,
    ),
    Restatement(
        "invariant/class-names",
        ("D13", "D3"),
        "The names and the order of the classes do not matter.",
        variations.renamed_classes,
    ),
    Restatement(
        "invariant/weight-is-copies",
        ("D10",),
        "A whole weight k is k copies of a row.",
        variations.copied_rows,
        needs=using("weights"),
        conditions=when.counting_weight,
    ),
    Restatement(
        "invariant/weight-scale",
        ("D10",),
        "Scaling the weights and the limit together changes nothing.",
        variations.scaled_weights,
        needs=using("weights"),
        conditions=when.free_of_scale,
    ),
    Restatement(
        "invariant/zero-weight",
        ("D11",),
        "A row of weight zero changes nothing.",
        variations.weightless_rows,
        needs=using("weights"),
        conditions=when.weightless,
    ),
    Restatement(
        "invariant/constant-column",
        ("C2", "D4"),
        "A constant column changes nothing.",
        variations.constant_column,
        conditions=when.idle_column,
    ),
    Restatement(
        "invariant/all-missing-column",
        ("F1", "M1"),
        "A column with no known value changes nothing.",
        variations.empty_column,
        needs=using("missing"),
        conditions=when.gappy_column,
    ),
    Restatement(
        "invariant/order-preserving-map",
        ("C2", "C7"),
        "An order-preserving map of a column keeps the training rows' answers.",
        variations.mapped_values,
        conditions=when.ordinal,
    ),
    Independence("invariant/earlier-request", ("D13",), "An earlier request leaves no trace."),
)
