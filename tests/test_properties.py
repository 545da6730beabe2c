"""The judge and the invariants under Hypothesis, as another project would use them."""

import ast
import random
import re
import subprocess
import sys
from pathlib import Path
from unittest import SkipTest

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from judging import AXES, INVARIANTS, request_from, session_for, shorthand_of
from reference_tree import InputError
from test_adapters import STUDENT
from test_invariants import CATCHES
from tree_conformance import assert_conforms, conformance_tests, property_tests, strategies

SERVE = [sys.executable, str(Path(__file__).parent / "learners" / "serve.py")]
QUICK = settings(max_examples=6, derandomize=True, database=None, deadline=None)
SEARCHING = settings(QUICK, max_examples=200, phases=["generate"])

TestFastEngine = property_tests("reference", settings=QUICK)
TestLiteralEngine = property_tests("reference-literal", settings=QUICK)


@pytest.mark.proof
@pytest.mark.parametrize(
    "name", ["whole-weights", "perfect-split", "weight-is-copies", "earlier-request"]
)
def test_each_kind_of_invariant_catches_its_fault_under_hypothesis_too(name):
    tests = property_tests([*SERVE, CATCHES[name]], settings=SEARCHING)()
    with pytest.raises(AssertionError, match="it does not hold that"):
        getattr(tests, f"test_{name.replace('-', '_')}")()


def test_an_invariant_that_the_profile_sets_aside_is_skipped():
    with pytest.raises(SkipTest, match="where gap_query is heaviest"):
        property_tests("reference", {"gap_query": "heaviest"})().test_all_missing_query()


def test_the_learner_that_forgets_rho_shrinks_to_a_few_rows():
    failed, session = [], session_for("forgets-rho")

    @seed(1)
    @settings(QUICK, max_examples=100, phases=["generate", "shrink"], report_multiple_bugs=False)
    @given(strategies.requests())
    def check(table):
        if session.trial(table).verdict == "fail":
            failed.append(len(table.rows))
            raise AssertionError

    with pytest.raises(AssertionError):
        check()
    assert failed[0] > 4 >= failed[-1]


@pytest.mark.proof
def test_three_lines_give_a_shrunk_failure_that_is_replayed(tmp_path):
    (tmp_path / "mine.py").write_text(STUDENT)
    (tmp_path / "test_mine.py").write_text(
        "from mine import Complete\n"
        "from tree_conformance import property_tests\n"
        "TestMine = property_tests(Complete, arguments={'least': 2})\n"
    )
    command = [sys.executable, "-m", "pytest", "-k", "right and reply or constant"]
    command += ["--hypothesis-show-statistics", "--hypothesis-profile=default"]
    first, second = (
        subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
        for _ in range(2)
    )
    assert "1 failed, 1 passed" in first and "as if a value equal to the threshold" in first
    assert re.search(r"x +class\n(E +\S+ +[ab]\n){2}E *\n", first)
    assert first.count("but its tree must give") == 1 and "Request(" not in first
    assert "during reuse phase" in second and "during reuse phase" not in first


GAP = {"rows": [[1], [2], [None]], "labels": [0, 1, 1]}


def test_one_table_is_judged_with_the_message_of_a_run():
    assert assert_conforms(SERVE, GAP) == "pass"
    with pytest.raises(AssertionError, match=r"(?s)FAIL F2.*as if rho were left out.*\? +'1'"):
        assert_conforms([*SERVE, "forgets-rho"], GAP)
    assert assert_conforms([*SERVE, "forgets-rho"], GAP, {"gap_score": "known-only"}) == "pass"


@pytest.mark.parametrize(
    "table",
    [
        {"rows": np.array([[1.0], [2.0], [np.nan]]), "labels": np.array([0, 1, 1])},
        {"rows": [("red", 1), ("blue", 2)], "labels": ["x", "y"], "queries": [("green", None)]},
        GAP | {"attributes": ["size"], "weights": [1, 2, 3], "options": {"max_depth": 1}},
    ],
)
def test_what_a_dict_leaves_out_is_inferred(table):
    assert assert_conforms(SERVE, table) == "pass"


@pytest.mark.parametrize("change", [{"lables": []}, {"rows": []}, {"rows": [[1], [2, 3], [4]]}])
def test_a_bad_table_is_refused(change):
    with pytest.raises(InputError):
        assert_conforms(SERVE, GAP | change)


def test_a_profile_may_be_a_file(tmp_path):
    (path := tmp_path / "profile.json").write_text('{"gap_score": "known-only"}')
    for named in (path, str(path)):
        assert assert_conforms([*SERVE, "forgets-rho"], GAP, named) == "pass"
    path.write_text("{}")
    with pytest.raises(AssertionError, match="rho were left out"):
        assert_conforms([*SERVE, "forgets-rho"], GAP, path)


def test_the_callers_random_numbers_are_left_alone():
    class Draws:
        def fit(self, X, y):
            drawn.append((random.random(), np.random.random()))

        def predict(self, X):
            return [0] * len(X)

    drawn, before = [], (random.getstate(), np.random.get_state()[1].tolist())
    for _ in range(2):
        assert_conforms(Draws, {"rows": [[1]], "labels": ["a"]})
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before
    assert drawn[-1] == drawn[-2]


def test_only_may_be_one_string():
    (check,) = conformance_tests("reference", only="case/one-ro*").pytestmark[0].args[1]
    assert check.id == "case/one-row"


def test_an_option_may_stand_beside_the_rows():
    assert request_from(GAP | {"max_depth": 1}) == request_from(GAP | {"options": {"max_depth": 1}})


@settings(QUICK, max_examples=60)
@given(strategies.requests() | strategies.dressed_requests())
def test_the_short_form_of_a_table_is_the_same_table(table):
    assert request_from(ast.literal_eval(ascii(shorthand_of(table)))) == table


def test_a_failure_prints_the_table_as_a_test_takes_it():
    exec(STUDENT, module := {"__name__": __name__})
    table = {"rows": [[4], [8]], "labels": ["a", "b"], "queries": [[6]]}
    with pytest.raises(AssertionError, match=re.escape(f"For assert_conforms: {table}")):
        assert_conforms(module["Complete"], table, arguments={"least": 2})


def test_only_a_fail_raises():
    class Complete:
        supports = ""
        fit = predict = None

    with pytest.warns(UserWarning, match="not judged: needs missing"):
        assert assert_conforms(Complete, GAP) == "skipped"
    near = {"rows": [[0.1], [0.7]], "labels": ["a", "b"], "queries": [[0.4]]}
    assert assert_conforms([*SERVE, "--visibility", "labels"], near) == "undecided"


def test_the_adapters_process_is_kept_between_calls(tmp_path):
    code = f"print(file=open({str(tmp_path / 'starts')!r}, 'a')); import runpy, sys"
    command = [sys.executable, "-c", f"{code}; runpy.run_path({SERVE[1]!r}, run_name='__main__')"]
    for _ in range(3):
        assert_conforms(command, GAP)
    assert (tmp_path / "starts").read_text() == "\n"


@settings(QUICK, max_examples=25)
@given(
    st.one_of(
        strategies.requests(["gini", "missing"]),
        strategies.dressed_requests(["gini", "missing"]),
        strategies.tie_free_requests(["gini", "missing"]),
    )
)
def test_the_strategies_draw_only_what_a_learner_supports(table):
    assert table.needs() <= {"gini", "missing"}
    assert session_for().ask(table).answers


@settings(QUICK, max_examples=1)
@given(strategies.lifelike_requests())
def test_a_lifelike_request_is_large(table):
    assert len(table.rows) > 1000


def set_aside_by(invariant):
    """The values under which it need not hold, as the page words them."""
    for axis in AXES.values():
        named = [v for v in axis.values.values() if isinstance(v.name, str) and not v.mistake]
        words = [v.name for v in named if invariant.name in v.waives]
        if axis.amount and axis.amount.most > 2 and invariant.name in axis.amount(2).waives:
            words.append("a limit")
        if words:
            yield f"`{axis.name}`: {', '.join(words)}"


def page_row(invariant):
    needs = ", ".join(f"`{need}`" for need in sorted(invariant.needs))
    unless = "; ".join(set_aside_by(invariant)) or "every profile keeps it"
    return f"| `{invariant.name}` | {invariant.about} | {needs} | {unless} |"


def test_the_spec_lists_each_invariant_with_the_values_that_set_it_aside():
    page = (Path(__file__).parent.parent / "spec" / "invariants.md").read_text("utf-8")
    assert re.findall(r"(?m)^\| `.*", page) == list(map(page_row, INVARIANTS))
