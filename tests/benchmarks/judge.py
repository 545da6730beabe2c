"""How well the judge does against the float learner: catches, headings, false alarms and time.

python tests/benchmarks/judge.py catches|headings|drafts|alarms|probes|time [--seeds N] [FAULT...]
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

from judging import drafted, fails, probed, report_on, session_for
from learners import FAULTS, PROFILES, TIES, VISIBILITIES
from learners.lookalikes import LOOKALIKES
from tree_conformance.checks.catalogue import all_checks
from tree_conformance.checks.check import Search
from tree_conformance.dialects.profile import ARTICLE
from tree_conformance.reports.causes import in_a_line

SERVE = Path(__file__).parent.parent / "learners" / "serve.py"
SHOWN = ("tree", "probabilities")


def showing(names, visibility):
    return [name for name in names if visibility == "tree" or FAULTS[name].shows_in != "tree"]


def catch(name, visibility, seed):
    """Whether generated tables catch a fault, and whether anything does."""
    session, search = session_for(name, visibility=visibility), Search(seed, shrink=False)
    drawn = fails(session, all_checks(only=["generated/*", "invariant/*"]), search)
    return drawn, drawn or fails(session, all_checks(only=["case/*"]), search)


def catches(pool, seeds, names):
    for visibility, seed in product(SHOWN, seeds):
        found = {n: pool.submit(catch, n, visibility, seed) for n in showing(names, visibility)}
        drawn, caught = map(sum, zip(*(job.result() for job in found.values())))
        print(f"{visibility}, seed {seed}: caught {caught} of {len(found)}, {drawn} by generation")
        for name, job in found.items():
            if not all(job.result()):
                print(f"  {'only a fixed case catches' if job.result()[1] else 'MISSED'} {name}")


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
        unsaid, rows = [*other.values()].count(None), [count for _, count in first.values()]
        print(
            f"{visibility}, seed {seed}: {len(first) - len(other)} of {len(first)} are headed by",
            f"their own clause, and {unsaid} by none; median rows {statistics.median(rows)}",
        )
        for name, clause in other.items():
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
    start = time.process_time()
    dialect, report = probed(lambda: LOOKALIKES[name]("random", visibility), seed)
    return (
        dialect.profile.differences(ARTICLE),
        list(map(in_a_line, report.causes)),
        f"{time.process_time() - start:.0f} s",
    )


def probes(pool, seeds, names):
    """Whether a learner with a deliberate habit is accused under the profile that it is given."""
    chosen = [name for name in names if name in LOOKALIKES] or LOOKALIKES
    jobs = {job: pool.submit(probing, *job) for job in product(chosen, SHOWN, seeds)}
    for job, found in jobs.items():
        print(*job, *found.result(), flush=True)
    print(
        f"{sum(not job.result()[1] for job in jobs.values())} of {len(jobs)} are accused of nothing"
    )


def timing(pool, seeds, names):
    for visibility in VISIBILITIES:
        adapter = [sys.executable, SERVE, "--ties", "random", "--visibility", visibility]
        start = time.perf_counter()
        command = [sys.executable, "-m", "tree_conformance", "run", "--", *adapter]
        subprocess.run(command, check=True, capture_output=True)
        print(f"default run, {visibility} shown: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (catches, headings, drafts, alarms, probes)} | {
        "time": timing
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("faults", nargs="*", default=list(FAULTS))
    parser.add_argument("--seeds", type=int, default=1)
    args = parser.parse_intermixed_args()
    with ProcessPoolExecutor() as workers:
        parts[args.part](workers, range(args.seeds), args.faults)
