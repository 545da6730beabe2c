"""Test vectors for a CI without Python: the fixed cases, and generated tables that have no ties.

`spec/cases.md` gives their form. The judge finds a table's one right tree, and the reference's
exact arithmetic answers the queries from it. So no figure depends on how a platform rounds.
"""

import json
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from math import ceil
from random import Random
from typing import Any, Final, NamedTuple

from reference_tree.arithmetic import reaches
from reference_tree.files.model import nodes_to_json
from reference_tree.prediction import mix, paths, probabilities
from reference_tree.shared.fields import Json
from reference_tree.tree import Node, Options, Tree

from ..clauses import BEYOND
from ..dialects.profile import ARTICLE_PROFILES, read_profile
from ..errors import Excused, Undecided
from ..generate.scope import Scope
from ..generate.tables import Shape, table
from ..generate.targets import outlier, target_offset, target_scale
from ..generate.variants import Variant, extremes
from ..judge.routing.walking import Queries, Walk
from ..judge.table.problem import Problem
from ..judge.trees import Trees
from ..protocol.request import INPUTS, REGRESSION
from .cases import Case, case_checks


class _Series(NamedTuple):
    """One kind of generated vector."""

    profile: str | Json = "article"
    losses: Sequence[str] = ()
    """The criteria of regression that a table chooses among. With none, it has classes."""
    variant: Variant | None = None
    """What makes each table awkward."""


_OF_THE_ARTICLE: Final = {name: _Series(name) for name in ARTICLE_PROFILES}
_MORE: Final = {
    "mean-overflow": _Series("article-mean", variant=extremes),
    "min-split-weight": _Series({"min_split_weight": 20}),
    "min-gain": _Series({"min_gain": 0.015}),
    "max-leaves": _Series({"max_leaves": 6}),
    "impurity-pruning": _Series({"pruning": "impurity", "leaf_cost": 0.02}),
    "error-pruning": _Series({"pruning": "errors", "leaf_cost": 0.04}),
    "pessimistic-pruning": _Series({"pruning": "pessimistic"}),
    "regression": _Series(losses=REGRESSION),
    "poisson": _Series(losses=["poisson"]),
    "target-offset": _Series(losses=REGRESSION, variant=target_offset),
    "target-scale": _Series(losses=REGRESSION, variant=target_scale),
    "outlier": _Series(losses=REGRESSION, variant=outlier),
    "regression-budget": _Series({"max_leaves": 5, "min_gain": 0.05}, REGRESSION),
    "regression-error-pruning": _Series({"pruning": "errors", "leaf_cost": 0.02}, REGRESSION),
    "regression-impurity-pruning": _Series(
        {"pruning": "impurity", "leaf_cost": 0.05, "min_split_weight": 4}, REGRESSION
    ),
}
_SHAPE: Final = Shape((6, 24))
"""Rows enough for a tree of some depth, and few enough that a person can read the vector."""
_ENOUGH_NODES: Final = 4
"""Small trees have the fewest ties, so they would crowd out the rest. Only the first vectors of a
series may have this many nodes or fewer."""
_NOT_SHOWN: Final = ("weights", "surrogates", "missing_to")
"""Weights are written anew. The other two may be tied where no row or query shows it."""


def _only_tree(problem: Problem) -> Tree | None:
    """The right tree, if there is only one and rounding can change none of its answers."""
    trees = Trees(problem)
    reached, nodes = [trees.root], []
    try:
        for node in reached:
            option, *others = trees.options(node)
            if others or (children := trees.children(node, option)) is None:
                return None
            weights = node.rows.weights(node.rows.class_parts)
            places = tuple(range(len(reached), len(reached) + len(children)))
            # Where there are surrogates, only the partition's rule has the heaviest branch too.
            fork = trees.query_node(node, option)
            nodes.append(Node(weights, (fork.partition or fork).rule, places))
            reached += children
        for query in range(len(problem.queries)):
            Walk(Queries(problem), trees.first_query_node, wary=True).answers([query], trees.root)
    except (Undecided, Excused):
        return None
    if problem.doubt() or any(islice(problem.right_fills(), 1, 2)):
        return None
    if any(low < high for low, high in _predictions(problem, nodes).values()):
        return None
    return Tree.of(problem.table, nodes, problem.fills, Options())


def _predictions(problem: Problem, nodes: Sequence[Node]) -> dict[int, tuple[float, float]]:
    """With targets, the least and the most that each leaf may answer: medians may tie."""
    return {
        # As fractions, the weights add up alike on every Python.
        at: problem.loss.answers(node.weights)  # type: ignore[arg-type]
        for at, node in enumerate(nodes)
        if problem.loss and not node.children
    }


def _figure(number: Fraction | float | str) -> str:
    """A short ratio, or else a decimal that is well within the tolerance."""
    ratio = Fraction(number)
    return str(ratio) if len(str(ratio)) < 12 else f"{float(ratio):.12g}"


def _strings(values: Any) -> Any:
    """A request's numbers as a case writes them."""
    if isinstance(values, list):
        return list(map(_strings, values))
    return repr(values) if isinstance(values, int | float) else values


def _shown(problem: Problem, tree: Tree) -> Json:
    """The tree as a reply shows it, with strings for its figures."""
    nodes, predictions = [], _predictions(problem, tree.nodes)
    for at, (node, entry) in enumerate(zip(tree.nodes, nodes_to_json(tree))):
        shown = {
            k: _figure(v) if k == "threshold" else v
            for k, v in entry.items()
            if k not in _NOT_SHOWN
        }
        if problem.loss:
            shown["weight"] = _figure(node.weight)
        else:
            shown["weights"] = list(map(_figure, node.weights))
        if at in predictions:
            shown["prediction"] = _figure(predictions[at][0])
        nodes.append(shown)
    return {"source": "generated", "nodes": nodes}


def _answer(problem: Problem, tree: Tree) -> Json:
    if predictions := _predictions(problem, tree.nodes):
        reached = (zip(*paths(tree, query)) for query in problem.queries)
        means = (mix(weights, (predictions[at] for at in leaves)) for leaves, weights in reached)
        return {"predictions": [_figure(mean) for mean, _ in means]}
    answers = [probabilities(tree, query) for query in problem.queries]
    return {
        "probabilities": [list(map(_figure, ps)) for ps in answers],
        "labels": [[c for c, p in zip(tree.classes, ps) if reaches(p, max(ps))] for ps in answers],
    }


def _fixed(case: Case) -> Json:
    vector = {**case.data, "needs": sorted(case.request.needs())}
    problem = Problem(case.request, case.profile)
    if tree := _only_tree(problem):
        vector["tree"] = _shown(problem, tree)
    return vector


def _generated(name: str, profile: str | Json, problem: Problem, tree: Tree) -> Json:
    request = problem.request
    limit = request.options.get("min_leaf_weight")
    sent = request.with_options(min_leaf_weight=_strings(limit)).to_json()
    del sent["op"]
    needs = sorted(request.needs())
    return {
        "id": name,
        "clauses": [c for c in Scope(needs, problem.profile).clauses if c in BEYOND] or ["C7"],
        "catches": "Any departure on a table without ties.",
        "source": "generated",
        "profile": profile,
        **{key: _strings(value) for key, value in sent.items()},
        "answers": [_answer(problem, tree)],
        "needs": needs,
        "tree": _shown(problem, tree),
    }


def _vectors(listed: dict[str, _Series], seed: int, count: int) -> Iterator[Json]:
    """`count` vectors of each series. Tables are drawn until so many have one right tree."""
    for name, (profile, losses, variant) in listed.items():
        supports = [*INPUTS, *losses, "regression-only"] if losses else INPUTS
        rng = Random(f"{seed} {name}")
        scope = Scope(supports, read_profile(profile))
        found = 0
        while found < count:
            request = table(rng, scope, _SHAPE)
            if variant:
                request = variant(rng, request, scope, found)
            # A third of the queries shows nearly as much, and leaves room for more tables.
            problem = Problem(request.with_queries(request.queries[::3]), scope.profile)
            if (tree := _only_tree(problem)) and len(tree.nodes) > min(found, _ENOUGH_NODES):
                found += 1
                yield _generated(f"generated-{name}-{found}", profile, problem, tree)


def export(seed: int, count: int) -> dict[str, str]:
    """Each file's name and text, one case a line.

    Each of the article's profiles gets `count` generated ones, and each other series a third.
    """
    files = {
        "cases.jsonl": map(_fixed, case_checks()),
        "generated.jsonl": _vectors(_OF_THE_ARTICLE, seed, count),
        "more.jsonl": _vectors(_MORE, seed, ceil(count / 3)),
    }
    return {
        name: "".join(json.dumps(case, separators=(",", ":")) + "\n" for case in cases)
        for name, cases in files.items()
    }
