"""Comparing a query's reported answer with the one that a tree gives."""

from ..dialects.problem import TOLERANCE, Problem
from ..findings import Finding
from ..reply import Reply
from . import words


def close(got: tuple[float, ...], due: list[float], slack: float) -> bool:
    return all(abs(a - b) <= slack for a, b in zip(got, due))


def disagreement(problem: Problem, reply: Reply, query: int, due: list[float]) -> str | None:
    """The fault in a query's answer, if it has one. Any of the tied classes is a right label."""
    slack = TOLERANCE + problem.profile.epsilon
    if reply.probabilities and not close(reply.probabilities[query], due, slack):
        return "probabilities"
    return "label" if due[reply.labels[query]] < max(due) - slack else None


def _clause(problem: Problem, query: int) -> str:
    """The clause that most likely routes this query."""
    asked, method = problem.request.queries[query], problem.profile.method
    if None in asked:
        return {"surrogate": "S5", "mean": "M6", "median": "M6"}.get(method, "F4")
    seen = zip(asked, zip(*problem.table.rows))
    return "D9" if any(isinstance(v, str) and v not in column for v, column in seen) else "F5"


def wrong_answer(
    problem: Problem, reply: Reply, query: int, due: list[float], source: str
) -> Finding:
    """The finding for a query whose answer disagrees. `source` says what gives `due`."""
    classes, asked = problem.table.classes, words.cells(problem.request.queries[query])
    expected = f"{source} {words.figures(due)} for {', '.join(classes)}"
    if reply.probabilities and disagreement(problem, reply, query, due) == "probabilities":
        message = f"query {asked} got {words.figures(reply.probabilities[query])}, but {expected}"
        return Finding("probabilities", _clause(problem, query), message)
    message = f"query {asked} was labelled {classes[reply.labels[query]]}, but {expected}"
    return Finding("label", "D3" if reply.probabilities else _clause(problem, query), message)
