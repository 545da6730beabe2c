"""Each dialect does what its page says, on the table that the page gives."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

from judging import (
    ANY,
    AXES,
    AXIS_NAMES,
    PROFILES,
    Amount,
    Problem,
    Reply,
    Request,
    judge,
    out_of_scope,
    read_profile,
)
from reference_tree import Attribute, InputError
from tree_conformance.judge.routing.walking import Queries, Walk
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
    due = Walk(Queries(problem), trees.first_query_node).answers([0], trees.root)[0]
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
    freed = "".join(re.findall(r"(?m)^\| (`.+?`) \|", PAGE.partition("## Free decisions")[2]))
    without = set()
    for axis in AXES.values():
        heading = rf"(?m)^###+ .*`{axis.name}`[^(\n]*\({axis.clause}\).*\n"
        (section,) = re.findall(heading + r"((?:(?!#).*\n)*)", PAGE)
        named = [
            v for v in axis.values.values() if not (v.mistake or v.free or isinstance(v, Amount))
        ]
        assert all(f"`{value.name or 'null'}`" in section for value in named), axis.name
        assert ANY not in axis.values or f"`{axis.name}`" in freed
        others = (value for value in named if value != getattr(ARTICLE, axis.name))
        without |= {axis.name for value in others if (axis.name, value.name) not in shown}
    ratio = {"ratio_picks", "split_information", "side_limit", "cut_penalty", "mean_gain_filter"}
    unseen = {"candidates", "sums", "least_gap", "zero_weight", "pruning", "approximated"}
    assert without == ratio | unseen


def test_a_profile_has_every_axis_and_is_written_as_it_is_read():
    assert set(AXIS_NAMES) == set(AXES)
    example = json.loads(re.search(r"```json\n(.*)", PAGE)[1])
    assert read_profile(example).to_json() == example
    assert read_profile("ml-cart").to_json() == {"base": "article", "equality": "high"}


@pytest.mark.parametrize(
    ("declared", "says"),
    [
        ("cart", "no profile is named"),
        (None, "no profile is named"),
        ({"equalty": "high"}, "equality"),
        ({"equality": "left"}, '"low", "high"'),
        ({"least_gap": -1}, "from 0 to 0.0001"),
        ({"epsilon": 1}, "rounding explains no more"),
        ({"epsilon": "any"}, "a number"),
        ({"max_depth": 2.5}, "0 or more"),
        ({"epsilon": True}, "a number from 0 to"),
        ({"max_leaves": 0}, "a whole number of 1 or more"),
        ({"confidence": 0.9}, "to 0.5"),
        ({"leaf_cost": 0.01}, "needs a rule of pruning"),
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
