"""Running the judge on the float learner, in this process."""

import learners
from tree_conformance.checks import all_checks
from tree_conformance.checks.check import Search
from tree_conformance.running import run
from tree_conformance.session import Session
from tree_conformance.targets import Target


def session_for(name="right", known=(), **how):
    return Session(Target.of_handler(lambda: learners.make(name, **how).handle), known=known)


def report_on(name="right", only=(), seed=0, budget=1, known=(), **how):
    return run(session_for(name, known, **how), all_checks(known, only), Search(seed, budget))


def first_failure(name, visibility="tree", seed=0, shrink=True):
    """The default run, cut short after the first check that fails."""
    session, failed = session_for(name, visibility=visibility), []
    trial = session.trial

    def watched(request):
        result = trial(request)
        failed.extend([True] * (result.verdict == "fail"))
        return result

    session.trial = watched
    checks = (check for check in all_checks() if not failed)
    return run(session, checks, Search(seed, shrink=shrink))
