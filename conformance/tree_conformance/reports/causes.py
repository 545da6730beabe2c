"""A cause of failure in words. Every form of report uses these."""

import json
from collections.abc import Iterator
from typing import Final

from reference_tree.shared.wording import plural

from ..checks.check import Check
from ..clauses import CLAUSES
from ..diagnose.causes import Cause
from ..dialects.cuts import RandomCandidates
from ..protocol.request import Request
from ..protocol.shorthand import shorthand_of
from ..report import Report
from .table import MOST_ROWS, table_lines

EXEMPT: Final = 'If it draws its splits at random, declare "candidates": "random", which is exempt.'
SEEMS_TO_PRUNE: Final = (
    "It seems to prune, or to stop early. To have that checked, state its rule in the profile:",
    "pruning and leaf_cost, min_gain, min_split_weight or max_leaves. See spec/beyond.md.",
)

_MOST_LISTED: Final = 4
_LONGEST_LINE: Final = 2000


def listed(lines: list[str]) -> list[str]:
    rest = lines[_MOST_LISTED:]
    return [*lines[:_MOST_LISTED], f"and {len(rest):,} more"] if rest else lines


def request_lines(*requests: Request | None) -> list[str]:
    """The requests as an adapter takes them, unless they are too long to paste."""
    lines = [json.dumps(r.to_json(), separators=(",", ":")) for r in requests if r]
    return lines if all(len(line) <= _LONGEST_LINE for line in lines) else []


def title(cause: Cause) -> str:
    if cause.kind == "changed":
        return "CHANGED since it was recorded"
    if cause.clause is None:
        return "FAIL, and no one clause is to blame"
    if cause.kind == "copy":
        return f"FAIL {cause.clause}: The copy does not answer as the model does"
    return f"FAIL {cause.clause}: {CLAUSES[cause.clause]}"


def in_a_line(cause: Cause) -> str:
    """What differs, for the list at the head of a report."""
    if cause.as_if:
        return f"as if {cause.as_if}"
    first = (cause.trial.change if cause.kind == "changed" else None) or cause.message
    first = first.splitlines()[0]
    needs = (
        f"with {' and '.join(trigger.says for trigger in cause.triggers)}, "
        if cause.triggers
        else ""
    )
    return needs + first


def is_exempt_if_random(cause: Cause) -> bool:
    """Whether it breaks law 4 or 5, or another invariant that random splits need not keep."""
    if cause.kind != "lawless":
        return False
    return cause.trial.family == "unlearnt" or cause.trial.invariant in RandomCandidates.waives


def seems_to_prune(report: Report, cause: Cause) -> bool:
    """Whether ordinary tables get early leaves, and the profile states no cost that says why."""
    profile, freed = report.profile, cause.explanation.changes if cause.explanation else {}
    has_cost = profile.pruning.prunes or profile.min_gain.least
    if cause.kind != "unexplained" or cause.trial.finding.fault == "split":
        return False
    return "stopping" in freed and not has_cost


def why(report: Report, cause: Cause) -> Iterator[str]:
    trial = cause.trial
    if cause.kind == "changed":
        yield "The new reply may be right too. What fails is that it is not the recorded one."
        if report.commands.record:
            yield f"If the change is meant, accept it: {report.commands.record}"
    elif cause.kind == "unexamined":
        yield "This table is as it was drawn: it was neither shrunk nor explained."
    elif trial.flaky:
        yield "A fresh learner passes this table, so earlier requests or chance must play a part."
    elif cause.as_if:
        yield f"Its answers are as if {cause.as_if}."
    elif trial.answers and report.by_profile and (cause.explanation or not trial.finding.located):
        guess = " The clause is a guess from this table." if cause.clause else ""
        yield f"No known rule or mistake reproduces this.{guess}"
        if cause.explanation and cause.kind == "unexplained":
            axes = " and ".join(cause.explanation.changes)
            yield f'With {axes} set to "any", the judge would excuse it.'
        if not (report.is_class or trial.answers.nodes):
            yield "Show the tree, and the judge can name the node that is wrong."
    if cause.triggers:
        yield f"This would not shrink away: {'; '.join(one.says for one in cause.triggers)}."


def to_reproduce(cause: Cause) -> tuple[str, list[str]]:
    """What to do, and the lines to do it with."""
    trial, requests = cause.trial, [cause.trial.request]
    if trial.earlier:
        requests = [trial.earlier, trial.request]
    elif len(trial.compared) > 1:
        requests = [one.request for one in trial.compared]
    if cause.script and len(requests) == 1:
        return "In Python:", cause.script.splitlines()
    if not (lines := request_lines(*requests)):
        return "To send it again, take the request from --json.", []
    if trial.earlier:
        return "It fails only after an earlier request. Send the adapter both lines:", lines
    return "Send the adapter this:", lines


def _as_a_test(report: Report, cause: Cause) -> Iterator[str]:
    """Only where the judge fails this table by itself."""
    trial = cause.trial
    if cause.kind == "changed" or trial.compared or trial.earlier or trial.flaky:
        return
    if report.is_class and request_lines(trial.request) and not trial.finding.by_case:
        yield f"For assert_conforms: {shorthand_of(trial.request)!a}"


def check_line(check: Check, message: str) -> str:
    clause = f" [{check.clauses[0]}]" if check.group in ("case", "invariant") else ""
    return f"{check.id}{clause}: {message.splitlines()[0]}"


def what_is_wrong(cause: Cause) -> list[str]:
    """On a small table one finding is enough. On a user's own large one, several help."""
    trial, messages = cause.trial, [cause.message]
    if cause.kind == "changed" and trial.change:
        messages = [trial.change]
    elif len(trial.request.rows) > MOST_ROWS:
        messages = [finding.message for finding in trial.judgement.findings]
    return [line for message in listed(messages) for line in message.splitlines()]


def failed_checks(cause: Cause) -> list[str]:
    """Fixed cases first: they say what was expected, and why."""
    by_check = cause.by_check
    ordered = sorted(by_check, key=lambda check: check.group != "case")
    return [check_line(check, by_check[check].in_short) for check in ordered]


def cause_lines(report: Report, cause: Cause, checks: bool = True) -> list[str]:
    """Its title, then its details."""
    how, code = to_reproduce(cause)
    details = [*what_is_wrong(cause), *why(report, cause), ""]
    details += [*table_lines(cause.trial.request), "", how, *(f"  {line}" for line in code)]
    details += _as_a_test(report, cause)
    if rerun := report.commands.rerun(cause.check.id):
        details.append(f"Rerun: {rerun}")
    if checks:
        failed = failed_checks(cause)
        details.append(f"It fails {plural(len(failed), 'check')}:")
        details += [f"  {line}" for line in listed(failed)]
    return [title(cause), *(f"  {line}".rstrip() for line in details)]
