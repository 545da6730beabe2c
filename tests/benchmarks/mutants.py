"""One-token bugs in a real library as it ships: how many its own tests catch, and how many we do.

python tests/benchmarks/mutants.py SUBJECT [--seed N] [--count N] [--only METHOD...] [--keep DIR]

A mutant counts if it is silent: on thirty ordinary tables it raises nothing, and changes an answer.
Those tables share nothing with the judge's. The list is drafted once, from the library
before any mutant.
"""

import argparse
import ast
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tokenize
from collections import Counter
from pathlib import Path
from random import Random
from typing import NamedTuple


class Subject(NamedTuple):
    requirement: str
    file: str
    functions: str
    """Those that grow, prune or predict under the default settings."""
    learner: str
    """A module that defines `Tree`."""
    target: str = "learner:Tree"
    profile: str = "any"
    standing_bug: tuple[str, str] = ("", "")
    """A text of the file, and what replaces it before the list is drafted."""


SUBJECTS = {
    "c50py-classifier": Subject(
        "c50py==0.5.2",
        "src/c50py/tree.py",
        "_entropy _split_info _gain_ratio _subset_masks _coeff_from_cf _add_errs fit predict"
        " predict_proba _predict_instance _predict_proba_instance _build_tree _create_leaf"
        " _class_distribution _class_distribution_vector _best_split _leaf_errors _route"
        " _errs_with_class _estimate_errs _prune_raise _prune_global",
        "from c50py import C5Classifier\n"
        "class Tree(C5Classifier):\n"
        "    supports = 'missing discrete weights max_depth no-depth-0'\n",
    ),
    "c50py-tree": Subject(
        "c50py==0.5.2",
        "src/c50py/tree.py",
        "_entropy _split_info _gain_ratio _subset_masks fit predict predict_proba _predict_instance"
        " _predict_proba_instance _build_tree _create_leaf _class_distribution"
        " _class_distribution_vector _best_split",
        "from functools import partial\n"
        "from c50py import C5Classifier\n"
        "Tree = partial(C5Classifier, pruning=False, mdl_penalty=False, gain_ratio_avg_gain=False,"
        " numeric_min_split=False, min_samples_split=0, min_samples_leaf=1)\n",
        target="c50py",
        profile="c50py",
        standing_bug=("w_right[miss_in_right] *= pr", "w_right[miss_in_right] *= pl"),
    ),
    "c50py-regressor": Subject(
        "c50py==0.5.2",
        "src/c50py/regressor.py",
        "_isnan_scalar _safe_div _wmean _wsse _norm_ppf n_leaves fit predict _build_tree"
        " _best_split _prune _sum_leaf_sse _global_merge _predict_instance",
        "from c50py import C5Regressor\n"
        "class Tree(C5Regressor):\n"
        "    supports = 'missing discrete weights'\n",
    ),
}
SWAPS = {"<": "<=", ">": ">=", "==": "!=", "+": "-", "*": "/", "+=": "-=", "and": "or"}
SWAPS |= {"min": "max", "argmin": "argmax", "True": "False", "0": "1", "0.0": "1.0"}
SWAPS |= {new: old for old, new in SWAPS.items()} | {"2": "3", "0.5": "1.5"}
ORDINARY = """
import json, numpy as np
from learner import Tree
answers = []
for seed in range(30):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows := rng.integers(40, 300), 4)).round(seed % 3 + 1)
    kind = rng.integers(0, 5, rows)
    y = X[:, 0] + X[:, 1] * X[:, 2] + kind % 2 + rng.normal(size=rows) / 2
    X[rng.random(X.shape) < 0.15 * (seed % 2)] = np.nan
    if seed % 3 == 0:
        X = np.column_stack([X.astype(object), np.array(list("pqrst"), object)[kind]])
    model, train = Tree(), slice(rows * 2 // 3)
    classifies = hasattr(model, "predict_proba")
    y = np.digitize(y, [-0.5, 0.5, 1.5][: 1 + seed % 4]) if classifies else y
    weights = rng.choice([0.5, 1, 3], rows)[train] if seed % 5 == 0 else None
    model.fit(X[train], y[train], sample_weight=weights)
    asks = [model.predict, model.predict_proba] if classifies else [model.predict]
    answers += [np.round(ask(X), 6).tolist() for ask in asks]
print(json.dumps(answers))
"""
METHODS = ("own-tests", "by-rule", "recording")
# Only the verdict is wanted, so this stops at the first table that fails.
FIRST_FAILURE = f"""
import sys
sys.path.append({str(Path(__file__).parent.parent)!r})
from judging import Session, Target, all_checks, fails, read_known_failures, read_profile
with Target.named(sys.argv[1], timeout=10) as target:
    session = Session(target, read_profile(sys.argv[2]))
    sys.exit(fails(session, all_checks(), known=read_known_failures("known.json")))
"""


class Checkout:
    """The library's source distribution, with its tests."""

    def __init__(self, subject, folder):
        if not any(folder.glob("*.tar.gz")):
            fetch = ["download", "-q", "--no-deps", "--no-binary", ":all:", subject.requirement]
            subprocess.run([sys.executable, "-m", "pip", *fetch, "-d", folder], check=True)
        (archive,) = folder.glob("*.tar.gz")
        shutil.unpack_archive(archive, folder)
        self.root = folder / archive.name.removesuffix(".tar.gz")
        self.path = self.root / subject.file
        self.source = self.path.read_text("utf-8").replace(*subject.standing_bug)
        self.path.write_text(self.source, "utf-8")
        (self.root / "learner.py").write_text(subject.learner)

    def python(self, *arguments, timeout=600):
        """A hang counts as a failure."""
        paths = os.pathsep.join([str(self.root / "src"), os.environ.get("PYTHONPATH", "")])
        env = os.environ | {"PYTHONPATH": paths, "PYTHONDONTWRITEBYTECODE": "1"}
        how = {"cwd": self.root, "env": env, "capture_output": True, "text": True}
        try:
            return subprocess.run([sys.executable, *arguments], timeout=timeout, **how)
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(arguments, 1, "")

    def own_tests(self):
        """Pytest's arguments, without the tests that fail on the unchanged library here."""
        said = self.python("-m", "pytest", "-q", "-rf").stdout
        failing = [line.split()[1] for line in said.splitlines() if line.startswith("FAILED")]
        return ["-m", "pytest", "-qx", *(f"--deselect={name}" for name in failing)]


def mutants(source, functions, seed):
    """Each with its line, in a seeded order."""
    named = (n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.FunctionDef))
    spans = [range(n.body[0].lineno, n.end_lineno + 1) for n in named if n.name in functions]
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    found = [t for t in tokens if t.string in SWAPS and any(t.start[0] in s for s in spans)]
    for token in Random(seed).sample(found, len(found)):
        lines, (number, start) = source.splitlines(keepends=True), token.start
        line = lines[number - 1]
        lines[number - 1] = line[:start] + SWAPS[token.string] + line[token.end[1] :]
        yield f"{number}:{start} {lines[number - 1].strip()}", "".join(lines)


def silent_mutants(checkout, subject, seed, memory):
    """`memory` is a file that spares telling the same mutants twice."""
    told = json.loads(memory.read_text()) if memory.exists() else {}
    usual = checkout.python("-c", ORDINARY).stdout
    for name, source in mutants(checkout.source, subject.functions.split(), seed):
        checkout.path.write_text(source, "utf-8")
        if name not in told:
            done = checkout.python("-c", ORDINARY, timeout=60)
            told[name] = not done.returncode and done.stdout != usual
            memory.write_text(json.dumps(told))
        if told[name]:
            yield name


def measure(args, folder):
    subject, commands = SUBJECTS[args.subject], {}
    checkout = Checkout(subject, folder)
    run = ["-m", "tree_conformance", "run", subject.target, "--profile", subject.profile]
    run += ["--timeout", "10"]
    if not (checkout.root / "known.json").exists():
        checkout.python(*run, "--no-known-failures", "--write-known-failures", "known.json")
    print(f"the list takes {(checkout.root / 'known.json').stat().st_size:,} bytes")
    for method in args.only:
        replay = [*run, "--known-failures", "known.json", "--only", "known/recording"]
        by_rule = ["-c", FIRST_FAILURE, subject.target, subject.profile]
        commands[method] = {"by-rule": by_rule, "recording": replay}.get(method)
        commands[method] = commands[method] or checkout.own_tests()
        assert not checkout.python(*commands[method]).returncode, f"{method} fails as it ships"
    caught = Counter()
    silent = silent_mutants(checkout, subject, args.seed, folder / f"{args.subject}.json")
    for _, name in zip(range(args.count), silent):
        red = [m for m, command in commands.items() if checkout.python(*command).returncode == 1]
        caught.update(["mutants", *red, *{"by rule or recording" for m in red if m != "own-tests"}])
        print(f"{name[:90]:<90} {' '.join(red) or 'MISSED'}", flush=True)
    print(dict(caught))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subject", choices=SUBJECTS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=24)
    parser.add_argument("--only", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--keep", type=Path, help="work here, and reuse what an earlier run left")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (where := given.keep or Path(scratch)).mkdir(exist_ok=True)
        measure(given, where.resolve())
