"""The case files are well formed, and their answers are exactly those that the spec allows."""

import json
from fractions import Fraction
from importlib.resources import files
from itertools import product
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

import reference_tree as rt
from judging import CLAUSES, PROFILES, Reply, Request, judge
from learners.witnesses import right_replies
from vector_runner import as_request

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


def table_of(data):
    attributes = [
        rt.Attribute(a["name"], a["kind"], tuple(a.get("values", ()))) for a in data["attributes"]
    ]
    rows, labels = data["rows"], data["labels"]
    return rt.build_table(attributes, rows, labels, data.get("weights"), data["classes"])


def options_of(case):
    given = {k: Fraction(v) if k == "min_leaf_weight" else v for k, v in case["options"].items()}
    return given | {"missing": case["profile"].partition("-")[2] or "fractional"}


def agrees(answer, probabilities, within=CLOSE):
    return all(
        abs(Fraction(expected) - Fraction(got)) <= within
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
    for reply in right_replies(case["profile"], as_request(case)):
        got = reply["probabilities"]
        matches = {i for i, answer in enumerate(case["answers"]) if agrees(answer, got, 1e-12)}
        assert matches, got
        reached |= matches
    assert len(reached) == len(case["answers"])


def test_the_judge_accepts_each_answer(case):
    request = Request.from_json(case)
    for answer in case["answers"]:
        labels = tuple(case["classes"].index(names[-1]) for names in answer["labels"])
        shares = tuple(tuple(float(Fraction(p)) for p in row) for row in answer["probabilities"])
        assert not judge(request, Reply(labels, shares), PROFILES[case["profile"]]).findings


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("engine", ["literal", "fast"])
def test_reference_gives_the_first_answer_from_doubles(case, engine):
    request, first = as_request(case), case["answers"][0]
    tree = rt.fit(table_of(request), engine=engine, **options_of(case))
    labels, shares = zip(*rt.predict(tree, request["queries"], engine=engine))
    assert agrees(first, shares)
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
        {"needs": ["gaps"]},
        {"targets": ["1", "2"], "answers": [{"labels": [["a"]]}]},
        {"tree": {"nodes": [{}]}},
    ],
    ids=str,
)
def test_schema_refuses_a_damaged_case(damage):
    assert not validator("case.schema.json").is_valid(CASES["boundary-goes-left"] | damage)
