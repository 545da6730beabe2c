"""The report as one self-contained web page: the verdict, the causes and the clauses."""

from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape
from typing import Final

from reference_tree.shared.wording import inert, plural

from ..checks.check import Result
from ..checks.trial import VERDICTS
from ..clauses import CLAUSES, Clause
from ..diagnose.causes import Cause
from ..judge import words
from ..protocol.request import Request
from ..report import EXCUSES, Report
from . import text
from .causes import failed_checks, in_a_line, to_reproduce, what_is_wrong, why
from .pictures import picture, right_tree
from .table import options_in_words, table_cells, too_large

_STYLE: Final = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem;
  color: #1c2128; background: #fff }
pre { background: #f4f5f7; padding: .6rem; white-space: pre-wrap; overflow-wrap: anywhere }
section { border-left: 4px solid #b3261e; padding-left: 1rem; margin: 2rem 0 }
.side { display: flex; flex-wrap: wrap; gap: 1rem 2.5rem; margin: 1rem 0 }
figure { margin: 0; overflow-x: auto; max-width: 100% } figcaption { margin-bottom: .4rem }
.rows { border-collapse: collapse } .rows th { background: #f4f5f7 }
.rows th, .rows tr td { border: 1px solid #d0d7de; padding: .1rem .7rem; width: auto;
  white-space: nowrap; text-align: right }
summary { cursor: pointer; padding: .2rem 0 }
td { padding: .1rem .6rem; vertical-align: top; overflow-wrap: anywhere }
td:first-child { white-space: nowrap } td:nth-child(2) { width: 35% }
small, figcaption { color: #57606a } b { display: inline-block; min-width: 7rem }
.pass { color: #1a7f37 } .fail { color: #b3261e } .skipped, .not { color: #57606a }
.known, .excused, .undecided, .affected { color: #8a5a00 }
"""


def _safe(content: str) -> str:
    return escape(inert(content))


def _block(lines: Iterable[str]) -> str:
    return "<pre>" + "\n".join(map(_safe, lines)) + "</pre>"


def _verdict(verdict: str) -> str:
    return f'<b class="{verdict.split()[0]}">{verdict}</b>'


def _paragraphs(lines: Iterable[str]) -> str:
    return "".join(f"<p>{_safe(line)}</p>" for line in lines)


def _figure(content: str, caption: str) -> str:
    return f"<figure><figcaption>{_safe(caption)}</figcaption>{content}</figure>"


def _table(request: Request) -> str:
    if not (cells := table_cells(request)):
        return _paragraphs([too_large(request)])
    header = "".join(f"<th>{escape(cell)}" for cell in cells[0])
    rows = "".join("<tr>" + "".join(f"<td>{escape(cell)}" for cell in row) for row in cells[1:])
    gaps = ", where ? is a gap" if "missing" in request.with_queries([]).needs() else ""
    caption = f"The table {options_in_words(request)}".strip() + gaps
    return _figure(f'<table class="rows"><tr>{header}{rows}</table>', caption)


def _pictures(report: Report, cause: Cause) -> Iterator[str]:
    """The learner's tree if it showed one, and a right one where the profile says what that is."""
    trial, request, profile = cause.trial, cause.trial.request, report.profile
    of = "and predictions" if request.regresses else f"for {words.names(request.classes)}"
    if (reply := trial.parts[0].answers) and reply.nodes and len(trial.parts) == 1:
        failing = next((finding.node for finding in trial.judgement.findings), None)
        drawn = picture(reply.nodes, request, profile, failing)
        yield _figure(drawn, f"The learner's tree, with weights {of}")
    if report.binding and (nodes := right_tree(request, profile)):
        yield _figure(picture(nodes, request, profile), f"A right tree, with weights {of}")


def _cause(report: Report, cause: Cause) -> str:
    first, *rest = what_is_wrong(cause)
    (how, code), failed = to_reproduce(cause), failed_checks(cause)
    rerun = report.commands.rerun(cause.check.id)
    parts = [
        f'<section id="cause-{report.causes.index(cause)}"><h2>{_safe(cause.title)}</h2>',
        f"<p><strong>{_safe(first)}</strong></p>{_block(rest) if rest else ''}",
        _paragraphs(why(report, cause)),
        f'<div class="side">{_table(cause.trial.request)}{"".join(_pictures(report, cause))}</div>',
        f"<details><summary>To see it again</summary>{_paragraphs([how])}",
        _block(code) if code else "",
        f"<p>Or rerun its check:</p>{_block([rerun])}" if rerun else "",
        f"</details><details><summary>It fails {plural(len(failed), 'check')}</summary>",
        f"<ul>{''.join(f'<li>{_safe(line)}' for line in failed)}</ul></details></section>",
    ]
    return "\n".join(parts)


def _overview(report: Report) -> Iterator[str]:
    for kind in dict.fromkeys(cause.kind for cause in report.causes):
        yield f"<h3>{_safe(text.kind_heading(report, kind))}</h3><ul>"
        for n, cause in enumerate(report.causes):
            if cause.kind == kind:
                says = _safe(f"{cause.clause or ''} {in_a_line(cause)}")
                yield f'<li><a href="#cause-{n}">{says}</a>'
        yield f"</ul>{_paragraphs(text.advice(report, kind))}"


def _row(result: Result) -> str:
    about = f"{_safe(result.check.id)}<br><small>{_safe(result.check.about)}</small>"
    return f"<tr><td>{_verdict(result.verdict)}<td>{about}<td>{_safe(result.message)}"


def _standing(report: Report, clause: Clause, results: list[Result]) -> str:
    """How a clause stands. A check lists several, and its failure says little of the blameless."""
    tally = report.clauses[clause]
    if any(cause.clause == clause for cause in report.causes):
        return "fail"
    if any(result.verdict == "fail" for result in results):
        return "affected"
    return "known failure" if tally["known"] else "pass" if tally["checked"] else "not judged"


def _group(name: str, standing: str, note: str, results: list[Result]) -> str:
    summary = f"{_verdict(standing)} {name} <small>{note}</small>"
    rows = "".join(map(_row, sorted(results, key=lambda result: result.verdict != "fail")))
    return f"<details><summary>{summary}</summary><table>{rows}</table></details>"


def _clauses(report: Report) -> Iterator[str]:
    for clause, name in CLAUSES.items():
        results = [result for result in report.results if clause in result.check.clauses]
        tally = report.clauses[clause]
        note = ", ".join(f"{tally[what]:,} {what}" for what in ("checked", *EXCUSES) if tally[what])
        yield _group(f"{clause} {name}", _standing(report, clause, results), note, results)
    if rest := [result for result in report.results if not result.check.clauses]:
        counts = Counter(result.verdict for result in rest)
        standing = next(v for v in ("fail", "known failure", *VERDICTS) if v in counts)
        yield _group("Other checks", standing, text.counts(counts), rest)


def as_html(report: Report) -> str:
    name = _safe(f"tree-conformance: {report.hello.name}")
    colour = "fail" if report.status else "pass"
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{name}</title><style>{_STYLE}</style>",
        f'<h1 class="{colour}">{_safe(text.verdict(report).splitlines()[0])}</h1>',
        f"<p>{_safe(text.heading(report))}</p>",
        _paragraphs(text.what_a_pass_means(report)),
        *_overview(report),
        *(_cause(report, cause) for cause in report.causes),
        f"<h2>What was checked</h2>{_block(text.summary_lines(report))}",
        "<details><summary>What was skipped, and what the tables reached</summary>",
        f"{_block(text.detail_lines(report))}</details><h2>By clause</h2>",
        "<p><small>An affected clause has checks that fail for another clause's fault.</small></p>",
        *_clauses(report),
    ]
    return "\n".join(parts) + "\n</html>\n"
