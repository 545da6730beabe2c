"""How well the judge does against the float learner: catches, false alarms, sizes and time.

python tests/benchmarks/judge.py catches|alarms|time [--seeds N] [--budget X]
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import product
from pathlib import Path

sys.path[0] = str(Path(__file__).parent.parent)

from tree_conformance.checks import all_checks
from tree_conformance.checks.check import Search
from tree_conformance.reply import Reply
from tree_conformance.running import run
from tree_conformance.session import Trial

from judging import first_failure, session_for
from learners import FAULTS, PROFILES, TIES, VISIBILITIES
from tree_conformance.judge import judge

SERVE = Path(__file__).parent.parent / "learners" / "serve.py"


def catch(job):
    name, visibility, seed = job
    report = first_failure(name, visibility, seed)
    if not report.causes:
        return None
    cause = report.causes[0]
    return cause.first_check.id.partition("/")[0], len(cause.trial.request.rows)


def catches(pool, seeds, budget):
    for visibility, seed in product(("tree", "probabilities"), seeds):
        found = dict(zip(FAULTS, pool.map(catch, [(name, visibility, seed) for name in FAULTS])))
        caught = [result for result in found.values() if result]
        sizes = sorted(rows for _, rows in caught)
        print(f"{visibility}, seed {seed}: caught {len(caught)} of {len(FAULTS)}")
        print("  first by:", dict(Counter(kind for kind, _ in caught)))
        print(
            f"  rows: median {statistics.median(sizes)}, at most 6 in {sum(n <= 6 for n in sizes)}"
        )
        for name in FAULTS:
            if not found[name]:
                print(f"  missed {name}, which shows in: {FAULTS[name].shows_in}")


def alarm(job):
    """One run, and then its tables again for the other ways to break ties and to reply."""
    profile, seed, budget = job
    session, sent = session_for(profile=profile, ties="random"), []
    ask = session.target.ask
    session.target.ask = lambda request: (sent.append(request), ask(request))[1]
    report = run(session, all_checks(only=["generated/*", "invariant/*"]), Search(seed, budget))
    tallies = {version: Counter() for version in product(TIES, VISIBILITIES)}
    targets = {ties: session_for(profile=profile, ties=ties).target for ties in TIES}
    for request in sent:
        judged = cache(partial(judge, request, profile=session.profile))
        for ties, target in targets.items():
            reply = target.ask(request)
            answers = Reply(reply.labels, reply.probabilities)
            shown = {"tree": reply, "probabilities": answers, "labels": Reply(reply.labels)}
            for visibility in VISIBILITIES:
                trial = Trial(request, reply, judged(shown[visibility]))
                tallies[ties, visibility][trial.verdict] += 1
                if trial.family:
                    print("ALARM", job, ties, visibility, trial.finding, request.to_json())
    print(profile, seed, "status", report.status, file=sys.stderr, flush=True)
    return list(tallies.values())


def alarms(pool, seeds, budget):
    jobs = [(profile, seed, budget) for seed in seeds for profile in PROFILES]
    runs = [tally for tallies in pool.map(alarm, jobs) for tally in tallies]
    print(f"{len(runs)} runs: {dict(sum(runs, Counter()))}")
    worst = max(tally["undecided"] / tally.total() for tally in runs)
    print(f"most undecided in one run: {worst:.2%}")


def timing(pool, seeds, budget):
    for visibility in VISIBILITIES:
        adapter = [sys.executable, SERVE, "--ties", "random", "--visibility", visibility]
        start = time.perf_counter()
        command = [sys.executable, "-m", "tree_conformance", "run", "--", *adapter]
        subprocess.run(command, check=True, capture_output=True)
        print(f"default run, {visibility} shown: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    parts = {"catches": catches, "alarms": alarms, "time": timing}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--budget", type=float, default=1, help="for alarms")
    args = parser.parse_args()
    with ProcessPoolExecutor() as workers:
        parts[args.part](workers, range(args.seeds), args.budget)
