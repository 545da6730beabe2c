"""What can stop a judgement, by whose fault it is. Bad input is `reference_tree.InputError`."""


class AdapterError(Exception):
    """The adapter broke the protocol. That fails one table, and the run goes on."""


class CannotRun(Exception):
    """The adapter does not start, hangs, or breaks the protocol every time. The run ends."""


class Hung(CannotRun):
    """The adapter has answered other tables, but gave no reply to this one in time."""


class OutOfStep(CannotRun):
    """The adapter wrote more than its replies, so they may have been matched to other requests."""


class Undecided(Exception):
    """The judge cannot tell whether an answer is right. It is neither a pass nor a failure."""


class TooLarge(Undecided):
    """There is too much to try. Any other table is undecided because of rounding."""


class Excused(Exception):
    """A free decision, or a tie, may have decided an answer. The argument is its clause."""
