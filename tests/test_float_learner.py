"""The float learner is right, and each of its faulty versions is really wrong."""

import json
import math
import subprocess
import sys
from functools import cache
from itertools import islice
from pathlib import Path

import pytest

import learners
from learners import FAULTS, PROFILES, make
from learners.witnesses import NEIGHBOURS, STORED, column, random_requests, request, right_replies

pytestmark = pytest.mark.proof

FRUIT = column(range(120, 220, 10), ["pear"] * 4 + ["apple"] * 6)
MOST_TIED_TREES = 40


def same(first, second):
    """Equal as JSON, but for rounding."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(same(first[k], second[k]) for k in first)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(same, first, second))
    if isinstance(first, int | float) and isinstance(second, int | float):
        return math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-12)
    return first == second


def counted(groups, queries, **options):
    """A request from (values, weight of class a, weight of class b) triples."""
    rows = [values for values, _, _ in groups for _ in "ab"]
    weights = [weight for _, *pair in groups for weight in pair]
    return request(rows, "ab" * len(groups), queries, weights, **options)


@pytest.mark.parametrize("profile", PROFILES)
def test_fruit_is_cut_at_155(profile):
    reply = make(profile=profile).handle(FRUIT | {"queries": [[155], [156]]})
    root = reply["nodes"][0]
    assert root["threshold"] == 155
    assert same(root["gain"], 1 - 0.4**2 - 0.6**2)  # both sides are pure
    assert reply["probabilities"] == [[0, 1], [1, 0]]
    assert reply["labels"] == ["pear", "apple"]


def test_entropy_is_in_bits():
    reply = make().handle(FRUIT | {"options": {"criterion": "entropy"}})
    assert same(reply["nodes"][0]["gain"], -0.4 * math.log2(0.4) - 0.6 * math.log2(0.6))


def test_rho_changes_the_winner():
    # x0 gains 1/2 on a quarter of the weight: 1/8. x1 gains 1/2 - 5/8 * 8/25 = 3/10 on all.
    groups = [([0, 0], 1, 0), ([1, 0], 0, 1), ([None, 0], 3, 0), ([None, 1], 0, 3)]
    root = make().handle(counted(groups, []))["nodes"][0]
    assert same([root["attribute"], root["gain"]], ["x1", 3 / 10])


def test_student_with_no_year_is_shared_two_to_one():
    groups = [([2], 54, 6), ([3], 12, 18), ([None], 1, 0)]
    _, low, high = make().handle(counted(groups, []))["nodes"]
    assert same([low["weights"], high["weights"]], [[54 + 2 / 3, 6], [12 + 1 / 3, 18]])


def test_query_with_no_year_follows_both_branches():
    reply = make().handle(counted([([2], 54, 6), ([3], 12, 18)], [[None]]))
    assert same(reply["probabilities"][0][0], 2 / 3 * 0.9 + 1 / 3 * 0.4)


def test_query_goes_on_below_its_gap():
    groups = [([0, 0], 53, 2), ([0, 1], 1, 4), ([1, 0], 12, 18)]
    reply = make().handle(counted(groups, [[None, 1]]))
    assert same(reply["probabilities"][0][0], 2 / 3 * 1 / 5 + 1 / 3 * 12 / 30)


def test_colour_stands_in_for_weight():
    rows = [[weight, "green" if weight < 150 else "red"] for weight in range(120, 220, 10)]
    queries = [[None, "green"], [None, "red"], [None, "blue"], [None, None]]
    reply = make(profile="article-surrogate").handle(request(rows, FRUIT["labels"], queries))
    # Colour agrees on nine fruits, more than the six of the heaviest branch.
    surrogate = {"attribute": "x1", "values": [["green"], ["red"]], "to": [0, 1]}
    assert reply["nodes"][0]["surrogates"] == [surrogate]
    assert reply["nodes"][0]["missing_to"] == 1
    assert reply["labels"] == ["pear", "apple", "apple", "apple"]


@pytest.mark.parametrize(
    ("profile", "fills", "root"),
    [
        ("article-delete", None, [2, 2]),
        ("article-mean", [(1 + 2 + 2 * 9) / 4, "red"], [2, 3]),
        ("article-median", [(2 + 9) / 2, "red"], [2, 3]),
    ],
)
def test_gaps_are_deleted_or_filled(profile, fills, root):
    rows = [[1, "red"], [2, "red"], [9, "green"], [None, None]]
    reply = make(profile=profile).handle(request(rows, "aabb", [], [1, 1, 2, 1]))
    assert (reply.get("fills"), reply["nodes"][0]["weights"]) == (fills, root)


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize(
    "pair", [NEIGHBOURS, [1e308, 1.7e308], [-1.7e308, -1e308], [-1e308, 1e308], [5e-324, 1e-323]]
)
def test_extreme_values_are_separated(profile, pair):
    assert make(profile=profile).handle(column(pair, "ab"))["probabilities"] == [[1, 0], [0, 1]]


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("weights", [[1e20, 1], [1e-300, 1e-300], [1e300, 1e300]])
def test_extreme_weights_are_separated(criterion, weights):
    reply = make().handle(column([1, 2], "ab", weights=weights, criterion=criterion))
    assert reply["probabilities"] == [[1, 0], [0, 1]]


def test_ties_are_broken_as_asked():
    message = request([[0] * 9, [1] * 9], "ab", [[None] * 9])
    first, last = (make(ties=ties).handle(message) for ties in ("first", "last"))
    assert (first["nodes"][0]["attribute"], first["labels"]) == ("x0", ["a"])
    assert (last["nodes"][0]["attribute"], last["labels"]) == ("x8", ["b"])


def test_random_ties_vary_with_the_table_and_the_query():
    learner = make(ties="random")
    tables = [request([[0] * 9, [high] * 9], "ab", []) for high in range(1, 20)]
    assert len({learner.handle(table)["nodes"][0]["attribute"] for table in tables}) > 2
    labels = learner.handle(request([[0], [0]], "ab", [[at] for at in range(20)] * 2))["labels"]
    assert set(labels) == {"a", "b"}
    assert labels[:20] == labels[20:]


@pytest.mark.parametrize("profile", PROFILES)
def test_earlier_requests_do_not_matter(profile):
    learner = make(profile=profile, ties="random")
    for message in random_requests()[:20]:
        reply = learner.handle(message)
        assert "error" not in reply
        assert reply == make(profile=profile, ties="random").handle(message)


@pytest.mark.parametrize(
    ("visibility", "keys"),
    [
        ("tree", {"labels", "probabilities", "nodes", "fills"}),
        ("probabilities", {"labels", "probabilities"}),
        ("labels", {"labels"}),
    ],
)
def test_process_shows_what_it_declares(visibility, keys, tmp_path):
    script = Path(learners.__file__).with_name("serve.py")
    command = [sys.executable, script, "--profile", "article-mean", "--visibility", visibility]
    lines = "\n".join(map(json.dumps, [{"op": "hello", "protocol": 1}, {"op": "fit"}, FRUIT]))
    done = subprocess.run(
        command, input=lines, cwd=tmp_path, capture_output=True, text=True, check=True
    )
    hello, broken, reply = map(json.loads, done.stdout.splitlines())
    assert hello["profile"] == "article-mean"
    assert ("tree" in hello["supports"]) == ("nodes" in keys)
    assert ("probabilities" in hello["supports"]) == ("probabilities" in keys)
    assert (set(broken), set(reply)) == ({"error"}, keys)


def test_faults_cover_every_clause_and_profile():
    counts = {"C": 7, "M": 6, "S": 5, "F": 5, "D": 13}
    clauses = {f"{letter}{at + 1}" for letter, count in counts.items() for at in range(count)}
    assert {fault.clause for fault in FAULTS.values()} == clauses
    assert {fault.profile for fault in FAULTS.values()} == set(PROFILES)
    assert set(STORED) <= set(FAULTS)


@cache
def right_reply(profile, text):
    return make(profile=profile).handle(json.loads(text))


def explains(right, reply, message, shows_in):
    if shows_in == "labels":
        chosen = [message["classes"].index(label) for label in reply["labels"]]
        return all(same(p[at], max(p)) for at, p in zip(chosen, right["probabilities"]))
    keys = ["nodes", "fills"] if shows_in == "tree" else ["probabilities"]
    return all(same(right.get(key), reply.get(key)) for key in keys)


def is_wrong(fault, reply, message):
    """No choice among tied splits or tied classes explains the reply."""
    if explains(right_reply(fault.profile, json.dumps(message)), reply, message, fault.shows_in):
        return False
    rights = list(islice(right_replies(fault.profile, message), MOST_TIED_TREES))
    assert not any("error" in right for right in rights)
    explained = any(explains(right, reply, message, fault.shows_in) for right in rights)
    return len(rights) < MOST_TIED_TREES and not explained


@pytest.mark.parametrize("name", FAULTS)
def test_fault_is_wrong_under_any_tie_breaking(name):
    learner, messages = make(name), STORED.get(name) or random_requests()
    assert any(is_wrong(FAULTS[name], learner.handle(message), message) for message in messages)


@pytest.mark.parametrize(
    "name", [name for name in FAULTS if FAULTS[name].shows_in != "probabilities"]
)
def test_fault_shows_nowhere_else(name):
    fault, learner = FAULTS[name], make(name)
    unchanged = ["probabilities", "labels" if fault.shows_in == "tree" else "nodes"]
    for message in STORED.get(name, []) + random_requests()[:25]:
        reply, right = learner.handle(message), right_reply(fault.profile, json.dumps(message))
        assert all(same(reply[key], right[key]) for key in unchanged)
