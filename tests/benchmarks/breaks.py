"""Break each function of the literal learner in turn, and expect a red test.

python tests/benchmarks/breaks.py [FUNCTION...]

A break must change a result: one that only makes the code crash does not count.
"""

import inspect
import multiprocessing
import os
import pkgutil
import sys
import textwrap
from pathlib import Path

import pytest

TESTS = Path(__file__).parent.parent

BREAKS = {
    "arithmetic.exact": ("return number\n", "return Fraction(float(number))\n"),
    "arithmetic.total": ("Fraction(0))", "Fraction(1, 10**9))"),
    "arithmetic.proportions": ("amount / whole", "amount / (whole + 1)"),
    "arithmetic.to_decimal": ("prec=digits", "prec=1"),
    "arithmetic.weighted_sum": ("factor * Fraction", "abs(factor) * Fraction"),
    "arithmetic.reaches": (" * (1 - TOLERANCE)", ""),
    "arithmetic.stored": ("<= LONGEST_STORED", "<= LONGEST_STORED**2"),
    "gain.weighted_impurity": ("total(branch) for", "1 for"),
    "gain.gain": ("[1, -1]", "[1, -2]"),
    "gain.rho": ("exact(known_weight) / exact(node_weight)", "Fraction(1)"),
    "gain.score": ("total(total(branch) for branch in branches)", "total(branches[0])"),
    "grow.grow": ("depth=0", "depth=1"),
    "grow.subtree": ("depth + 1", "depth"),
    "grow.is_pure": ("== 1", "<= 2"),
    "grow.at_max_depth": ("depth == max_depth", "depth - 1 == max_depth"),
    "grow.leaf_limit": ("unit(table) if", "Fraction(1) if"),
    "grow.level_by_level": (
        "map(stored, one.sample.class_weights())",
        "one.sample.class_weights()",
    ),
    "impurity.gini": ("p * p", "p * p * p"),
    "impurity.entropy": ("p * _log2", "p * p * _log2"),
    "impurity._log2": ("_WORKING.ln(", "_WORKING.sqrt("),
    "prediction.training_shares": ("tree.nodes[child].weight", "1"),
    "prediction.ways_on": ("node.children[branch]", "node.children[0]"),
    "prediction.paths": ("weight * share", "share"),
    "prediction.leaf_probabilities": ("leaf.weights", "w + 1 for w in leaf.weights"),
    "prediction.mix": ("exact(w) * exact(p)", "exact(p) / len(weights)"),
    "prediction.probabilities": ("paths(tree, query)", "paths(tree, query)[:1]"),
    "prediction.likeliest": ("return next(", "return max("),
    "routing.Rule.route": ("in self.surrogates:", "in self.surrogates[::-1]:"),
    "routing.heaviest": ("max(weights)", "min(weights)"),
    "routing.shares": ("proportions(known_weights)", "proportions(1 for _ in known_weights)"),
    "routing.bounded": ("floor(s * FINEST_SHARE)", "floor(s * FINEST_SHARE / 2)"),
    "routing.partition": ("row.weight * share", "share"),
    "sample.Sample.of": ("table.weights", "table.weights[::-1]"),
    "sample.Sample.holding": ("tuple(rows)", "tuple(rows)[:20]"),
    "sample.Sample.knowing": ("is not None", "not in (None, 0)"),
    "sample.Sample.weight": ("row.weight for", "1 for"),
    "sample.Sample.class_weights": ("row.weight for", "1 for"),
    "search.unit": ("min(", "max("),
    "search.admissible": (">= 2", ">= 1"),
    "search.candidates": ("range(len(", "range(1, len("),
    "search.tied_best": (" - TOLERANCE", ""),
    "search.best_splits": (" if c.admissible", ""),
    "search.best_split": ("next(iter(", "next(reversed("),
    "thresholds.Cut.branch": ("<= self", "< self"),
    "thresholds.ByValue.branch": ("return None", "return 0"),
    "thresholds.midpoints": ("(low + high) / 2", "(2 * low + high) / 3"),
    "thresholds.by_value": ("in declared", "in sorted(declared)"),
    "thresholds.splits": ("size > 1", "size > 2"),
    "thresholds.divide": ("]) == b", "]) in (b, None)"),
    "missing._unfilled": ("(None,) * len", "(Fraction(0),) * len"),
    "missing.deletion.delete": ("entry[0]]", "entry[0][1:]]"),
    "missing.filling.mode": ("max(totals", "min(totals"),
    "missing.filling.mean": ("/ total(weights)", "/ len(weights)"),
    "missing.filling.median": ("(low + high) / 2", "low"),
    "missing.filling.fill_value": ("attribute.values.index(row.values[j])", "row.values[j]"),
    "missing.filling.fill": ("if is_gap(value)", "if not value"),
    "missing.filling.impute": ("fill(row, fills)", "row"),
    "missing.surrogates.agreement": ("max(to_children)", "sum(to_children)"),
    "missing.surrogates.stand_in": ("map(heaviest, sent)", "map(heaviest, sent[::-1])"),
    "missing.surrogates.large_enough": ("2 * one_unit", "one_unit"),
    "missing.surrogates.imitations": ("splits(sample,", "splits(shared,"),
    "missing.surrogates.stand_ins": ("found[heaviest(", "found[0 * heaviest("),
    "missing.surrogates.ranked": ("> heaviest_weight", ">= heaviest_weight"),
    "missing.surrogates.with_surrogates": ("heaviest(weights))", "0)"),
}
SHARED_BREAKS = {
    "arithmetic._parse": ("10 ** max(power, 0)", "10 ** max(power - 1, 0)"),
    "table.is_gap": ("cell is None", "cell in (None, 0)"),
    "table.Attribute.continuous": ('== "continuous"', '!= "continuous"'),
    "thresholds.ByValue.size": ("len(self.values)", "len(self.values[:2])"),
    "tree.Node.weight": ("Fraction(0))", "Fraction(1))"),
    "tree.Tree.of": ("table.classes", "table.classes[::-1]"),
}
"""Parts of the data types and of reading numbers. Both engines use them, so the spec's own worked
figures must notice."""


def broken(name):
    """The function, and its code with the break."""
    function = pkgutil.resolve_name(f"reference_tree.{name}")
    function = getattr(function, "fget", None) or getattr(function, "__func__", function)
    old, new = (BREAKS | SHARED_BREAKS)[name]
    source = textwrap.dedent(inspect.getsource(function))
    before, found, after = source.rpartition(old)
    assert found, f"{name} no longer holds {old!r}"
    module = compile(f"from __future__ import annotations\n{before}{new}{after}", name, "exec")
    return function, next(code for code in module.co_consts if inspect.iscode(code))


class Watcher:
    """Stops the tests at the first wrong result."""

    red = None

    def pytest_runtest_makereport(self, item, call):
        if call.excinfo and call.excinfo.errisinstance(AssertionError):
            self.red = item.session.shouldstop = item.name


def red_test(name):
    function, function.__code__ = broken(name)
    function.__globals__.setdefault("Fraction", pkgutil.resolve_name("fractions.Fraction"))
    tests = ["test_engines.py"] if name in BREAKS else ["test_spec.py", "-k", "worked_figures"]
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    watcher = Watcher()
    pytest.main([str(TESTS / tests[0]), *tests[1:], "--tb=no", "-pno:cacheprovider"], [watcher])
    return name, watcher.red


def main(names):
    missed = 0
    # A worker that is forked while this process prints would wait for ever on the lock of stdout.
    with multiprocessing.get_context("spawn").Pool(maxtasksperchild=1) as pool:
        for name, red in pool.imap(red_test, names):
            print(f"{name}: {f'red in {red}' if red else 'NOT NOTICED'}", flush=True)
            missed += not red
    print(f"{len(names) - missed} of {len(names)} breaks turned a test red")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or [*BREAKS, *SHARED_BREAKS]))
