"""A converter as the subject of a run: its own checks, session and way of gathering failures."""

from ...checks.check import Check
from ...checks.session import Session
from ...diagnose.causes import Cause, Failure
from ...diagnose.grouping import MOST_CAUSES, Grouping, like
from ...subject import Subject
from .checks import copy_checks
from .session import CopySession
from .target import CopyTarget


class _CopyCause(Cause):
    @property
    def title(self) -> str:
        return f"FAIL {self.clause}: The copy does not answer as the model does"


class _ByFinding(Grouping):
    """No profile explains a copy. Its failures are gathered by what their findings say."""

    def run(self) -> None:
        while self.left and len(self.causes) < MOST_CAUSES:
            self._take(self.left[0])

    def _take(self, seed: Failure) -> None:
        retry, start = self.retrying(seed.check, seed.trial), seed.trial
        shrunk = self.shrunk(start, lambda request: like(retry(request), start))
        trial = shrunk or start
        cause = _CopyCause(trial, trial.finding.clause, "copy", seed.check, flaky=not shrunk)
        self.causes.append(cause)
        kind = (trial.finding.clause, trial.signature)
        alike = {f for f in self.left if (f.trial.finding.clause, f.trial.signature) == kind}
        # Wrong answers have many reasons, so each model's stand apart unless most checks show them.
        in_few = 2 * len({failure.check for failure in alike}) <= len(self.results)
        if trial.family == "probabilities" and in_few:
            alike = {f for f in alike if f.trial.finding.keys == trial.finding.keys}
        self.set_aside(cause, lambda failure: failure is seed or failure in alike)


class CopySubject(Subject):
    target: CopyTarget
    grouping = _ByFinding
    bugs = ()  # An altered table changes the model and its copy alike.

    def own_checks(self) -> list[Check]:
        return copy_checks(self.target.source)

    def start(self) -> Session:
        return CopySession(self.target)
