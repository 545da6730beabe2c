"""How an invariant is tried: on one reply, on a table said twice, or after another request."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import Final

from ...clauses import Clause
from ...dialects.profile import Profile
from ...dialects.settings import Waiver
from ...generate.scope import Scope
from ...generate.tables import Shape, table
from ...generate.tie_free import is_tie_free, tie_free_table
from ...judge.findings import Coverage, Fault, Finding, Judgement
from ...protocol.reply import Reply
from ...protocol.request import Request
from ..check import Drawing, Sampling
from ..session import Session
from ..trial import Compared, Inapplicable, Trial
from . import properties, restatements
from .restatements import Pair, Restate, difference

_SMALL: Final = Shape((3, 12))
"""An invariant sends several tables for each one drawn, so they are kept small."""

SmallTables = Callable[[Random, Scope, Shape], Request]
"""The way to draw a small table: a run's own, or Hypothesis's."""


@dataclass(frozen=True)
class Invariant(Drawing):
    name: str
    clauses: tuple[Clause, ...]
    about: str
    needs: frozenset[str] = field(default=frozenset(), kw_only=True)
    never: frozenset[str] = field(default=frozenset(), kw_only=True)
    """The features that its tables are without."""
    count: int = field(default=20, kw_only=True)
    fault: Fault = field(default="invariant", kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", f"invariant/{self.name}")

    def draw(self, rng: Random, scope: Scope, turn: int, small: SmallTables = table) -> Request:
        raise NotImplementedError

    def attempt(self, session: Session, request: Request) -> Trial:
        raise NotImplementedError

    def prepare(self, session: Session, request: Request) -> None:
        """Send what has to come first, where a table is tried on its own."""

    def applies_to(self, request: Request, scope: Scope) -> bool:
        """Whether it speaks of a table that was not drawn for it."""
        return True

    def unfit(self, scope: Scope) -> str | None:
        if setting := scope.profile.waives.get(self.name):
            return f"it need not hold where {setting.axis.name} is {setting.name}"
        if scope.regresses and not scope.without(self.never).losses:
            return f"it does not speak of {' or '.join(scope.losses)}"
        return scope.lacks(self.needs)

    def trials(self, session: Session, sampling: Sampling) -> Iterator[Trial]:
        return (self.attempt(session, request) for request in self.tables(session, sampling))

    def retry(self, session: Session, request: Request) -> Trial | None:
        scope = session.scope
        kinds = (kind for kind in scope.kinds if kind.regresses == request.regresses)
        if scope.obstacle(request) or request.needs() & self.never or any(map(self.unfit, kinds)):
            return None
        return self.attempt(session, request) if self.applies_to(request, scope) else None

    def verdict(
        self, session: Session, asked: list[Trial], compare: Callable[..., str | None]
    ) -> Trial:
        """What `compare` makes of the replies. If one has no answers, that is the outcome."""
        if lacking := next((trial for trial in asked if not trial.answers), None):
            return session.judged(lacking)
        if session.profile.approximates(asked[0].request.options.get("criterion")):
            return Inapplicable(asked[0].request, "its splits are approximate under this criterion")
        replies = [trial.answers for trial in asked]

        def fails_under(profile: Profile) -> bool:
            applies = self.applies_to(asked[0].request, replace(session.scope, profile=profile))
            waived = self.name in profile.waives or not (applies or asked[1:])
            return not waived and compare(*replies, profile) is not None

        judgement, last = Judgement(coverage=Coverage(Counter(self.clauses[:1]))), asked[-1]
        if how := compare(*replies, session.profile):
            message = f"it does not hold that {self.about[0].lower()}{self.about[1:-1]}: {how}"
            keys = frozenset({("invariant", self.name)})
            judgement = Judgement((Finding(self.fault, self.clauses[0], message, keys=keys),))
        parts = tuple(map(session.judged, asked) if how else asked)
        return Compared(last.request, parts, fails_under, judgement=judgement, earlier=last.earlier)


@dataclass(frozen=True)
class Property(Invariant):
    """An invariant of one reply."""

    breach: Callable[[Request, Reply, Profile], str | None]
    adjust: Callable[[Request], Request] = lambda request: request
    spares: tuple[tuple[Waiver, str], ...] = ()
    """Words in a profile's `waives`, each with a feature that the tables must then be without."""
    weighs: bool = False
    """Whether it compares the nodes' weights, which a tree need not show."""

    def _never(self, scope: Scope) -> frozenset[str]:
        return self.never | {
            feature for word, feature in self.spares if word in scope.profile.waives
        }

    def draw(self, rng: Random, scope: Scope, turn: int, small: SmallTables = table) -> Request:
        return self.adjust(small(rng, scope, replace(_SMALL, never=self._never(scope))))

    def applies_to(self, request: Request, scope: Scope) -> bool:
        return self.adjust(request) == request and not request.needs() & self._never(scope)

    def attempt(self, session: Session, request: Request) -> Trial:
        asked = [session.ask(request)]
        nodes = asked[0].answers and asked[0].answers.nodes
        if self.weighs and nodes and any(node.weights is None for node in nodes):
            return Inapplicable(request, "its tree shows no weights")
        return self.verdict(session, asked, partial(self.breach, request))


@dataclass(frozen=True)
class Steadiness(Property):
    def draw(self, rng: Random, scope: Scope, turn: int, small: SmallTables = table) -> Request:
        if "probabilities" in scope.supports or scope.regresses:
            return properties.with_queries_twice(super().draw(rng, scope, turn, small))
        return properties.with_queries_twice(tie_free_table(rng, scope))


@dataclass(frozen=True)
class PerfectSplit(Property):
    def draw(self, rng: Random, scope: Scope, turn: int, small: SmallTables = table) -> Request:
        return scope.of_its_kind(properties.parted_table(rng, scope, turn))

    def applies_to(self, request: Request, scope: Scope) -> bool:
        return properties.is_parted(request)


@dataclass(frozen=True)
class Restatement(Invariant):
    """An invariant of two tables that say the same thing."""

    restate: Restate
    count: int = field(default=8, kw_only=True)

    def draw(self, rng: Random, scope: Scope, turn: int, small: SmallTables = table) -> Request:
        return tie_free_table(rng, scope.without(self.never))

    def applies_to(self, request: Request, scope: Scope) -> bool:
        return is_tie_free(request)

    def attempt(self, session: Session, request: Request) -> Trial:
        pair = self.restate(request, Random(repr(request.rows)), session.scope)
        if reason := session.scope.obstacle(pair.original) or session.scope.obstacle(pair.variant):
            return Inapplicable(request, reason)
        asked = [session.ask(pair.original), session.ask(pair.variant)]
        trial = self.verdict(session, asked, partial(difference, request, pair))
        return replace(trial, request=request) if isinstance(trial, Compared) else trial


@dataclass(frozen=True)
class Independence(Invariant):
    """Each table is sent after another of its shape, and then to a learner started afresh."""

    def draw(self, rng: Random, scope: Scope, turn: int, small: SmallTables = table) -> Request:
        return tie_free_table(rng, scope).with_options(max_depth=None)

    def trials(self, session: Session, sampling: Sampling) -> Iterator[Trial]:
        # No two have one shape, so that a single restart serves them all.
        shapes = {len(request.rows): request for request in self.tables(session, sampling)}
        later = []
        for turn, request in enumerate(shapes.values()):
            session.ask(restatements.same_shape(request, Random(turn), session.scope, turn))
            later.append(session.ask(request))
        session.restart()
        for after in later:
            yield self._compared(session, session.ask(after.request), after)

    def _compared(self, session: Session, fresh: Trial, after: Trial) -> Trial:
        pair = Pair(after.request, after.request)
        return self.verdict(session, [fresh, after], partial(difference, after.request, pair))

    def attempt(self, session: Session, request: Request) -> Trial:
        after = session.ask(request)
        session.restart()
        return self._compared(session, session.ask(request), after)

    def prepare(self, session: Session, request: Request) -> None:
        turn = len(request.rows)
        session.restart()
        session.ask(restatements.same_shape(request, Random(turn), session.scope, turn))

    def applies_to(self, request: Request, scope: Scope) -> bool:
        return is_tie_free(request)
