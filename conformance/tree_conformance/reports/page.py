"""The report as one self-contained web page: the verdict, the causes and the clauses."""

from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape
from typing import Final

from reference_tree.pictures import Box, Edge, diagram
from reference_tree.shared.wording import inert

from ..checks.check import Result
from ..checks.trial import VERDICTS
from ..clauses import CLAUSES
from ..diagnose.causes import Cause
from ..judge import words
from ..protocol.reply import ReportedNode
from ..protocol.request import Request
from ..protocol.splits import Groups
from ..report import EXCUSES, Report
from . import text
from .causes import cause_lines

_MOST_BOXES: Final = 25
_STYLE: Final = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem;
  color: #1c2128; background: #fff }
pre { background: #f4f5f7; padding: .6rem; white-space: pre-wrap; overflow-wrap: anywhere }
section { border-left: 4px solid #b3261e; padding-left: 1rem; margin: 2rem 0 }
figure { margin: 0; overflow-x: auto }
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


def _branches(node: ReportedNode, request: Request, strict: bool) -> list[str]:
    assert node.question
    name = words.value(request.attributes[node.question.attribute].name)
    if isinstance(node.question, Groups):
        return [f"{name}: {words.names(group)}" for group in node.question.groups]
    signs = ("<", ">=") if strict else ("<=", ">")
    return [f"{name} {sign} {words.value(node.question.threshold)}" for sign in signs]


def _contents(node: ReportedNode) -> Iterator[str]:
    if node.weights:
        yield words.figures(node.weights)
    if node.prediction is not None:
        yield f"predicts {words.figure(node.prediction)}"


def _picture(report: Report, cause: Cause) -> str:
    """The learner's own tree; in a large one, the failing node with its parent and its children."""
    nodes, failing = (
        cause.trial.reply and cause.trial.reply.nodes,
        next((f.node for f in cause.trial.judgement.findings), None),
    )
    if not nodes or len(cause.trial.compared) > 1:
        return ""
    parent = next((i for i, node in enumerate(nodes) if failing in node.children), 0)
    opened = range(len(nodes)) if len(nodes) <= _MOST_BOXES else (parent, failing)
    shown, edges = [0 if len(nodes) <= _MOST_BOXES else parent], list[Edge]()
    for position, index in enumerate(shown):
        if index in opened and nodes[index].question:
            labels = _branches(nodes[index], cause.trial.request, report.profile.equality.strict)
            for n, (child, label) in enumerate(zip(nodes[index].children, labels)):
                if n < _MOST_BOXES or child == failing:
                    edges.append(Edge(position, len(shown), [inert(label)]))
                    shown.append(child)
    boxes = [Box([f"node {i}", *_contents(nodes[i])], i == failing) for i in shown]
    request = cause.trial.request
    of = "and predictions" if request.regresses else f"for {words.names(request.classes)}"
    caption = f"The learner's tree, with weights {of}"
    return f"<figure>{diagram(boxes, edges)}<figcaption>{_safe(caption)}</figcaption></figure>"


def _cause(report: Report, cause: Cause) -> str:
    title, first, *rest = cause_lines(report, cause)
    body = f"<p>{_safe(first)}</p>{_picture(report, cause)}{_block(line[2:] for line in rest)}"
    return f"<section><h2>{_safe(title)}</h2>{body}</section>"


def _row(result: Result) -> str:
    about = f"{_safe(result.check.id)}<br><small>{_safe(result.check.about)}</small>"
    return f"<tr><td>{_verdict(result.verdict)}<td>{about}<td>{_safe(result.message)}"


def _standing(report: Report, clause: str, results: list[Result]) -> str:
    """A check lists several clauses, and its failure says little of those that are not to blame."""
    tally = report.clauses[clause]
    if any(cause.clause == clause for cause in report.causes):
        return "fail"
    if any(result.verdict == "fail" for result in results):
        return "affected"
    return "known failure" if tally["known"] else "pass" if tally["checked"] else "not judged"


def _group(title: str, standing: str, note: str, results: list[Result]) -> str:
    summary = f"{_verdict(standing)} {title} <small>{note}</small>"
    rows = "".join(map(_row, sorted(results, key=lambda result: result.verdict != "fail")))
    return f"<details><summary>{summary}</summary><table>{rows}</table></details>"


def _clauses(report: Report) -> Iterator[str]:
    for clause, title in CLAUSES.items():
        results = [result for result in report.results if clause in result.check.clauses]
        tally = report.clauses[clause]
        note = ", ".join(f"{tally[what]:,} {what}" for what in ("checked", *EXCUSES) if tally[what])
        yield _group(f"{clause} {title}", _standing(report, clause, results), note, results)
    if rest := [result for result in report.results if not result.check.clauses]:
        counts = Counter(result.verdict for result in rest)
        standing = next(filter(counts.get, ("fail", "known failure", *VERDICTS)))
        yield _group("Other checks", standing, text.counts(counts), rest)


def as_html(report: Report) -> str:
    title, colour = (
        _safe(f"tree-conformance: {report.hello.name}"),
        "fail" if report.status else "pass",
    )
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{_STYLE}</style>",
        f'<h1 class="{colour}">{_safe(text.verdict(report).splitlines()[0])}</h1>',
        f"<p>{_safe(text.heading(report))}</p>",
        _block(text.overview(report)) * bool(report.causes),
        *(_cause(report, cause) for cause in report.causes),
        f"<h2>What was checked</h2>{_block(text.summary_lines(report))}",
        "<details><summary>What was skipped, and what the tables reached</summary>",
        f"{_block(text.detail_lines(report))}</details><h2>By clause</h2>",
        "<p><small>An affected clause has checks that fail for another clause's fault.</small></p>",
        *_clauses(report),
    ]
    return "\n".join(parts) + "\n</html>\n"
