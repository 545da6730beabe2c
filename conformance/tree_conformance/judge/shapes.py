"""Reading a reported split: which rows it divides how, and whether its form is the profile's."""

import math
from dataclasses import replace

from ..dialects.offers import Offer
from ..dialects.place import Place
from ..dialects.problem import Problem
from ..dialects.splits import Groups, Threshold
from ..reply import Question, ReportedNode
from . import words

Complaint = tuple[str, str, str]
"""A fault, its clause, and the words that follow "node N"."""


def as_split(problem: Problem, question: Question) -> Threshold | Groups:
    if question.threshold is None:
        return Groups(question.attribute, question.values)
    return Threshold(question.attribute, question.threshold, problem.profile.equality)


def in_value_order(place: Place, node: ReportedNode) -> ReportedNode:
    """A discrete split's children may come in any order. Put them in the order that ties go by."""
    question = node.question
    if question is None or not question.values:
        return node
    rank = place.sample.table.ranks[question.attribute]
    branches = place.branches(as_split(place.problem, question))
    order = sorted(
        range(len(branches)), key=lambda b: rank[branches[b][0]] if branches[b] else math.inf
    )
    moved = {old: new for new, old in enumerate(order)}
    return replace(
        node,
        question=replace(question, values=tuple(question.values[b] for b in order)),
        children=tuple(node.children[b] for b in order),
        missing_to=None if node.missing_to is None else moved[node.missing_to],
        surrogates=node.surrogates
        and tuple((asked, tuple(moved[b] for b in to)) for asked, to in node.surrogates),
    )


def misplaced(place: Place, split: Threshold, branches: list[list[int]]) -> Threshold | None:
    """The profile's cut between the same rows, if the reported threshold is not where that is."""
    problem, j = place.problem, split.attribute
    low, high = problem.number(branches[0][-1], j), problem.number(branches[1][0], j)
    due = problem.cut(j, low, high)
    least, most = due.zone or (due.threshold, due.threshold)
    slack = problem.rounding(low, high)
    return None if least - slack <= split.threshold <= most + slack else due


def _cut_complaint(place: Place, split: Threshold, offer: Offer) -> Complaint | None:
    problem, (low, high) = place.problem, offer.branches
    asked = f"split on {words.question(problem, split)}"
    if low and not high and offer.missing_to == 1:
        return None
    if not low or not high:
        return "threshold", "C2", f"{asked}, which leaves no known value on one side"
    if due := misplaced(place, split, offer.branches):
        ends = (words.value(problem.number(i, split.attribute)) for i in (low[-1], high[0]))
        between = " and ".join(ends)
        return (
            "threshold",
            "C2",
            f"{asked}, but the cut between {between} is {words.value(due.threshold)}",
        )
    return None


def _groups_complaint(place: Place, split: Groups, offer: Offer) -> Complaint | None:
    profile, table, j = place.problem.profile, place.sample.table, split.attribute
    present = {table.rows[i][j] for i in place.sample.known(j)}
    asked = f"split on {words.question(place.problem, split)}"
    due = set(table.attributes[j].values) if profile.absent_value == "empty-leaf" else present
    if lacking := due - split.branches.keys():
        return "branches", "D8", f"{asked}, with no branch for {min(map(str, lacking))}"
    if profile.absent_value == "missing" and (extra := split.branches.keys() - present):
        return "branches", "D9", f"{asked}, but none of its rows has {min(map(str, extra))}"
    if profile.discrete == "multiway" and any(len(group) != 1 for group in split.groups):
        return "branches", "D8", f"{asked}, but each value needs a branch of its own"
    if len(offer.branches) < 2 or (profile.discrete != "multiway" and split.size != 2):
        return "branches", "D8", f"{asked}, which is the wrong number of branches"
    return None


def complaint(place: Place, split: Threshold | Groups, offer: Offer) -> Complaint | None:
    """What is wrong with a split's form, whatever its score."""
    if isinstance(split, Threshold):
        return _cut_complaint(place, split, offer)
    return _groups_complaint(place, split, offer)
