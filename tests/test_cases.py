"""The case files are well formed, and their answers are exactly those that the spec allows."""

import json
from fractions import Fraction
from importlib.resources import files
from itertools import product
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from reference_tree import Attribute, build_table, prediction, search
from reference_tree.grow import grow
from reference_tree.table import read_row
from reference_tree.tree import Options
from tree_conformance.clauses import CLAUSES

SPEC = Path(__file__).parents[1] / "spec"
SCHEMAS = Registry().with_resources(
    (path.name, Resource.from_contents(json.loads(path.read_bytes())))
    for path in (SPEC / "schemas").glob("*.schema.json")
)
CASES = {
    path.name.removesuffix(".json"): json.loads(path.read_bytes())
    for path in (files("tree_conformance") / "cases").iterdir()
    if path.name.endswith(".json")
}
# Far inside the protocol's 1e-9: it leaves room for clauses A1, A3 and A4 alone.
CLOSE = Fraction(1, 10**15)


@pytest.fixture(params=sorted(CASES))
def case(request):
    return CASES[request.param]


def validator(reference):
    return Draft202012Validator({"$ref": reference}, registry=SCHEMAS)


def as_request(case):
    """The case as an adapter receives it, its numbers parsed as doubles."""
    parsers = [float if a["kind"] == "continuous" else str for a in case["attributes"]]
    request = {"op": "fit"} | {key: case[key] for key in ("attributes", "classes", "labels")}
    for key in ("rows", "queries"):
        request[key] = [
            [
                None if cell is None else parse(cell)
                for parse, cell in zip(parsers, row, strict=True)
            ]
            for row in case[key]
        ]
    if "weights" in case:
        request["weights"] = [float(weight) for weight in case["weights"]]
    options = {k: float(v) if k == "min_leaf_weight" else v for k, v in case["options"].items()}
    return request | {"options": options}


def table_of(data):
    attributes = [
        Attribute(a["name"], a["kind"], tuple(a.get("values", ()))) for a in data["attributes"]
    ]
    rows, labels = data["rows"], data["labels"]
    return build_table(attributes, rows, labels, data.get("weights"), data["classes"])


def options_of(case):
    given = {k: Fraction(v) if k == "min_leaf_weight" else v for k, v in case["options"].items()}
    return Options(missing=case["profile"].partition("-")[2] or "fractional", **given)


def every_tree(table, options):
    """One tree for each way to break the ties. A script lists the choices, node by node."""
    scripts = [[]]
    while scripts:
        tree, others = grow_by_script(table, options, scripts.pop())
        scripts += others
        yield tree


def grow_by_script(table, options, script):
    """The tree that takes the first split once the script ends, and the scripts that would not."""
    made, others = [], []

    def choose(sample, impurity, limit):
        tied = search.best_splits(sample, impurity, limit) or [None]
        if len(made) < len(script):
            made.append(script[len(made)])
        else:
            others.extend([*made, choice] for choice in range(1, len(tied)))
            made.append(0)
        return tied[made[-1]]

    return grow(table, options, choose), others


def agrees(answer, probabilities):
    return all(
        abs(Fraction(expected) - Fraction(got)) <= CLOSE
        for row, rival in zip(answer["probabilities"], probabilities, strict=True)
        for expected, got in zip(row, rival, strict=True)
    )


def test_each_id_is_its_file_name():
    assert CASES
    assert [case["id"] for case in CASES.values()] == list(CASES)


def test_no_two_cases_ask_the_same():
    asked = {json.dumps([case["profile"], as_request(case)]) for case in CASES.values()}
    assert len(asked) == len(CASES)


def test_case_is_well_formed(case):
    validator("case.schema.json").validate(case)
    validator("protocol.schema.json#/$defs/request").validate(as_request(case))
    assert set(case["clauses"]) <= set(CLAUSES)
    for row, (j, attribute) in product(case["queries"], enumerate(case["attributes"])):
        assert attribute["kind"] == "continuous" or row[j] in [None, *attribute["values"]]


def test_labels_are_the_likeliest_classes(case):
    for answer in case["answers"]:
        for texts, labels in zip(answer["probabilities"], answer["labels"], strict=True):
            shares = dict(zip(case["classes"], map(Fraction, texts), strict=True))
            assert sum(shares.values()) == 1
            assert labels == [name for name, p in shares.items() if p == max(shares.values())]


def test_answers_are_the_outcomes_of_all_tie_breaks(case):
    reached = set()
    for tree in every_tree(table_of(case), options_of(case)):
        got = [prediction.probabilities(tree, query) for query in case["queries"]]
        matches = {i for i, answer in enumerate(case["answers"]) if agrees(answer, got)}
        assert matches, [[str(p) for p in row] for row in got]
        reached |= matches
    assert len(reached) == len(case["answers"])


def test_reference_gives_the_first_answer_from_doubles(case):
    request, first = as_request(case), case["answers"][0]
    tree = grow(table_of(request), options_of(case))
    queries = [read_row(tree.attributes, query) for query in request["queries"]]
    labels, probabilities = zip(*prediction.bulk(tree, queries))
    assert agrees(first, probabilities)
    assert list(labels) == [acceptable[0] for acceptable in first["labels"]]


@pytest.mark.parametrize(
    "damage",
    [
        {"id": "Not an id"},
        {"answers": []},
        {"weights": [1, 1]},
        {"labels": [None, "a"]},
        {"source": "spec"},
        {"attributes": [{"name": "x", "kind": "discrete"}]},
        {"options": {"depth": 1}},
    ],
    ids=str,
)
def test_schema_refuses_a_damaged_case(damage):
    assert not validator("case.schema.json").is_valid(CASES["boundary-goes-left"] | damage)
