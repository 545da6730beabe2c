"""Each dialect does what its page says, on the table that the page gives."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from tree_conformance.dialects.axes import AXES
from tree_conformance.dialects.problem import Problem, out_of_scope
from tree_conformance.dialects.routing import answer
from tree_conformance.reply import Reply
from tree_conformance.request import Request

from reference_tree import Attribute, InputError
from tree_conformance.dialects.profile import PROFILES, Profile, read_profile
from tree_conformance.judge import judge
from tree_conformance.judge.trees import Trees

PAGE = (Path(__file__).parent.parent / "spec" / "dialects.md").read_text("utf-8")
ROWS = re.findall(
    r"(?m)^\| `(\w+ .+?)` \| `(.+?)` \| ?(\d*) \| `(.+?)` \| (\S+) \| (\S+) \|$", PAGE
)
ARTICLE = PROFILES["article"]


def changes_of(text):
    pairs = (pair.split() for pair in text.split(", "))
    return {axis: json.loads(value) if value[0].isdigit() else value for axis, value in pairs}


def cells(text):
    return tuple(None if c == "?" else c if c.isalpha() else float(c) for c in text.split(","))


def request_of(rows, depth, query):
    parsed = [re.fullmatch(r"(.+):(\w)\*?(.*)", row).groups() for row in rows.split()]
    attributes = tuple(
        Attribute(f"x{j}", "discrete", tuple("pqr")) if isinstance(c, str) else Attribute(f"x{j}")
        for j, c in enumerate(cells(parsed[-1][0]))
    )
    return Request(
        attributes,
        tuple("abc"),
        tuple(cells(row) for row, _, _ in parsed),
        tuple(label for _, label, _ in parsed),
        tuple(float(weight or 1) for _, _, weight in parsed),
        {"max_depth": int(depth)} if depth else {},
        (cells(query),),
    )


def reply_under(request, profile):
    problem = Problem(request, profile)
    trees = Trees(problem)
    due = answer(problem, problem.queries[0], trees.root, trees.first_junction)
    return Reply((due.index(max(due)),), (tuple(due),))


def number(text):
    top, _, bottom = text.partition("/")
    return float(Fraction(top) / Fraction(bottom or 1))


@pytest.mark.parametrize("row", ROWS, ids=[row[0] for row in ROWS])
def test_a_table_tells_its_dialect_from_the_article_and_needs_every_row(row):
    change, *table, article, dialect = row
    request, profile = request_of(*table), read_profile(changes_of(change))
    reply = reply_under(request, profile)
    assert reply_under(request, ARTICLE).probabilities[0][0] == pytest.approx(number(article))
    assert reply.probabilities[0][0] == pytest.approx(number(dialect))
    assert judge(request, reply, ARTICLE).findings
    for dropped in range(len(request.rows)):
        smaller = request.with_rows([i for i in range(len(request.rows)) if i != dropped])
        if not out_of_scope(smaller, profile):
            assert not judge(smaller, reply_under(smaller, profile), ARTICLE).findings, dropped


def test_the_page_has_every_axis_and_value():
    shown = {pair for row in ROWS for pair in changes_of(row[0]).items()}
    others = {(a.name, value) for a in AXES.values() for value in list(a.values)[1:]}
    assert others - shown == {("zero_weight", "undefined")}
    for axis in AXES.values():
        (line,) = re.findall(rf"(?m)^\| `{axis.name}` \| {axis.clause} \|.*", PAGE)
        assert all(f"`{value}`" in line for value in axis.values if isinstance(value, str))


def test_a_profile_has_the_axes_with_the_articles_values_as_defaults():
    assert vars(Profile()) == {name: next(iter(axis.values)) for name, axis in AXES.items()}
    example = json.loads(re.search(r"```json\n(.*)", PAGE)[1])
    assert read_profile(example).to_json() == example


@pytest.mark.parametrize(
    ("declared", "says"),
    [
        ("cart", "no profile is named"),
        (None, "no profile is named"),
        ({"equalty": "high"}, "the nearest is equality"),
        ({"equality": "left"}, '"low", "high"'),
        ({"least_gap": -1}, "0 or more"),
        ({"max_depth": 2.5}, "0 or more"),
        ({"epsilon": True}, "0 or more"),
        ({"gap_score": "each-side"}, "go together"),
        ({"gap_query": "surrogate"}, "needs surrogates"),
    ],
)
def test_a_bad_profile_is_refused_with_its_cause(declared, says):
    with pytest.raises(InputError, match=says):
        read_profile(declared)


def test_a_node_within_epsilon_of_pure_may_be_a_leaf():
    # The split gains about 1e-7 x log2(1e7) bits, which is more than epsilon.
    request, leaf = request_of("1:a 2:b*1e-7", "", "2"), Reply((0,))
    rules = {"criterion": "entropy", "min_leaf_weight": 0}
    assert judge(request, leaf, read_profile(rules)).findings
    assert judge(request, leaf, read_profile(rules | {"epsilon": 1e-6})).passed
