"""A cause of failure in words. Every form of report uses these."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final

from reference_tree.shared.wording import plural

from ..checks.check import Check
from ..checks.trial import Answered, Broke, Replayed, Trial
from ..diagnose.causes import Cause
from ..diagnose.needs import Need
from ..dialects.cuts import RandomCandidates
from ..known.resembling import resemblance
from ..protocol.request import Request
from ..protocol.shorthand import shorthand_of
from ..report import Report
from .table import MOST_ROWS, table_lines

_EXEMPT: Final = (
    'If it draws its splits at random, declare "candidates": "random", which is exempt.'
)
_IF_IT_PRUNES: Final = (
    "If it prunes or stops early, that can be checked too: state pruning and leaf_cost, min_gain,",
    "min_split_weight or max_leaves. See spec/beyond.md.",
)

_MOST_LISTED: Final = 4
"""A few lines show the pattern, and `--json` has all the rest."""
_LONGEST_LINE: Final = 2000
"""About a screenful. Nobody pastes a longer request."""


def listed(lines: list[str]) -> list[str]:
    rest = lines[_MOST_LISTED:]
    return [*lines[:_MOST_LISTED], f"and {len(rest):,} more"] if rest else lines


def request_lines(*requests: Request | None) -> list[str]:
    """The requests as an adapter takes them, unless they are too long to paste."""
    lines = [json.dumps(r.to_json(), separators=(",", ":")) for r in requests if r]
    return lines if all(len(line) <= _LONGEST_LINE for line in lines) else []


def message(cause: Cause) -> str:
    trial = cause.trial
    return (trial.change if isinstance(trial, Replayed) else None) or trial.in_short


def _needed(needs: list[Need]) -> str:
    return " and ".join(need.says for need in needs)


def in_a_line(cause: Cause) -> str:
    """What differs, for the list at the head of a report."""
    if cause.as_if:
        return f"as if {cause.as_if}"
    needed = _needed(cause.triggers or cause.features)
    said = [f"only with {needed}"] if needed else []
    if cause.clause is None and cause.kind != "changed":
        said.append(plural(len(cause.trial.request.rows), "row"))
    return ": ".join(filter(None, ("; ".join(said), message(cause).splitlines()[0])))


def about_freeing(cause: Cause) -> Iterator[str]:
    """What a profile could say to excuse a cause. An "any" is advised only if just one would."""
    changes = [f'"{axis}": "any"' for axis in cause.excusing]
    if len(changes) == 1:
        yield f"If that is meant, add {changes[0]}."
    elif changes:
        yield f"Nothing shows which decision is to blame. It may be: {', '.join(cause.excusing)}."
    if "stopping" in cause.excusing:
        yield from _IF_IT_PRUNES
    trial = cause.trial
    need_not_hold = trial.family == "unlearnt" or trial.invariant in RandomCandidates.waives
    if cause.kind == "lawless" and need_not_hold:
        yield _EXEMPT


def changes_in_words(trials: Sequence[Trial]) -> str:
    """How many recorded replies have changed, and what they have become."""
    became = Counter(t.became for t in trials if isinstance(t, Replayed) and t.change)
    changed = plural(became.total(), "changed reply", "changed replies")
    decided = f"{became['right']:,} became right, {became['wrong']:,} became wrong"
    return f"Of {changed}, {decided}, and no rule decides {became[None]:,}"


def _beside_the_list(report: Report, cause: Cause) -> Iterator[str]:
    """Why the known failures do not excuse a cause."""
    known, trials = report.known, [failure.trial for failure in cause.failures]
    if cause.kind == "changed" or not known.entries:
        return
    if passed := sum(map(known.has_passed, trials)):
        yield f"{plural(passed, 'table')} of it passed when the list was written, so it is new."
    elif like := resemblance(known, cause.trial, trials, report.profile):
        yield f"It resembles the known failure {like.id}. If it is that one, give the entry:"
        yield f"  {json.dumps(like.edit)[1:-1]}"
        yield f"That covers {like.covered:,} of its {plural(len(trials), 'table')}."


def why(report: Report, cause: Cause) -> Iterator[str]:
    """What is known of a cause, beside its finding."""
    trial = cause.trial
    if cause.kind == "changed":
        yield "What fails is that the reply is not the recorded one, whether or not it is right."
        if report.commands.record:
            yield f"If the change is meant, accept it: {report.commands.record}"
    elif cause.kind == "unexamined":
        yield "This table is as it was drawn: it was neither shrunk nor explained."
    elif cause.flaky:
        yield "A fresh learner passes this table, so earlier requests or chance must play a part."
    elif cause.as_if:
        yield f"Its answers are as if {cause.as_if}."
    elif trial.answers and (cause.kind == "unexplained" or not trial.finding.located):
        yield "No known rule or mistake reproduces this."
        if not (report.is_class or trial.answers.nodes):
            yield "Show the tree, and the judge can name the node that is wrong."
    yield from about_freeing(cause)
    yield from _beside_the_list(report, cause)
    if needed := _needed([*cause.triggers, *cause.features]):
        yield f"This would not shrink away: {needed}."


def to_reproduce(cause: Cause) -> tuple[str, list[str]]:
    """What to do, and the lines to do it with."""
    trial = cause.trial
    requests = [trial.earlier, trial.request] if trial.earlier else [t.request for t in trial.parts]
    if cause.script and len(requests) == 1:
        return "In Python:", cause.script.splitlines()
    if not (lines := request_lines(*requests)):
        return "To send it again, take the request from --json.", []
    if trial.earlier:
        return "It fails only after an earlier request. Send both lines:", lines
    return "To see it again, send this request:", lines


def _as_a_test(report: Report, cause: Cause) -> Iterator[str]:
    """The table as `assert_conforms` takes it, if the judge fails it by itself."""
    trial = cause.trial
    by_itself = isinstance(trial, Answered | Broke) and not (trial.earlier or cause.flaky)
    if by_itself and report.is_class and request_lines(trial.request):
        yield f"For assert_conforms: {shorthand_of(trial.request)!a}"


def check_line(check: Check, message: str) -> str:
    clause = f" [{check.clauses[0]}]" if check.group in ("case", "invariant") else ""
    return f"{check.id}{clause}: {message.splitlines()[0]}"


def what_is_wrong(cause: Cause) -> list[str]:
    """A cause's findings.

    On a small table one is enough, and on a user's large one several help.
    """
    trial, messages = cause.trial, [message(cause)]
    if len(trial.request.rows) > MOST_ROWS and trial.judgement.findings:
        messages = [finding.message for finding in trial.judgement.findings]
    return [line for one in listed(messages) for line in one.splitlines()]


def failed_checks(cause: Cause) -> list[str]:
    """A line for each check that a cause fails. Fixed cases come first, since they say why."""
    by_check = cause.by_check
    ordered = sorted(by_check, key=lambda check: check.group != "case")
    return [check_line(check, by_check[check].in_short) for check in ordered]


def cause_lines(report: Report, cause: Cause, checks: bool = True) -> list[str]:
    """A cause's title, and then its details."""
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
    return [cause.title, *(f"  {line}".rstrip() for line in details)]
