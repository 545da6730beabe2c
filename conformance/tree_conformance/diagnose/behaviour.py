"""What a learner is taken to do: a profile, and the ways in which it misreads requests."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Final

from ..checks.trial import Answered, Compared, Trial
from ..clauses import Clause
from ..dialects.profile import LAWS_ALONE, Profile
from ..judge import judge
from ..judge.findings import Judgement
from ..judge.table.problem import out_of_scope
from ..protocol.reply import Reply
from ..protocol.request import Request
from .misreadings import Misreading

MOST_PLAIN_CELLS: Final = 400
"""A table of this size is judged in a few milliseconds, so it can be tried under many profiles."""


@dataclass(frozen=True, eq=False)
class Explanation:
    """A learner acts as if its profile were another, or as if it had been sent another request."""

    clause: Clause | None
    as_if: str
    changes: Mapping[str, object] = field(default_factory=dict)
    misreading: Misreading | None = None

    def is_declarable(self, profile: Profile) -> bool:
        """Whether a profile may state it, as it may no mistake or misreading."""
        settings = [profile.setting(axis, name) for axis, name in self.changes.items()]
        return bool(settings) and not any(setting.mistake for setting in settings)


@dataclass(frozen=True)
class Behaviour:
    """A theory of a learner, under which its replies can be judged again."""

    profile: Profile
    misreadings: tuple[Misreading, ...] = ()

    def given(self, explanations: Iterable[Explanation]) -> "Behaviour":
        profile, misreadings = self.profile, self.misreadings
        for one in explanations:
            profile = profile.but(one.changes)
            if one.misreading:
                misreadings += (one.misreading,)
        return Behaviour(profile, misreadings)

    def judge(self, request: Request, reply: Reply, thorough: bool = False) -> Judgement | None:
        """Judge a reply as one of such a learner.

        None if it could not have been sent the request.
        """
        for misreading in self.misreadings:
            request = misreading.misread(request)
        if self.profile.contradiction() or out_of_scope(request, self.profile):
            return None
        return judge(request, reply, self.profile, thorough=thorough)

    def fails(self, trial: Trial) -> bool | None:
        """Whether a trial would still fail. None if the profile would keep it from being sent."""
        if isinstance(trial, Compared):
            return self._fails_comparison(trial)
        if out_of_scope(trial.request, self.profile):
            return None
        if not isinstance(trial, Answered):
            return True
        judgement = self.judge(trial.request, trial.reply)
        return judgement is None or bool(judgement.findings)

    def left_of(self, trial: Trial) -> Trial | None:
        """A failed trial with the findings that this behaviour leaves, if it leaves any."""
        if not trial.answers:
            return trial if self.fails(trial) else None
        judgement = self.judge(trial.request, trial.answers, thorough=True)
        return replace(trial, judgement=judgement) if judgement and judgement.findings else None

    def _fails_comparison(self, trial: Compared) -> bool:
        """Whether an invariant would still fail.

        A mistake may break one without waiving it. Then the failure goes with what the judge finds
        in the same replies.
        """
        if not trial.fails_under(self.profile):
            return False
        wrong = [one for one in trial.replies if one.judgement.findings]
        mistaken = self.misreadings or any(setting.mistake for setting in self.profile)
        if not wrong or (trial.invariant not in LAWS_ALONE.waives and not mistaken):
            return True
        return any(map(self.fails, wrong))


def reproduces(before: Behaviour, after: Behaviour, trial: Trial) -> bool:
    """Whether a reply passes outright under `after`: nothing more is excused than `before`."""
    judgement = trial.answers and after.judge(trial.request, trial.answers)
    if not (judgement and judgement.passed and trial.answers):
        return False
    if not (excused := judgement.coverage.free.total()):
        return True
    if any(setting.free for setting in before.profile) or after.profile.unseen_gap.lenient:
        return not judgement.coverage.checks_nothing
    earlier = before.judge(trial.request, trial.answers)
    return bool(earlier and excused <= earlier.coverage.free.total())
