"""The fixed cases: JSON files that list every right answer."""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from reference_tree.arithmetic import exact

from ..dialects.profile import PROFILES
from ..judge.findings import Fault, Finding, Judgement
from ..protocol.reply import Reply
from ..protocol.request import Request
from .check import Check, Sampling, Skip
from .comparing import Difference, other_classes
from .session import Session
from .trial import Compared, Trial


class Case(Check):
    """Under its own profile a case is judged by comparison as well as by the judge.

    Under any other its listed answers do not apply, and its table is judged like a generated one.
    """

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.data, self.request = data, Request.from_json(data)
        self.id, self.clauses = f"case/{data['id']}", tuple(data["clauses"])
        self.about, self.profile = data["catches"], PROFILES[data["profile"]]

    def _obstacle(self, session: Session) -> str | None:
        if self.profile.method not in ("fractional", session.profile.method):
            return f"needs the profile {self.data['profile']}"
        return session.scope.obstacle(self.request)

    def planned(self, session: Session, sampling: Sampling) -> int:
        return 0 if self._obstacle(session) else 1

    def trials(self, session: Session, sampling: Sampling) -> Iterator[Trial]:
        if reason := self._obstacle(session):
            raise Skip(reason)
        yield self._compared(session, session.trial(self.request))

    def retry(self, session: Session, request: Request) -> Trial | None:
        trial = super().retry(session, request)
        return self._compared(session, trial) if trial and request == self.request else trial

    def _compared(self, session: Session, trial: Trial) -> Trial:
        """What the judge finds is more exact, so the listed answers only have the last word."""
        is_comparable = session.profile == self.profile and not trial.judgement.findings
        if not (is_comparable and trial.answers and (finding := self.compare(trial.answers))):
            return trial
        judgement = Judgement((finding,), coverage=trial.judgement.coverage)
        return Compared(self.request, (trial,), self.profile.__eq__, judgement=judgement)

    def _differences(self, reply: Reply, answer: Mapping[str, Any]) -> list[Difference]:
        listed = [list(map(self.request.classes.index, names)) for names in answer["labels"]]
        numbers = tuple(tuple(float(exact(p)) for p in due) for due in answer["probabilities"])
        due, slack = Reply(tuple(tied[0] for tied in listed), numbers), self.profile.sums.tolerance
        return list(other_classes(self.request, due, reply, slack, lambda q, a, b: b in listed[q]))

    def compare(self, reply: Reply) -> Finding | None:
        """How a reply differs from the nearest of the listed answers."""
        wrong = min((self._differences(reply, a) for a in self.data["answers"]), key=len)
        if not wrong:
            return None
        message = "query {}: expected {}, got {}".format(*wrong[0])
        fault: Fault = "probabilities" if reply.probabilities else "label"
        return Finding(fault, self.clauses[0], message)


@cache
def case_checks() -> tuple[Case, ...]:
    paths = sorted((Path(__file__).parent.parent / "cases").glob("*.json"))
    return tuple(Case(json.loads(path.read_bytes())) for path in paths)
