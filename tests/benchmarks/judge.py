"""How well the judge does against the float learner: catches, headings, false alarms and time.

python tests/benchmarks/judge.py PART [--seeds N] [FAULT...]

The parts are catches, headings, drafts, alarms, probes, costs and time.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

sys.path[0] = str(Path(__file__).parent.parent)

from judging import drafted, fails, probed, report_on, session_for, session_with
from learners import FAULTS, PROFILES, TIES, VISIBILITIES, make
from learners.beyond import WRONG
from learners.faults.neighbours import ALSO_BREAKS
from tree_conformance.checks.catalogue import all_checks
from tree_conformance.checks.check import Sampling
from tree_conformance.dialects.profile import ARTICLE

SERVE = Path(__file__).parent.parent / "learners" / "serve.py"
SHOWN = ("tree", "probabilities")


def showing(names, visibility):
    return [name for name in names if visibility == "tree" or FAULTS[name].shows_in != "tree"]


def catch(name, visibility, seed):
    """Whether generated tables catch a fault, and whether anything does."""
    if name in WRONG:
        session, own = (
            session_with(lambda: WRONG[name].learner("first", visibility)),
            WRONG[name].check,
        )
    else:
        session, own = session_for(name, visibility=visibility), FAULTS[name].clause
    # The likeliest checks go first, only to save time.
    likeliest = [check for check in all_checks([own]) if check.group != "case"]
    checks = dict.fromkeys([*likeliest, *all_checks(["generated/*", "invariant/*"])])
    drawn = fails(session, checks, Sampling(seed, shrink=False))
    return drawn, drawn or fails(session, all_checks(only=["case/*"]))


def catches(pool, seeds, names):
    for visibility, seed in product(SHOWN, seeds):
        beyond = [n for n, fault in WRONG.items() if visibility == "tree" or not fault.hidden]
        every = [*showing(names, visibility), *(beyond if names == list(FAULTS) else ())]
        found = {name: pool.submit(catch, name, visibility, seed) for name in every}
        drawn, caught = map(sum, zip(*(job.result() for job in found.values())))
        print(f"{visibility}, seed {seed}: caught {caught} of {len(found)}, {drawn} by generation")
        for name, job in found.items():
            if not all(job.result()):
                how = "only a fixed case catches" if job.result()[1] else "MISSED"
                print(f"  {how} {name}", flush=True)


def heading(name, visibility, seed):
    """A fifth of the usual budget saves time. The whole is used only if that finds nothing."""
    runs = (report_on(name, seed=seed, budget=b, visibility=visibility) for b in (0.2, 1))
    causes = next(filter(None, (report.causes for report in runs)), [])
    return [(cause.clause, len(cause.trial.request.rows)) for cause in causes]


def headings(pool, seeds, names):
    for visibility, seed in product(SHOWN, seeds):
        jobs = {n: pool.submit(heading, n, visibility, seed) for n in showing(names, visibility)}
        first = {name: (job.result() or [("nothing", 0)])[0] for name, job in jobs.items()}
        other = {name: c for name, (c, _) in first.items() if c != FAULTS[name].clause}
        broken = ALSO_BREAKS if visibility == "tree" else {}
        beside = {name for name, c in other.items() if name in broken.get(c, "").split()}
        wrong = {name: c for name, c in other.items() if c and name not in beside}
        print(
            f"{visibility}, seed {seed}: of {len(first)}, {len(first) - len(other)} are headed by",
            f"their own clause, {len(beside)} by another that they break, {len(wrong)} by a wrong",
            f"one, and {[*other.values()].count(None)} by none;",
            f"median rows {statistics.median(count for _, count in first.values())}",
        )
        for name, clause in wrong.items():
            print(f"  {name}: {clause}, not {FAULTS[name].clause}", flush=True)


def draft(name, seed):
    """The exit statuses behind a drafted list: of its own run, and of another seed's."""
    known = drafted(session_for(name), seed=seed)
    return [report_on(name, seed=s, known=known).status for s in (seed, seed + 1)]


def drafts(pool, seeds, names):
    jobs = {(name, seed): pool.submit(draft, name, seed) for name, seed in product(names, seeds)}
    own, other = (column.count(0) for column in zip(*(job.result() for job in jobs.values())))
    print(f"of {len(jobs)} drafts, {own} turn their own run green, and {other} another seed's")
    for key, job in jobs.items():
        if any(job.result()):
            print(" ", *key, job.result())


def alarm(profile, ties, visibility, seed):
    report = report_on(profile=profile, ties=ties, visibility=visibility, seed=seed)
    for cause in report.causes:
        print("ALARM", profile, ties, visibility, seed, cause.trial.finding, flush=True)
    return Counter(trial.verdict for trial in report.trials)


def alarms(pool, seeds, names):
    jobs = [pool.submit(alarm, *job) for job in product(PROFILES, TIES, VISIBILITIES, seeds)]
    runs = [job.result() for job in jobs]
    print(f"{len(runs)} runs: {dict(sum(runs, Counter()))}")
    print(f"most undecided in one run: {max(r['undecided'] / r.total() for r in runs):.2%}")


def probing(name, visibility, seed):
    """What `probe` writes for a planted fault, and whether a run under that is still red."""
    fitted = probed(lambda: make(name, visibility=visibility), seed).fitted
    red = fails(session_for(name, by=fitted, visibility=visibility), all_checks())
    return fitted.differences(ARTICLE), red


def probes(pool, seeds, names):
    """A fault may be given a value only if that states exactly what it does. Read those."""
    of_article = [name for name in names if FAULTS[name].profile == "article"]
    keys = [(n, v, seed) for v in SHOWN for n in showing(of_article, v) for seed in seeds]
    jobs = {key: pool.submit(probing, *key) for key in keys}
    for key, job in jobs.items():
        values, red = job.result()
        if values or not red:
            print(*key, values, "red" if red else "GREEN", flush=True)
    print(f"{sum(job.result()[1] for job in jobs.values())} of {len(jobs)} are still red")


def cpu_seconds(arguments):
    """Of the command and its adapter together."""
    command, before = [sys.executable, "-m", "tree_conformance", *arguments], os.times()
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(command, capture_output=True, cwd=folder)
    assert done.returncode in (0, 1), done.stderr
    return sum(os.times()[2:4]) - sum(before[2:4])


def costs(pool, seeds, names):
    """What explaining and probing add to a run that passes, on scikit-learn's class."""
    target = "sklearn.tree:DecisionTreeClassifier"
    commands = [
        ["run", target, "--profile", "scikit-learn"],
        ["run", target],
        ["probe", target],
        ["run", target, "--write-known-failures", "known.json"],
    ]
    # A machine's speed drifts by a tenth, so the commands take turns.
    rounds = [list(map(cpu_seconds, commands)) for _ in range(5)]
    passing, failing, probing, drafting = map(statistics.median, zip(*rounds))
    print(f"drafting a list, over a failing run: {drafting / failing:.2f}")
    print(f"a passing run takes {passing:.1f} s")
    print(f"over that, a failing run: {failing / passing:.2f}; probe: {probing / passing:.2f}")


def timing(pool, seeds, names):
    for visibility in VISIBILITIES:
        adapter = [sys.executable, SERVE, "--ties", "random", "--visibility", visibility]
        start = time.perf_counter()
        command = [sys.executable, "-m", "tree_conformance", "run", "--", *adapter]
        subprocess.run(command, check=True, capture_output=True)
        print(f"default run, {visibility} shown: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (catches, headings, drafts, alarms, probes, costs)} | {
        "time": timing
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("faults", nargs="*", default=list(FAULTS))
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--jobs", type=int)
    args = parser.parse_intermixed_args()
    with ProcessPoolExecutor(args.jobs) as workers:
        parts[args.part](workers, range(args.seeds), args.faults)
