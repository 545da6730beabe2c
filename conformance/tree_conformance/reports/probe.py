"""What `probe` prints: the values that fit, and each thing that none of them covers."""

import json
from collections.abc import Iterator

from reference_tree.shared.wording import inert, plural
from reference_tree.working.text import columns

from ..diagnose.causes import Cause, plainness
from ..diagnose.stages import NearMiss
from ..dialects.profile import Profile
from ..report import Report
from .causes import about_freeing, in_a_line
from .table import table_lines


def declaration(profile: Profile) -> str:
    """A profile as a file for `--profile`."""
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
    yield from (f"  {line}" for line in about_freeing(cause))
    yield "  If it is a bug, fix it, or list it as a known failure."


def _near_miss(miss: NearMiss) -> Iterator[str]:
    yield f"Near miss, not written: {json.dumps(dict(miss.changes))[1:-1]}"
    fits, against = plural(miss.cleared, "table"), plural(len(miss.against), "table")
    yield f"  It clears {fits}, and is contradicted by {against}. The smallest of those:"
    yield from (f"  {line}" for line in table_lines(min(miss.against, key=plainness).request))
    yield "  If it is your rule, add it: such tables then show a bug."


def probe_text(report: Report) -> str:
    fitted = report.fitted or report.profile
    lines = [*_values(report, fitted), ""]
    for miss in report.near_misses:
        lines += [*_near_miss(miss), ""]
    for cause in report.causes:
        if cause.kind not in ("dialect", "unexamined"):
            lines += [*_left_over(report, cause), ""]
    if unexamined := sum(len(c.failures) for c in report.causes if c.kind == "unexamined"):
        lines.append(f"{plural(unexamined, 'failing table')} went unexamined.")
    if report.interrupted or report.out_of_time or report.cut_short:
        lines.append("The probe was cut short, so the profile may lack values.")
    lines += ["The profile:", str(fitted)]
    return "\n".join(map(inert, lines)) + "\n"
