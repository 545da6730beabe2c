"""An account of what a learner does: a profile, and the ways in which it misreads requests."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..dialects.profile import Profile
from ..judge import judge
from ..judge.findings import Judgement
from ..judge.table.problem import out_of_scope
from ..protocol.reply import Reply
from ..protocol.request import Request
from .misreadings import Misreading


@dataclass(frozen=True)
class Explanation:
    """A learner acts as if its profile were another, or as if it had been sent another request."""

    clause: str
    as_if: str
    changes: Mapping[str, Any] = field(default_factory=dict)
    misreading: Misreading | None = None


@dataclass(frozen=True)
class Behaviour:
    profile: Profile
    misreadings: tuple[Misreading, ...] = ()

    def given(self, explanations: Iterable[Explanation]) -> "Behaviour":
        behaviour = self
        for one in explanations:
            more = (one.misreading,) if one.misreading else ()
            behaviour = Behaviour(behaviour.profile.but(one.changes), behaviour.misreadings + more)
        return behaviour

    def judge(self, request: Request, reply: Reply, thorough: bool = False) -> Judgement | None:
        """None if, so read, the request is not one that could have been sent."""
        for misreading in self.misreadings:
            request = misreading.misread(request)
        if self.profile.contradiction() or out_of_scope(request, self.profile):
            return None
        return judge(request, reply, self.profile, thorough=thorough)
