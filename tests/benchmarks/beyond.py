"""The judge on regression, stop rules and pruning: catches, false alarms, and the cost of targets.

python tests/benchmarks/beyond.py catches|alarms|cost [--seeds N]
"""

import argparse
import os
import sys
from collections import Counter
from itertools import product
from pathlib import Path

sys.path[0] = str(Path(__file__).parent.parent)

from judging import fails, report_of, session_with
from learners import TIES
from learners.beyond import RIGHT, WRONG
from tree_conformance.checks.catalogue import all_checks
from tree_conformance.checks.check import Sampling
from tree_conformance.checks.session import Session
from tree_conformance.known.files import read_known_failures
from tree_conformance.protocol.targets import Target
from tree_conformance.running import run

SHOWN = ("tree", "probabilities")
OF_BOTH_KINDS = ("scikit-learn", "rpart", "weka-reptree", "xgboost", "lightgbm")


def session_of(learner, ties, shown):
    return session_with(lambda: learner(ties, shown))


def catches(seeds):
    """By the default run, with no recording."""
    for shown, seed in product(SHOWN, seeds):
        faults = {n: f.learner for n, f in WRONG.items() if shown == "tree" or not f.hidden}
        sessions = (
            (name, session_of(learner, "random", shown)) for name, learner in faults.items()
        )
        missed = [name for name, one in sessions if not fails(one, all_checks(), Sampling(seed))]
        print(f"{shown}, seed {seed}: {len(faults) - len(missed)} of {len(faults)}", *missed)


def alarms(seeds):
    """Each run has a seed of its own, and the ways of breaking ties take turns."""
    tables = Counter()
    for turn, (_, name, shown) in enumerate(product(seeds, RIGHT, SHOWN)):
        report = report_of(session_of(RIGHT[name], list(TIES)[turn % 3], shown), seed=turn)
        for cause in report.causes:
            print("ALARM", name, shown, turn, cause.trial.in_short, flush=True)
        tables += report.tables
    print(dict(tables))


def seconds_of_run(name, seed, with_targets):
    """Of CPU, the adapter's included. The list's recording is left out of both."""
    start = sum(os.times()[:4])
    with Target.named(name) as target:
        session = Session(target)
        session.scope = session.scope if with_targets else session.scope.kinds[0]
        run(session, all_checks(), Sampling(seed), read_known_failures(target.known_failures))
    return sum(os.times()[:4]) - start


def cost(seeds):
    for name, seed in product(OF_BOTH_KINDS, seeds):
        both, classes = (seconds_of_run(name, seed, kind) for kind in (True, False))
        print(f"{name}: {both:.1f} s, {both / classes:.2f} of its run on classes alone", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (catches, alarms, cost)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seeds", type=int, default=1)
    args = parser.parse_args()
    parts[args.part](range(args.seeds))
