"""The report as one self-contained web page, by clause, with each failing node drawn."""

from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape
from typing import Final

from reference_tree.pictures import Box, Edge, diagram
from reference_tree.wording import inert

from ..checks.check import VERDICTS, Result
from ..clauses import CLAUSES
from ..judge import words
from ..reply import ReportedNode
from ..request import Request
from ..running import Cause, Report
from . import text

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
.pass { color: #1a7f37 } .fail { color: #b3261e } .skipped { color: #57606a }
.known, .undecided, .affected { color: #8a5a00 }
"""


def _safe(content: str) -> str:
    return escape(inert(content))


def _block(lines: Iterable[str]) -> str:
    return "<pre>" + "\n".join(map(_safe, lines)) + "</pre>"


def _verdict(verdict: str) -> str:
    return f'<b class="{verdict.split()[0]}">{verdict}</b>'


def _branches(node: ReportedNode, request: Request, equality: str) -> list[str]:
    assert node.question
    name = request.attributes[node.question.attribute].name
    if node.question.threshold is None:
        return [f"{name}: {', '.join(group)}" for group in node.question.values]
    signs = ("<=", ">") if equality == "low" else ("<", ">=")
    return [f"{name} {sign} {words.value(node.question.threshold)}" for sign in signs]


def _picture(report: Report, cause: Cause) -> str:
    """The learner's own tree; in a large one, the failing node with its parent and its children."""
    nodes, failing = cause.trial.reply and cause.trial.reply.nodes, cause.trial.finding.node
    if not nodes:
        return ""
    parent = next((i for i, node in enumerate(nodes) if failing in node.children), 0)
    opened = range(len(nodes)) if len(nodes) <= _MOST_BOXES else (parent, failing)
    shown, edges = [0 if len(nodes) <= _MOST_BOXES else parent], list[Edge]()
    for position, index in enumerate(shown):
        if index in opened and nodes[index].question:
            labels = _branches(nodes[index], cause.trial.request, report.profile.equality)
            for n, (child, label) in enumerate(zip(nodes[index].children, labels)):
                if n < _MOST_BOXES or child == failing:
                    edges.append(Edge(position, len(shown), [inert(label)]))
                    shown.append(child)
    boxes = [Box([f"node {i}", words.figures(nodes[i].weights[:12])], i == failing) for i in shown]
    caption = f"The learner's tree, with weights for {', '.join(cause.trial.request.classes[:12])}"
    return f"<figure>{diagram(boxes, edges)}<figcaption>{_safe(caption)}</figcaption></figure>"


def _cause(report: Report, cause: Cause) -> str:
    title, first, *rest = text.cause_lines(report, cause)
    body = f"<p>{_safe(first)}</p>{_picture(report, cause)}{_block(line[2:] for line in rest)}"
    return f"<section><h2>{_safe(title)}</h2>{body}</section>"


def _row(result: Result) -> str:
    about = f"{_safe(result.check.id)}<br><small>{_safe(result.check.about)}</small>"
    return f"<tr><td>{_verdict(result.verdict)}<td>{about}<td>{_safe(result.message)}"


def _group(title: str, results: list[Result], blamed: bool) -> str:
    counts = Counter(result.verdict for result in results)
    # A check lists several clauses, and its failure says little about those that are not to blame.
    others = next(filter(counts.get, ("known failure", "pass", "undecided")), "skipped")
    others = "affected" if counts["fail"] else others
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])
    summary = f"{_verdict('fail' if blamed else others)} {title} <small>{tally}</small>"
    rows = "".join(map(_row, sorted(results, key=lambda result: result.verdict != "fail")))
    return f"<details{' open' * blamed}><summary>{summary}</summary><table>{rows}</table></details>"


def _clauses(report: Report) -> Iterator[str]:
    blamed = {cause.clause for cause in report.causes}
    for clause, title in CLAUSES.items():
        results = [result for result in report.results if clause in result.check.clauses]
        if results or clause in blamed:
            yield _group(f"{clause} {title}", results, clause in blamed)
    if rest := [result for result in report.results if not result.check.clauses]:
        yield _group("Other checks", rest, any(result.verdict == "fail" for result in rest))


def as_html(report: Report) -> str:
    title = _safe(f"tree-conformance: {report.hello.name}")
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{_STYLE}</style>",
        f"<h1>{title}</h1><p>{_safe(text.heading(report))}</p>",
        f"<p>Checks: {text.counts(report.verdicts)}.</p>",
        *(_cause(report, cause) for cause in report.causes),
        f"<h2>The run</h2>{_block(text.summary_lines(report))}<h2>By clause</h2>",
        "<p><small>An affected clause has checks that fail for another clause's fault.</small></p>",
        *_clauses(report),
    ]
    return "\n".join(parts) + "\n</html>\n"
