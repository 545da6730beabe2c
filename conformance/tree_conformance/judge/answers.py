"""Comparing a query's reported answer with the one that a tree gives."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ..errors import Excused
from ..protocol.reply import Reply
from . import words
from .findings import Finding, Ledger
from .junctions import Junction
from .problem import Problem
from .walking import Answers, Asked, Walk

N = TypeVar("N")


def close(got: Sequence[float], due: Sequence[float], slack: float) -> bool:
    return all(abs(a - b) <= slack for a, b in zip(got, due))


def disagreement(problem: Problem, reply: Reply, query: int, due: list[float] | None) -> str | None:
    """The fault in a query's answer, if it has one. Any of the tied classes is a right label."""
    if due is None:
        return None
    compared = reply.probabilities and not problem.profile.leaf.free
    if (
        compared
        and reply.probabilities
        and not close(reply.probabilities[query], due, problem.tolerance)
    ):
        return "probabilities"
    return "label" if due[reply.labels[query]] < max(due) - problem.tolerance else None


def is_excused(asked: Asked, query: int, root: N, meet: Callable[[N], Junction[N]]) -> str | None:
    """The clause of a tie or a freedom on a query's way. Raises `Undecided` if rounding is."""
    try:
        Walk(asked, meet, wary=True).answers([query], root)
    except Excused as excuse:
        return str(excuse)
    return None


def count_answers(problem: Problem, reply: Reply, walked: Ledger, answers: Answers) -> None:
    ledger, shown = problem.ledger, sum(due is not None for due in answers.values())
    ledger.checked.update(walked.checked)
    ledger.free.update(walked.free)
    ledger.checked["D3"] += shown
    if reply.probabilities:
        (ledger.free if problem.profile.leaf.free else ledger.checked)["F5"] += shown
    if problem.fills.count(None) < len(problem.fills):
        ledger.checked["M6"] += sum(None in query for query in problem.request.queries)


def clause_met(asked: Asked, query: int, root: N, meet: Callable[[N], Junction[N]]) -> str | None:
    """The clause by which a query was filled, or sent on where no branch took it."""
    problem, walk = asked.problem, Walk(asked, meet)
    walk.answers([query], root)
    if None in problem.request.queries[query] and problem.request.queries[query].count(
        None
    ) > problem.queries[query].count(None):
        return "M6"
    met = walk.ledger.checked
    return next((clause for clause in ("D9", "S5", "S1", "F4") if met[clause]), None)


def wrong_answer(
    problem: Problem, reply: Reply, query: int, due: list[float], source: str, clause: str
) -> Finding:
    """The finding for a query whose answer disagrees. `source` says what gives `due`."""
    classes, asked = problem.table.classes, words.cells(problem.request.queries[query])
    expected = f"{source} {words.figures(due)} for {words.names(classes)}"
    if reply.probabilities and disagreement(problem, reply, query, due) == "probabilities":
        message = f"query {asked} got {words.figures(reply.probabilities[query])}, but {expected}"
        return Finding("probabilities", clause, message)
    message = (
        f"query {asked} was labelled {words.value(classes[reply.labels[query]])}, but {expected}"
    )
    right_shares = reply.probabilities and not problem.profile.leaf.free
    return Finding("label", "D3" if right_shares else clause, message)
