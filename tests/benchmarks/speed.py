"""The reference's CPU time beside its peers', in one run, with default options.

python tests/benchmarks/speed.py [peers] [sizes] [commands] [extremes]

Needs scikit-learn. With no argument it times 10,000 rows under several options, and then `sizes`,
which compares 10,000 rows with 100,000. `peers` adds c50py and ml-cart to the former, `commands`
times each command on tables of several shapes, and `extremes` the fit of odd shapes.
"""

import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy
from sklearn.tree import DecisionTreeClassifier

import reference_tree as rt
from reference_tree.fast.grow import grow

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
    return timed(lambda: rt.fit(table, **options), repeats)


def show(work, seconds, other, of):
    print(f"  {work}: {seconds:.2f} s, {seconds / other:.2f} x {of}", flush=True)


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


def counted_fit(table):
    """The tree, and how often a row came to a node that was then split."""
    visits = []

    def count(step):
        if step.node.rule:
            visits.append(len(step.rows.parts))

    return grow(table, rt.Options(), count), sum(visits)


def time_per_visit(count, gap_rate):
    """The mean of as many fits as make 100,000 rows: the least of them would favour the small."""
    rows, labels = benchmark_table(count, gap_rate)
    table, matrix = rt.to_table(rows, labels), numpy.array(rows, dtype=float)
    repeats, ours, peer = 100_000 // count, 0, 0
    for _ in range(repeats):
        peer += timed(lambda: DecisionTreeClassifier(random_state=0).fit(matrix, labels))[0]
        seconds, (tree, visits) = timed(lambda: counted_fit(table), 1)
        ours += seconds
    print(f"{count:,} x 10 with {gap_rate:.0%} gaps, {len(tree.nodes):,} nodes, {visits:,} visits")
    show("fit", ours / repeats, peer / repeats, "scikit-learn")
    return ours / repeats / visits


def sizes():
    for gap_rate in (0, 0.1):
        small, large = (time_per_visit(count, gap_rate) for count in (10_000, 100_000))
        each = f"{small * 1e6:.1f} and {large * 1e6:.1f} microseconds"
        print(f"A visit takes {each}: {large / small:.2f} x as long on the large table", flush=True)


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
    if "peers" in parts:
        other_peers(rows, labels, ours)


def command_time(line, folder):
    """The CPU time of a command, with that of the adapter that it starts."""
    package, *words = line.split()
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [sys.executable, "-m", package, *words], cwd=folder, check=True, capture_output=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def commands():
    named, labels = benchmark_table(10_000, 0.1)
    shapes = {
        "300 x 10 with 30% gaps": benchmark_table(300, 0.3),
        "10,000 x 10 with 30% gaps": benchmark_table(10_000, 0.3),
        "10,000 x 10 names with 10% gaps": (
            [[None if x is None else f"v{round(2 * x)}" for x in row] for row in named],
            labels,
        ),
    }
    lines = {
        "predict": "reference_tree predict m.json t.csv",
        "explain": "reference_tree explain t.csv",
        "explain an empty query": "reference_tree explain m.json --query",
        "show": "reference_tree show m.json -o m.svg",
        "audit": "tree_conformance audit t.csv reference",
    }
    for name, (rows, labels) in shapes.items():
        with tempfile.TemporaryDirectory() as folder:
            with open(Path(folder, "t.csv"), "w", newline="") as file:
                body = ([*row, label] for row, label in zip(rows, labels))
                csv.writer(file).writerows([[*"abcdefghij", "class"], *body])
            fit = command_time("reference_tree fit t.csv -o m.json", folder)
            print(f"{name}, from the command line: fit takes {fit:.2f} s")
            for work, line in lines.items():
                show(work, command_time(line, folder), fit, "fit")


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
    parts = sys.argv[1:]
    if not parts or "peers" in parts:
        for rate in (0, 0.1, 0.3):
            standard(rate, parts if rate < 0.3 else [])
    if not parts or "sizes" in parts:
        sizes()
    for part in (commands, extremes):
        if part.__name__ in parts:
            part()
