"""Running the judge on the float learner, in this process."""

import learners
from tree_conformance.checks.catalogue import all_checks
from tree_conformance.checks.check import Search, Skip
from tree_conformance.checks.session import Session
from tree_conformance.dialects.profile import read_profile
from tree_conformance.known.drafting import draft
from tree_conformance.known.entries import KnownFailures
from tree_conformance.probe import probe
from tree_conformance.protocol.targets import Target
from tree_conformance.running import run


def session_with(make, known=KnownFailures(), by=None):
    """`make` gives a fresh learner, and `by` is the profile to judge it by."""
    return Session(Target.of_handler(lambda: make().handle), by and read_profile(by), known)


def session_for(name="right", known=KnownFailures(), by=None, **how):
    return session_with(lambda: learners.make(name, **how), known, by)


def report_on(name="right", only=(), seed=0, budget=1, known=KnownFailures(), **how):
    return run(session_for(name, known, **how), all_checks(known, only), Search(seed, budget))


def fails(session, checks, search=Search(shrink=False)):
    """Whether any table fails. Nothing is tried after the first that does."""
    for check in checks:
        try:
            if any(trial.verdict == "fail" for trial in check.trials(session, search)):
                return True
        except Skip:
            continue
    return False


def drafted_for(name, only=(), seed=0, budget=1, **how):
    """The list that `--write-known-failures` gives."""
    session, checks = session_for(name, **how), all_checks(only=only)
    return draft(session, run(session, checks, Search(seed, budget)), checks)


def probed(make, seed=0, budget=1):
    """What `probe` finds, and the report of a run under that profile on another seed."""
    dialect = probe(Target.of_handler(lambda: make().handle), seed)
    session = session_with(make, by=dialect.profile)
    return dialect, run(session, all_checks(), Search(seed + 7, budget))
