"""The tables of conformance/libraries.md, from runs of the real libraries.

python tests/benchmarks/libraries.py current [SEEDS]    verdicts, clauses and known failures
python tests/benchmarks/libraries.py releases VERSION...  scikit-learn's, each installed afresh
"""

import subprocess
import sys
import tempfile
import venv
from collections import Counter
from pathlib import Path

from tree_conformance.checks import all_checks
from tree_conformance.checks.check import VERDICTS, Search
from tree_conformance.dialects.axes import AXES
from tree_conformance.running import run
from tree_conformance.session import Session
from tree_conformance.targets import Target

from tree_conformance.clauses import CLAUSES
from tree_conformance.dialects.profile import PROFILES
from tree_conformance.known import read_known_failures
from tree_conformance.reports.text import text

PEERS = ["scikit-learn", "rpart", "weka-j48", "weka-reptree", "c50py", "ml-cart"]
REPRODUCERS = Path(__file__).parents[2] / "conformance" / "reproducers"
# These say how the reference itself rounds, which binds no other library.
OWN_ARITHMETIC = {"A1", "A3", "A4"}
# What a value departs from, where that is not just its axis's own clause.
CLAUSES_OF = {
    ("criterion", "entropy"): [],
    ("criterion", "gain-ratio"): ["C6", "C7"],
    ("criterion", "c4.5"): ["C6", "C7", "D6", "D10"],
    ("gap_score", "each-side"): ["F1", "F2"],
    ("gap_score", "shared-first"): ["F1", "F2"],
    ("gap_training", "surrogate-by-rows"): ["F3", "S2", "S3", "S5"],
    ("gap_query", "stored-side"): ["F4", "D10"],
    ("limit_counts", "rows"): ["D1", "D6", "D10"],
}
# The judge names the clause where a fault shows. These traits point to the one where it begins.
CAUSES = dict.fromkeys(["huge-values", "neighbouring-doubles", "mixed-repeats"], "C2")
CAUSES |= {"largest-double": "M1", "discrete-surrogate": "S2"}
NEEDS = {"C4": "gini", "C5": "entropy", "D5": "max_depth", "D6": "min_leaf_weight"}
NEEDS |= dict.fromkeys(["C1", "D8", "D9"], "discrete") | dict.fromkeys(["D1", "D11"], "weights")
NEEDS |= dict.fromkeys(["M1", "F1", "F2", "F3", "F4"], "missing") | {"D10": "weights"}


def markdown(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines) + "\n"


def is_defect(name, entry):
    """Whether its reproducer cites the library's docs or source against the behaviour."""
    (script,) = REPRODUCERS.glob(f"{name}-{entry.id}.*")
    return "Not meant:" in script.read_text("utf-8")


def known_clauses(session, name):
    """Each known failure with the clause that it breaks."""
    bare, found = Session(session.target), []
    for entry in session.known:
        causes = [CAUSES[trait] for trait in entry.when if trait in CAUSES]
        clause = causes[0] if causes else bare.trial(entry.request).finding.clause
        found.append((entry, clause, is_defect(name, entry)))
    return found


def standing(session, failures, clause):
    profile, supports = session.profile, session.hello.supports
    differing = [
        c
        for axis, value in profile.differences(PROFILES["article"]).items()
        for c in CLAUSES_OF.get((axis, value), [AXES[axis].clause])
    ]
    uses_entropy = clause == "C5" and profile.criterion != "gini"
    lacks = clause in NEEDS and NEEDS[clause] not in supports and not uses_entropy
    other_method = clause[0] == "S" and profile.method != "surrogate"
    if lacks or other_method or (clause[0] == "M" and clause != "M1"):
        return "-"
    found = {"**defect**" if defect else "unclear" for _, c, defect in failures if c == clause}
    return ", ".join(["differs"] * (clause in differing) + sorted(found)) or "follows"


def open_session(target):
    return Session(target, known=read_known_failures(target.known_failures))


def clause_table(names=PEERS):
    columns, listed = [], []
    for name in names:
        with Target.named(name) as target:
            session = open_session(target)
            failures = known_clauses(session, name)
        columns.append({clause: standing(session, failures, clause) for clause in CLAUSES})
        kind = {True: "defect", False: "unclear"}
        listed += [[name, f"`{e.id}`", c, kind[defect], e.reason] for e, c, defect in failures]
    rows = [
        [f"{clause} {title}", *(column[clause] for column in columns)]
        for clause, title in CLAUSES.items()
        if clause not in OWN_ARITHMETIC
    ]
    known = markdown(["Target", "Known failure", "Clause", "Intent", "What happens"], listed)
    return markdown(["Clause", *names], rows), known


def verdict_row(name, seeds):
    tables = Counter()
    with Target.named(name) as target:
        session = open_session(target)
        for seed in range(seeds):
            report = run(session, all_checks(session.known), Search(seed))
            tables.update(trial.verdict for trial in report.generated)
            if report.status:
                print(text(report), file=sys.stderr)
    share = f"{tables['pass'] / tables.total():.1%}"
    row = [name, session.hello.version, *(f"{tables[v]:,}" for v in VERDICTS), share]
    print(row, file=sys.stderr, flush=True)
    return row


def current(seeds="10"):
    rows = [verdict_row(name, int(seeds)) for name in PEERS]
    print(
        markdown(["Target", "Version", *VERDICTS, "Pass outright"], rows), *clause_table(), sep="\n"
    )


def release_row(version):
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = str(Path(folder) / "bin" / "python")
        old_numpy = ["numpy<2"] * (tuple(map(int, version.split(".")[:2])) < (1, 5))
        install = [python, "-m", "pip", "install", "-q", f"scikit-learn=={version}", *old_numpy]
        subprocess.run(install, check=True, capture_output=True)
        with Target.named("scikit-learn", python) as target:
            session = open_session(target)
            report = run(session, all_checks(only=["generated/*", "invariant/*"]), Search())
    print(text(report), file=sys.stderr)
    found = [f"{c.trial.finding.fault} ({len(c.trial.request.rows)})" for c in report.causes]
    return [version, report.verdicts["fail"], ", ".join(found) or "none"]


def releases(*versions):
    print(markdown(["Release", "Checks failed", "Faults (rows)"], map(release_row, versions)))


if __name__ == "__main__":
    {"current": current, "releases": releases}[sys.argv[1]](*sys.argv[2:])
