"""Stop rules and pruning, on trees that are worked by hand."""

import json
import re
from itertools import pairwise, product
from pathlib import Path

import pytest

from judging import Request, estimated_errors, judge, load_rules, read_profile, read_reply
from reference_tree import Attribute

PAGE = (Path(__file__).parent.parent / "spec" / "beyond.md").read_text("utf-8")
EXAMPLES = re.findall(r"(?m)^\| `(\{.+?\})` \| `([^`]+)` \| `([a-c ]+)` \|$", PAGE)


def column(labels):
    rows = tuple((x,) for x in range(1, len(labels) + 1))
    return Request((Attribute("x"),), tuple("abc"), rows, tuple(labels), queries=rows)


def by_answers(leaves, profile):
    """The judgement of a learner that hides its tree, and answers by these leaves."""
    request = column("".join(leaves))
    shares = [[leaf.count(k) / len(leaf) for k in "abc"] for leaf in leaves for _ in leaf]
    reply = {"labels": ["abc"[row.index(max(row))] for row in shares], "probabilities": shares}
    return judge(request, read_reply(reply, request), read_profile(profile))


def by_tree(labels, tree, profile):
    """A tree is None for a leaf, or its threshold and its two subtrees."""
    request, queue, nodes = column(labels).with_queries([]), [tree], []
    for one in queue:
        split = one and {"threshold": one[0], "children": [len(queue), len(queue) + 1]}
        nodes.append({"attribute": "x", **split} if one else {})
        queue += one[1:] if one else []
    reply = read_reply({"labels": [], "nodes": nodes}, request)
    return judge(request, reply, read_profile(profile))


def every_parting(labels):
    for cuts in product((False, True), repeat=len(labels) - 1):
        ends = [0, *(at for at, cut in enumerate(cuts, start=1) if cut), len(labels)]
        yield [labels[low:high] for low, high in pairwise(ends)]


def answers_of(leaves):
    return [[leaf.count(k) / len(leaf) for k in "abc"] for leaf in leaves for _ in leaf]


@pytest.mark.parametrize(("profile", "rows", "leaves"), EXAMPLES, ids=[e[0] for e in EXAMPLES])
def test_an_example_is_the_only_right_answer(profile, rows, leaves):
    labels, profile = "".join(row[-1] for row in rows.split()), json.loads(profile)
    passed = [one for one in every_parting(labels) if by_answers(one, profile).passed]
    assert leaves.split() in passed
    assert all(answers_of(one) == answers_of(leaves.split()) for one in passed)


def test_the_page_has_examples_of_each_rule():
    named = {axis for profile, _, _ in EXAMPLES for axis in json.loads(profile)}
    assert named == {"min_split_weight", "min_gain", "max_leaves", "pruning", "leaf_cost"}


def test_the_pages_estimates():
    leaves = [(1, 0), (3, 1), (3, 0), (6, 2)]
    assert [round(estimated_errors(n, e, 0.25), 2) for n, e in leaves] == [0.75, 2.04, 1.11, 3.32]


STUMP, FULL = (3.5, None, None), (3.5, None, (4.5, None, (5.5, None, None)))
CHEAP, DEAR = ({"pruning": "impurity", "leaf_cost": cost} for cost in (0.11, 0.12))


@pytest.mark.parametrize(
    ("profile", "tree", "clause", "says"),
    [
        ({"min_split_weight": 4}, FULL, "T1", "counts 3 against a min_split_weight of 4"),
        ({"min_gain": 0.06}, FULL, "T2", "is 1/18, against min_gain 0.06"),
        ({"max_leaves": 3}, FULL, "T3", "has 4 leaves below it, with max_leaves 3"),
        ({"max_leaves": 3}, STUMP, "T3", "the tree has 2 of its 3 leaves"),
        # 3 x 0.72 against 4/3 + 0.72.
        (DEAR, FULL, "T4", "its leaves cost 54/25 where one leaf costs 154/75"),
        (CHEAP, STUMP, "T4", "costs less than the leaf's"),
    ],
)
def test_a_wrong_tree_is_told_under_its_rule(profile, tree, clause, says):
    finding = by_tree("aaabab", tree, profile).findings[0]
    assert (finding.clause, finding.node) == (clause, 0 if "below it" in says else 2)
    assert says in finding.message


def test_a_split_out_of_turn_names_both_nodes():
    (finding,) = by_tree("baaaccccb", (4.5, (1.5, None, None), None), {"max_leaves": 3}).findings
    assert (
        finding.message == "node 2 is a leaf with a split worth 8/45, but node 1 was split for 1/6"
    )


@pytest.mark.parametrize(
    ("profile", "clause", "checked"),
    [
        ({"min_split_weight": 4}, "T1", True),
        ({"min_gain": 0.06}, "T2", True),
        ({"max_leaves": 2}, "T3", True),
        (DEAR, "T4", True),
        ({"pruning": "errors-or-more", "leaf_cost": 0.26}, "T4", True),
        ({"pruning": "errors-or-more", "leaf_cost": 0.24}, "T4", False),
        ({"pruning": "any"}, "T4", False),
        (CHEAP | {"max_leaves": 3}, "T3", False),
    ],
)
def test_a_leaf_counts_as_checked_only_if_its_rule_decided(profile, clause, checked):
    for judgement in (by_tree("aaabab", STUMP, profile), by_answers(["aaa", "bab"], profile)):
        assert judgement.passed
        assert judgement.coverage.checked[clause] == checked
    assert by_tree("aaabab", STUMP, profile).coverage.free[clause] == (not checked)


def test_a_root_whose_split_pays_by_itself_is_never_excused():
    assert by_tree("aabb", None, {"pruning": "errors-or-more", "leaf_cost": 0.01}).findings


@pytest.mark.parametrize(
    ("profile", "passes"),
    [
        ({"min_split_weight": 201}, True),
        ({"min_gain": 0.6}, True),
        ({"max_leaves": 1}, True),
        ({"pruning": "impurity", "leaf_cost": 0.6}, True),
        ({"pruning": "impurity", "leaf_cost": 0.4}, False),
        *(({axis: "any"}, False) for axis in ("min_split_weight", "min_gain", "max_leaves")),
        ({"pruning": "any"}, False),
    ],
)
def test_law_4_yields_to_a_stated_rule_and_to_no_free_one(profile, passes):
    request = Request((Attribute("x"),), ("a", "b"), ((1,), (2,)) * 100, ("a", "b") * 100)
    reply = read_reply({"labels": [], "nodes": [{}]}, request)
    assert judge(request, reply, read_profile(profile)).passed == passes


def test_the_pages_own_cost_is_checked_exactly(tmp_path):
    (rules := tmp_path / "rules.py").write_text(re.search(r"(?s)```python\n(.*?)```", PAGE)[1])
    profile = read_profile({"pruning": "half-an-error"}, load_rules(rules))
    # A split of a a b saves an error for half of one.
    assert by_answers(["aa", "b"], profile).passed and by_answers(["aab"], profile).findings
