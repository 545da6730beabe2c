"""The docstrings' examples, run on the installed packages."""

import doctest
import importlib
import pkgutil
from pathlib import Path

import pytest

import reference_tree
import tree_conformance


def with_examples(package):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        # Read, not imported: some modules need a library that may not be installed.
        if ">>>" in Path(module.module_finder.find_spec(module.name).origin).read_text("utf-8"):
            yield module.name


@pytest.mark.parametrize("name", [*with_examples(reference_tree), *with_examples(tree_conformance)])
def test_examples(name):
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert attempted and not failed
