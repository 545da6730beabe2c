"""`probe` writes a profile under which a run is told of defects, and of nothing else."""

import math

import pytest

from judging import probed
from learners.habits import HABITS
from learners.learner import Learner
from learners.lookalikes import LOOKALIKES
from tree_conformance.dialects.settings import ANY
from tree_conformance.probing import probe
from tree_conformance.protocol.targets import Target

pytestmark = pytest.mark.proof


def taking(learner, *supports):
    """With few features, which keeps a probe short."""

    class Narrow(learner):
        def hello(self, message):
            return {"protocol": 1, "supports": [*supports, "probabilities", "tree"]}

    return Narrow


def found_in(learner):
    dialect = probe(Target.of_handler(lambda: learner().handle))
    return dialect.declaration, "\n".join(dialect.lines())


@pytest.mark.parametrize(
    ("name", "supports", "stated"),
    [
        ("bins-past-128-values", [], {"candidates": ANY}),
        ("limit-after-the-best-split", ["min_leaf_weight"], {"stopping": ANY}),
        ("root-is-never-a-leaf", [], {"zero_gain": ANY}),
        ("thresholds-in-float32", [], {"threshold": ANY}),
        ("depth-of-twelve", [], {"max_depth": 12}),
    ],
)
def test_a_habit_is_stated_however_seldom_it_shows(name, supports, stated):
    dialect, report = probed(taking(LOOKALIKES[name], *supports), budget=0.5)
    assert dialect.declaration == {"base": "article", "min_leaf_weight": 0, **stated}
    assert report.status == 0


def test_just_the_decision_that_no_value_fits_is_freed_and_bad_replies_are_told():
    class Garbling(HABITS["own-threshold"].learner):
        def answer(self, request):
            return {"labels": None} if len(request["rows"]) == 7 else super().answer(request)

    declared, said = found_in(Garbling)
    assert declared == {"base": "article", "threshold": ANY}
    assert "the nearest, " in said and "broke the protocol" in said


def test_a_bug_behind_a_free_decision_is_shown_in_its_smallest_table():
    class SkipsLastCut(Learner):
        def cuts(self, column, values, tallies):
            return super().cuts(column, values, tallies)[:-1]

    declared, said = found_in(taking(SkipsLastCut))
    assert declared["min_leaf_weight"] in (0, ANY)
    assert "is a leaf, but x <= 6" in said and "If that is a bug" in said


def test_what_only_rounding_needs_is_not_written_into_the_profile():
    class Rounds(Learner):
        def gain(self, before, parts):
            return super().gain(before, parts) + 1e-17 * (sum(map(sum, parts)) % 3 == 0)

        def least_gain(self, node):
            return 0

    dialect, report = probed(taking(Rounds), budget=0.5)
    assert "zero_gain" not in dialect.declaration and report.status == 1
    assert "fits only some of the tables that can tell" in "\n".join(dialect.lines())


def test_a_hang_is_told_once_and_the_probe_goes_on():
    hangs = []

    class Loops(Learner):
        def handle(self, message):
            if any(math.fabs(cell) > 8e307 for row in message.get("rows", ()) for cell in row):
                hangs.append(message)
                raise TimeoutError("no reply came within 60 s")
            return super().handle(message)

    declared, said = found_in(taking(Loops))
    assert declared == {"base": "article", "min_leaf_weight": 0} and len(hangs) <= 2
    assert "the largest double, no reply came within 60 s: the learner loops" in said
