"""The report for programs: JSON, and JUnit XML for CI."""

import json
from collections import Counter
from typing import Any
from xml.etree import ElementTree

from reference_tree.shared.wording import inert

from ..checks.check import Result
from ..checks.trial import VERDICTS, Replayed, Verdict
from ..clauses import CLAUSES
from ..diagnose.causes import Cause
from ..report import EXCUSES, Report
from .causes import request_lines
from .table import table_lines
from .text import verdict


def _counts(counter: Counter[Verdict]) -> dict[str, int]:
    return {name: counter[name] for name in VERDICTS}


def _cause(report: Report, cause: Cause) -> dict[str, Any]:
    trial = cause.trial
    return {
        "clause": cause.clause,
        "message": cause.trial.in_short,
        "kind": cause.kind,
        "as_if": cause.as_if,
        "triggers": [trigger.says for trigger in cause.triggers],
        "tables": len(cause.failures),
        "findings": [
            {"fault": f.fault, "clause": f.clause, "node": f.node, "message": f.message}
            for f in (trial.now if isinstance(trial, Replayed) else trial).judgement.findings
        ],
        "earlier_request": trial.earlier and trial.earlier.to_json(),
        "request": trial.request.to_json(),
        "compared_requests": [one.request.to_json() for one in trial.parts if one is not trial],
        "python": cause.script,
        "rerun": report.commands.rerun(cause.check.id),
        "checks": sorted(check.id for check in cause.by_check),
    }


def _check(result: Result) -> dict[str, Any]:
    return {
        "id": result.check.id,
        "clauses": list(result.check.clauses),
        "verdict": result.verdict,
        "message": result.message,
        "tables": _counts(result.tables),
    }


def as_json(report: Report) -> str:
    hello = report.hello
    content: dict[str, object] = {
        "format": 1,
        "target": {
            "name": hello.name,
            "version": hello.version,
            "supports": sorted(hello.supports),
        },
        "profile": report.profile.to_json(),
        "seed": report.sampling.seed,
        "status": report.status,
        "stopped": report.stopped or report.unjudged,
        "stopped_on": report.stopped_on and report.stopped_on.to_json(),
        "suggested_profile": report.meant and report.meant.to_json(),
        "excusing_profile": report.excusing and report.excusing.to_json(),
        "verdicts": _counts(report.verdicts),
        "generated_tables": _counts(Counter(trial.verdict for trial in report.generated)),
        "clauses": {c: {w: report.clauses[c][w] for w in ("checked", *EXCUSES)} for c in CLAUSES},
        "cut_short": report.out_of_time or report.cut_short,
        "unchanged": report.tables["unchanged"],
        "reached": report.reached,
        "failures": [_cause(report, cause) for cause in report.causes],
        "checks": list(map(_check, report.results)),
    }
    if report.planted is not None:
        content["planted"] = [{"bug": one.bug, "caught": one.caught} for one in report.planted]
    return json.dumps(content, indent=1) + "\n"


def _add(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    # XML cannot hold control characters, even escaped.
    return ElementTree.SubElement(parent, tag, {k: inert(str(v)) for k, v in attributes.items()})


def _failure_lines(report: Report, result: Result) -> list[str]:
    """A check's own smallest table, and the causes that it is put down to."""
    if not result.failures:
        return [result.message]
    trial = result.failures[0]
    lines = [result.check.about, *trial.in_short.splitlines(), *table_lines(trial.request)]
    causes = [cause.title for cause in report.causes if result.check in cause.by_check]
    return [
        *lines,
        *request_lines(trial.request),
        *causes,
        f"Rerun: {report.commands.rerun(result.check.id)}",
    ]


def as_junit(report: Report) -> str:
    """The report as JUnit XML. That has no undecided or known failure, so both show as skipped."""
    verdicts, errors = report.verdicts, int(report.status > 1)
    root = ElementTree.Element("testsuites")
    suite = _add(
        root,
        "testsuite",
        name=f"tree-conformance {report.hello.name}",
        tests=len(report.results) + errors,
        failures=verdicts["fail"],
        errors=errors,
        skipped=len(report.results) - verdicts["pass"] - verdicts["fail"],
    )
    for result in report.results:
        group, _, name = result.check.id.partition("/")
        case = _add(suite, "testcase", classname=group, name=name)
        if result.verdict == "fail":
            lines = _failure_lines(report, result)
            _add(case, "failure", message=result.message).text = "\n".join(map(inert, lines))
        elif result.verdict != "pass":
            _add(case, "skipped", message=f"{result.verdict}: {result.message}")
    if errors:
        case = _add(suite, "testcase", classname="run", name="run")
        _add(case, "error", message=verdict(report))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
