"""A converter as the subject of a run: its own checks, session and way of gathering failures."""

from dataclasses import replace

from ...checks.check import Check
from ...checks.session import Session
from ...checks.trial import Trial
from ...diagnose.causes import Cause, Failure
from ...diagnose.grouping import MOST_CAUSES, Grouping, like
from ...diagnose.shrinking import Attempt
from ...subject import Subject
from .checks import copy_checks
from .session import CopySession
from .sources import model_words
from .target import CopyTarget


class _CopyCause(Cause):
    @property
    def title(self) -> str:
        return f"FAIL {self.clause}: The copy does not answer as the model does"


def _options(trial: Trial) -> set[str]:
    return {word for key, word in trial.finding.keys if key == "options"}


class _ByFinding(Grouping):
    """No profile explains a copy. Its failures are gathered by what their findings say."""

    def run(self) -> None:
        # One table may show several faults, and the commonest must not hide the others.
        self.left = [
            replace(failure, trial=failure.trial.with_findings(finding))
            for failure in self.left
            for finding in failure.trial.judgement.findings
        ]
        while self.left and len(self.causes) < MOST_CAUSES:
            # A fault that needs no option is to be named without one.
            self._take(min(self.left, key=lambda failure: len(_options(failure.trial))))

    def _with_needed_options(self, trial: Trial, retry: Attempt) -> Trial:
        """The trial without each drawn option that it fails alike without."""
        for word in model_words(trial.request.options)[1:] if self.shrinks else ():
            rest = " ".join(w for w in model_words(trial.request.options) if w != word)
            finding = replace(trial.finding, keys=trial.finding.keys - {("options", word)})
            again = retry(trial.request.with_options(model=rest))
            trial = like(again, trial.with_findings(finding)) or trial
        return trial

    def _take(self, seed: Failure) -> None:
        retry = self.retrying(seed.check, seed.trial)
        start = self._with_needed_options(seed.trial, retry)
        shrunk = self.shrunk(start, lambda request: like(retry(request), start))
        # A smaller table may need fewer still.
        trial = self._with_needed_options(shrunk, retry) if shrunk else start
        trial = trial.with_findings(trial.finding)
        # Without its options it may turn out to be a cause that was found already.
        if not (cause := next((one for one in self.causes if like(one.trial, trial)), None)):
            cause = _CopyCause(trial, trial.finding.clause, "copy", seed.check, flaky=not shrunk)
            self.causes.append(cause)
        kind = (trial.finding.clause, trial.signature)
        alike = {
            f
            for f in self.left
            if (f.trial.finding.clause, f.trial.signature) == kind
            and _options(trial) <= _options(f.trial)
        }
        # Wrong answers have many reasons, so each model's stand apart unless most checks show them.
        in_few = 2 * len({failure.check for failure in alike}) <= len(self.results)
        if trial.family == "probabilities" and in_few:
            # A table that fails only with its further options has a reason of its own.
            keys, model = trial.finding.keys, trial.request.options.get("model")
            alike = {
                f
                for f in alike
                if keys == f.trial.finding.keys
                or (
                    keys < f.trial.finding.keys
                    and like(retry(f.trial.request.with_options(model=model)), trial)
                )
            }
        self.set_aside(cause, lambda failure: failure is seed or failure in alike)


class CopySubject(Subject):
    target: CopyTarget
    grouping = _ByFinding
    bugs = ()  # An altered table changes the model and its copy alike.

    def own_checks(self) -> list[Check]:
        return copy_checks(self.target.source)

    def start(self) -> Session:
        return CopySession(self.target)
