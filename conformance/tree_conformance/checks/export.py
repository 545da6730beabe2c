"""Test vectors for a CI without Python: the fixed cases, and generated tables that have no ties."""

import json
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from random import Random
from typing import Any, Final

from reference_tree import fit
from reference_tree.prediction import probabilities
from reference_tree.shared.digits import numeral

from ..dialects.profile import ARTICLE_PROFILES
from ..errors import Excused, Undecided
from ..generate.scope import Scope
from ..generate.tables import Shape, table
from ..judge.routing.walking import Queries, Walk
from ..judge.splits.ranking import choices
from ..judge.table.node import Node
from ..judge.table.problem import Problem
from ..judge.trees import Trees
from ..protocol.request import INPUTS
from .cases import case_checks

_SHAPE: Final = Shape((6, 30))
_DRAWS_PER_VECTOR: Final = 30


def has_one_right_tree(problem: Problem) -> bool:
    """Whether there is one right tree, and rounding can change none of its answers."""
    trees, asked = Trees(problem), Queries(problem)
    waiting = [trees.root]
    try:
        while waiting:
            first, *others = trees.options(waiting[-1])
            if others:
                return False
            waiting += trees.query_node(waiting.pop(), first).children
        for query in range(len(problem.queries)):
            Walk(asked, trees.first_query_node, wary=True).answers([query], trees.root)
    except (Undecided, Excused):
        return False
    return problem.doubt() is None and not any(islice(problem.right_fills(), 1, 2))


def _strings(values: Any) -> Any:
    """A request's numbers as a case writes them."""
    if isinstance(values, list):
        return list(map(_strings, values))
    return repr(values) if isinstance(values, int | float) else values


def _probability(p: Fraction) -> str:
    return numeral(p) if p.denominator < 2**53 else repr(float(p))


def _vector(name: str, profile: str, problem: Problem) -> dict[str, Any]:
    request, sent = problem.request, problem.request.to_json()
    tree = fit(problem.given, missing=problem.profile.method, **request.options)
    answers = [probabilities(tree, query) for query in request.queries]
    labels = [
        [c for c, p in zip(tree.classes, ps) if p >= max(ps) - problem.profile.tolerance]
        for ps in answers
    ]
    del sent["op"]
    return {
        "id": name,
        "clauses": ["C7"],
        "catches": "Any departure on a table without ties. The answers are the reference's own.",
        "source": "generated",
        "profile": profile,
        **{key: _strings(value) for key, value in sent.items()},
        "options": {
            o: _strings(v) if o == "min_leaf_weight" else v for o, v in request.options.items()
        },
        "answers": [
            {"probabilities": [[*map(_probability, ps)] for ps in answers], "labels": labels}
        ],
    }


def _problems(profile: str, seed: int, draws: int) -> Iterator[Problem]:
    rng, scope = Random(f"{seed} {profile}"), Scope(INPUTS, ARTICLE_PROFILES[profile])
    for _ in range(draws):
        problem = Problem(table(rng, scope, _SHAPE), scope.profile)
        if has_one_right_tree(problem) and not choices(Node.root(problem), problem.limit).may_stop:
            yield problem


def _vectors(profile: str, seed: int, count: int) -> Iterator[dict[str, Any]]:
    found = islice(_problems(profile, seed, count * _DRAWS_PER_VECTOR), count)
    for number, problem in enumerate(found, start=1):
        yield _vector(f"generated-{profile}-{number}", profile, problem)


def export(seed: int, count: int) -> dict[str, str]:
    """Each file's name and text: one case a line, with `count` generated ones per profile."""
    files: dict[str, list[Any]] = {
        "cases.jsonl": [case.data for case in case_checks()],
        "generated.jsonl": [v for name in ARTICLE_PROFILES for v in _vectors(name, seed, count)],
    }
    return {
        name: "".join(json.dumps(case) + "\n" for case in cases) for name, cases in files.items()
    }
