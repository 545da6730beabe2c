"""Recording a learner's replies, to stand in for the rules that the judge lacks.

A recording has to outlast another seed and another release of this suite, so it holds whole tables.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Final, NamedTuple

from ..budgets import FIRST_RECORDING
from ..checks.check import Result
from ..checks.session import Session, Stored
from ..checks.trial import Answered, Trial
from ..errors import OutOfTime
from ..protocol.request import Request

MOST_TABLES: Final = 400
"""Replaying these adds about a third to a run."""

_MOST_QUERIES: Final = 40
"""The altered rows of a small table are at most so many."""
_LARGE: Final = 1000
"""In cells. A larger table is kept only where a kind has no smaller one."""
_LONG_BATCH: Final = 100
"""Past this, a table of rows needs more queries, and a batch is there for its length."""


class Recorded(NamedTuple):
    request: Request
    reply: Stored


@dataclass(frozen=True)
class Recording:
    learner: str
    """Its name and version."""
    tables: tuple[Recorded, ...] = ()
    random: bool = False
    """Whether it answered a table in two ways, so that no reply is worth keeping."""
    defaults: Mapping[str, object] = field(default_factory=dict)
    """Its own settings that the adapter overrides, and that no reply therefore shows."""


def _kinds(result: Result, trial: Trial) -> Iterator[object]:
    """A check, a size, and each way in which a table can be let off."""
    check = result.check
    yield check.id if check.group == "generated" else check.group, trial.verdict == "pass"
    yield "rows", len(trial.request.rows).bit_length()
    yield "columns", len(trial.request.attributes).bit_length()
    yield from (("entry", name) for name in trial.judgement.known)
    yield from (("free", clause) for clause in trial.judgement.coverage.free)
    yield "verdict", trial.verdict


def _richness(trial: Trial) -> tuple[bool, int, int]:
    """A tree with many different answers has made many decisions that a bug could change."""
    reply, size = trial.answers, trial.request.size
    if size > _LARGE:
        return False, 0, -size
    different = len({*(reply.numbers or reply.labels)}) if reply else 0
    return True, different + len((reply and reply.nodes) or ()), -size


def _shortened(request: Request) -> Request:
    """The last queries are the altered rows, which meet thresholds and gaps."""
    if len(request.queries) > _LONG_BATCH and len(set(request.queries)) < len(request.queries) / 2:
        return request  # Its length is what it tests.
    most = _MOST_QUERIES if len(request.rows) < _LONG_BATCH else 4 * _MOST_QUERIES
    return request.with_queries(request.queries[-most:])


def chosen(results: Sequence[Result]) -> list[Request]:
    """A run's tables, a table of each kind in turn, and of each kind the richest first."""
    kinds: dict[object, list[Trial]] = defaultdict(list)
    for result in results:
        for trial in result.trials:
            if isinstance(trial, Answered):
                for kind in _kinds(result, trial):
                    kinds[kind].append(trial)
    ranked = [sorted(trials, key=_richness, reverse=True) for trials in kinds.values()]
    ranked = [[first, *(t for t in rest if t.request.size <= _LARGE)] for first, *rest in ranked]
    turns = (trial for turn in zip_longest(*ranked) for trial in turn if trial)
    return [_shortened(trial.request) for trial in dict.fromkeys(turns)]


def record(
    session: Session, requests: Sequence[Request], most: int = MOST_TABLES
) -> Recording | None:
    """Each table is sent twice, to two starts of the learner. None if there is no time for that."""
    sendable = {r.key: r for r in requests if not session.scope.obstacle(r)}
    first: list[Answered] = []
    with suppress(OutOfTime), session.target.for_share_of_time(FIRST_RECORDING):
        for request in list(sendable.values())[:most]:
            if isinstance(trial := session.ask(request), Answered):
                first.append(trial)
    try:
        random = not session.alike(first, session.again(first))
    except OutOfTime:
        return None
    tables = () if random else tuple(Recorded(t.request, session.stored(t)) for t in first)
    return Recording(session.hello.title, tables, random, session.hello.defaults) if first else None
