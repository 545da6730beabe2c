"""The spec, the code and the cases stay in step."""

import doctest
import json
import math
import pkgutil
import re

import pytest
from jsonschema import Draft202012Validator

from judging import (
    BEYOND,
    OF_THE_ARTICLE,
    Request,
    estimated_errors,
    judge,
    read_profile,
    read_reply,
)
from learners.witnesses import request
from reference_tree import article, fit
from reference_tree.files.model import model_text, nodes_to_json
from reference_tree.missing import METHODS
from test_cases import CASES, SCHEMAS, SPEC, table_of, validator
from tree_conformance.adapters.reference import answer
from tree_conformance.protocol.process import MAX_REPLY

RULES = ["continuous", "missing", "surrogates", "fractional", "decisions", "arithmetic", "protocol"]
PAGES = {path.stem: path.read_text("utf-8") for path in sorted(SPEC.glob("*.md"))}
SECTIONS = [section for name in RULES for section in re.split(r"(?m)^(?=## )", PAGES[name])]

BLOCK = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")
HEADING = re.compile(r"## ([A-Z]\d+) (.+)")
MARK = re.compile(r"\n\n\*\*(Article, (sections? \d|Q\d).*|Our decision)\.\*\* [\u4e00-\u9fff]")
FIGURE = re.compile(r"(?<![\w.])\d+(?:[./]\d+)?(?:e-?\d+)?")
NO_FIGURE = re.compile(r"\*\*Article.*?\*\*|\]\(.*?\)")
# The protocol's page sets limits, and works nothing out.
WORKED = [section for section in SECTIONS if section not in PAGES["protocol"]]
ROW = re.compile(r"(?m)^\|(?: \S.*? \|){0,2} \[(\w+)\]\(\S+\) \| `([\w.]+)` \| (`.+`) \|$")
COVERAGE = ROW.findall(PAGES["coverage"])


def blocks(text, language):
    return [body for name, body in BLOCK.findall(text) if name == language]


def anchors(text):
    titles = re.findall(r"(?m)^#+ (.+)", text)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def test_headings_are_the_clauses_in_order():
    headings = [match.groups() for match in map(HEADING.match, SECTIONS) if match]
    assert headings == list(OF_THE_ARTICLE.items())
    assert re.findall(HEADING, PAGES["beyond"]) == list(BEYOND.items())


def test_each_clause_names_its_source_and_chinese_term():
    assert [s.splitlines()[0] for s in SECTIONS if HEADING.match(s) and not MARK.search(s)] == []


@pytest.mark.filterwarnings("ignore:.*not seen in training")
@pytest.mark.parametrize("name", RULES)
def test_worked_figures_are_what_the_code_computes(name):
    session = doctest.DocTestParser().get_doctest(PAGES[name], {}, name, f"{name}.md", 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert attempted
    assert not failed


@pytest.mark.parametrize("section", WORKED, ids=lambda section: section.split()[1])
def test_each_figure_in_prose_is_in_a_session_beside_it(section):
    prose = NO_FIGURE.sub("", BLOCK.sub("", section))
    checked = {"0", "1", *FIGURE.findall("".join(blocks(section, "pycon")))}
    assert set(FIGURE.findall(prose)) <= checked


def test_protocol_states_the_judges_limit_on_a_reply():
    assert f"at most {MAX_REPLY // 2**20} MiB" in PAGES["protocol"]


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", BLOCK.sub("", PAGES[name])):
        path = SPEC / (target or f"{name}.md")
        assert path.exists()
        assert not anchor or anchor in anchors(path.read_text("utf-8"))


def test_coverage_has_every_clause_and_no_empty_row():
    lines = PAGES["coverage"].splitlines()
    rows = [line for line in lines if re.match(r"\|(?!-| Section | Clause )", line)]
    assert len(rows) == len(COVERAGE)
    assert {clause for clause, _, _ in COVERAGE} == set(OF_THE_ARTICLE)


@pytest.mark.parametrize(("clause", "function", "cases"), COVERAGE, ids=[r[0] for r in COVERAGE])
def test_clause_has_a_function_with_a_doctest_and_cases(clause, function, cases):
    package = "" if function.startswith("tree_conformance.") else "reference_tree."
    docstring = pkgutil.resolve_name(package + function).__doc__
    assert re.match(rf"(\[\w+\] )*\[{clause}\] ", docstring)
    assert doctest.DocTestParser().get_examples(docstring)
    for name in re.findall(r"`(.+?)`", cases):
        assert clause in CASES[name]["clauses"]


def test_the_algorithm_is_short_and_cites_every_clause_that_a_learner_has_to_write():
    assert len(PAGES["algorithm"].split()) <= 1200
    cited = set(re.findall(r"\b[A-Z]\d+\b", PAGES["algorithm"]))
    # These follow from the rest, or bind the reference or an adapter alone.
    assert cited == set(OF_THE_ARTICLE) - {"D10", "D13", "A1", "A3", "A4", "P1"}


def addition(n, e, z=0.6744897501960817):
    """A(E), as the page's table has it."""
    f = (e + 0.5) / n
    if e < 1:
        return (1 - e) * n * (1 - 0.25 ** (1 / n)) + e * addition(n, 1)
    if e + 0.5 >= n:
        return max(n - e, 0)
    root = math.sqrt(f * (1 - f) / n + z**2 / (4 * n**2))
    return n * (f + z**2 / (2 * n) + z * root) / (1 + z**2 / n) - e


def test_the_table_of_c45s_estimate_is_the_judges():
    for n, e in [(0.4, 0), (0.8, 0.3), (1.2, 0.8), (1.4, 1), (3, 0.5), (3, 1), (20, 6)]:
        assert estimated_errors(n, e, 0.25) == pytest.approx(e + addition(n, e))
    assert f"E = 0.3, the cost is {0.3 + addition(0.8, 0.3):.2f}" in PAGES["beyond"]


def may_split(sent, profile):
    """Whether the judge passes a leaf at the root, and whether it passes a cut at 1.5."""
    table, cut = Request.from_json(sent), {"attribute": "x0", "threshold": 1.5, "children": [1, 2]}
    replies = ({"labels": [], "predictions": [], "nodes": nodes} for nodes in ([{}], [cut, {}, {}]))
    return [judge(table, read_reply(r, table), read_profile(profile)).passed for r in replies]


def test_rho_counts_in_a_splits_worth():
    sent = request([[1], [2], [None], [None]], "abab", [])
    assert may_split(sent, {"min_gain": 0.24}) == [False, True]
    assert may_split(sent, {"min_gain": 0.26}) == [True, False]


def test_a_fragment_does_not_lift_a_branch_of_zeros_under_poisson():
    sent = request([[1], [2], [None]], "aaa", [], criterion="poisson")
    del sent["classes"], sent["labels"]
    assert may_split(sent | {"targets": [0, 4, 4]}, "article") == [True, False]
    assert may_split(sent | {"targets": [1, 4, 4]}, "article") == [False, True]


def test_article_cases_use_the_tables_of_the_spec():
    def content(table):
        return table.classes, table.rows, table.labels, table.weights

    tables = {content(value) for value in vars(article).values() if hasattr(value, "rows")}
    tables.remove(content(article.BORROWERS))  # The replay's: its gains are not exact.
    assert {content(table_of(c)) for c in CASES.values() if c["source"] == "article"} == tables


@pytest.mark.parametrize("name", ["case", "tree", "protocol"])
def test_schema_is_a_schema(name):
    Draft202012Validator.check_schema(SCHEMAS.contents(f"{name}.schema.json"))


def test_json_examples_are_valid_and_true():
    *messages, nodes = map(json.loads, blocks(PAGES["protocol"], "json"))
    for kind, message in zip(
        ["hello", "greeting", "request", *["reply"] * 3], messages, strict=True
    ):
        validator(f"protocol.schema.json#/$defs/{kind}").validate(message)
        validator("protocol.schema.json").validate(message)
    assert messages[3].items() <= answer(messages[2]).items()
    assert nodes == nodes_to_json(fit(article.FRUITS))
    (case,) = map(json.loads, blocks(PAGES["cases"], "json"))
    assert case == CASES[case["id"]]


@pytest.mark.parametrize("missing", METHODS)
def test_model_files_follow_the_schema(missing):
    tree = fit(article.LIBRARY, missing=missing)
    validator("tree.schema.json").validate(json.loads(model_text(tree)))


@pytest.mark.parametrize(
    "reply",
    [
        {},
        {"labels": [], "error": "both"},
        {"labels": [0]},
        {"labels": ["a"], "probabilities": [["NaN"]]},
        {"labels": [], "nodes": []},
        {"labels": [], "nodes": [{"weights": [1], "attribute": "x", "children": [1, 2]}]},
        {"labels": [], "nodes": [{"weights": [1], "attribute": "x", "threshold": 1}]},
    ],
    ids=str,
)
def test_schema_refuses_a_damaged_reply(reply):
    assert not validator("protocol.schema.json").is_valid(reply)
