"""The fixed cases: JSON files that list every right answer."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from reference_tree.arithmetic import exact

from ..dialects.profile import PROFILES
from ..judge import words
from ..judge.findings import Finding
from ..judge.routing.answers import close
from ..protocol.reply import Reply
from ..protocol.request import Request
from .check import Check, Search, Skip
from .session import Session
from .trial import Trial


class Case(Check):
    """Under its own profile a case is judged by comparison as well as by the judge.

    Under any other its listed answers do not apply, and its table is judged like a generated one.
    """

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.data, self.request = data, Request.from_json(data)
        self.id, self.clauses = f"case/{data['id']}", tuple(data["clauses"])
        self.about, self.profile = data["catches"], PROFILES[data["profile"]]

    def trials(self, session: Session, search: Search) -> Iterator[Trial]:
        if self.profile.method not in ("fractional", session.profile.method):
            raise Skip(f"needs the profile {self.data['profile']}")
        if reason := session.scope.obstacle(self.request):
            raise Skip(reason)
        yield self._compared(session, session.trial(self.request))

    def retry(self, session: Session, request: Request) -> Trial | None:
        trial = super().retry(session, request)
        return self._compared(session, trial) if trial and request == self.request else trial

    def _compared(self, session: Session, trial: Trial) -> Trial:
        comparable = trial.answers if session.profile == self.profile else None
        finding = comparable and self.compare(comparable)
        if finding:
            # What the judge found stays first: it is more exact, and known failures describe it.
            findings = (*trial.judgement.findings, finding)
            trial = replace(trial, judgement=replace(trial.judgement, findings=findings))
        return trial

    def _wrong_queries(self, reply: Reply, answer: Mapping[str, Any]) -> list[tuple[int, str]]:
        wrong, tolerance = [], self.profile.sums.tolerance
        for q, (due, labels) in enumerate(zip(answer["probabilities"], answer["labels"])):
            numbers = [float(exact(p)) for p in due]
            if reply.probabilities and not close(reply.probabilities[q], numbers, tolerance):
                got = words.figures(reply.probabilities[q])
                wrong.append((q, f"expected {words.figures(numbers)}, got {got}"))
            elif (label := self.request.classes[reply.labels[q]]) not in labels:
                wrong.append((q, f"expected {' or '.join(labels)}, got {label}"))
        return wrong

    def compare(self, reply: Reply) -> Finding | None:
        """How a reply differs from the nearest of the listed answers."""
        wrong = min((self._wrong_queries(reply, a) for a in self.data["answers"]), key=len)
        if not wrong:
            return None
        query, difference = wrong[0]
        message = f"query {words.cells(self.request.queries[query])}: {difference}"
        fault = "probabilities" if reply.probabilities else "label"
        return Finding(fault, self.clauses[0], message, by_case=True)


@cache
def case_checks() -> tuple[Case, ...]:
    paths = sorted((Path(__file__).parent.parent / "cases").glob("*.json"))
    return tuple(Case(json.loads(path.read_bytes())) for path in paths)
