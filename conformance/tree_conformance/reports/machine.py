"""The report for programs: JSON, and JUnit XML for CI."""

import json
from collections import Counter
from typing import Any
from xml.etree import ElementTree

from reference_tree.wording import inert

from ..checks.check import VERDICTS, Result
from ..running import Cause, Report
from .text import cause_lines


def _counts(counter: Counter[str]) -> dict[str, int]:
    return {verdict: counter[verdict] for verdict in VERDICTS}


def _cause(report: Report, cause: Cause) -> dict[str, Any]:
    trial = cause.trial
    return {
        "clause": cause.clause,
        "message": trial.finding.message,
        "as_if": cause.mistake and cause.mistake.as_if,
        "findings": [
            {"fault": f.fault, "clause": f.clause, "node": f.node, "message": f.message}
            for f in trial.judgement.findings
        ],
        "earlier_request": trial.earlier and trial.earlier.to_json(),
        "request": trial.request.to_json(),
        "rerun": report.rerun(cause.first_check.id),
        "checks": [check.id for check in cause.failures],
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
    content = {
        "format": 1,
        "target": {
            "name": hello.name,
            "version": hello.version,
            "supports": sorted(hello.supports),
        },
        "profile": report.profile.to_json(),
        "seed": report.search.seed,
        "status": report.status,
        "stopped": report.stopped,
        "verdicts": _counts(report.verdicts),
        "generated_tables": _counts(Counter(trial.verdict for trial in report.generated)),
        "reached": report.reached,
        "failures": [_cause(report, cause) for cause in report.causes],
        "checks": list(map(_check, report.results)),
    }
    return json.dumps(content, indent=1) + "\n"


def _add(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    # XML cannot hold control characters, even escaped.
    return ElementTree.SubElement(parent, tag, {k: inert(str(v)) for k, v in attributes.items()})


def as_junit(report: Report) -> str:
    """JUnit has no verdict for undecided or known failure, so both show as skipped."""
    verdicts, errors = report.verdicts, int(report.status == 2)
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
    causes = {check.id: cause for cause in reversed(report.causes) for check in cause.failures}
    for result in report.results:
        group, _, name = result.check.id.partition("/")
        case = _add(suite, "testcase", classname=group, name=name)
        if result.verdict == "fail":
            cause = causes.get(result.check.id)
            lines = cause_lines(report, cause) if cause else []
            _add(case, "failure", message=result.message).text = "\n".join(map(inert, lines))
        elif result.verdict != "pass":
            _add(case, "skipped", message=f"{result.verdict}: {result.message}")
    if errors:
        case = _add(suite, "testcase", classname="run", name="run")
        _add(case, "error", message=report.stopped or "nothing could be checked")
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
