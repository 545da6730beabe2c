"""The report for a terminal. The other formats reuse its wording."""

import json
import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import Final

from reference_tree.wording import inert, plural
from reference_tree.working.text import columns

from ..checks.check import VERDICTS, Check
from ..clauses import CLAUSES
from ..judge import words
from ..request import Request
from ..running import Cause, Report

_MOST_ROWS: Final = 30
_MOST_LISTED: Final = 6


def heading(report: Report) -> str:
    who = " ".join(filter(None, (report.hello.name, report.hello.version)))
    return f"{who}, profile {report.profile}, seed {report.search.seed}"


def counts(counter: Counter[str]) -> str:
    return ", ".join(f"{counter[verdict]:,} {verdict}" for verdict in VERDICTS)


def table_lines(request: Request) -> list[str]:
    """A request's training rows and options."""
    weighed = request.weights is not None
    header = [*(a.name for a in request.attributes), "class", *["weight"] * weighed]
    rows = [
        [*map(words.value, row), label, *[words.value(weight)] * weighed]
        for row, label, weight in zip(request.rows, request.labels, request.row_weights)
    ]
    lines = columns([list(map(inert, row)) for row in [header, *rows]])
    options = ", ".join(f"{name} {value}" for name, value in request.options.items())
    return lines + [f"  with {options}"] * bool(options)


def request_line(request: Request) -> str:
    return json.dumps(request.to_json(), separators=(",", ":"))


def diagnosis(report: Report, cause: Cause) -> list[str]:
    if cause.mistake is None:
        return []
    lines = [f"Its answers are as if {cause.mistake.as_if}."]
    if cause.mistake.changes:
        meant = report.profile.but(cause.mistake.changes)
        lines += [f"If that is meant, declare the profile {meant}"]
    return lines


def is_small(request: Request) -> bool:
    return len(request.rows) <= _MOST_ROWS


def check_line(check: Check, message: str) -> str:
    clause = f" [{check.clauses[0]}]" if check.id.startswith(("case/", "invariant/")) else ""
    return f"{check.id}{clause}: {message.splitlines()[0]}"


def _listed(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LISTED
    return lines[:_MOST_LISTED] + [f"and {more:,} more"] * (more > 0)


def cause_lines(report: Report, cause: Cause) -> Iterator[str]:
    trial = cause.trial
    yield f"FAIL {cause.clause}: {CLAUSES[cause.clause]}"
    findings = [
        f.message for f in trial.judgement.findings[: 1 if is_small(trial.request) else None]
    ]
    details = [line for message in _listed(findings) for line in message.splitlines()]
    details += diagnosis(report, cause)
    if is_small(trial.request):
        details += ["", *table_lines(trial.request), ""]
        if trial.earlier:
            details += ["It fails only after an earlier request. Send the adapter both lines:"]
        else:
            details += ["Send the adapter this line:"]
        details += [request_line(r) for r in (trial.earlier, trial.request) if r]
    else:
        details += [f"The table has {len(trial.request.rows):,} rows; --json writes its request."]
    details += [f"Rerun: {report.rerun(cause.first_check.id)}"]
    details += [f"It fails {plural(len(cause.failures), 'check')}:"]
    # Fixed cases first: they say what was expected, and why.
    ordered = sorted(cause.failures, key=lambda check: not check.id.startswith("case/"))
    lines = [check_line(check, cause.failures[check].in_short) for check in ordered]
    details += [f"  {line}" for line in _listed(lines)]
    yield from (f"  {line}".rstrip() for line in details)


def _reasons(report: Report) -> Iterator[str]:
    """Why checks were skipped, and why tables were neither passed nor failed."""
    skipped = Counter(r.message for r in report.results if r.verdict == "skipped" and not r.trials)
    yield from (f"skipped {plural(n, 'check')}: {why}" for why, n in skipped.most_common())
    trials = [trial for result in report.results for trial in result.trials]
    reasons = Counter(
        ("refused", trial.judgement.refused)
        if trial.verdict == "skipped"
        else ("undecided on", trial.judgement.undecided)
        for trial in trials
        if trial.verdict in ("skipped", "undecided")
    )
    lines = [f"{what} {plural(n, 'table')}: {why}" for (what, why), n in reasons.most_common()]
    yield from _listed(lines)
    answers = [reply for trial in trials if (reply := trial.answers)]
    for feature, key in (("probabilities", "probabilities"), ("tree", "nodes")):
        lacking = sum(getattr(reply, key) is None and bool(reply.labels) for reply in answers)
        if lacking and feature in report.hello.supports:
            yield f'NOTE: it declares "{feature}", but {lacking:,} of its replies had no "{key}"'
    known = Counter(name for trial in trials for name in trial.known)
    yield from (f"known failure on {plural(n, 'table')}: {name}" for name, n in known.most_common())


def summary_lines(report: Report) -> Iterator[str]:
    yield from _reasons(report)
    if generated := report.generated:
        reached = ", ".join(f"{trait}:{count}" for trait, count in report.reached.items())
        wrapped = textwrap.wrap(
            f"reached {reached}", 100, subsequent_indent="  ", break_on_hyphens=False
        )
        yield from wrapped
        yield f"generated tables: {counts(Counter(trial.verdict for trial in generated))}"
    yield f"checks: {counts(report.verdicts)}"
    if report.stopped:
        yield from f"STOPPED: {report.stopped}".splitlines()
        if report.stopped_on and is_small(report.stopped_on):
            yield f"The last request was: {request_line(report.stopped_on)}"
    elif report.status == 2:
        yield "Nothing could be checked."


def text(report: Report) -> str:
    lines = [heading(report), ""]
    for cause in report.causes:
        lines += [*cause_lines(report, cause), ""]
    lines += [f"FAIL {check_line(r.check, r.message)}" for r in report.results if r.stale]
    return "\n".join(map(inert, [*lines, *summary_lines(report)])) + "\n"
