"""The reference's CPU time beside its peers', in one run, with default options.

python tests/benchmarks/speed.py [peers] [large] [extremes]

Needs scikit-learn. `peers` adds c50py and ml-cart, `large` 100,000 rows, `extremes` odd shapes.
"""

import json
import random
import resource
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import numpy
from sklearn.tree import DecisionTreeClassifier
from tree_conformance.auditing import request_for
from tree_conformance.targets import Target

import reference_tree as rt
from tree_conformance.dialects.profile import read_profile
from tree_conformance.judge import judge

# By default c50py stops early and prunes. These settings make it grow a tree as the article does.
FULL_C50 = dict.fromkeys(
    ["pruning", "mdl_penalty", "gain_ratio_avg_gain", "numeric_min_split"], False
) | {"min_samples_leaf": 1}
ML_CART = """
const { DecisionTreeClassifier } = require("ml-cart");
const [rows, labels] = JSON.parse(require("fs").readFileSync(0, "utf8"));
const start = process.cpuUsage();
new DecisionTreeClassifier().train(rows, labels);
console.log(process.cpuUsage(start).user / 1e6);
"""


def benchmark_table(count, gap_rate):
    """Ten normal columns to three decimals, and three noisy classes set by three of them."""
    rng, rows, labels = random.Random(1), [], []
    for _ in range(count):
        row = [round(rng.gauss(0, 1), 3) for _ in range(10)]
        level = row[0] + row[1] * row[2] + rng.gauss(0, 0.5)
        labels.append(("low", "mid", "high")[(level >= -0.5) + (level >= 0.5)])
        rows.append([None if rng.random() < gap_rate else value for value in row])
    return rows, labels


def timed(work, repeats=3):
    """The least CPU time of a few runs, and the result."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def timed_fit(table, repeats=3, **options):
    # A fresh copy each time, so that sorting the columns is always counted.
    return timed(lambda: rt.fit(replace(table), **options), repeats)


def show(work, seconds, other, of):
    print(f"  {work}: {seconds:.2f} s, {seconds / other:.2f} x {of}", flush=True)


def audit_time(table):
    request = request_for(table, {}, gaps=True)
    with Target.named("scikit-learn") as target:
        reply, profile = target.ask(request), read_profile(target.hello().profile)
    seconds, judgement = timed(lambda: judge(request, reply, profile))
    assert judgement.passed, judgement
    return seconds


def other_peers(rows, labels, ours):
    from c50py import C5Classifier

    matrix = numpy.array(rows, dtype=float)
    for name, settings in (("its defaults", {}), ("a full tree", FULL_C50)):
        seconds, model = timed(partial(C5Classifier(**settings).fit, matrix, labels), 1)
        nodes = [model.tree_]
        for node in nodes:
            nodes += node.children.values()
        show(f"c50py, {name}, {len(nodes):,} nodes", seconds, ours, "our fit")
    if not numpy.isnan(matrix).any():
        data = json.dumps([rows, [sorted(set(labels)).index(label) for label in labels]])
        try:
            seconds = subprocess.check_output(
                ["node", "-e", ML_CART], input=data.encode(), timeout=120
            )
            show("ml-cart", float(seconds), ours, "our fit")
        except subprocess.TimeoutExpired:
            show("ml-cart, stopped unfinished", 120, ours, "our fit")


def large_fit(gap_rate):
    seconds, tree = timed_fit(rt.to_table(*benchmark_table(100_000, gap_rate)), 1)
    return seconds, len(tree.nodes), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10


def standard(gap_rate, parts):
    rows, labels = benchmark_table(10_000, gap_rate)
    table, matrix = rt.to_table(rows, labels), numpy.array(rows, dtype=float)
    peer, _ = timed(lambda: DecisionTreeClassifier(random_state=0).fit(matrix, labels))
    ours, tree = timed_fit(table)
    print(f"10,000 x 10 with {gap_rate:.0%} gaps, {len(tree.nodes):,} nodes")
    show("fit", ours, peer, "scikit-learn")
    show("entropy", timed_fit(table, criterion="entropy")[0], ours, "our fit")
    show("surrogates", timed_fit(table, missing="surrogate")[0], ours, "our fit")
    show("predict", timed(lambda: rt.predict(tree, table))[0], ours, "our fit")
    show("audit of scikit-learn's tree", audit_time(table), ours, "our fit")
    if "peers" in parts:
        other_peers(rows, labels, ours)
    if "large" in parts:
        with ProcessPoolExecutor(1) as worker:
            seconds, nodes, memory = worker.submit(large_fit, gap_rate).result()
        show(f"100,000 rows, {nodes:,} nodes, {memory:.0f} MiB", seconds, ours, "10,000")


def extremes():
    rng = random.Random(1)

    def noise(count, width):
        return [[round(rng.random(), 3) for _ in range(width)] for _ in range(count)]

    def classes(count, among):
        return [rng.randrange(among) for _ in range(count)]

    codes = [[f"v{rng.randrange(5000)}", x] for (x,) in noise(20_000, 1)]
    tables = {
        "a chain of 1,500 levels": ([[n] for n in range(1501)], [n % 2 for n in range(1501)]),
        "1,000 x 1,000": (noise(1000, 1000), classes(1000, 2)),
        "3,000 x 3 with 1,000 classes": (noise(3000, 3), classes(3000, 1000)),
        "20,000 rows with 5,000 discrete values": (codes, classes(20_000, 2)),
        "1,000 x 10 with 90% gaps": benchmark_table(1000, 0.9),
        "2,000 x 10 with weights from 1e-12 to 1e12": (
            *benchmark_table(2000, 0),
            [10 ** rng.uniform(-12, 12) for _ in range(2000)],
        ),
    }
    for name, data in tables.items():
        seconds, tree = timed_fit(rt.to_table(*data), 1)
        print(f"{name}: {seconds:.2f} s, {len(tree.nodes):,} nodes", flush=True)


if __name__ == "__main__":
    if sys.argv[1:] != ["extremes"]:
        for rate in (0, 0.1):
            standard(rate, sys.argv[1:])
    if "extremes" in sys.argv[1:]:
        extremes()
