"""The list of faults."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Fault:
    """`shows_in` is "probabilities" if the fault can change one (a crash does).

    It is "labels" if only the label changes, and "tree" if only the reported tree does.
    `clause` is the rule at the root of the fault; its effects may break others too.
    """

    name: str
    profile: str
    clause: str
    kind: str
    learner: type
    shows_in: str


FAULTS: dict[str, Fault] = {}


def fault(clause, kind, shows_in="probabilities"):
    """Register a learner under its class's name: ForgetsRho is "forgets-rho"."""

    def register(learner):
        name = re.sub(r"(?<!^)(?=[A-Z])", "-", learner.__name__).lower()
        assert name not in FAULTS, name
        FAULTS[name] = Fault(name, learner.profile, clause, kind, learner, shows_in)
        return learner

    return register
