"""Test vectors for a CI without Python: the fixed cases, and generated tables that have no ties."""

import json
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, Final

from reference_tree import fit
from reference_tree.files.numeral import numeral
from reference_tree.prediction import probabilities

from .checks.cases import case_checks
from .dialects.place import Place
from .dialects.problem import TOLERANCE, Problem
from .dialects.profile import PROFILES
from .dialects.ranking import choices
from .dialects.routing import answer
from .errors import Undecided
from .exploring import explore
from .judge.trees import Trees
from .request import Request
from .strategies import Shape, requests

_SHAPE: Final = Shape((6, 30))
_DRAWS_PER_VECTOR: Final = 30


def is_tie_free(problem: Problem) -> bool:
    """Whether there is one right tree, and rounding can change none of its answers."""
    trees = Trees(problem)
    waiting = [trees.root]
    try:
        while waiting:
            first, *others = trees.options(waiting[-1])
            if others:
                return False
            waiting += trees.junction(waiting.pop(), first).children
        for query in problem.queries:
            answer(problem, query, trees.root, trees.first_junction, wary=True)
    except Undecided:
        return False
    return problem.doubt() is None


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
    labels = [[c for c, p in zip(tree.classes, ps) if p >= max(ps) - TOLERANCE] for ps in answers]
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


def _vectors(profile: str, seed: int, count: int) -> Iterator[dict[str, Any]]:
    found: dict[object, Problem] = {}

    def enough(request: Request) -> bool:
        problem = Problem(request, PROFILES[profile])
        if is_tie_free(problem) and not choices(Place.root(problem)).may_stop:
            found.setdefault(request.rows, problem)
        return len(found) >= count

    tables = requests(profile=PROFILES[profile], shape=_SHAPE)
    explore(tables, enough, f"{seed} {profile}", count * _DRAWS_PER_VECTOR, shrink=False)
    for number, problem in enumerate(found.values(), start=1):
        yield _vector(f"generated-{profile}-{number}", profile, problem)


def export(seed: int, count: int) -> dict[str, str]:
    """Each file's name and text: one case a line, with `count` generated ones per profile."""
    files: dict[str, list[Any]] = {
        "cases.jsonl": [case.data for case in case_checks()],
        "generated.jsonl": [v for profile in PROFILES for v in _vectors(profile, seed, count)],
    }
    return {
        name: "".join(json.dumps(case) + "\n" for case in cases) for name, cases in files.items()
    }
