"""The order in which a run tries its tables."""

import time
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import Final

from .check import Result, Search
from .session import Session
from .trial import Trial

Step = tuple[Result, Trial]

_SHARES: Final = {"generated": 3, "known": 2}
"""Of a limited time. Any other group of checks has one share."""


def in_order(session: Session, results: Sequence[Result], search: Search) -> Iterator[Step]:
    """Check by check."""
    for result in results:
        yield from ((result, trial) for trial in result.check.steps(session, search, result))


def spread(session: Session, results: Sequence[Result], search: Search) -> Iterator[Step]:
    """A table of each check in turn, so that wherever the time ends, all have had their share."""
    groups: dict[str, deque[Iterator[Step]]] = defaultdict(deque)
    for result in results:
        groups[result.check.group].append(in_order(session, [result], search))
    spent = dict.fromkeys(groups, 0.0)
    while spent:
        name, start = min(spent, key=spent.__getitem__), time.monotonic()
        steps = groups[name].popleft()
        if step := next(steps, None):
            groups[name].append(steps)
            yield step
        spent[name] += (time.monotonic() - start) / _SHARES.get(name, 1)
        if not groups[name]:
            del spent[name]
