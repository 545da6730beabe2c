"""The shape of the code: what runs in a literal fit, and which way the imports point."""

import ast
import inspect
import re
import sys
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import literal
import reference_tree as rt
import tree_conformance
from benchmarks import breaks
from judging import KINDS as FAULTS
from reference_tree import article
from reference_tree.missing import METHODS

ROOTS = [literal.PACKAGE, Path(tree_conformance.__file__).parent]
SOURCES = {
    ".".join(path.relative_to(root.parent).with_suffix("").parts): ast.parse(path.read_bytes())
    for root in ROOTS
    for path in root.rglob("*.py")
}


def every_fit(engine, predict=False):
    tables = [article.ALLOCATION, article.COLOURED_FRUITS, article.LIBRARY]
    for table, missing in ((table, missing) for table in tables for missing in METHODS):
        for criterion in ("gini", "entropy"):
            tree = rt.fit(table, engine=engine, missing=missing, criterion=criterion, max_depth=2)
            if predict:
                rt.predict(tree, table, engine=engine)


def imported_by(module):
    """Imports within functions and for type checkers count too."""
    for node in ast.walk(SOURCES[module]):
        if isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            for alias in node.names:
                names = (f"{base}.{alias.name}", base)
                found = (m for name in names for m in (name, f"{name}.__init__") if m in SOURCES)
                yield from list(found)[:1]


def test_a_literal_fit_runs_the_public_functions_in_few_lines():
    called = literal.called_by(lambda: every_fit("literal"))
    public = {"midpoints", "gini", "entropy", "gain", "rho", "score", "shares", "agreement"}
    assert public <= {name for _, name in called}
    edges = ("files", "shared")
    files = {path for path, _ in called if path.name != "api.py" and path.parent.name not in edges}
    assert files <= set(literal.FILES)
    assert sum(len(path.read_text("utf-8").splitlines()) for path in files) <= 1000


def test_the_fast_engine_shares_only_data_types():
    called = literal.called_by(lambda: every_fit("fast", predict=True))
    shared = {(path.name, name) for path, name in called if path in literal.FILES}
    assert shared == {("table.py", "continuous"), ("tree.py", "of")}


def test_the_working_of_a_small_table_is_literal():
    called = literal.called_by(lambda: str(rt.explain_split(article.LIBRARY)))
    assert "candidates" in {name for _, name in called}
    assert "fast" not in {path.parent.name for path, _ in called}


def test_past_pythons_depth_the_literal_learner_says_so():
    chain, limit = rt.to_table([[n] for n in range(80)], [0, 1] * 40), sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack()) + 60)
    try:
        with pytest.raises(rt.InputError, match="deeper than Python recurses"):
            rt.fit(chain, engine="literal")
        assert len(rt.fit(chain).nodes) == 159
    finally:
        sys.setrecursionlimit(limit)


def test_imports_form_no_circle_and_point_one_way():
    graph = {module: set(imported_by(module)) for module in SOURCES}
    TopologicalSorter(graph).prepare()
    core = {f"reference_tree.{literal.module_of(path)}" for path in literal.FILES}
    core.add("reference_tree.missing.__init__")
    fast = {module for module in graph if module.startswith("reference_tree.fast.")}
    for module, imports in graph.items():
        if module in core or module == "reference_tree.article":
            assert imports <= core, module
        elif module in fast:
            assert imports <= core | fast, module
        elif module.startswith("reference_tree."):
            assert all(name.startswith("reference_tree.") for name in imports), module
        else:
            assert not any(name.startswith("reference_tree.cli") for name in imports), module


def test_the_judge_takes_the_fast_engine_through_one_module():
    users = {m for m in SOURCES if any(".fast." in name for name in imported_by(m))}
    judges = {module for module in users if module.startswith("tree_conformance.")}
    assert judges == {"tree_conformance.engine", "tree_conformance.adapters.reference"}


def test_tests_share_the_judges_internals_through_one_module():
    files = Path(__file__).parent.glob("test_*.py")
    statements = (node for path in files for node in ast.parse(path.read_bytes()).body)
    users = Counter(node.module for node in statements if isinstance(node, ast.ImportFrom))
    shared = {name for name, count in users.items() if count > 1}
    internal = re.compile(r"tree_conformance\.(?!cli$|dialects$|copies)")
    assert "judging" in shared and not any(map(internal.match, shared))


def test_the_code_map_names_each_kind_of_finding():
    page = (ROOTS[1] / "README.md").read_text("utf-8")
    assert {fault for fault in FAULTS if f"`{fault}`" not in page} == set()


def test_each_literal_function_has_a_break():
    assert sorted(literal.functions()) == sorted(breaks.BREAKS | breaks.SHARED_BREAKS)
    for name in literal.functions():
        function, code = breaks.broken(name)
        assert code.co_name == function.__name__


def test_the_reading_order_names_real_functions_and_every_file():
    page = (Path(__file__).parent.parent / "reference_tree" / "README.md").read_text("utf-8")
    section = page.partition("## Reading the code")[2].partition("\n## ")[0]
    rows = re.findall(r"(?m)^\|[^|]+\| \[\S+\]\((\S+)\) \| (.+) \|$", section)
    assert {literal.PACKAGE / file for file, _ in rows} == set(literal.FILES) - {
        literal.PACKAGE / "errors.py"
    }
    for file, says in rows:
        source = (literal.PACKAGE / file).read_text("utf-8")
        for name in re.findall(r"`(?:\w+\.)?(\w+)`", says):
            assert re.search(rf"(?m)^ *(def |class )?{name}\b[(:]", source), name
