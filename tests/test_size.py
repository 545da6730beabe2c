"""How much code there is. A change that passes a cap has to remove something, or say why not.

The count is of the syntax trees' nodes, less imports, docstrings and annotations. So comments,
types, longer names and line breaks are free, and a denser line gains nothing.
"""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
JUDGE = ROOT / "conformance" / "tree_conformance"
COPIES = set((JUDGE / "copies").rglob("*.py"))
PARTS = {
    "judge": (set(JUDGE.rglob("*.py")) - COPIES, 74_000),
    "copies": (COPIES, 22_500),
    "reference_tree": (set((ROOT / "reference_tree").rglob("*.py")), 32_500),
}


def size(node):
    is_prose = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_prose or isinstance(node, ast.Import | ast.ImportFrom):
        return 0
    types = (getattr(node, "annotation", None), getattr(node, "returns", None))
    below = (child for child in ast.iter_child_nodes(node) if child not in types)
    return isinstance(node, ast.stmt | ast.expr) + sum(map(size, below))


def test_only_statements_and_expressions_count():
    # The definition, the return, the sum, and its two terms.
    code = 'import os\ndef f(x: int) -> int:\n    """Words."""\n    return x + 1'
    assert size(ast.parse(code)) == 5


@pytest.mark.parametrize("part", PARTS)
def test_each_part_is_within_its_cap(part):
    files, cap = PARTS[part]
    assert files
    assert sum(size(ast.parse(path.read_bytes())) for path in files) <= cap
