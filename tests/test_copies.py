"""`run SOURCE --via`. A toy library proves the checks; the real ones are marked `peers`."""

import json
import math
import re
import shlex
import subprocess
import sys
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

import numpy as np
import pytest

import toy_forest
from judging import Sampling, read_known_failures
from toy_forest import RULES, ToyForest, copy_by, faithful
from tree_conformance import CopyDiffers, conformance_tests
from tree_conformance.cli import main
from tree_conformance.copies import converters
from tree_conformance.copies.converters import CONVERTERS, onnx, reload, treelite
from tree_conformance.copies.model.reading import READERS
from tree_conformance.copies.via import options
from tree_conformance.copies.via.blame import BLAME
from tree_conformance.copies.via.checks import REPORTED, copy_checks
from tree_conformance.copies.via.recipes import Recipe
from tree_conformance.copies.via.session import CopySession
from tree_conformance.copies.via.sources import SOURCES, recipe_for
from tree_conformance.copies.via.target import CopyTarget

ROOT = Path(__file__).parent.parent
PAIRS = [(source, via) for via, sources in CONVERTERS.items() for source in sources]
peers, proof = pytest.mark.peers, pytest.mark.proof


def fails(model):
    raise ValueError("cannot convert")


def lone_trees_only(model):
    if model.count > 1:
        raise NotImplementedError("one tree at most")
    return model.predict_proba


def two_faults(node, x):
    return False if math.isnan(x) else x <= node["threshold"]


def mislabels(model):
    """Its answers are rounded wrongly, too."""
    answers = copy_by(RULES["float64"][0])(model)
    return lambda queries: (np.zeros(len(queries), int), answers(queries))


def one_wrong_model(model):
    return lambda queries: np.array(model.predict_proba(queries)) * (1 if model.count == 1 else 0.9)


def needs_two_options(model):
    wrong = {"depth", "rate"} <= model.settings.keys()
    return lambda queries: np.array(model.predict_proba(queries)) * (0.9 if wrong else 1)


def takes_no_gaps(model):
    """It rounds wrongly, too."""
    answers = copy_by(RULES["float64"][0])(model)
    return lambda queries: fails(model) if np.isnan(queries).any() else answers(queries)


PLANTED = {name: copy_by(rule) for name, (rule, _) in RULES.items()} | {
    "faithful": copy_by(faithful),
    "two-faults": copy_by(two_faults),
    "classes-reversed": lambda model: lambda queries: np.fliplr(model.predict_proba(queries)),
    "fails": fails,
    "mislabels": mislabels,
    "one-wrong-model": one_wrong_model,
    "one-number": lambda model: lambda queries: [[1] * 9] * len(queries),
    "lone-trees-only": lone_trees_only,
    "needs-two-options": needs_two_options,
    "takes-no-gaps": takes_no_gaps,
}


@pytest.fixture
def toy(monkeypatch):
    """The toy library as a source, whose converters are `planted:NAME`."""
    recipes = {"tree": Recipe("toy_forest.ToyClassifier", {})}
    recipes["forest"] = Recipe("toy_forest.ToyClassifier", {"trees": 3}, "forest", ("thresholds",))
    monkeypatch.setitem(SOURCES, "toy", recipes)
    monkeypatch.setitem(READERS, "toy_forest", toy_forest.read_toy)
    monkeypatch.setattr(
        CopyTarget,
        "via_converter",
        lambda source, via, *_: CopyTarget.via_function(source, PLANTED[via.partition(":")[2]]),
    )


def report(tmp_path, *words):
    status = main(["run", *words, "--json", str(tmp_path / "report.json")])
    return status, json.loads((tmp_path / "report.json").read_text())


def test_the_package_and_its_command_need_no_numpy():
    code = "import sys; sys.modules['numpy'] = None; from tree_conformance.cli import main"
    code += "; sys.exit(main(['run', 'xgboost', '--via', 'onnx', '--list']))"
    assert "generated/forest-gaps" in subprocess.check_output(
        [sys.executable, "-c", code], text=True
    )


@pytest.mark.parametrize("name", RULES)
@proof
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
        ("one-number", 1, ["P1"]),
        ("mislabels", 1, ["D12", "D3"]),
        ("takes-no-gaps", 1, ["D12", "P1"]),
        ("one-wrong-model", 1, ["F5"]),
    ],
)
@proof
def test_a_runs_verdict(toy, tmp_path, name, status, clauses):
    got, content = report(tmp_path, "toy", "--via", f"planted:{name}", "--budget", "0.5")
    assert (got, sorted(failure["clause"] for failure in content["failures"])) == (status, clauses)


def test_each_check_catches_a_planted_converter(toy):
    for check in copy_checks("toy"):
        name = {"F4": "gap-zero", "D12": "float64", "C3": "strict", "F5": "classes-reversed"}
        session = CopySession(CopyTarget.via_function("toy", PLANTED[name[check.clauses[0]]]))
        clauses = {trial.finding.clause for trial in check.run(session, Sampling()).failures}
        assert check.clauses[0] in clauses, check.id


@pytest.fixture
def toy_options(toy, monkeypatch):
    table = {"depth": (1,), "rate": (0.5,), "bins": (8,), "loss": ("a", "b")}
    monkeypatch.setitem(options._OPTIONS, "toy", table)


@proof
def test_a_failure_is_shrunk_to_its_options_and_an_entry_names_them(toy_options, tmp_path):
    path = str(tmp_path / "known.json")
    words = ["toy", "--via", "planted:needs-two-options", "--only", "generated/tree-*"]
    status, content = report(tmp_path, *words, "--write-known-failures", path)
    (failure,), (entry,) = content["failures"], json.loads(Path(path).read_text())["failures"]
    assert (status, failure["request"]["options"]) == (1, {"model": "tree depth=1 rate=0.5"})
    assert (entry["options"], entry["cause"]) == ("depth=1, rate=0.5", "plain")
    words += ["--known-failures", path, "--seed", "7"]
    assert report(tmp_path, *words)[0] == 0
    # The same finding in a model without those options is another fault.
    with mock.patch.dict(PLANTED, {"needs-two-options": PLANTED["classes-reversed"]}):
        assert report(tmp_path, *words)[0] == 1


def test_a_refused_option_does_not_end_its_check(toy_options):
    def convert(model):
        if "depth" in model.settings:
            raise NotImplementedError("no depth")
        return model.predict_proba

    (check,) = (one for one in copy_checks("toy") if one.id == "generated/tree-gaps")
    result = check.run(CopySession(CopyTarget.via_function("toy", convert)), Sampling())
    assert len(result.trials) == check.count and result.tables.keys() == {"pass", "skipped"}


@pytest.mark.parametrize("model", ["bush", "tree width=1", "tree depth=2", "tree  depth=1"])
def test_an_unknown_model_or_option_is_not_sent(toy_options, model):
    session = CopySession(CopyTarget.via_function("toy", PLANTED["faithful"]))
    assert "no model or option" in session.scope.obstacle(
        REPORTED[0].request.with_options(model=model)
    )


def test_a_model_fitted_without_gaps_is_asked_about_them(toy):
    assert findings("toy", PLANTED["gap-high"], "forest-thresholds") == {"gap"}


def test_a_fault_of_the_source_is_not_the_copys(toy, tmp_path, monkeypatch):
    monkeypatch.setattr(ToyForest, "predict_proba", lambda self, rows: rows * math.nan)
    status, content = report(tmp_path, "toy", "--via", "planted:faithful")
    assert (status, content["failures"]) == (2, [])
    assert "the source failed" in content["checks"][0]["message"]


@proof
def test_a_converter_that_always_differs_on_rounding_is_watched_for_all_else(toy, tmp_path):
    path, few = str(tmp_path / "known.json"), ["--budget", "0.2"]
    assert main(["run", "toy", "--via", "planted:float64", "--write-known-failures", path, *few])
    entries = json.loads(Path(path).read_text())["failures"]
    (entry,) = entries
    assert (entry["cause"], entry.get("message"), entry.get("everywhere")) == (
        "rounding",
        None,
        None,
    )
    # A draft names the model of its shrunk table. Only a person accepts the cause in all.
    Path(path).write_text(re.sub(r'"model": "Toy.*\n', "", Path(path).read_text()))

    def clauses(name):
        words = ["--via", f"planted:{name}", "--known-failures", path, "--seed", "7", *few]
        status, content = report(tmp_path, "toy", *words)
        return status, {failure["clause"] or failure["kind"] for failure in content["failures"]}

    assert clauses("float64") == (0, set())
    assert clauses("two-faults") == (1, {"F4", "changed"})
    assert clauses("mislabels") == (1, {"D3", "changed"})
    assert clauses("faithful") == (1, {"changed"})


@proof
def test_a_recorded_table_shows_a_new_fault_that_an_entry_would_excuse(toy, tmp_path):
    def convert(model):
        return (PLANTED["gap-high"] if model.width in widths else PLANTED["faithful"])(model)

    path, widths = str(tmp_path / "known.json"), [1, 2]
    words = ["toy", "--via", "planted:narrow", "--only", "tree-gaps", "--only", "known/*"]
    with mock.patch.dict(PLANTED, narrow=convert):
        assert main(["run", *words[:-2], "--write-known-failures", path]) == 1
        assert report(tmp_path, *words, "--known-failures", path)[0] == 0
        widths.append(3)
        assert report(tmp_path, *words, "--known-failures", path)[0] == 1


def test_the_entries_of_older_lists_get_keys_for_the_words_that_they_matched():
    def described(name):
        entries = read_known_failures(ROOT / f"tests/data/format-2/{name}.txt").entries
        return [(*(value for _, value in sorted(one.keys)), one.message) for one in entries]

    assert described("lightgbm-onnx") == [
        ("rounding", "LGBMClassifier", ""),
        ("plain", "LGBMClassifier forest", ""),
        ("shape", "LGBMClassifier forest", ""),
    ]
    assert ("DecisionTreeClassifier", "NameError: name 'inf'") in described("scikit-learn-m2cgen")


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
        f"{pair}-{re.sub('-in-(?!float).*', '', entry.id)}"
        for pair, path in lists.items()
        for entry in (read_known_failures(path).entries if path else ())
    }


def test_each_bundled_entry_names_its_trigger_and_needs_no_digest():
    """On another release the digests do not apply, so the entries have to do without them."""
    for path in (ROOT / "conformance/tree_conformance/known/copies").glob("*.json"):
        known = read_known_failures(path)
        assert known.passed and known.recording.tables, path.name
        for entry in known.entries:
            assert entry.is_narrowed and not (entry.everywhere or entry.tables), entry.id
            if ("cause", "plain") in entry.keys:  # Any wrong answer has that cause.
                assert dict(entry.keys).keys() & {"model", "options"}, entry.id


@peers
@pytest.mark.parametrize(("source", "via"), PAIRS)
def test_a_bundled_converter_passes_and_shows_each_known_failure(tmp_path, source, via):
    status, content = report(tmp_path, source, "--via", via, "--budget", "0.1")
    replays = [check for check in content["checks"] if check["id"].startswith("known/")]
    assert status == 0 and "skipped" not in {check["verdict"] for check in replays}


@peers
def test_an_older_list_still_excuses_its_faults(tmp_path):
    older = ["--known-failures", str(ROOT / "tests/data/format-2/lightgbm-onnx.txt")]
    only = ["--only", "known/*", "--only", "forest-classes", "--only", "boosted-decimals"]
    _, content = report(tmp_path, "lightgbm", "--via", "onnx", *older, *only)
    replays = {check["verdict"] for check in content["checks"] if check["id"].startswith("known/")}
    assert replays == {"known failure"}
    # It has no entry for the faults that need an option.
    assert all("=" in failure["request"]["options"]["model"] for failure in content["failures"])


@peers
def test_the_reproducers_show_their_faults(capsys):
    for script in sorted((ROOT / "conformance/reproducers/copies").glob("*.py")):
        with pytest.raises(SystemExit, match="1"):
            exec(script.read_text(), {})
        assert capsys.readouterr().out.startswith("expected"), script.name


def findings(source, convert, picked, budget=0.4):
    session = CopySession(CopyTarget.via_function(source, convert))
    checks = (check for check in copy_checks(source) if check.id.startswith(f"generated/{picked}"))
    trials = [trial for check in checks for trial in check.run(session, Sampling(0, budget)).trials]
    assert any(trial.verdict != "skipped" for trial in trials)
    return {dict(one.keys).get("cause") for trial in trials for one in trial.judgement.findings}


def with_high_codes_as_gaps(model):
    return lambda queries: model.predict_proba(np.where(queries > 31, np.nan, queries))


def with_positions_as_labels(model):
    return lambda queries: (np.zeros(len(queries), int), model.predict_proba(queries))


@peers
@pytest.mark.parametrize(
    ("source", "convert", "picked", "cause"),
    [
        ("lightgbm", onnx, "zero", "gap"),
        ("lightgbm", treelite, "zero", "gap"),
        ("lightgbm", onnx, "sigmoid", "plain"),
        ("lightgbm", onnx, "one-versus-all", "plain"),
        ("scikit-learn", treelite, "exponential", "plain"),
        ("scikit-learn", onnx, "scaled", "rounding"),
        ("xgboost", treelite, "marked", "gap"),
        ("xgboost", lambda model: model.get_booster().inplace_predict, "early-stopping", "plain"),
        ("xgboost", with_high_codes_as_gaps, "one-hot", "plain"),
        ("scikit-learn", with_positions_as_labels, "one-class", "label"),
    ],
)
def test_generation_finds_a_fault_that_needs_a_certain_model(source, convert, picked, cause):
    assert cause in findings(source, convert, picked)


def with_codes(change):
    def convert(model):
        def predict(queries):
            codes = change(queries[:, -1], model.booster_.dump_model())
            return model.predict_proba(np.column_stack([queries[:, :-1], codes]))

        return predict

    return convert


def gap_as_category_zero(codes, saved):
    """As Treelite 2.1.0 did, in a model that saw no gap: github.com/dmlc/treelite/issues/277"""
    return codes if '"NaN"' in json.dumps(saved["tree_info"]) else np.nan_to_num(codes)


def last_code(saved):
    return max(list(saved["feature_infos"].values())[-1]["values"], default=math.inf)


@peers
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (gap_as_category_zero, "gap"),
        (lambda codes, saved: np.where(codes < 0, 0, codes), "unseen"),
        (lambda codes, saved: np.where(codes == last_code(saved) + 1, 0, codes), "unseen"),
        (
            lambda codes, saved: np.where(np.isin(codes, range(256, 262)), codes - 256, codes),
            "unseen",
        ),
    ],
    ids=["gap", "negative", "past-the-last", "past-255"],
)
def test_a_default_run_finds_a_misread_code(change, cause):
    assert findings("lightgbm", with_codes(change), "categorical", budget=1) == {cause}


def starting_from_a_half(is_wrong):
    """A converter that loses the base score of some classifiers of two classes."""

    def convert(model):
        if len(model.classes_) == 2 and is_wrong(model):
            return lambda queries: model.predict_proba(queries, base_margin=np.zeros(len(queries)))
        return model.predict_proba

    return convert


@peers
def test_a_default_run_finds_that_a_given_base_score_is_lost(tmp_path, monkeypatch):
    """As in onnxmltools 1.11.1: github.com/microsoft/onnxruntime/issues/11892"""
    convert = starting_from_a_half(lambda model: model.base_score is not None)
    target = CopyTarget.via_function("xgboost", convert)
    monkeypatch.setattr(CopyTarget, "via_converter", lambda *_: target)
    status, content = report(tmp_path, "xgboost", "--via", "own:f", "--only", "generated/boosted-*")
    models = [failure["request"]["options"]["model"] for failure in content["failures"]]
    assert (status, models) == (1, ["boosted base_score=0.2"])


@peers
def test_the_entry_for_a_misread_base_score_hides_no_other_fault_of_it(tmp_path, monkeypatch):
    """onnxmltools 1.11.2 loses the base score that XGBoost 2 estimates, in models that split."""
    target = CopyTarget.via_function("xgboost", starting_from_a_half(lambda m: not m.base_score))
    target.known_failures = CopyTarget.via_converter("xgboost", "onnx").known_failures
    monkeypatch.setattr(CopyTarget, "via_converter", lambda *_: target)
    status, content = report(tmp_path, "xgboost", "--via", "onnx", "--only", "generated/boosted-*")
    assert (status, {failure["clause"] for failure in content["failures"]}) == (1, {"F5"})


@peers
@pytest.mark.parametrize("source", SOURCES)
def test_each_option_is_one_that_its_model_takes(source):
    """XGBoost and LightGBM pass over a misspelt name in silence, so each has to move an answer."""
    rng = np.random.default_rng(0)
    rows = np.where(rng.random((60, 2)) < 0.1, 0, rng.normal(size=(60, 2)))
    labels = ["a" if x + y + rng.normal() > 1 else "b" for x, y in rows]
    table = {"classes": ["a", "b"], "labels": labels, "rows": rows.tolist(), "queries": []}
    gapped = table | {"rows": np.where(rng.random(rows.shape) < 0.1, None, rows).tolist()}

    def answers(model):
        recipe = recipe_for(source, {"model": model})
        fitting = recipe.fitting(gapped if source == "lightgbm" else table)
        return getattr(recipe.fitted(fitting), recipe.method)(np.array(fitting.rows) / 2).tolist()

    offered, moving = set(), set()
    for name, recipe in SOURCES[source].items():
        for word in options.choices(recipe).keys() - moving:
            offered.add(word)
            moving |= {word} if answers(f"{name} {word}") != answers(name) else set()
    assert moving == offered


@peers
def test_a_model_that_does_not_answer_by_its_trees_is_skipped(monkeypatch):
    """As XGBoost 1.7.2 did with a high category, which looks just like a new format."""
    from xgboost import XGBClassifier

    assert findings("xgboost", reload, "one-hot") == set()
    right = XGBClassifier.predict_proba

    def wrong(model, rows, **options):
        return right(model, np.where(rows > 31, np.nan, rows), **options)

    monkeypatch.setattr(XGBClassifier, "predict_proba", wrong)
    session = CopySession(CopyTarget.via_function("xgboost", reload))
    (check,) = (one for one in copy_checks("xgboost") if "one-hot" in one.id)
    trials = check.run(session, Sampling(0, 0.4)).trials
    assert not any(trial.judgement.findings for trial in trials)
    assert any("as read, do not give" in (trial.judgement.refused or "") for trial in trials)


@peers
def test_a_converter_of_classifiers_alone_is_not_accused(tmp_path, monkeypatch):
    target = CopyTarget.via_function("lightgbm", lambda model: model.predict_proba)
    monkeypatch.setattr(CopyTarget, "via_converter", lambda *_: target)
    status, content = report(tmp_path, "lightgbm", "--via", "own:convert", "--budget", "0.1")
    skipped = {check["id"] for check in content["checks"] if check["verdict"] == "skipped"}
    assert status == 0 and "generated/regressor-gaps" in skipped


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
    (failure,) = (one for one in content["failures"] if said in one["message"])
    assert status == 1 and len(failure["request"]["rows"]) <= 5
    exec(failure["python"], names := {})
    own = names["model"].predict_proba(names["queries"])
    copied = names[via](names["model"])(names["queries"])
    assert not np.allclose(own, copied[1] if via == "onnx" else copied)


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
    recipe = SOURCES["scikit-learn"]["tree"]
    model = recipe.fitted(recipe.fitting(case.request.to_json()))
    assert model.predict_proba(case.request.queries).tolist() == due
    for convert, clauses in ((onnx, []), (lambda _: lambda q: 1 - wrong(q), [*case.clauses])):
        result = case.run(CopySession(CopyTarget.via_function("scikit-learn", convert)), Sampling())
        assert [trial.finding.clause for trial in result.failures] == clauses


@peers
@pytest.mark.parametrize(("via", "said"), [("json:nothing", "cannot load"), ("math:pi", "not a f")])
def test_a_converter_that_cannot_be_loaded(capsys, via, said):
    assert main(["run", "lightgbm", "--via", via]) == 2
    assert said in capsys.readouterr().err


@peers
def test_the_manuals_examples_run(tmp_path, monkeypatch, capsys):
    """A `text` block is part of what the block before it prints."""
    page = (ROOT / "conformance" / "copies.md").read_text("utf-8")
    (tmp_path / "penguins.csv").write_bytes((ROOT / "tests/data/penguins.csv").read_bytes())
    monkeypatch.chdir(tmp_path)
    printed, names, blocks = "", {}, re.findall(r"(?s)```(\w+)\n(.*?)```", page)
    for kind, block in blocks:
        if kind == "text":
            assert block in printed
        elif name := re.match(r"# (\w+\.py)\n", block):
            Path(name[1]).write_text(block)
        elif kind == "python":
            try:
                exec(block, names)
                printed = capsys.readouterr().out
            except CopyDiffers as error:
                printed = f"{error}\n"
        for line in block.splitlines() if kind == "sh" else ():
            program, *words = shlex.split(line, comments=True)
            if program == "pytest":
                subprocess.run([sys.executable, "-m", "pytest", *words], check=True)
            elif program != "pip":
                assert main(words) == ("--no-known-failures" in words), line
                printed = capsys.readouterr().out
    assert [kind for kind, _ in blocks].count("text") == 4
