"""Which files and functions make up the literal learner."""

import ast
import sys
from pathlib import Path

import reference_tree

PACKAGE = Path(reference_tree.__file__).parent
EDGES = {"__init__.py", "__main__.py", "api.py", "article.py", "estimator.py"}
FILES = [
    *(path for path in sorted(PACKAGE.glob("*.py")) if path.name not in EDGES),
    *sorted(PACKAGE.glob("missing/*.py")),
]


def module_of(path):
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__")


def functions():
    """Each function and method, as in `gain.rho` or `sample.Sample.of`."""
    for path in FILES:
        for top in ast.parse(path.read_text("utf-8")).body:
            owner = f"{top.name}." if isinstance(top, ast.ClassDef) else ""
            for node in top.body if owner else [top]:
                if isinstance(node, ast.FunctionDef):
                    yield f"{module_of(path)}.{owner}{node.name}"


def called_by(work):
    """The package's files and functions that some work runs."""
    seen = set()
    sys.setprofile(lambda frame, event, arg: seen.add(frame.f_code))
    try:
        work()
    finally:
        sys.setprofile(None)
    paths = ((Path(code.co_filename), code.co_name) for code in seen)
    return {(path, name) for path, name in paths if path.is_relative_to(PACKAGE)}
