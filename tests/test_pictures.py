"""Pictures: what they say, that nothing overlaps, and that names stay text."""

import re
import subprocess
from fractions import Fraction as F
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reference_tree import Attribute, Options, Tree, article, build_table, fit
from reference_tree.pictures import Box, Edge, diagram, gain_svg, tree_dot, tree_svg
from reference_tree.pictures.svg import ACCENT, PALE_ACCENT
from reference_tree.routing import Rule
from reference_tree.thresholds import Cut
from reference_tree.tree import Node
from reference_tree.working import explain_prediction, explain_split, outline

X = Attribute("x")
EVIL = '</text><script>&amp;"\\N\\\x1b\x00\uffff'
SHOWN = '</text><script>&amp;"\\N\\' + r"\x1b\x00\uffff"


def elements(svg, tag):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")


def texts(svg):
    return [element.text for element in elements(svg, "text")]


def size(svg):
    root = ElementTree.fromstring(svg)
    return float(root.get("width")), float(root.get("height"))


def extents(svg):
    """Of boxes, and of lines of text at 0.6 em a Latin letter and 1 em a Chinese one."""
    boxes, lines = [], []
    for rect in elements(svg, "rect")[1:]:
        x, y, across, down = (float(rect.get(key)) for key in ("x", "y", "width", "height"))
        boxes.append((x, y, x + across, y + down))
    for text in elements(svg, "text"):
        half = sum(6 if c > "\u3000" else 3.6 for c in text.text)
        x, y = float(text.get("x")), float(text.get("y"))
        lines.append((x - half, y - 10, x + half, y + 3))
    return boxes, lines


def overlap(a, b):
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def inside(a, b):
    return b[0] <= a[0] and b[1] <= a[1] and a[2] <= b[2] and a[3] <= b[3]


LINES = st.lists(st.text("a色", min_size=1, max_size=20), max_size=3)


@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 99), LINES, LINES), min_size=5, max_size=25))
def test_nothing_overlaps_or_leaves_the_picture(nodes):
    edges = [Edge(parent % i, i, label) for i, (parent, _, label) in enumerate(nodes) if i]
    svg = diagram([Box(lines) for _, lines, _ in nodes], edges)
    boxes, lines = extents(svg)
    assert len(boxes) == len(nodes)
    assert not any(overlap(*pair) for group in (boxes, lines) for pair in combinations(group, 2))
    assert all(inside(line, box) for line in lines for box in boxes if overlap(line, box))
    assert all(inside(thing, (0, 0, *size(svg))) for thing in boxes + lines)


@pytest.mark.parametrize("pairs", [[], [(0, 1), (0, 1)], [(1, 2), (2, 1)], [(0, 1), (1, 0)]])
def test_edges_must_make_a_tree(pairs):
    with pytest.raises(ValueError, match="one tree"):
        diagram([Box(["a"])] * 3, [Edge(*pair) for pair in pairs])


def test_edges_carry_weights_and_shares():
    assert texts(tree_svg(fit(article.STUDENTS)))[:6] == [
        *("<= 2.5", "total 60", "share 2/3 ≈ 0.6667"),
        *("> 2.5", "total 30", "share 1/3 ≈ 0.3333"),
    ]


@pytest.mark.parametrize(("query", "lit"), [(None, []), ({"year": 4}, [0, 2]), ({}, [0, 1, 2])])
def test_a_querys_paths_are_highlighted(query, lit):
    tree = fit(article.STUDENTS)
    boxes = elements(tree_svg(tree, query), "rect")[1:]
    assert [i for i, box in enumerate(boxes) if box.get("fill") == PALE_ACCENT] == lit
    edges = re.findall(rf"0 -> (\d) .*{ACCENT}", tree_dot(tree, query))
    assert list(map(int, edges)) == lit[1:]


def test_a_notebook_shows_pictures_inline():
    tree = fit(article.FRUITS)
    assert "[1] -> pear" in texts(tree._repr_svg_())
    assert "155" in gain_svg(explain_split(article.FRUITS), "weight")._repr_svg_()


def evil_tree():
    return fit(build_table([Attribute(EVIL, "discrete")], [[EVIL], ["b"]], [EVIL, "b"], label=EVIL))


def test_names_stay_text_in_svg():
    curve = gain_svg(explain_split(build_table([Attribute(EVIL)], [[1], [2]], "ab")), EVIL)
    assert SHOWN in texts(curve)
    assert f"[0] {SHOWN}?" in texts(tree_svg(evil_tree()))
    assert texts(diagram([Box([EVIL])], [], title=EVIL)) == [SHOWN]


@pytest.mark.peers
def test_graphviz_reads_names_as_text():
    dot = tree_dot(evil_tree(), {}).encode()
    drawn = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, check=True)
    assert f"[0] {SHOWN}?" in [text.strip() for text in texts(drawn.stdout)]


def chain(depth):
    """Each split sends one row to a leaf, and the rest on."""
    nodes = []
    for level in range(depth):
        rule, children = Rule(Cut(0, F(level))), (2 * level + 1, 2 * level + 2)
        nodes += [Node((F(depth - level), F(1)), rule, children), Node((F(1), F(0)))]
    return Tree((X,), ("a", "b"), (*nodes, Node((F(0), F(1)))), (None,), Options())


def test_a_chain_of_1500_levels():
    tree = chain(1500)
    assert "... 2,960 nodes below" in texts(tree_svg(tree, {}))  # 3,001 less the 41 drawn.
    assert max(size(tree_svg(tree))) < 4000
    assert tree_svg(tree, depth=1500).count("<rect") == 1 + 3001
    lines = str(outline(tree, {})).splitlines()
    assert len(lines) == 3001 and max(map(len, lines)) < 200
    assert explain_prediction(tree, {}).probabilities == (F(1500, 1501), F(1, 1501))
    assert len(str(explain_prediction(tree, {"x": 9999})).splitlines()) < 40


def test_a_wide_split_keeps_the_querys_branch():
    rows = [[n] for n in range(5000)]
    tree = fit(build_table([Attribute("x", "discrete")], rows, [n % 2 for n in range(5000)]))
    svg = tree_svg(tree, {"x": 777})
    assert {"= 777", "4,984 more branches", "total 4984"} <= set(texts(svg))
    assert max(size(svg)) < 4000


def test_many_classes_are_counted_not_listed():
    tree = fit(build_table([X], [[0]] * 1000, range(1000)))
    assert texts(tree_svg(tree))[6:] == ["995 more classes"]


def test_the_gain_curve_has_the_articles_shape():
    *points, best = elements(gain_svg(explain_split(article.FRUITS), "weight"), "circle")
    xs, ys = ([float(point.get(key)) for point in points] for key in ("cx", "cy"))
    assert len(points) == 9 and xs == sorted(xs)
    assert (float(best.get("cx")), float(best.get("cy"))) == (xs[3], min(ys))
    # The gains at 125, 155 and 165 are 0.08, 0.48 and 0.32.
    assert (ys[0] - ys[4]) / (ys[0] - ys[3]) == pytest.approx(0.24 / 0.4, abs=0.002)


@pytest.mark.parametrize(
    ("values", "labels", "caption"),
    [
        (["-1e400", "1e400", "3e400"], "aab", "best: x <= 2e+400"),
        (["1e-400", "3e-400"], "ab", "best: x <= 2e-400"),
        ([1, 1, 2, 2], "abab", "no admissible cut gains anything"),
        (range(1000), "a" * 334 + "b" * 666, "best: x <= 333.5"),
    ],
)
def test_awkward_gain_curves_stay_in_the_picture(values, labels, caption):
    svg = gain_svg(explain_split(build_table([X], [[v] for v in values], labels)), "x")
    centres = [(float(c.get("cx")), float(c.get("cy"))) for c in elements(svg, "circle")]
    assert texts(svg)[1].startswith(caption)
    assert 0 < len(centres) < 310
    assert all(inside(centre * 2, (0, 0, *size(svg))) for centre in centres)
