"""The fixed cases: JSON files that list every right answer."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from reference_tree.arithmetic import exact

from ..dialects.problem import TOLERANCE
from ..dialects.profile import PROFILES
from ..findings import Finding
from ..judge import words
from ..judge.answers import close
from ..reply import Reply
from ..request import Request
from ..session import Session
from .check import Check, Result, Search


class Case(Check):
    """Under its own profile a case is judged by comparison as well as by the judge.

    Under any other its listed answers do not apply, and its table is judged like a generated one.
    """

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.data, self.request = data, Request.from_json(data)
        self.id, self.clauses = f"case/{data['id']}", tuple(data["clauses"])
        self.about, self.profile = data["catches"], PROFILES[data["profile"]]

    def run(self, session: Session, search: Search) -> Result:
        if self.profile.method not in ("fractional", session.profile.method):
            return Result(self, reason=f"needs the profile {self.data['profile']}")
        if reason := session.cannot_send(self.request):
            return Result(self, reason=reason)
        trial, result = session.trial(self.request), Result(self)
        comparable = trial.answers if session.profile == self.profile else None
        if comparable and (finding := self.compare(comparable)):
            trial = session.with_finding(trial, finding)
        result.add(trial)
        return result

    def _wrong_queries(self, reply: Reply, answer: Mapping[str, Any]) -> list[tuple[int, str]]:
        wrong = []
        for q, (due, labels) in enumerate(zip(answer["probabilities"], answer["labels"])):
            numbers = [float(exact(p)) for p in due]
            if reply.probabilities and not close(reply.probabilities[q], numbers, TOLERANCE):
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
        return Finding(
            "probabilities" if reply.probabilities else "label", self.clauses[0], message
        )


@cache
def case_checks() -> tuple[Case, ...]:
    paths = sorted((Path(__file__).parent.parent / "cases").glob("*.json"))
    return tuple(Case(json.loads(path.read_bytes())) for path in paths)
