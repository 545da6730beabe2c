"""The order in which a run tries its tables."""

import time
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from ..budgets import OF_CHECKS
from .check import Result, Sampling
from .session import Session
from .trial import Trial

Step = tuple[Result, Trial]


def in_order(session: Session, results: Sequence[Result], sampling: Sampling) -> Iterator[Step]:
    """All of one check's tables, and then the next check's."""
    for result in results:
        yield from ((result, trial) for trial in result.check.steps(session, sampling, result))


def spread(session: Session, results: Sequence[Result], sampling: Sampling) -> Iterator[Step]:
    """A table of each check in turn, so that wherever the time ends, all have had their share."""
    groups: dict[str, deque[Iterator[Step]]] = defaultdict(deque)
    for result in results:
        groups[result.check.group].append(in_order(session, [result], sampling))
    spent = dict.fromkeys(groups, 0.0)
    while spent:
        name, start = min(spent, key=spent.__getitem__), time.monotonic()
        steps = groups[name].popleft()
        if step := next(steps, None):
            groups[name].append(steps)
            yield step
        spent[name] += (time.monotonic() - start) / OF_CHECKS.get(name, 1)
        if not groups[name]:
            del spent[name]
