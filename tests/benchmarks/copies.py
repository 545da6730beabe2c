"""Measuring `check_copy`, and recording the bundled converters. It needs all their libraries.

python tests/benchmarks/copies.py edits [COUNT]          single edits, beside 10,000 held-out rows
python tests/benchmarks/copies.py cost                   time and memory
python tests/benchmarks/copies.py record [SOURCE-VIA...] rewrites the bundled lists' recordings

An edited copy is the library's own model with one node changed in its saved form. To save time the
library predicts only the edited tree anew, and the model's answers are remembered.
"""

import json
import re
import sys
import time
import tracemalloc
from collections import Counter
from pathlib import Path

import lightgbm
import numpy as np
import xgboost
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

import tree_conformance
from tree_conformance import CopyDiffers, check_copy
from tree_conformance.checks.check import Sampling
from tree_conformance.copies.via.checks import copy_checks
from tree_conformance.copies.via.session import CopySession
from tree_conformance.copies.via.target import CopyTarget
from tree_conformance.known.drafting import draft
from tree_conformance.known.entries import KnownFailures
from tree_conformance.known.files import known_failures_text, read_known_failures
from tree_conformance.known.replays import with_replays
from tree_conformance.reports.text import text
from tree_conformance.running import run

KINDS = ("leaf", "small leaf", "threshold", "column", "gap", "children")
LISTS = Path(tree_conformance.__file__).parent / "known" / "copies"
RECORDED_BYTES = 25_000
"""About 40 tables. Each is fitted again in every run, and the digests guard the others."""


def table(positives):
    """20,000 rows to fit and 10,000 to hold out, with 2% gaps."""
    rows, labels = make_classification(
        30_000, 20, n_informative=10, weights=[1 - positives], flip_y=0.002, random_state=1
    )
    rows[np.random.default_rng(1).random(rows.shape) < 0.02] = np.nan
    return rows[:20_000], labels[:20_000], rows[20_000:]


def edit(kind, rng, leaves, thresholds, columns, children, flip_gap):
    """In place. `leaves` and `thresholds` pair a list of values with the positions that count."""
    (values, places), (cuts, splits) = leaves, thresholds
    leaf, split = rng.choice(places), rng.choice(splits)
    if kind in ("leaf", "small leaf"):
        values[leaf] = float(values[leaf]) * (1.1 if kind == "small leaf" else -1)
    elif kind == "threshold":
        cuts[split] = float(cuts[split]) + 0.05
    elif kind == "column":
        columns[split] = (int(columns[split]) + 1) % 20
    elif kind == "gap":
        flip_gap(split)
    else:
        left, right = children
        left[split], right[split] = right[split], left[split]


def edited_xgboost(model, kind, rng):
    saved = json.loads(model.get_booster().save_raw("json"))
    trees = saved["learner"]["gradient_booster"]["model"]["trees"]
    number = rng.choice([k for k, tree in enumerate(trees) if len(tree["parents"]) > 1])
    tree = trees[number]
    is_leaf = np.array(tree["left_children"]) < 0

    def flip_gap(split):
        tree["default_left"][split] ^= 1

    values, columns = tree["split_conditions"], tree["split_indices"]
    children = list(tree["left_children"]), list(tree["right_children"])
    parts = (values, np.flatnonzero(is_leaf)), (values, np.flatnonzero(~is_leaf))
    edit(kind, rng, *parts, columns, children, flip_gap)
    # Its predictor takes the right child to follow the left, so swapped children swap their fields.
    for a, b in zip(tree["left_children"][:], children[0]):
        for field in ("split_conditions", "split_indices", "default_left", "left_children"):
            tree[field][a], tree[field][b] = tree[field][b], tree[field][a]
        tree["right_children"][a], tree["right_children"][b] = (
            tree["right_children"][b],
            tree["right_children"][a],
        )
    booster = xgboost.Booster(model_file=bytearray(json.dumps(saved), "ascii"))
    own = {"iteration_range": (number, number + 1), "predict_type": "margin"}
    return (
        number,
        lambda rows: (
            booster.inplace_predict(rows, **own) - model.get_booster().inplace_predict(rows, **own)
        ),
    )


def edited_lightgbm(model, kind, rng):
    head, *blocks = re.sub(r"tree_sizes=.*\n", "", model.booster_.model_to_string()).split("Tree=")
    number = int(rng.integers(len(blocks) - 1))
    first, *lines = blocks[number].strip().splitlines()
    tree = {line.partition("=")[0]: line.partition("=")[2].split() for line in lines}

    def flip_gap(split):
        tree["decision_type"][split] = int(tree["decision_type"][split]) ^ 2

    parts = [(tree[name], range(len(tree[name]))) for name in ("leaf_value", "threshold")]
    children = tree["left_child"], tree["right_child"]
    edit(kind, rng, *parts, tree["split_feature"], children, flip_gap)
    lines = [f"{name}={' '.join(map(str, values))}" for name, values in tree.items()]
    blocks[number] = "\n".join([first, *lines, "\n\n"])
    booster = lightgbm.Booster(model_str="Tree=".join([head, *blocks]))
    own = {"start_iteration": number, "num_iteration": 1, "raw_score": True}
    return number, lambda rows: booster.predict(rows, **own) - model.booster_.predict(rows, **own)


def remembering(predict):
    known = {}

    def remembered(rows, **options):
        if (key := hash(rows.tobytes())) not in known:
            known[key] = predict(rows, **options)
        return known[key]

    return remembered


def shifted(model, change):
    """The model, with that change in its log-odds."""

    def predict(rows):
        own = model.predict_proba(rows)[:, 1].astype(float)
        odds = own * np.exp(change(rows))
        return odds / (odds + 1 - own)

    return predict


def verdict(model, predict):
    try:
        return check_copy(model, predict)
    except CopyDiffers as error:
        return error.comparison


def scattered(rows, rng):
    """A million rows of shuffled cells and many gaps, to tell if a missed edit does anything."""
    many = np.column_stack([rng.choice(column, 1_000_000) for column in rows.T])
    return np.where(rng.random(many.shape) < 0.2, np.nan, many)


def edits(count=30):
    rng = np.random.default_rng(0)
    for positives in (0.5, 0.01):
        rows, labels, held_out = table(positives)
        for model, edited in (
            (xgboost.XGBClassifier(n_estimators=500, learning_rate=0.1), edited_xgboost),
            (lightgbm.LGBMClassifier(n_estimators=500, verbose=-1), edited_lightgbm),
        ):
            model.predict_proba = remembering(model.fit(rows, labels).predict_proba)
            expected = model.predict_proba(held_out)[:, 1]
            print(f"{type(model).__name__}, {positives:.0%} positives, against itself:")
            print(check_copy(model, model.predict_proba))
            counts = Counter()
            for turn in range(int(count)):
                number, change = edited(model, KINDS[turn % len(KINDS)], rng)
                predict = shifted(model, change)
                found = verdict(model, predict).differences
                by_rows = bool((abs(predict(held_out) - expected) > 1e-5).any())
                trees = [re.findall(r"tree (\d+)", one.place or "") for one in found]
                counts["caught by check_copy"] += bool(found)
                counts["by held-out rows"] += by_rows
                counts["by those alone"] += by_rows and not found
                if not found:
                    moves = change(scattered(held_out, np.random.default_rng(0))).any()
                    counts["missed, and changes a score" if moves else "changes nothing"] += 1
                counts["tree named"] += any(str(number) in named for named in trees)
                counts["only others named"] += any(n and str(number) not in n for n in trees)
            print(f"of {count} edits:", ", ".join(f"{k}: {n}" for k, n in counts.items()))


class TimedForest(RandomForestClassifier):
    spent = 0.0

    def predict_proba(self, X):
        start = time.process_time()
        answers = super().predict_proba(X)
        self.spent += time.process_time() - start
        return answers


def measure(name, model, predict):
    """Memory is traced in a second run, since tracing slows the first."""
    model.spent, start = 0.0, time.process_time()
    comparison = verdict(model, predict)
    own, predicting = time.process_time() - start - model.spent, model.spent
    tracemalloc.start()
    verdict(model, predict)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"{name}: {comparison}")
    print(f"  own work {own:.1f} s, predictions {predicting:.1f} s, peak {peak / 1e6:.0f} MB")


def cost():
    """On 100 trees of 1,001 nodes on 30 columns."""
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(8000, 30))
    labels = rows[:, :5].sum(axis=1) + 2 * rng.normal(size=len(rows)) > 0
    rows[rng.random(rows.shape) < 0.05] = np.nan
    model = TimedForest(100, max_leaf_nodes=501, random_state=0).fit(rows, labels)
    measure("a faithful copy", model, model.predict_proba)
    measure("a gap read as 0", model, lambda rows: model.predict_proba(np.nan_to_num(rows)))


def record(*names):
    for path in [LISTS / f"{name}.json" for name in names] or sorted(LISTS.glob("*.json")):
        source, _, via = path.stem.rpartition("-")
        known = KnownFailures(read_known_failures(path).entries)
        with CopyTarget.via_converter(source, via) as target:
            session = CopySession(target)
            report = run(session, with_replays(copy_checks(source), known), Sampling(), known)
            if report.status:
                sys.exit(text(report))
            guarded = draft(session, report, RECORDED_BYTES).known
        path.write_text(known_failures_text(guarded), "utf-8")


if __name__ == "__main__":
    {"edits": edits, "cost": cost, "record": record}[sys.argv[1]](*sys.argv[2:])
