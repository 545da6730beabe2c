"""The report for a terminal: the verdict, the causes in a line each, and then their details."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import Final

from reference_tree.shared.wording import inert, plural
from reference_tree.working.text import columns

from ..checks.accounts import USES
from ..checks.trial import VERDICTS, Inapplicable, Verdict, Withheld
from ..clauses import CLAUSES, Clause
from ..diagnose.causes import Kind
from ..dialects.profile import ARTICLE
from ..protocol.process import command_line
from ..report import EXCUSES, Report
from .causes import (
    cause_lines,
    changes_in_words,
    check_line,
    in_a_line,
    listed,
    request_lines,
)
from .table import table_lines

KINDS: Final[dict[Kind, str]] = {
    "dialect": "Differs from {}, perhaps on purpose:",
    "unexplained": "Differs from {} by no known rule. That is a bug, unless you meant it:",
    "lawless": "Breaks a law of every tree:",
    "defect": "Wrong, and no profile states it:",
    "copy": "The copy is not faithful to the model:",
    "changed": "Changed since it was recorded:",
    "unexamined": "Not looked into:",
}
_WIDTH: Final = 100
"""Fixed, so that a report is the same in a terminal and in a log."""


def heading(report: Report) -> str:
    tried = f"{len(report.trials):,} of {report.planned:,} tables"
    cut = f": cut short by the time limit, after {tried}" if report.out_of_time else ""
    return (
        ", ".join(filter(None, (report.hello.title, report.rules, f"seed {report.sampling.seed}")))
        + cut
    )


def counts(counter: Counter[Verdict]) -> str:
    return ", ".join(f"{counter[verdict]:,} {verdict}" for verdict in VERDICTS)


def _besides(tables: Counter[Verdict]) -> str:
    words: dict[Verdict, str] = {
        "known failure": "with known failures",
        "excused": "that free decisions excuse",
    }
    return " and ".join(
        f"{tables[verdict]:,} {says}" for verdict, says in words.items() if tables[verdict]
    )


def verdict(report: Report) -> str:
    tables = report.tables
    among = f"{tables['fail']:,} of {plural(tables.total(), 'table')}"
    failed = f"{plural(len(report.causes), 'cause')}, in {among}"
    if report.interrupted:
        return f"INTERRUPTED. So far: {failed}."
    if report.stopped:
        return f"STOPPED: {report.stopped}"
    if report.verdicts["fail"]:
        return f"FAILED: {failed if report.causes else 'the known-failure list is out of date'}."
    if report.unjudged:
        return f"NOT JUDGED: {report.unjudged}."
    besides = _besides(tables)
    if not tables["pass"]:
        return f"NOTHING NEW: no table was found right{besides and '; there are '}{besides}."
    return f"PASSED: {plural(tables['pass'], 'table')}{besides and ', besides '}{besides}."


def advice(report: Report, kind: Kind) -> Iterator[str]:
    """What to do next about the causes of one kind."""
    if kind == "dialect":
        profile = command_line([str(report.meant)])
        yield f"If that is meant, declare it, or give: --profile {profile}"
    if kind == "unexplained" and any(len(cause.excusing) == 1 for cause in report.causes):
        profile = command_line([str(report.excusing)])
        yield f'If you meant it, "any" stops checking that decision: --profile {profile}'
    if kind == "changed":
        yield f"{changes_in_words(report.trials)}."
    if kind == "changed" and report.commands.record:
        yield f"If that is meant, accept it: {report.commands.record}"
    if kind == "unexamined":
        short = "The run was cut short, and had no time to explain these. Some may be meant."
        yield short if report.cut_short else "Deal with the other causes first, and run again."


def _about_gaps(report: Report) -> Iterator[str]:
    needed = {need.trait for cause in report.causes for need in cause.features}
    if report.is_class and needed & {"gaps", "query-with-gap"}:
        others = " ".join(sorted(report.hello.supports - {"missing", "probabilities"}))
        yield f'If it is not meant to take gaps, first give the class: supports = "{others}"'


def kind_heading(report: Report, kind: Kind) -> str:
    return KINDS[kind].format("the article" if report.profile == ARTICLE else "its profile")


def overview(report: Report) -> Iterator[str]:
    """The causes in a line each, by kind. The kind of the largest comes first."""
    # A table may show several causes, and is counted under one.
    about = "about " if sum(cause.kind != "changed" for cause in report.causes) > 1 else ""
    yield from _about_gaps(report)
    for kind in dict.fromkeys(cause.kind for cause in report.causes):
        yield kind_heading(report, kind)
        for cause in (cause for cause in report.causes if cause.kind == kind):
            says = textwrap.shorten(in_a_line(cause), 2 * _WIDTH - 40, placeholder=" ...")
            label = f"{cause.clause:<4}" if cause.clause else ""
            line = f"{label}{says} ({about}{plural(len(cause.failures), 'table')})"
            yield from textwrap.wrap(line, _WIDTH, initial_indent="  ", subsequent_indent="      ")
        yield from (f"  {line}" for line in advice(report, kind))


def what_a_pass_means(report: Report) -> Iterator[str]:
    """Which planted bugs the rules catch and miss, and what was never sent. A line for each."""
    planted = report.planted or []
    if caught := [one.bug for one in planted if one.caught]:
        yield f"The rules would catch a learner that: {'; '.join(caught)}."
    missed: dict[str, list[str]] = {}
    for one in (one for one in planted if not one.caught):
        missed.setdefault(one.let_through, []).append(one.bug)
    if groups := [f"{', '.join(bugs)} (let through by {why})" for why, bugs in missed.items()]:
        yield f"They would MISS one that: {'; '.join(groups)}."
    if report.binding:
        if report.planted == []:
            yield "No bug could be planted, so nothing shows what the rules would catch."
        unsent = [
            word for word, uses in USES.items() if not any(uses(t.request) for t in report.trials)
        ]
        yield from [f"Never sent: {', '.join(unsent)}."] if unsent else []


def _open_tables(report: Report) -> Iterator[str]:
    """Why tables were neither passed nor failed, and how much each known failure hid."""
    reasons = Counter(
        ("undecided on", str(trial.judgement.undecided))
        if trial.verdict == "undecided"
        else ("refused", trial.judgement.refused)
        for trial in report.trials
        if trial.verdict in ("skipped", "undecided")
        and not isinstance(trial, Inapplicable | Withheld)
    )
    yield from listed(
        [f"{what} {plural(n, 'table')}: {why}" for (what, why), n in reasons.most_common()]
    )
    known = Counter(name for trial in report.trials for name in trial.judgement.known)
    yield from (f"known failure on {plural(n, 'table')}: {name}" for name, n in known.most_common())


def _watching(report: Report) -> Iterator[str]:
    """What was left untried, and what watches the replies that were let off."""
    unsent = Counter(t.reason for t in report.trials if isinstance(t, Withheld))
    yield from (f"{plural(n, 'table')}: {why}" for why, n in unsent.most_common())
    if held := report.tables["unchanged"]:
        yield f"unchanged since they were recorded: {plural(held, 'reply', 'replies')}"
    if report.unwatched:
        yield f"recorded replies were not compared: {report.unwatched}"
    if report.commands.record and not report.status and report.lacks_recording:
        yield f"nothing watches what was let off; to record it: {report.commands.record}"
    kinds = {cause.kind for cause in report.causes}
    if report.commands.record and "changed" not in kinds:  # That cause gives the command itself.
        if kinds & {"defect", "lawless", "copy"}:
            yield f"to accept what you cannot fix yet: {report.commands.record}"
        elif any(result.stale for result in report.results):
            yield f"to bring the list up to date: {report.commands.record}"


def not_judged(report: Report) -> list[Clause]:
    """The clauses under which nothing was checked."""
    blamed = {cause.clause for cause in report.causes}
    return [c for c in report.binding if not (report.clauses[c]["checked"] or c in blamed)]


def _leaves_by_rule(report: Report) -> Iterator[str]:
    for rule in report.profile.stop_rules:
        yield f"{report.clauses[rule.axis.clause]['checked']:,} by {rule.axis.name}"


def summary_lines(report: Report) -> Iterator[str]:
    yield from _open_tables(report)
    yield from _watching(report)
    if decided := ", ".join(_leaves_by_rule(report)):
        yield f"leaves that a rule decided: {decided}"
    if unchecked := " ".join(not_judged(report)):
        yield from textwrap.wrap(f"not judged: {unchecked}", _WIDTH, subsequent_indent="  ")
    yield f"checks: {counts(report.verdicts)}"


def detail_lines(report: Report) -> Iterator[str]:
    """What was skipped and what was reached, which only `--verbose` prints."""
    skipped = Counter(r.message for r in report.results if r.verdict == "skipped" and not r.trials)
    yield from (f"skipped {plural(n, 'check')}: {why}" for why, n in skipped.most_common())
    if generated := report.generated:
        reached = ", ".join(f"{trait}:{count}" for trait, count in report.reached.items())
        yield from textwrap.wrap(
            f"reached {reached}", _WIDTH, subsequent_indent="  ", break_on_hyphens=False
        )
        yield f"generated tables: {counts(Counter(trial.verdict for trial in generated))}"


def _by_clause(report: Report) -> list[str]:
    heads = ("checked", *EXCUSES)
    tallies = ((clause, report.clauses[clause]) for clause in CLAUSES)
    rows = [
        [clause, *(f"{tally[h]:,}" for h in heads)] for clause, tally in tallies if tally.total()
    ]
    return columns([["clause", *heads], *rows])


def text(report: Report, verbose: bool = False) -> str:
    lines = [heading(report), *verdict(report).splitlines()]
    if report.stopped_on:
        lines += ["The last table was:", *table_lines(report.stopped_on)]
        lines += [f"The last request was: {line}" for line in request_lines(report.stopped_on)]
    if report.status == 0:
        lines += what_a_pass_means(report)
    if report.causes:
        lines += ["", *overview(report)]
    for cause in report.causes:
        lines += ["", *cause_lines(report, cause, checks=verbose or len(report.results) == 1)]
    lines += ["", *(f"FAIL {check_line(r.check, r.message)}" for r in report.results if r.stale)]
    lines += [*detail_lines(report), *_by_clause(report)] if verbose else []
    return "\n".join(map(inert, [*lines, *summary_lines(report)])) + "\n"
