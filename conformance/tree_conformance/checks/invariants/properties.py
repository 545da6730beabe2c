"""What must hold of a single reply. Each function says how a reply breaks it, or returns None."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil
from random import Random

from reference_tree.arithmetic import exact, total
from reference_tree.sample import Sample
from reference_tree.search import admissible
from reference_tree.table import Attribute
from reference_tree.thresholds import Split, divide, splits

from ...dialects.profile import Profile
from ...generate.scope import Scope
from ...generate.tie_free import is_tie_free, may_tie
from ...judge import laws, words
from ...judge.splits.freedom import PLAINLY_LEARNABLE
from ...judge.splits.reading import as_asked
from ...judge.table.node import Node
from ...judge.table.problem import Problem
from ...protocol.reply import Reply
from ...protocol.request import Cell, Request
from ...tolerances import close, within


def _alike(got: Sequence[float], due: Sequence[float], request: Request, profile: Profile) -> bool:
    return close(got, due, profile.tolerance * max(1, sum(request.row_weights)))


def weight_is_conserved(request: Request, reply: Reply, profile: Profile) -> str | None:
    nodes = reply.nodes or ()
    for i, node in enumerate(nodes):
        children = [nodes[child].weights or () for child in node.children]
        below = [sum(weights) for weights in zip(*children)]
        if not _alike(node.weights or (), below, request, profile):
            own = words.figures(node.weights or ())
            return f"node {i} weighs {own}, and its children {words.figures(below)}"
    return None


def weights_stay_whole(request: Request, reply: Reply, profile: Profile) -> str | None:
    for i, weights in enumerate(node.weights or () for node in reply.nodes or ()):
        if not _alike(weights, list(map(round, weights)), request, profile):
            return f"node {i} weighs {words.figures(weights)}"
    return None


def probabilities_sum_to_one(request: Request, reply: Reply, profile: Profile) -> str | None:
    return laws.not_a_distribution(request, reply, profile.tolerance)


def label_is_likeliest(request: Request, reply: Reply, profile: Profile) -> str | None:
    return laws.unlikely_label(request, reply, profile.tolerance)


def answers_are_steady(request: Request, reply: Reply, profile: Profile) -> str | None:
    """How equal queries differ. Labels alone count only on a table where no two classes tie."""
    if reply.numbers:
        return laws.unsteady_answer(request, reply, profile.answer_tolerance(request.targets))
    first: dict[object, int] = {}
    for query, label in zip(request.queries, reply.labels):
        other = first.setdefault(query, label)
        if other != label and is_tie_free(request) and not may_tie(request, label, other):
            both = words.names([request.classes[other], request.classes[label]])
            return f"query {words.cells(query)} got the labels {both}"
    return None


def empty_query_gets_root_shares(request: Request, reply: Reply, profile: Profile) -> str | None:
    """How the last query, which has every value missing, misses the root's own answer."""
    problem = Problem(request, profile)
    root = problem.rows
    if problem.loss:
        span, mean = Node.root(problem).predictions, reply.predictions[-1]
        return None if within(mean, span) else f"expected {words.span(span, mean)}, got {mean}"
    due, label = [part / root.size for part in root.class_parts], reply.labels[-1]
    if reply.probabilities:
        got = words.figures(reply.probabilities[-1])
        holds = close(reply.probabilities[-1], due, profile.tolerance)
    else:
        got, holds = words.value(request.classes[label]), due[label] >= max(due) - profile.tolerance
    return None if holds else f"expected {words.figures(due)}, got {got}"


def no_candidate_beats_the_root(request: Request, reply: Reply, profile: Profile) -> str | None:
    """The candidate that beats the root, if any. The literal learner lists them, not the audit."""
    problem = Problem(request, profile)
    if not reply.nodes or not (own := as_asked(reply.nodes[0], profile.equality.strict).question):
        return None
    sample, root = Sample.of(problem.table), Node.root(problem)

    def score(split: Split, limit: object) -> float:
        branches = [branch.class_weights() for branch in divide(sample, split) if branch.rows]
        if not admissible(map(total, branches), exact(limit)):
            return 0.0
        if problem.loss and not problem.loss.admits(root.rows, root.branches(split)):
            return 0.0
        rho = total(map(total, branches)) / sample.weight()
        return float(rho) * problem.criterion.score([list(map(float, b)) for b in branches])

    rivals = (split for j in range(len(request.attributes)) for split in splits(sample, j))
    got, best = score(own, 0), max((score(one, problem.limit) for one in rivals), default=0)
    if not got or got >= best - 2 * root.tolerance * (1 if problem.loss else max(1, best)):
        return None
    return f"the root's split gains {words.figure(got)}, and another {words.figure(best)}"


def parted_table(rng: Random, scope: Scope, turn: int) -> Request:
    """[Law 4] One column parts the rows perfectly, half and half. Any others are noise."""
    limit = scope.profile.min_leaf_weight.limit(None, Fraction(1))
    half = min(max(PLAINLY_LEARNABLE // 2, ceil(limit)), 1000) + rng.choice((0, 0, 28))
    width, names = (
        1 + turn % 3,
        "discrete-only" in scope.supports or ("discrete" in scope.supports and turn % 4 == 3),
    )
    low, high = ("p", "q") if names else rng.choice(((1, 2), (0, 1), (-3, 5)))
    attributes = [
        Attribute(f"x{j}", "discrete", ("p", "q")) if names else Attribute(f"x{j}")
        for j in range(width)
    ]
    sides: list[Cell] = rng.sample([low, high] * half, 2 * half)
    columns: list[list[Cell]] = [rng.choices((low, high), k=2 * half) for _ in range(width)]
    columns[rng.randrange(width)] = sides
    rows, labels = tuple(zip(*columns)), tuple("ab"[side == high] for side in sides)
    request = Request(
        tuple(attributes), ("a", "b"), rows, labels, queries=tuple(dict.fromkeys(rows))
    )
    deep_enough = scope.profile.max_depth.name != 0 or "max_depth" not in scope.supports
    return request if deep_enough else request.with_options(max_depth=1)


def is_parted(request: Request) -> bool:
    """Whether law 4 speaks of a table, and all its queries are training rows."""
    pairs = (Counter(zip(column, request.labels)) for column in zip(*request.rows))
    halves = (p for p in pairs if [*p.values()] == [len(request.rows) / 2] * 2)
    parted = any(all(a != b for a, b in zip(*half)) for half in halves)
    asked = set(request.queries) <= set(request.rows)
    return len(request.rows) >= PLAINLY_LEARNABLE and parted and asked


def parted_rows_are_answered_right(request: Request, reply: Reply, profile: Profile) -> str | None:
    labels = dict(zip(request.rows, request.labels))
    for query, label in zip(request.queries, reply.labels):
        if (got := request.classes[label]) != labels[query]:
            due = f"all rows like it are {labels[query]}"
            return f"query {words.cells(query)} was labelled {got}, and {due}"
    for query, number in zip(request.queries, reply.predictions):
        # Nearer to its own target than to the other, so that a leaf may shrink its answer.
        if 2 * abs(number - float(labels[query])) >= max(request.targets) - min(request.targets):
            due = f"all rows like it have {labels[query]}"
            return f"query {words.cells(query)} got {words.value(number)}, and {due}"
    return None


def with_empty_query(request: Request) -> Request:
    empty = (None,) * len(request.attributes)
    return replace(request, queries=(*[q for q in request.queries if q != empty][:3], empty))


def with_whole_weights(request: Request) -> Request:
    weights = request.weights and tuple(min(max(ceil(weight), 1), 9) for weight in request.weights)
    return replace(request, weights=weights)


def with_queries_twice(request: Request) -> Request:
    return replace(request, queries=(*request.queries, *reversed(request.queries)))
