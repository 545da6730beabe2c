"""What can stop a judgement, by whose fault it is. Bad input is `reference_tree.InputError`."""

from typing import Literal

from .clauses import Clause


class AdapterError(Exception):
    """The adapter broke the protocol. That fails one table, and the run goes on."""

    fault: Literal["protocol", "crash", "hang"] = "protocol"


class Crashed(AdapterError):
    """The learner's process ended before it replied."""

    fault = "crash"


class Hung(AdapterError):
    """No reply came in time."""

    fault = "hang"


class OutOfTime(Exception):
    """The time limit of the run has come."""


class CannotRun(Exception):
    """The adapter does not start, or fails on every table. The run ends."""


class OutOfStep(CannotRun):
    """The adapter wrote more than its replies, so they may have been matched to other requests."""


class Undecided(Exception):
    """The judge cannot tell whether an answer is right. It is neither a pass nor a failure."""


class TooLarge(Undecided):
    """There is too much to try. Any other table is undecided because of rounding."""


class Excused(Exception):
    """A free decision, or a tie, may have decided an answer."""

    def __init__(self, clause: Clause) -> None:
        self.clause = clause
