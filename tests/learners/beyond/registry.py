"""The learners by name: KeepsTies is "keeps-ties"."""

import re
from typing import NamedTuple


class Wrong(NamedTuple):
    """`check` catches it alone, with its tree. It is `hidden` if its answers stay right."""

    learner: type
    check: str
    hidden: bool


RIGHT: dict[str, type] = {}
WRONG: dict[str, Wrong] = {}


def _name(learner):
    return re.sub(r"(?<!^)(?=[A-Z])", "-", learner.__name__).lower()


def right(learner):
    RIGHT[_name(learner)] = learner
    return learner


def wrong(check, hidden=False):
    def register(learner):
        assert _name(learner) not in WRONG
        WRONG[_name(learner)] = Wrong(learner, check, hidden)
        return learner

    return register
