"""Recording a learner's replies, to stand in for the rules that the judge lacks.

A recording has to outlast another seed and another release of this suite, so it holds whole tables.
It also has to be reviewed when it changes. So its tables are small, they are chosen once and then
stay, and a reply is rewritten only if the run reported that it had changed.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Final, NamedTuple

from ..budgets import FIRST_RECORDING
from ..checks.check import Result
from ..checks.session import Session, Stored
from ..checks.trial import Answered, Broke, Replayed, Trial
from ..errors import OutOfTime
from ..protocol.request import Request

MOST_BYTES: Final = 200_000
"""With the digests and the entries, a list then stays under a quarter of a megabyte."""
NO_REPLY: Final = {"error": "no reply"}
"""What is stored of a recorded table on which the learner has since begun to crash or hang."""

_MOST_QUERIES: Final = 16
"""A reply's size goes with its queries. So many still reach most leaves of a small tree."""
_SMALL: Final = 300
"""The most cells in the rows of a recorded table.

That takes in dozens of rows, which a learner that prunes needs to split at all.
"""
_LARGEST: Final = 1500
"""A table that is not small is kept only where a kind has no smaller one, and only up to this."""


class Recorded(NamedTuple):
    request: Request
    reply: Stored

    @property
    def length(self) -> int:
        """About how many bytes it takes in the file."""
        return len(json.dumps([self.request.to_json(), self.reply], separators=(",", ":")))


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
    yield check.id if check.group == "generated" else check.group
    yield "rows", len(trial.request.rows).bit_length()
    yield from (("entry", name) for name in trial.judgement.known)
    yield from (("free", clause) for clause in trial.judgement.coverage.free)
    yield "verdict", trial.verdict


def richness(trial: Trial) -> tuple[int, int]:
    """A sort key: how many different answers and nodes a reply has.

    A tree with many has made many decisions that a bug could change.
    """
    reply = trial.answers
    different = len({*(reply.numbers or reply.labels)}) + len(reply.nodes or ()) if reply else 0
    return (different if trial.size <= _SMALL else -1), -trial.size


def _chosen(results: Sequence[Result]) -> Iterator[Request]:
    """A run's tables, a table of each kind in turn, and of each kind the richest first.

    Each keeps its last queries, which are the altered rows that meet thresholds and gaps.
    """
    kinds: dict[object, list[Trial]] = defaultdict(list)
    for result in (result for result in results if result.check.group != "known"):
        for trial in result.trials:
            if isinstance(trial, Answered) and trial.size <= _LARGEST:
                for kind in _kinds(result, trial):
                    kinds[kind].append(trial)
    ranked = [sorted(trials, key=richness, reverse=True) for trials in kinds.values()]
    ranked = [[first, *(t for t in rest if t.size <= _SMALL)] for first, *rest in ranked]
    for trial in dict.fromkeys(t for turn in zip_longest(*ranked) for t in turn if t):
        yield trial.sent.with_queries(trial.sent.queries[-_MOST_QUERIES:])


def _accepted(session: Session, old: Recording, results: Sequence[Result]) -> Iterator[Recorded]:
    """The recorded tables, with the changes that the run reported.

    Any not replayed stay as they are.
    """
    trials = (trial for result in results for trial in result.trials)
    changed = {t.request.key: t.now for t in trials if isinstance(t, Replayed) and t.change}
    for request, reply in old.tables:
        now = changed.get(request.key)
        if isinstance(now, Answered | Broke):
            yield Recorded(request, session.stored(now) if isinstance(now, Answered) else NO_REPLY)
        elif now is None:  # Else the learner no longer takes it.
            yield Recorded(request, reply)


def record(
    session: Session, old: Recording | None, results: Sequence[Result], most: int = MOST_BYTES
) -> Recording | None:
    """The recording brought up to date, and filled up if it has room. None if there is nothing in
    it.

    A new table is sent twice, to two starts of the learner, and is added only if there is time for
    that.
    """
    kept = Recording(session.hello.title, defaults=session.hello.defaults)
    kept = replace(kept, tables=tuple(_accepted(session, old, results)) if old else ())
    room, taken = most - sum(t.length for t in kept.tables), {t.request.key for t in kept.tables}
    # Replies change in length, and that alone must not bring in other tables.
    fresh = {r.key: r for r in _chosen(results) if r.key not in taken and room > most / 4}
    added: dict[Trial, Recorded] = {}
    with suppress(OutOfTime):
        with suppress(OutOfTime), session.target.for_share_of_time(FIRST_RECORDING):
            for request in fresh.values():
                if room > 0 and isinstance(trial := session.ask(request), Answered):
                    added[trial] = Recorded(request, session.stored(trial))
                    room -= added[trial].length
        if added and not session.alike(list(added), session.again(list(added))):
            return kept if kept.tables else replace(kept, random=True)
        kept = replace(kept, tables=(*kept.tables, *added.values()))
    return kept if kept.tables else old and replace(old, tables=())
