"""Asking a target for `probe`: each table once, and on past whatever goes wrong."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Final

from ..checks.cases import case_checks
from ..checks.check import Search, Skip
from ..checks.generated import GENERATED, Generated
from ..checks.invariants.kinds import Invariant
from ..checks.invariants.listed import INVARIANTS
from ..checks.invariants.restatements import Pair, difference
from ..checks.session import Session, Trial
from ..diagnose.triggers import triggers
from ..dialects.profile import ARTICLE, Profile
from ..errors import Hung
from ..generate.scope import Scope
from ..generate.traits import REQUEST_TRAITS
from ..judge.findings import Judgement
from ..protocol.reply import Reply
from ..protocol.request import Request
from ..protocol.targets import Target
from .answered import Answered
from .tables import MANY_GROUPS

_MOST_HANGS: Final = 4
_INVARIANTS: Final = {check.name: check for check in INVARIANTS}
_DEFECTS_ONLY: Final = ("awkward-names", "long-batches", "two-oddities", "idle-columns")
"""No learner differs on purpose on these tables alone."""
DRAWING: Final = [
    c for c in (*GENERATED, MANY_GROUPS) if c.id.partition("/")[2] not in _DEFECTS_ONLY
]


class _Remembering(Session):
    def __init__(self, asker: "Asker", profile: Profile) -> None:
        super().__init__(asker.session.target, profile)
        self._asker = asker

    def ask(self, request: Request) -> Trial:
        return self._asker.ask(request)

    def restart(self) -> None:
        """Its replies are remembered, so a fresh learner would tell nothing more."""


class Asker:
    def __init__(self, target: Target, progress: Callable[[str], None]) -> None:
        self.session, self._progress = Session(target, ARTICLE), progress
        self._trials: dict[object, Trial] = {}
        self._answered: dict[object, Answered] = {}
        self._hangs: list[str | None] = []
        """For each, the trait of its table that is out of the ordinary."""
        self._unanswered: list[tuple[Request, str]] = []

    @property
    def tables(self) -> list[Answered]:
        """All that were drawn and answered so far, the smallest first."""
        return sorted(self._answered.values(), key=lambda one: one.request.size)

    def scope(self, profile: Profile) -> Scope:
        return Scope(self.session.hello.supports, profile)

    def under(self, profile: Profile) -> Session:
        return _Remembering(self, profile)

    def _sent(self, request: Request) -> Trial:
        """A hang takes long, so no more tables like that one are sent."""
        why = "the learner hung on a table like it"
        if not any(trait and REQUEST_TRAITS[trait](request) for trait in self._hangs):
            self._progress(f"asking table {len(self._trials) + 1:,}")
            try:
                return self.session.ask(request)
            except Hung as error:
                odd = [trigger for trigger in triggers(request) if trigger.clause != "D13"][:1]
                self._hangs.append(odd[0].trait if odd else None)
                why = "".join(f"with {trigger.says}, " for trigger in odd) + str(error)
                if len(self._hangs) > _MOST_HANGS:
                    raise
        return Trial(request, Reply(error=why), Judgement())

    def ask(self, request: Request) -> Trial:
        if request.key not in self._trials:
            self._trials[request.key] = self._sent(request)
        return self._trials[request.key]

    def answered(self, requests: Iterable[Request]) -> list[Answered]:
        found = []
        for trial in map(self.ask, requests):
            if reply := trial.answers:
                one = Answered(trial.request, reply)
                found.append(self._answered.setdefault(trial.request.key, one))
            else:
                why = trial.reply and (trial.reply.error or f"refused: {trial.reply.refused}")
                self._unanswered.append((trial.request, why or trial.finding.message))
        return found

    def of_check(
        self, check: Generated | Invariant, profile: Profile, search: Search
    ) -> list[Answered]:
        with suppress(Skip):
            return self.answered(check.tables(self.under(profile), search))
        return []

    def of_cases(self, profile: Profile) -> list[Answered]:
        cases, scope = (case.request for case in case_checks()), self.scope(profile)
        return self.answered(request for request in cases if not scope.obstacle(request))

    def minds_zero_weights(self, seed: int) -> bool:
        """Whether rows of weight zero change its answers, or keep it from answering."""
        result = _INVARIANTS["zero-weight"].run(self.under(ARTICLE), Search(seed, budget=2))
        return bool(result.trials) and result.verdict != "pass"

    def is_random(self, seed: int) -> bool:
        """Whether it answers a table without ties in two ways."""
        for first in self.of_check(_INVARIANTS["row-order"], ARTICLE, Search(seed)):
            request, second = first.request, self._sent(first.request).answers
            if second and difference(request, Pair(request, request), 1e-5, first.reply, second):
                return True
        return False

    def bad_replies(self, profile: Profile) -> Counter[str]:
        """What went wrong on tables that a run under this profile could send, and how often."""
        scope = self.scope(profile)
        said = {r.key: why for r, why in self._unanswered if not scope.obstacle(r)}
        return Counter(why.splitlines()[0][:160] for why in said.values())
