"""What the vectors catch with no judge, and which tolerances let spec/algorithm.md pass.

python tests/benchmarks/vectors.py catches|tolerances [--seeds N]
"""

import argparse
import sys
from collections import defaultdict
from itertools import product
from pathlib import Path

sys.path[0] = str(Path(__file__).parent.parent)

from by_the_page import PageLearner
from judging import fails, session_with
from learners import FAULTS, PROFILES
from learners.beyond import WRONG
from learners.witnesses import column
from tree_conformance.checks.catalogue import all_checks
from tree_conformance.checks.check import Sampling
from tree_conformance.protocol.request import Request
from vector_runner import verdicts

PLANTED = {name: (f.learner, f.shows_in != "tree") for name, f in FAULTS.items()} | {
    name: (f.learner, not f.hidden) for name, f in WRONG.items()
}
"""Each fault, and whether it can change an answer."""
TOLERANCES = [
    {"no_gain": 1e-15, "slack": 0},
    {"no_gain": 1e-12, "slack": 1e-12},
    {"no_gain": 1e-10, "slack": 1e-10},
    {"no_gain": 0},
    {"no_gain": 1e-16},
    {"no_gain": 1e-8},
    {"slack": 1e-6},
]


def caught_by(learner):
    """The least that a runner has to compare to see the fault: "answers", "tree" or "nothing"."""
    least = "nothing"
    for _, verdict in verdicts(learner()):
        if verdict == "answers":
            return verdict
        least = verdict if verdict == "tree" else least
    return least


def catches(_):
    found = defaultdict(list)
    for name, (learner, changes_an_answer) in PLANTED.items():
        found[changes_an_answer, caught_by(learner)].append(name)
    for (changes_an_answer, by), names in sorted(found.items(), reverse=True):
        kind = "change an answer" if changes_an_answer else "show only in the tree"
        print(f"{len(names)} that {kind} are caught by {by}", *names if by != "answers" else ())


def splits_on_no_gain(**tolerance):
    """Whether the judge fails it on a table whose two sides have the same class shares."""
    session = session_with(lambda: PageLearner(**tolerance))
    for a, b, k, criterion in product(range(1, 5), range(1, 8), (2, 4, 6), ("gini", "entropy")):
        sent = column([1, 1, 2, 2], "abab", weights=[a, b, k * a, k * b], criterion=criterion)
        if session.trial(Request.from_json(sent)).verdict == "fail":
            return True
    return False


def failures(tolerance, seeds):
    if splits_on_no_gain(**tolerance):
        yield "a table that gains nothing"
    for profile in PROFILES:
        learner = PageLearner(profile, **tolerance)
        yield from (name for name, verdict in verdicts(learner) if verdict != "pass")
    for profile, seed in product(PROFILES, seeds):
        session = session_with(lambda profile=profile: PageLearner(profile, **tolerance))
        if fails(session, all_checks(), Sampling(seed, shrink=False)):
            yield f"the default run of {profile}, seed {seed}"


def tolerances(seeds):
    for tolerance in TOLERANCES:
        first = next(failures(tolerance, seeds), None)
        print(tolerance, f"fails {first}" if first else "passes", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (catches, tolerances)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seeds", type=int, default=1)
    args = parser.parse_args()
    parts[args.part](range(args.seeds))
