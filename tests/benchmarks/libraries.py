"""What is kept up to date from runs of the real libraries. Each part rewrites files in place.

python tests/benchmarks/libraries.py page                conformance/libraries.md, but for releases
python tests/benchmarks/libraries.py releases            its earlier releases, each installed afresh
python tests/benchmarks/libraries.py record [TARGET...]  the recordings of the bundled lists
"""

import re
import subprocess
import sys
import tempfile
import venv
from collections import Counter, defaultdict
from pathlib import Path

import tree_conformance
from tree_conformance.checks.catalogue import all_checks
from tree_conformance.checks.check import Sampling
from tree_conformance.checks.session import Session
from tree_conformance.checks.trial import VERDICTS
from tree_conformance.clauses import BEYOND, CLAUSES
from tree_conformance.dialects.profile import ARTICLE
from tree_conformance.known.drafting import draft
from tree_conformance.known.entries import KnownFailures
from tree_conformance.known.files import known_failures_text, list_in_force
from tree_conformance.known.replays import with_replays
from tree_conformance.protocol.targets import BUNDLED, Target
from tree_conformance.reports.text import text
from tree_conformance.running import run

CONFORMANCE = Path(__file__).parents[2] / "conformance"
PAGE, REPRODUCERS = CONFORMANCE / "libraries.md", CONFORMANCE / "reproducers"
PROFILE_FILES = (Path(tree_conformance.__file__).parent / "profiles").glob("*.json")
PEERS = sorted((path.stem for path in PROFILE_FILES), key=list(BUNDLED).index)
# These say how the reference itself rounds, which binds no other library.
OWN_ARITHMETIC = {"A1", "A3", "A4"}
JUDGED = [clause for clause in CLAUSES if clause not in OWN_ARITHMETIC]
# The judge names the clause where a fault shows. One that needs such values is also one of D12.
OF_NUMBERS = {"huge-values", "huge-for-float32", "largest-double", "neighbouring-doubles"}
RECORDED_BYTES = 150_000
RELEASES = [
    ("scikit-learn", ["scikit-learn==1.3.2", "numpy<2"]),
    ("scikit-learn", ["scikit-learn==1.7.2"]),
    ("scikit-learn", ["scikit-learn==1.8.0"]),
    ("orange", ["Orange3==3.35.0", "numpy<2", "pandas<2", "scikit-learn<1.2", "scipy<1.11"]),
    ("scikit-learn", ["scikit-learn==1.7.2"], "generated/absolute-error"),
    ("scikit-learn", ["scikit-learn==1.8.0"], "generated/poisson"),
    ("xgboost-hist", ["xgboost==1.5.1", "numpy<2"], "generated/stop-rules"),
    ("xgboost-hist", ["xgboost==1.7.3", "numpy<2"]),
    ("lightgbm", ["lightgbm==4.6.0"]),
]


def known_of(name):
    return list_in_force(None, Target.named(name).known_failures, overridden=False)


def run_of(name, python=None, only=()):
    """The default run: seed 0, with the target's known failures."""
    with Target.named(name, python) as target:
        known = known_of(name)
        return run(Session(target), with_replays(all_checks(), known, only), Sampling(), known)


def require_green(report):
    if report.status:
        sys.exit(text(report))
    return report


def broken_clauses(report):
    """By known failure, the clauses of its findings and of the cases and invariants it fails."""
    broken = defaultdict(set)
    for entry in known_of(report.hello.name).entries:
        broken[entry.id].update(["D12"] if OF_NUMBERS.intersection(entry.when) else [])
    for result in report.results:
        own = result.check.clauses[:1] * result.check.id.startswith(("case/", "invariant/"))
        for trial in result.trials:
            for name, found in trial.judgement.known.items():
                broken[name].update(own, (finding.clause for finding in found))
    return broken


def standings(report):
    """By clause, what a green run shows."""
    tally, failing = report.clauses, set().union(*broken_clauses(report).values())
    departures = [own for own, usual in zip(report.profile, ARTICLE) if own != usual]

    def standing(clause):
        own = [setting for setting in departures if clause in setting.clauses]
        own = [] if clause in BEYOND else own  # There the profile states the clause's own terms.
        # A departure is checked under any one of the clauses that it departs from.
        seen = any(tally[c]["checked"] for s in own if not s.free for c in s.clauses)
        checked = tally[clause]["checked"]
        words = {
            "differs": seen,
            "free": any(s.free for s in own) or (tally[clause]["free"] and not checked),
            "**fails**": clause in failing,
        }
        return ", ".join(filter(words.get, words)) or ("follows" if checked else "not judged")

    return {clause: standing(clause) for clause in JUDGED}


def reproducer(name, entry):
    """A library has the same faults under other settings, so such a target shares its scripts."""
    library = name.removesuffix("-default").removesuffix("-hist")
    (script,) = REPRODUCERS.glob(f"{library}-{entry.id}.*")
    return script


def known_rows(report):
    name, broken = report.hello.name, broken_clauses(report)
    for entry in known_of(name).entries:
        script = reproducer(name, entry)
        intent = "defect" if "Not meant:" in script.read_text("utf-8") else "unclear"
        clauses = " ".join(clause for clause in JUDGED if clause in broken[entry.id])
        yield [name, f"[{entry.id}](reproducers/{script.name})", clauses, intent, entry.reason]


def verdict_row(report):
    tables = Counter(trial.verdict for trial in report.generated)
    return [report.hello.name, report.hello.version, *(f"{tables[v]:,}" for v in VERDICTS)]


def line(cells):
    return "| " + " | ".join(map(str, cells)) + " |\n"


def _table(marker):
    return re.compile(rf"(?m)(?<=^<!-- {marker} -->\n)(?:\|.*\n)*")


def published(marker):
    """The page's table that follows a marker, as rows of cells with the header first."""
    header, _, *rows = _table(marker).search(PAGE.read_text("utf-8"))[0].splitlines()
    return [row[2:-2].split(" | ") for row in (header, *rows)]


def publish(marker, header, rows):
    table = "".join(map(line, [header, ["---"] * len(header), *rows]))
    page, count = _table(marker).subn(lambda found: table, PAGE.read_text("utf-8"))
    assert count == 1, f"the page needs one <!-- {marker} -->"
    PAGE.write_text(page, "utf-8")


def page():
    reports = [require_green(run_of(name)) for name in PEERS]
    columns = list(map(standings, reports))
    rows = [[f"{c} {CLAUSES[c]}", *(column[c] for column in columns)] for c in JUDGED]
    known = [row for report in reports for row in known_rows(report)]
    publish("verdicts", ["Target", "Version", *VERDICTS], map(verdict_row, reports))
    publish("clauses", ["Clause", *PEERS], rows)
    publish("known", ["Target", "Known failure", "Shows under", "Intent", "What happens"], known)


def release_row(name, requirements, check=None):
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = str(Path(folder) / "bin" / "python")
        subprocess.run([python, "-m", "pip", "install", "-q", *requirements], check=True)
        report = run_of(name, python, only=[check] if check else ["generated/*", "invariant/*"])
    print(text(report), file=sys.stderr)
    cause = report.causes[0].trial if report.causes else None
    failed = sum(trial.verdict == "fail" for trial in report.generated)
    first = f"{len(cause.request.rows)} rows: {cause.finding.message}" if cause else "none"
    tables = f"{failed:,} of {len(report.generated):,}" + (f" in `{check}`" if check else "")
    return [name, report.hello.version, tables, first]


def releases():
    header = ["Target", "Version", "Tables failed", "The first cause, on its shrunk table"]
    publish("releases", header, [release_row(*release) for release in RELEASES])


def record(*names):
    for name in names or PEERS:
        old = known_of(name)
        if not (known := KnownFailures(old.entries, tables=old.tables)).entries:
            continue
        with Target.named(name) as target:
            session = Session(target)
            report = require_green(
                run(session, with_replays(all_checks(), known), Sampling(), known)
            )
            guarded = draft(session, report, RECORDED_BYTES).known
        target.known_failures.write_text(known_failures_text(guarded), "utf-8")


if __name__ == "__main__":
    {"page": page, "releases": releases, "record": record}[sys.argv[1]](*sys.argv[2:])
