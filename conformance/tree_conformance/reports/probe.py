"""What `probe` prints: the values that fit, and each thing that none of them covers."""

import json
from collections.abc import Iterator

from reference_tree.shared.wording import inert, plural
from reference_tree.working.text import columns

from ..diagnose.causes import Cause
from ..dialects.profile import Profile
from ..report import Report
from .causes import EXEMPT, SEEMS_TO_PRUNE, in_a_line, is_exempt_if_random, seems_to_prune
from .table import table_lines


def declaration(profile: Profile) -> str:
    """As a file for `--profile`."""
    declared = profile.to_json()
    return (
        json.dumps(declared if isinstance(declared, dict) else {"base": declared}, indent=1) + "\n"
    )


def _values(report: Report, fitted: Profile) -> list[str]:
    rows = [
        [own.axis.name, "null" if own.name is None else str(own.name), f"as if {own.says}"]
        for own, usual in zip(fitted, report.profile)
        if own != usual
    ]
    if not rows:
        return ["No built-in value fits in place of the article's."]
    table = [line[2:] for line in columns([["axis", "value", "it answers"], *rows])]
    return [*table, "No table showed another built-in value to fit on any other axis."]


def _left_over(report: Report, cause: Cause) -> Iterator[str]:
    yield "No value covers this:"
    yield f"  {in_a_line(cause)}"
    yield from (f"  {line}" for line in table_lines(cause.trial.request))
    if seems_to_prune(report, cause):
        yield from (f"  {line}" for line in SEEMS_TO_PRUNE)
    if cause.kind == "unexplained" and cause.explanation:
        changes = json.dumps(dict(cause.explanation.changes))[1:-1]
        yield f"  If that is meant, add {changes}. If not, fix it, or list it as a known failure."
    elif is_exempt_if_random(cause):
        yield f"  {EXEMPT}"
    else:
        yield "  Fix it, or list it as a known failure."


def probe_text(report: Report) -> str:
    fitted = report.fitted or report.profile
    lines = _values(report, fitted)
    if report.refuted:
        near = json.dumps(report.refuted)[1:-1]
        lines.append(f"Not written, since it fits many tables but not all: {near}")
    lines.append("")
    for cause in report.causes:
        if cause.kind not in ("dialect", "unexamined"):
            lines += [*_left_over(report, cause), ""]
    if unexamined := sum(len(c.failures) for c in report.causes if c.kind == "unexamined"):
        lines.append(f"{plural(unexamined, 'failing table')} went unexamined.")
    if report.interrupted or report.out_of_time or report.cut_short:
        lines.append("The probe was cut short, so the profile may lack values.")
    lines += ["The profile:", str(fitted)]
    return "\n".join(map(inert, lines)) + "\n"
