"""A right float64 learner and its one-fault versions, against which the judge is proved.

Nothing here shares code with the reference or the judge, so a mistake in those is not repeated.
"""

from learners.faults import FAULTS
from learners.learner import TIES, VISIBILITIES
from learners.profiles import PROFILES

__all__ = ["FAULTS", "PROFILES", "TIES", "VISIBILITIES", "make"]


def make(name="right", profile="article", ties="first", visibility="tree"):
    """A learner whose `handle` answers protocol messages. A fault brings its own profile."""
    learner = PROFILES[profile] if name == "right" else FAULTS[name].learner
    return learner(ties, visibility)
