"""How well the judge does against the float learner: catches, false alarms, sizes and time.

python tests/benchmarks/judge.py catches|alarms|time [--seeds N] [--first-seed N]
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

sys.path[0] = str(Path(__file__).parent.parent)

from judging import first_failure, report_on
from learners import FAULTS, PROFILES, TIES, VISIBILITIES

SERVE = Path(__file__).parent.parent / "learners" / "serve.py"


def catch(job):
    name, visibility, seed = job
    report = first_failure(name, visibility, seed)
    if not report.causes:
        return None
    cause = report.causes[0]
    return cause.first_check.id.partition("/")[0], len(cause.trial.request.rows)


def catches(pool, seeds):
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
    profile, ties, visibility, seed = job
    report = report_on(profile=profile, ties=ties, visibility=visibility, seed=seed)
    for cause in report.causes:
        print("ALARM", job, cause.first_check.id, cause.trial.finding.message, flush=True)
    return Counter(trial.verdict for result in report.results for trial in result.trials)


def alarms(pool, seeds):
    jobs = list(product(PROFILES, TIES, VISIBILITIES, seeds))
    runs = list(pool.map(alarm, jobs))
    print(f"{len(jobs)} runs: {dict(sum(runs, Counter()))}")
    worst = max(run["undecided"] / run.total() for run in runs)
    print(f"most undecided in one run: {worst:.2%}")


def timing(pool, seeds):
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
    parser.add_argument("--first-seed", type=int, default=0)
    args = parser.parse_args()
    with ProcessPoolExecutor() as workers:
        parts[args.part](workers, range(args.first_seed, args.first_seed + args.seeds))
