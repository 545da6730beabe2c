"""The fast engine gives the literal learner's model file and answers.

`python tests/benchmarks/breaks.py` shows that these tests can fail.
"""

import random
from fractions import Fraction

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from reference_tree import Attribute, InputError, build_table, fit, predict, to_table
from reference_tree.files.model import model_text
from reference_tree.impurity import CRITERIA
from reference_tree.missing import METHODS

HAIR = Fraction(1, 10**30)
VALUES = {
    "repeats": [0, 1, 2, 3],
    "huge": ["-1e400", "-1e308", "1e-400", 0, "1e308", "1.0000000000000000000001e308"],
    "close": [1 + n * HAIR for n in range(5)],
}
WEIGHTS = {
    "ties": [1],
    "near-ties": [1, 1 + HAIR / 10, 1 + HAIR * 100, *(1 + Fraction(1, 10**n) for n in (6, 12, 17))],
    "hairs": [1, 1 - HAIR, 1 + HAIR, HAIR, 2 * HAIR, 1 - 2 * HAIR],
    "extreme": ["1e-12", 1, "1e12", "3e-12", "2e12"],
    "beyond-floats": ["1e-400", "1e-160", 1, "1e160", "1e400"],
    "thirds": ["1/3", "2/3", "0.1", "0.7"],
}
ATTRIBUTES = [Attribute("x"), Attribute("z", "discrete", ("q", "s", "p", "r")), Attribute("y")]
SEEDED = {"derandomize": True, "database": None, "deadline": None, "phases": [Phase.generate]}


def outcome(table, engine, options):
    try:
        tree = fit(table, engine=engine, **options)
    except InputError as error:
        return None, str(error)
    return tree, (model_text(tree), tree.left_out)


def assert_same(table, **options):
    (tree, fast), (_, literal) = (outcome(table, engine, options) for engine in ("fast", "literal"))
    assert fast == literal
    if tree is None:
        return
    # Rows with a cell blanked, and rows that lie on each threshold.
    queries = [(*row[:j], None, *row[j + 1 :]) for row in table.rows[:6] for j in range(len(row))]
    for split in (node.rule.split for node in tree.nodes[:9] if node.rule):
        j, row = split.attribute, table.rows[0]
        queries.append((*row[:j], getattr(split, "threshold", "s"), *row[j + 1 :]))
    asked = build_table(table.attributes, queries, ["any"] * len(queries))
    for quick, exact in zip(predict(tree, asked), predict(tree, asked, engine="literal")):
        assert quick.probabilities == pytest.approx(exact.probabilities, abs=1e-14)
        best, second = sorted([0, *exact.probabilities])[:-3:-1]
        assert quick.label == exact.label or 0 <= best - second < 2e-12
        assert quick.label == exact.label or set(table.weights) != {1}


def noisy_table(seed, rows, columns, classes, gaps):
    """Columns that follow one trend, so that they can stand in for each other."""
    rng = random.Random(seed)
    trends = [rng.random() for _ in range(rows)]

    def cell(trend, j):
        level = int(4 * (trend if rng.random() < 0.7 else rng.random()))
        return None if rng.random() < gaps else "qspr"[level] if j % 3 == 1 else level * (-1) ** j

    attributes = [
        Attribute(f"x{j}", "discrete", tuple("qspr")) if j % 3 == 1 else Attribute(f"x{j}")
        for j in range(columns)
    ]
    labels = [int(classes * (t if rng.random() < 0.5 else rng.random())) for t in trends]
    return build_table(attributes, [[cell(t, j) for j in range(columns)] for t in trends], labels)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("missing", METHODS)
@pytest.mark.parametrize(("columns", "classes"), [(3, 2), (4, 9), (8, 3)])
def test_on_tables_with_gaps(missing, criterion, columns, classes):
    table = noisy_table(f"{missing} {criterion}", 26, columns, classes, gaps=0.6 / columns)
    assert_same(table, criterion=criterion, missing=missing)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("missing", METHODS)
@settings(max_examples=50, **SEEDED)
@given(data=st.data())
def test_on_ties_near_ties_extreme_weights_and_huge_values(missing, criterion, data):
    values, weights = (data.draw(st.sampled_from(list(of.values()))) for of in (VALUES, WEIGHTS))
    cell = st.sampled_from([*values, None])
    row = st.tuples(cell, st.sampled_from(["p", "q", "r", None]), cell)
    entry = st.tuples(row, st.sampled_from("abc"), st.sampled_from(weights))
    rows, labels, amounts = zip(*data.draw(st.lists(entry, min_size=4, max_size=10)))
    assert_same(
        build_table(ATTRIBUTES, rows, labels, amounts),
        criterion=criterion,
        missing=missing,
        max_depth=data.draw(st.sampled_from([4, 1, 2])),
        min_leaf_weight=data.draw(st.sampled_from([None, 0, 1, 2, "1e-12"])),
    )


@pytest.mark.parametrize("seed", range(3))
def test_on_deep_trees_whose_shares_are_rounded(seed):
    rng = random.Random(seed)
    rows = [[rng.choice([None, *range(4)]) for _ in range(4)] for _ in range(60)]
    assert_same(to_table(rows, rng.choices("abc", k=60)))


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(
    ("values", "labels", "weights", "limit"),
    [
        # A branch too light to be found by subtraction.
        ([1, 2, 3], "aab", ["1e12", "1e12", "1e-12"], 0),
        # A share below 2^-128, which a heavy gap makes visible.
        ([1, 2, 3, None], "abba", [1, "1e20", "1e-45", "1e19"], 0),
        ([1, 2, None], "abb", [1 - HAIR, 1, 1], 1),
        ([1, 2, None], "abb", [1 - 2 * HAIR, 1, 1], 1),
        # Every cut gains the same.
        (range(20), range(20), None, None),
    ],
)
def test_at_the_edges(values, labels, weights, limit, criterion):
    table = build_table([Attribute("x")], [[v] for v in values], list(labels), weights)
    assert_same(table, criterion=criterion, min_leaf_weight=limit)
