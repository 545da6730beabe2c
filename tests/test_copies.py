"""Judging copies. A toy library proves the checks; the real ones are marked `peers`."""

import json
import math
import re
import shlex
import subprocess
import sys
from importlib import import_module
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import toy_forest
from reference_tree import InputError
from toy_forest import RULES, ToyForest, copy_by, faithful
from tree_conformance import check_copy, conformance_tests
from tree_conformance.checks.check import Search
from tree_conformance.cli import main
from tree_conformance.copies import converters
from tree_conformance.copies.checks import REPORTED, copy_checks
from tree_conformance.copies.converters import CONVERTERS, onnx
from tree_conformance.copies.models import READERS, read_model
from tree_conformance.copies.session import BLAME, CopySession
from tree_conformance.copies.sources import SOURCES, Recipe
from tree_conformance.copies.target import CopyTarget
from tree_conformance.known.files import read_known_failures

ROOT = Path(__file__).parent.parent
PAIRS = [(source, via) for via, sources in CONVERTERS.items() for source in sources]
peers = pytest.mark.peers


def fails(model):
    raise ValueError("cannot convert")


def lone_trees_only(model):
    if model.count > 1:
        raise NotImplementedError("one tree at most")
    return model.predict_proba


def two_faults(node, x):
    return False if math.isnan(x) else x <= node["threshold"]


PLANTED = {name: copy_by(rule) for name, (rule, _) in RULES.items()} | {
    "faithful": copy_by(faithful),
    "two-faults": copy_by(two_faults),
    "classes-reversed": lambda model: lambda queries: np.fliplr(model.predict_proba(queries)),
    "fails": fails,
    "lone-trees-only": lone_trees_only,
}


@pytest.fixture
def toy(monkeypatch):
    """The toy library as a source, whose converters are `planted:NAME`."""
    recipes = {"tree": Recipe("toy_forest.ToyForest", {})}
    recipes["forest"] = Recipe("toy_forest.ToyForest", {"trees": 3})
    monkeypatch.setitem(SOURCES, "toy", recipes)
    monkeypatch.setitem(READERS, "toy_forest", toy_forest.read_toy)
    monkeypatch.setattr(
        CopyTarget,
        "via_converter",
        lambda source, via, *_: CopyTarget.via_function(source, PLANTED[via.partition(":")[2]]),
    )


def fitted(trees=1, width=3, rows=30, seed=0, whole=False, **more):
    rng = np.random.default_rng(seed)
    table = rng.integers(-4, 5, (rows, width)) if whole else rng.normal(size=(rows, width)).round(2)
    return ToyForest(trees, seed, **more).fit(table, rng.integers(0, 3, rows).tolist())


def found(model, predict, **options):
    with pytest.raises(AssertionError) as raised:
        check_copy(model, predict, **options)
    return raised.value.comparison


def report(tmp_path, *words):
    status = main(["run", *words, "--json", str(tmp_path / "report.json")])
    return status, json.loads((tmp_path / "report.json").read_text())


@pytest.mark.parametrize("trees", [1, 4])
def test_a_faithful_copy_passes_and_every_node_is_reached(toy, trees):
    model, visited = fitted(trees), set()

    def watched(node, x):
        visited.add((id(node), faithful(node, x)))
        return faithful(node, x)

    comparison = check_copy(model, copy_by(watched)(model))
    assert comparison.reached == comparison.nodes == sum(map(len, model.trees))
    assert len(visited) == comparison.nodes - trees


@pytest.mark.parametrize(("name", "trees"), list(product(RULES, [1, 4])))
def test_a_planted_rule_is_put_down_to_its_cause(toy, name, trees):
    rule, cause = RULES[name]
    model = fitted(trees, whole=name == "strict")
    if name == "six-digits":
        model = ToyForest(trees).fit([[n / 7] for n in range(9)], [0, 1, 2] * 3)
    (one,) = found(model, predict := copy_by(rule)(model)).differences
    query = np.array([one.query], dtype=float)
    assert one.cause == cause
    assert np.allclose([one.expected, one.got], [model.predict_proba(query)[0], predict(query)[0]])
    if trees == 1:
        node = model.trees[0][int(one.place.split()[1])]
        x = query[0, node["column"]]
        assert faithful(node, x) == one.goes_low != rule(node, x)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["gap", "threshold"])
def test_a_fault_at_one_node_is_found_whenever_any_query_shows_it(toy, name, seed):
    """Pure leaves often agree on both sides of a split, so the other cells must be well chosen."""
    model, shown = fitted(width=2, rows=40, seed=seed, whole=True), 0
    grid = np.array(list(product([math.nan, *np.arange(-4.5, 5, 0.5)], repeat=2)))
    grid = grid if name == "gap" else grid[~np.isnan(grid).any(axis=1)]
    for wrong in (node for node in model.trees[0] if node["low"] >= 0):

        def rule(node, x, wrong=wrong):
            hit = math.isnan(x) if name == "gap" else x == node["threshold"]
            return faithful(node, x) != (node is wrong and hit)

        predict = copy_by(rule)(model)
        if not np.allclose(predict(grid), model.predict_proba(grid)):
            shown += 1
            assert [one.cause for one in found(model, predict).differences] == [name]
    assert shown > 5


def test_the_figures_of_a_stump(toy):
    model = ToyForest().fit([[1], [2]], [0, 1])
    model.trees[0][0]["gap_low"] = True
    # Three nodes; 1.5 and its two neighbours at each precision; and a gap.
    assert str(found(model, PLANTED["two-faults"](model))).splitlines() == [
        "reached 3 of 3 nodes, and the copy differs at 1 (queries: 9)",
        "  1 with a gap. The simplest:",
        "    a gap at node 0 goes high in the copy and low in the model",
        "    query [nan] gets [0, 1] from the copy, [1, 0] from the model",
        "  1 with a value within rounding of the threshold. The simplest:",
        "    a value within rounding of the threshold at node 0 goes high in the copy"
        " and low in the model",
        "    query [1.5000000000000002] gets [0, 1] from the copy, [1, 0] from the model",
    ]


def test_a_node_that_only_a_gap_reaches_is_reached_unless_gaps_are_barred(toy):
    model = ToyForest().fit([[1], [2]], [0, 1])
    model.trees[0][0] |= {"threshold": math.inf, "gap_low": False}
    assert check_copy(model, model.predict_proba).reached == 3
    assert check_copy(model, model.predict_proba, gaps=False).reached == 2


@pytest.mark.parametrize(("takes_gaps", "gaps"), [(False, True), (True, False)])
def test_no_gap_is_sent_where_none_is_taken(toy, takes_gaps, gaps):
    model = fitted(takes_gaps=takes_gaps)
    strict = fitted(takes_gaps=False).predict_proba
    assert "none for gaps" in str(check_copy(model, strict, gaps=gaps))


@pytest.mark.parametrize(("error", "passes"), [(9e-6, True), (2e-5, False), (math.nan, False)])
def test_probabilities_may_be_off_by_1e_5(toy, error, passes):
    model = fitted()

    def predict(queries):
        return np.array(model.predict_proba(queries)) + error

    if passes:
        check_copy(model, predict)
    else:
        assert [one.cause for one in found(model, predict).differences] == ["plain"]


def test_queries_go_in_batches_that_a_copy_may_spoil(toy, monkeypatch):
    model, sizes = fitted(4), []
    whole = check_copy(model, model.predict_proba)
    monkeypatch.setattr("tree_conformance.copies.reaching._BATCH_CELLS", 16 * 20)

    def spoiling(queries):
        answers = model.predict_proba(queries)
        sizes.append(len(queries))
        queries[:] = 0
        return answers

    assert check_copy(model, spoiling) == whole and max(sizes) <= 20


@pytest.mark.parametrize("answer", [None, "yes", [[0.5, 0.5]], [{0: 1}]])
def test_answers_of_another_form_fail(toy, answer):
    with pytest.raises(AssertionError, match="the copy gave"):
        check_copy(fitted(), lambda queries: answer)


def test_what_cannot_be_read_is_an_error(toy):
    model = fitted()
    with pytest.raises(InputError, match="cannot read this dict"):
        check_copy({}, model.predict_proba)
    with pytest.raises(InputError, match="must be a function"):
        check_copy(model, model)


def test_the_package_and_its_command_need_no_numpy():
    code = "import sys; sys.modules['numpy'] = None; from tree_conformance.cli import main"
    code += "; sys.exit(main(['run', 'xgboost', '--via', 'onnx', '--list']))"
    assert "generated/forest-gaps" in subprocess.check_output(
        [sys.executable, "-c", code], text=True
    )


@pytest.mark.parametrize("name", RULES)
def test_a_run_shrinks_and_names_a_planted_fault(toy, tmp_path, name):
    status, content = report(tmp_path, "toy", "--via", f"planted:{name}", "--budget", "0.5")
    failure = content["failures"][0]
    assert (status, failure["clause"]) == (1, BLAME[RULES[name][1]][1])
    assert len(failure["request"]["rows"]) <= 6 and len(failure["request"]["queries"]) == 1
    assert re.search(r"at node \d+.* goes \w+ in the copy and \w+ in the model", failure["message"])
    assert f"--via planted:{name}" in failure["rerun"]


@pytest.mark.parametrize(
    ("name", "status", "clauses"),
    [
        ("faithful", 0, []),
        ("lone-trees-only", 0, []),
        ("two-faults", 1, ["D12", "F4"]),
        ("classes-reversed", 1, ["F5"]),
        ("fails", 1, ["P1"]),
    ],
)
def test_a_runs_verdict(toy, tmp_path, name, status, clauses):
    got, content = report(tmp_path, "toy", "--via", f"planted:{name}")
    assert (got, sorted(failure["clause"] for failure in content["failures"])) == (status, clauses)


def test_each_check_catches_a_planted_converter(toy):
    for check in copy_checks("toy"):
        name = {"F4": "gap-zero", "D12": "float64", "C3": "strict", "F5": "classes-reversed"}
        session = CopySession(CopyTarget.via_function("toy", PLANTED[name[check.clauses[0]]]))
        clauses = {trial.finding.clause for trial in check.run(session, Search()).failures}
        assert check.clauses[0] in clauses, check.id


def test_a_fault_of_the_source_is_not_the_copys(toy, tmp_path, monkeypatch):
    monkeypatch.setattr(ToyForest, "predict_proba", lambda self, rows: rows * math.nan)
    status, content = report(tmp_path, "toy", "--via", "planted:faithful")
    assert (status, content["failures"]) == (2, [])
    assert "the source failed" in content["checks"][0]["message"]
    with pytest.raises(InputError, match="itself failed"):
        check_copy(fitted(), np.zeros_like)


def test_a_written_list_excuses_its_fault_and_no_other(toy, tmp_path):
    path = str(tmp_path / "known.json")
    assert main(["run", "toy", "--via", "planted:float64", "--write-known-failures", path]) == 1
    for name, status in (("float64", 0), ("two-faults", 1), ("faithful", 1)):
        words = ["--via", f"planted:{name}", "--known-failures", path, "--seed", "7"]
        assert main(["run", "toy", *words]) == status, name


def test_junit_and_html_name_the_cause(toy, tmp_path):
    files = ["--junit", str(tmp_path / "r.xml"), "--html", str(tmp_path / "r.html")]
    assert main(["run", "toy", "--via", "planted:gap-high", "--only", "tree-gaps", *files]) == 1
    said = "goes high in the copy and low in the model"
    assert said in ElementTree.parse(tmp_path / "r.xml").find(".//failure").text
    assert said in (tmp_path / "r.html").read_text("utf-8")


@pytest.mark.parametrize("name", ["faithful", "gap-high"])
def test_the_pytest_helper_takes_a_function(toy, request, name):
    test = conformance_tests("toy", via=PLANTED[name], only=["tree-gaps"])
    (check,) = test.pytestmark[0].args[1]
    if name == "faithful":
        test(check, request)
    else:
        with pytest.raises(pytest.fail.Exception, match="a gap at node"):
            test(check, request)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("rpart --via onnx", "as its source"),
        ("--via onnx --list", "as its source"),
        ("xgboost --via pmml", "no converter 'pmml'"),
        ("xgboost --via m2cgen", "m2cgen takes the models of"),
        ("xgboost --via onnx --profile any", "no --profile"),
        ("xgboost --via onnx --only nothing", "picks no check"),
    ],
)
def test_bad_input_gets_one_line(capsys, words, said):
    assert main(["run", *words.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line


def test_an_interpreter_without_the_library_is_told_so(tmp_path, capsys):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    python = tmp_path / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    assert main(["run", "lightgbm", "--via", "onnx", "--python", str(python)]) == 2
    assert "pip install lightgbm" in capsys.readouterr().err


def test_each_known_failure_has_a_reproducer():
    scripts = {path.stem for path in (ROOT / "conformance/reproducers/copies").glob("*.py")}
    lists = {f"{s}-{via}": CopyTarget.via_converter(s, via).known_failures for s, via in PAIRS}
    assert scripts == {
        f"{pair}-{re.sub('-in-(tree|forest|extra-trees|boosted)$', '', entry.id)}"
        for pair, path in lists.items()
        for entry in (read_known_failures(path).entries if path else ())
    }


@peers
@pytest.mark.parametrize(("source", "via"), PAIRS)
def test_a_bundled_converter_passes_with_its_known_failures(source, via):
    assert main(["run", source, "--via", via, "--budget", "0.3"]) == 0


@peers
def test_the_reproducers_show_their_faults(capsys):
    for script in sorted((ROOT / "conformance/reproducers/copies").glob("*.py")):
        with pytest.raises(SystemExit, match="1"):
            exec(script.read_text(), {})
        assert capsys.readouterr().out.startswith("expected"), script.name


@peers
@pytest.mark.parametrize("source", SOURCES)
def test_a_model_is_its_own_faithful_copy(source):
    session = CopySession(CopyTarget.via_function(source, lambda model: model.predict_proba))
    results = [check.run(session, Search(budget=0.3)) for check in copy_checks(source)]
    assert {result.verdict for result in results} == {"pass"}


@peers
@pytest.mark.parametrize(
    ("via", "check", "said"),
    [
        ("onnx", "tree-gaps", "a gap at node 0 goes high in the copy and low in the model"),
        ("m2cgen", "tree-thresholds", "rounding of the threshold at node 0 goes high in the copy"),
    ],
)
def test_generation_finds_the_converters_faults(tmp_path, monkeypatch, via, check, said):
    # In this process, since shrinking restarts the adapter, and the libraries load slowly.
    target = CopyTarget.via_function("scikit-learn", getattr(converters, via))
    monkeypatch.setattr(CopyTarget, "via_converter", lambda *_: target)
    words = ["scikit-learn", "--via", via, "--no-known-failures", "--only", check]
    status, content = report(tmp_path, *words)
    (failure,) = content["failures"]
    assert status == 1 and said in failure["message"] and len(failure["request"]["rows"]) <= 5
    exec(failure["python"], names := {})
    own = names["model"].predict_proba(names["queries"])
    assert not np.allclose(own, names[via](names["model"])(names["queries"]))


@peers
@pytest.mark.parametrize(
    ("case", "due", "wrong"),
    [
        # The source rounds 1.50000001 to 1.5 first.
        (REPORTED[0], [[1, 0]], lambda queries: queries <= 1.5),
        (REPORTED[1], [[1, 0], [0, 1]], lambda queries: queries.astype("float32") < 100.5),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_a_reported_case(case, due, wrong):
    model = SOURCES["scikit-learn"]["tree"].unfitted().fit(case.request.rows, [0, 1])
    assert model.predict_proba(case.request.queries).tolist() == due
    for convert, clauses in ((onnx, []), (lambda _: lambda q: 1 - wrong(q), [*case.clauses])):
        result = case.run(CopySession(CopyTarget.via_function("scikit-learn", convert)), Search())
        assert [trial.finding.clause for trial in result.failures] == clauses


@peers
@pytest.mark.parametrize(("via", "said"), [("json:nothing", "cannot load"), ("math:pi", "not a f")])
def test_a_converter_that_cannot_be_loaded(capsys, via, said):
    assert main(["run", "lightgbm", "--via", via]) == 2
    assert said in capsys.readouterr().err


def table(classes=3, gaps=True):
    rng = np.random.default_rng(1)
    rows = rng.normal(size=(240, 4)).round(1)
    labels = np.digitize(rows[:, 0] + rows[:, 1] + rng.normal(size=240), [0, 1][: classes - 1])
    rows[:, :3][rng.random((240, 3)) < 0.15 * gaps] = np.nan
    return rows, labels


def built(code):
    """The model that a line of code makes."""
    modules = "lightgbm xgboost sklearn.ensemble sklearn.linear_model sklearn.pipeline sklearn.tree"
    names = {name.rpartition(".")[2]: import_module(name) for name in modules.split()}
    (rows, y), (full, two), pandas = table(), table(2, gaps=False), import_module("pandas")
    frame, few = pandas.DataFrame(rows, columns=[*"abcd"]), {"n_estimators": 4, "n_jobs": 1}
    names |= {"np": np, "X": rows, "y": y, "full": full, "two": two, "frame": frame, "few": few}
    names["kinds"] = frame.assign(d=pandas.Categorical(y))
    return eval(code, names | {"quiet": few | {"verbose": -1, "min_child_samples": 5}})


READABLE = [
    "tree.DecisionTreeClassifier(max_leaf_nodes=30).fit(frame, y)",
    "tree.DecisionTreeClassifier().fit(X, y * 0)",
    "tree.DecisionTreeClassifier(ccp_alpha=0.01).fit(X, y)",
    "ensemble.ExtraTreesClassifier(**few).fit(X, y)",
    "ensemble.GradientBoostingClassifier(n_estimators=4).fit(full, y)",
    "ensemble.HistGradientBoostingClassifier(max_iter=4).fit(frame, y)",
    "xgboost.XGBClassifier(**few).fit(frame, y)",
    "xgboost.XGBClassifier(**few, tree_method='exact', gamma=3).fit(X, y)",
    "xgboost.XGBClassifier(**few, booster='dart', rate_drop=0.5).fit(X, two)",
    "xgboost.XGBClassifier(**few, missing=0.5).fit(np.nan_to_num(X, nan=0.5), y)",
    "xgboost.XGBClassifier(**few, multi_strategy='multi_output_tree').fit(X, y)",
    "xgboost.XGBClassifier(**few, min_child_weight=999).fit(X, y)",
    "xgboost.XGBClassifier(early_stopping_rounds=2).fit(X, y, eval_set=[(X, y[::-1])], verbose=0)",
    "xgboost.XGBRFClassifier(**few).fit(X, y)",
    "xgboost.train({'objective': 'binary:logistic'}, xgboost.DMatrix(frame, two), 3)",
    "lightgbm.LGBMClassifier(**quiet).fit(frame, y)",
    "lightgbm.LGBMClassifier(**quiet, boosting_type='dart').fit(full, two)",
    "lightgbm.LGBMClassifier(**quiet, zero_as_missing=True).fit(X, y)",
    "lightgbm.LGBMClassifier(**quiet, use_missing=False).fit(X, y)",
    "lightgbm.LGBMClassifier(**quiet, min_child_weight=999).fit(X, y)",
    "lightgbm.LGBMClassifier(verbose=-1, early_stopping_round=2).fit(X, y, eval_set=(X, y[::-1]))",
    "lightgbm.train({'objective': 'binary', 'verbose': -1}, lightgbm.Dataset(X, two), 3)",
]
UNREADABLE = {
    "tree.DecisionTreeClassifier()": "not a fitted classifier",
    "tree.DecisionTreeRegressor().fit(X, y)": "not a fitted classifier",
    "tree.DecisionTreeClassifier().fit(X, np.c_[y, two])": "several outputs",
    "pipeline.make_pipeline(tree.DecisionTreeClassifier()).fit(X, y)": "its last step",
    "ensemble.AdaBoostClassifier(n_estimators=2).fit(full, y)": "not a tree, forest",
    "ensemble.GradientBoostingClassifier(n_estimators=2, init=linear_model.LogisticRegression())"
    ".fit(full, y)": "another model",
    "ensemble.HistGradientBoostingClassifier(max_iter=2).fit(kinds, y)": "categorical",
    "xgboost.XGBClassifier()": "not a fitted classifier",
    "xgboost.XGBRegressor(**few).fit(X, y)": "not a fitted classifier",
    "xgboost.XGBClassifier(**few, enable_categorical=True).fit(kinds, y)": "categorical",
    "xgboost.XGBClassifier(**few, booster='gblinear').fit(X, y)": "no trees",
    "xgboost.XGBClassifier(**few).fit(X, np.c_[two, two])": "several outputs",
    "xgboost.train({}, xgboost.DMatrix(X, y), 2)": "no probabilities",
    "lightgbm.LGBMClassifier()": "not a fitted classifier",
    "lightgbm.LGBMRegressor(**quiet).fit(X, y)": "not a fitted classifier",
    "lightgbm.LGBMClassifier(**quiet).fit(kinds, y)": "categorical",
    "lightgbm.LGBMClassifier(**quiet, linear_tree=True).fit(X, y)": "linear models",
    "lightgbm.train({'verbose': -1}, lightgbm.Dataset(X, y), 2)": "no probabilities",
}


def own_leaves(model, queries, forest):
    """By the library's own routing, as the numbers of its nodes. None if it does not tell."""
    import xgboost

    if "lightgbm" in type(model).__module__:
        splits = np.bincount(forest.tree[forest.splits], minlength=len(forest.roots))
        return model.predict(queries, pred_leaf=True) + splits
    if isinstance(model, xgboost.Booster):
        return model.predict(xgboost.DMatrix(queries), pred_leaf=True, validate_features=False)
    if isinstance(model, xgboost.XGBModel):
        model.get_booster().feature_names = None
    if hasattr(model, "_predictors"):
        return None
    return model.apply(queries)


@peers
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("code", READABLE)
def test_a_model_is_read_as_its_library_routes(code):
    model, sent = built(code), []
    original = read_model(model)
    comparison = check_copy(
        model, lambda queries: sent.append(queries) or original.predict(queries)
    )
    forest, queries = original.forest, np.concatenate(sent)
    starts = (np.full(len(queries), root) for root in forest.roots)
    leaves = np.column_stack([forest.leaves(start, queries) for start in starts])
    assert set(leaves.flat) == set(np.flatnonzero(~forest.is_split))
    assert comparison.reached == comparison.nodes
    if (theirs := own_leaves(model, queries, forest)) is None:
        classes = model.n_trees_per_iteration_
        scores = forest.value[leaves].reshape(len(queries), -1, classes).sum(axis=1)
        assert np.allclose(np.ptp(scores - model.decision_function(queries), axis=0), 0)
    else:
        assert (forest.number[leaves] == theirs.reshape(len(queries), -1)).all()


@peers
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("code", UNREADABLE)
def test_a_model_that_cannot_be_read_is_an_error(code):
    with pytest.raises(InputError, match=UNREADABLE[code]):
        check_copy(built(code), np.zeros_like)


@peers
@pytest.mark.parametrize(
    "code", [code for code in READABLE if "missing=0" in code or "as_m" in code]
)
def test_a_copy_must_know_the_number_that_stands_for_a_gap(code):
    model, blank = built(code), 0.5 * code.startswith("xgboost")

    def predict(queries):
        return model.predict_proba(np.where(queries == blank, blank + 1e-6, queries))

    assert [one.cause for one in found(model, predict).differences] == ["gap"]


@peers
def test_the_manuals_examples_run(tmp_path, monkeypatch, capsys):
    """A `text` block is part of what the block before it prints."""
    page = (ROOT / "conformance" / "copies.md").read_text("utf-8")
    (tmp_path / "penguins.csv").write_bytes((ROOT / "tests/data/penguins.csv").read_bytes())
    monkeypatch.chdir(tmp_path)
    printed, blocks = "", re.findall(r"(?s)```(\w+)\n(.*?)```", page)
    for kind, block in blocks:
        if kind == "text":
            assert block in printed
        elif name := re.match(r"# (\w+\.py)\n", block):
            Path(name[1]).write_text(block)
        elif kind == "python":
            with pytest.raises(AssertionError) as raised:
                exec(block, {})
            printed = f"{raised.value}\n"
        for line in block.splitlines() if kind == "sh" else ():
            program, *words = shlex.split(line, comments=True)
            if program == "pytest":
                subprocess.run([sys.executable, "-m", "pytest", *words], check=True)
            elif program != "pip":
                assert main(words) == ("--no-known-failures" in words), line
                printed = capsys.readouterr().out
    assert [kind for kind, _ in blocks].count("text") == 2
