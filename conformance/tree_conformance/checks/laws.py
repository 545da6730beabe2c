"""Invariants of a single reply. Each says how the reply breaks it, or returns None."""

from collections.abc import Sequence

from reference_tree.search import assess, candidates

from ..dialects.place import Place
from ..dialects.problem import TOLERANCE, Problem
from ..judge import words
from ..judge.answers import close, disagreement
from ..judge.shapes import as_split
from ..reply import Reply


def _alike(got: Sequence[float], due: list[float], problem: Problem) -> bool:
    return close(tuple(got), due, TOLERANCE * float(problem.weight) + problem.profile.epsilon)


def weight_is_conserved(problem: Problem, reply: Reply) -> str | None:
    nodes = reply.nodes or ()
    for i, node in enumerate(nodes):
        below = [sum(weights) for weights in zip(*(nodes[c].weights for c in node.children))]
        if not _alike(node.weights, below, problem):
            own = words.figures(node.weights)
            return f"node {i} weighs {own}, and its children {words.figures(below)}"
    return None


def probabilities_sum_to_one(problem: Problem, reply: Reply) -> str | None:
    for query, got in zip(problem.request.queries, reply.probabilities or ()):
        if abs(sum(got) - 1) > TOLERANCE + problem.profile.epsilon or min(got) < -TOLERANCE:
            return f"query {words.cells(query)} got {words.figures(got)}"
    return None


def empty_query_gets_root_shares(problem: Problem, reply: Reply) -> str | None:
    """The request's last query must be the one with every value missing."""
    due = [float(weight / problem.weight) for weight in problem.sample.class_weights()]
    if not disagreement(problem, reply, -1, due):
        return None
    label = problem.table.classes[reply.labels[-1]]
    got = words.figures(reply.probabilities[-1]) if reply.probabilities else label
    return f"expected {words.figures(due)}, got {got}"


def weights_stay_whole(problem: Problem, reply: Reply) -> str | None:
    for i, node in enumerate(reply.nodes or ()):
        if not _alike(node.weights, [round(weight) for weight in node.weights], problem):
            return f"node {i} weighs {words.figures(node.weights)}"
    return None


def no_candidate_beats_the_root(problem: Problem, reply: Reply) -> str | None:
    """Scored by the reference's literal search, which shares no arithmetic with the audit's."""
    if not reply.nodes or not (question := reply.nodes[0].question):
        return None
    sample, split = problem.sample, as_split(problem, question)
    if len({split.branch(row[split.attribute]) for row in sample.table.rows} - {None}) < split.size:
        return None
    own = float(assess(sample, split, problem.impurity).score)
    rivals = [c.score for c in candidates(sample, problem.impurity, problem.limit) if c.admissible]
    best = max(map(float, rivals), default=0)
    if own >= best - Place.root(problem).tolerance:
        return None
    return f"the root's split gains {words.figure(own)}, and another {words.figure(best)}"
