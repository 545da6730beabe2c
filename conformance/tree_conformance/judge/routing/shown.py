"""Checking a reply's answers against its own tree, once the audit has replayed that."""

from collections.abc import Callable, Iterator, Mapping

from ...clauses import Clause
from ...errors import Undecided
from ...protocol.reply import Reply
from ...tolerances import close
from ..findings import Finding
from ..table.problem import Problem
from .answers import clause_met, count_answers, disagreement, is_excused, wrong_answer
from .query_nodes import QueryNode
from .walking import Queries, Walk

Replayed = Mapping[int, QueryNode[int]]
"""By position in the reply, what a query meets at each node."""


def wrong_answers(
    problem: Problem, reply: Reply, nodes: Replayed, leave_undecided: Callable[[Undecided], None]
) -> Iterator[Finding]:
    """The first wrong answer of each kind."""
    meet, faults = nodes.__getitem__, set()
    walk = Walk(asked := Queries(problem), meet)
    answers = walk.answers(range(len(problem.queries)), 0)
    count_answers(problem, reply, walk.coverage, answers)
    for query, due in answers.items():
        fault = disagreement(problem, reply, query, due)
        if due is None or fault is None or fault in faults:
            continue
        try:
            if excuse := is_excused(asked, query, 0, meet):
                problem.coverage.free[excuse] += 1
                continue
        except Undecided as reason:
            leave_undecided(reason)
            continue
        faults.add(fault)
        clause = clause_met(asked, query, 0, meet) or _plain_clause(problem, reply, nodes, query)
        yield wrong_answer(problem, reply, query, due, "its tree gives", clause)


def _plain_clause(problem: Problem, reply: Reply, nodes: Replayed, query: int) -> Clause:
    """The leaf's clause; or C3 if the answer is another leaf's, as after a wrong turn."""
    if problem.loss:
        spans = (dict(node.answer) for node in nodes.values() if node.answer and not node.rule)
        return "C3" if any(s[0] <= reply.predictions[query] <= s[1] for s in spans) else "R4"
    if not reply.probabilities or problem.profile.leaf.free:
        return "F5"
    got, size = reply.probabilities[query], len(problem.table.classes)
    leaves = (dict(node.answer) for node in nodes.values() if node.rule is None)
    answers = ([answer.get(k, 0.0) for k in range(size)] for answer in leaves)
    return "C3" if any(close(got, a, problem.profile.tolerance) for a in answers) else "F5"
