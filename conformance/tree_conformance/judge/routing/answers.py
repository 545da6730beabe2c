"""Comparing a query's reported answer with the one that a tree gives."""

from collections.abc import Callable
from typing import TypeVar

from ...clauses import Clause
from ...errors import Excused
from ...protocol.reply import Reply
from ...tolerances import close, within
from .. import words
from ..findings import Coverage, Fault, Finding
from ..table.problem import Problem
from .query_nodes import QueryNode
from .walking import Answer, Answers, Queries, Walk

N = TypeVar("N")


def disagreement(problem: Problem, reply: Reply, query: int, due: Answer | None) -> Fault | None:
    """The fault in a query's answer, if it has one. Any of the tied classes is a right label."""
    if due is None:
        return None
    free, tolerance = problem.profile.leaf.free, problem.profile.tolerance
    if problem.loss:
        return None if free or within(reply.predictions[query], due) else "predictions"
    if reply.probabilities and not free and not close(reply.probabilities[query], due, tolerance):
        return "probabilities"
    return "label" if due[reply.labels[query]] < max(due) - tolerance else None


def leaf_clause(problem: Problem) -> Clause:
    return "R4" if problem.loss else "F5"


def is_excused(
    asked: Queries, query: int, root: N, meet: Callable[[N], QueryNode[N]]
) -> Clause | None:
    """The clause of a tie or a freedom on a query's way. Raises `Undecided` if rounding is."""
    try:
        Walk(asked, meet, wary=True).answers([query], root)
    except Excused as excuse:
        return excuse.clause
    return None


def count_answers(problem: Problem, reply: Reply, walked: Coverage, answers: Answers) -> None:
    coverage, shown = problem.coverage, sum(due is not None for due in answers.values())
    coverage.checked.update(walked.checked)
    coverage.free.update(walked.free)
    if reply.labels:
        coverage.checked["D3"] += shown
    if reply.probabilities or reply.predictions:
        tally = coverage.free if problem.profile.leaf.free else coverage.checked
        tally[leaf_clause(problem)] += shown
    if problem.fills.count(None) < len(problem.fills):
        coverage.checked["M6"] += sum(None in query for query in problem.request.queries)


def clause_met(
    asked: Queries, query: int, root: N, meet: Callable[[N], QueryNode[N]]
) -> Clause | None:
    """The clause by which a query was filled, or sent on where no branch took it."""
    problem, walk = asked.problem, Walk(asked, meet)
    walk.answers([query], root)
    if problem.request.queries[query].count(None) > problem.queries[query].count(None):
        return "M6"
    met = walk.coverage.checked
    rarest_first: list[Clause] = ["D9", "S5", "S1", "F4"]
    return next(filter(met.get, rarest_first), None)


def wrong_answer(
    problem: Problem, reply: Reply, query: int, due: Answer, source: str, clause: Clause
) -> Finding:
    """The finding for a query whose answer disagrees. `source` says what gives `due`."""
    classes, asked = problem.table.classes, words.cells(problem.request.queries[query])
    if problem.loss:
        got = reply.predictions[query]
        message = f"query {asked} got {words.value(got)}, but {source} {words.span(due, got)}"
        in_range = problem.loss.targets[0] <= got <= problem.loss.targets[-1]
        return Finding("predictions", clause, message, traits=frozenset(["in-range"] * in_range))
    expected = f"{source} {words.figures(due)} for the classes {words.names(classes)}"
    if reply.probabilities and disagreement(problem, reply, query, due) == "probabilities":
        message = f"query {asked} got {words.figures(reply.probabilities[query])}, but {expected}"
        return Finding("probabilities", clause, message)
    message = (
        f"query {asked} was labelled {words.value(classes[reply.labels[query]])}, but {expected}"
    )
    right_shares = reply.probabilities and not problem.profile.leaf.free
    return Finding("label", "D3" if right_shares else clause, message)
