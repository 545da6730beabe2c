"""The fast sweep grows exactly the literal search's tree."""

import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reference_tree import Attribute, Options, build_table, search
from reference_tree.grow import grow

HAIR = Fraction(1, 10**30)
VALUES = {
    "repeats": [0, 1, 2, 3],
    "huge": ["-1e400", "-1e308", "1e-400", 0, "1e308", "1.0000000000000000000001e308"],
    "close": [1 + n * HAIR for n in range(5)],
}
WEIGHTS = {
    "ties": [1],
    "near-ties": [1, 1 + HAIR / 10, 1 + HAIR * 100, *(1 + Fraction(1, 10**n) for n in (6, 12, 17))],
    "extreme": ["1e-12", 1, "1e12", "3e-12", "2e12"],
    "beyond-floats": ["1e-400", "1e-160", 1, "1e160", "1e400"],
    "thirds": ["1/3", "2/3", "0.1", "0.7"],
}
ATTRIBUTES = [Attribute("x"), Attribute("z", "discrete"), Attribute("y")]


def assert_same_tree(table, options):
    assert grow(table, options) == grow(table, options, search=search.best_split)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("weights", WEIGHTS)
@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(data=st.data())
def test_on_ties_near_ties_extreme_weights_and_huge_values(weights, criterion, data):
    cell = st.sampled_from([*VALUES[data.draw(st.sampled_from(list(VALUES)))], None])
    row = st.tuples(cell, st.sampled_from(["p", "q", "r", None]), cell)
    entry = st.tuples(row, st.sampled_from("abc"), st.sampled_from(WEIGHTS[weights]))
    rows, labels, amounts = zip(*data.draw(st.lists(entry, min_size=4, max_size=10)))
    limit = data.draw(st.sampled_from([None, Fraction(0), Fraction(2), Fraction(1, 10**12)]))
    table = build_table(ATTRIBUTES, rows, labels, amounts)
    assert_same_tree(table, Options(criterion, max_depth=4, min_leaf_weight=limit))


@pytest.mark.parametrize("seed", range(4))
def test_on_deep_trees_whose_shares_are_rounded(seed):
    rng = random.Random(seed)
    rows = [[rng.choice([None, *range(4)]) for _ in range(4)] for _ in range(60)]
    table = build_table([Attribute(name) for name in "wxyz"], rows, rng.choices("abc", k=60))
    assert_same_tree(table, Options())


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_a_branch_too_light_for_subtraction_is_found(criterion):
    table = build_table([Attribute("x")], [[1], [2], [3]], "aab", ["1e12", "1e12", "1e-12"])
    tree = grow(table, Options(criterion, min_leaf_weight=Fraction(0)))
    assert tree.nodes[0].rule.split.threshold == Fraction(5, 2)
