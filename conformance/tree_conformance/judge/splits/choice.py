"""Checking what a node chose: to stop, or which split to make."""

from collections.abc import Iterator
from fractions import Fraction
from math import inf
from typing import Final

from ...clauses import Clause
from ...dialects.settings import Freedom
from ...protocol.splits import Question, Threshold
from .. import words
from ..findings import Complaint, Traits
from ..table.node import Node
from . import early, freedom, traits
from .candidates import Candidate, separable, tries_sides
from .limits import leaf_limit, limit_for
from .questions import splits_for
from .ranking import Choices, Rated, below, choices, gains_nothing, penalty, ranks_by_gain, rate

_WORTH_A_ROUGH_SWEEP: Final = 24
"""On fewer rows, setting up the rough sweep costs more than the exact one."""


def _asked(node: Node, split: Question, candidate: Candidate) -> str:
    side = {None: "", 0: " with gaps first"}.get(candidate.missing_to, " with gaps second")
    return words.question(node.rows.table.attributes, split) + side


def _best_in_words(node: Node, right: Choices) -> str:
    best, measure = right.best, node.problem.criterion.measure
    asked = _asked(node, splits_for(node, best.candidate)[0], best.candidate)
    verb = "gains" if measure == "gain" else f"has a {measure} of"
    return f"{asked} {verb} {words.figure(best.score)}"


def went_on(node: Node) -> Complaint:
    """The complaint about a split where a leaf was due."""
    pure: Traits = {"pure": node.rows.pure}
    if node.rows.pure and not node.problem.profile.zero_gain.free:
        outcome = "target" if node.problem.loss else "class"
        return Complaint("split", "D4", f"was split, though its rows all have one {outcome}", pure)
    says = f"was split at depth {node.depth}, with max_depth {node.problem.max_depth}"
    return Complaint("split", "D5", says, pure)


def never_split(node: Node) -> Complaint | None:
    """[Law 4] The complaint about a leaf that no rule of stopping excuses, if it is one."""
    if (j := freedom.perfect_column(node)) is None:
        return None
    name, rows = words.value(node.rows.table.attributes[j].name), len(node.rows.parts)
    says = f"is a leaf, but {name} parts its {rows:,} rows perfectly, half and half"
    return Complaint("unlearnt", "D4", says)


def left_with_errors(node: Node) -> Complaint | None:
    """Why a node had to be split, though the choice of split is free there."""
    if (candidate := freedom.error_lowering(node)) is None:
        return None
    asked = _asked(node, splits_for(node, candidate)[0], candidate)
    lowers = "lowers the loss" if node.problem.loss else "lowers the training errors"
    held = traits.of_attributes(node, candidate.attribute)
    return Complaint("leaf", "D4", f"is a leaf, but {asked} {lowers}", held)


def unsplit(node: Node, right: Choices, parents_gain: float | None) -> Complaint:
    """The complaint about a leaf where one of these splits was due."""
    problem = node.problem
    clause: Clause = "D5" if node.depth + 1 == problem.max_depth else "D4"
    lighter = sorted(map(node.rows.weight, right.best.candidate.branches))[-2]
    if 0 < lighter == problem.limit and problem.limit_clause == "D6":
        clause = "D6"
    as_parent = any(abs(r.score - (parents_gain or 0)) <= r.slack for r in right.splits)
    held: Traits = {**traits.of_rivals(node, right), "gain-equals-parents": as_parent}
    return Complaint("leaf", clause, f"is a leaf, but {_best_in_words(node, right)}", held)


def _barred(
    node: Node, split: Question, candidate: Candidate, least: Fraction
) -> tuple[Clause, str] | None:
    """The clause and the reason why a split may not be made, whatever its rivals score."""
    usual = freedom.open_limit(node) if freedom.gaps_are_free(node) else leaf_limit(node, least)
    limit = limit_for(node, candidate.attribute, least, usual)
    if not limit or candidate.reaches(node, limit) is False:
        weights = words.figures(float(node.rows.weight(rows)) for rows in candidate.branches)
        says = f"with known weights {weights} against a limit of {words.figure(float(least))}"
        return node.problem.limit_clause, says
    if isinstance(split, Threshold) and all(candidate.branches):
        ends = candidate.branches[0][-1], candidate.branches[1][0]
        if separable(node, candidate.attribute, *ends) is False:
            return "C2", "between values within the profile's least gap"
    if not candidate.is_admitted(node):
        return "R3", "which leaves a branch whose targets are all zero"
    if not freedom.may_gain_nothing(node) and gains_nothing(node, candidate):
        return "D4", "whose exact gain is zero"
    return _stopped_early(node, candidate, least)


def _stopped_early(node: Node, candidate: Candidate, least: Fraction) -> tuple[Clause, str] | None:
    profile = node.problem.profile
    if early.too_light(node):
        size = node.weight if profile.limit_counts.weight else len(node.rows.parts)
        limit = words.figure(profile.min_split_weight.number)
        return "T1", f"though it counts {words.figure(size)} against a min_split_weight of {limit}"
    if profile.min_gain.number and Freedom.CHOICE not in node.excuses:
        own = rated(node, candidate, least)
        if early.gains_too_little(node, own.gain, own.slack):
            worth, limit = words.figure(early.worth(node, own.gain)), f"{profile.min_gain.number:g}"
            return "T2", f"whose gain x share of the weight is {worth}, against min_gain {limit}"
    return None


def _is_unrivalled(node: Node, candidate: Candidate, least: Fraction) -> bool:
    """Whether a rough sweep finds no rival.

    It settles most nodes; False means only "look again".
    """
    profile, rows = node.problem.profile, node.rows
    plain = ranks_by_gain(node) and not (profile.stopping.adds or profile.side_limit.on)
    if not plain or len(rows.parts) < _WORTH_A_ROUGH_SWEEP or (tries_sides(node) and node.has_gaps):
        return False
    if not (sweep := node.problem.criterion.rough(rows)):
        return False
    floor, parts = candidate.gain - sweep.error, leaf_limit(node, least).least_parts
    own = (candidate.attribute, len(candidate.branches[0]) - 1)
    for j, attribute in enumerate(rows.table.attributes):
        if not rows.known(j):
            continue
        if attribute.continuous:
            if any((j, p) != own for p, _ in sweep.attribute_cuts(j, parts, floor)):
                return False
        elif (j != own[0] or profile.discrete.grouped) and sweep.by_value(j) >= floor:
            return False
    return True


def rated(node: Node, candidate: Candidate, least: Fraction) -> Rated:
    """The profile's score of any split, right or wrong."""
    limit = limit_for(node, candidate.attribute, least, leaf_limit(node, least))
    return rate(node, candidate, penalty(node, candidate.attribute, limit) if limit else 0.0)


def _outscored(
    node: Node, split: Question, candidate: Candidate, least: Fraction
) -> Complaint | None:
    if _is_unrivalled(node, candidate, least):
        return None
    floor = below(node, below(node, candidate.gain)) if ranks_by_gain(node) else -inf
    right, key = choices(node, least, floor=floor), candidate.key(node)
    if any(r.candidate.key(node) == key for r in right.splits):
        return None
    measure, own = node.problem.criterion.measure, rated(node, candidate, least)
    asked = f"split on {_asked(node, split, candidate)} ({measure} {words.figure(own.score)})"
    if node.has_many_values(candidate.attribute) and node.problem.profile.discrete.sorts:
        # Of so many values only the sorted cuts are listed, and other groups may do as well.
        rivals = (r.score - r.slack for r in right.splits if r.candidate.sure)
        if own.score >= max(rivals, default=-inf):
            return None
    if not right.splits:
        return Complaint("split", "D4", f"{asked}, but no split qualifies")
    gappy = any(node.rows.gaps(one.attribute) for one in (candidate, right.best.candidate))
    says = f"{asked}, but {_best_in_words(node, right)}"
    return Complaint("split", "F2" if gappy else "C7", says, traits.of_rivals(node, right))


def _wrong_gain(node: Node, candidate: Candidate, reported: float) -> Complaint | None:
    own = rated(node, candidate, node.problem.limit)
    if abs(reported - own.score) <= own.slack:
        return None
    of_score: Clause = node.problem.loss.clauses[0] if node.problem.loss else "C6"
    clause: Clause = "F2" if node.rows.gaps(candidate.attribute) else of_score
    got, due = words.figure(reported), words.figure(own.score)
    says = f"reports a {node.problem.criterion.measure} of {got}, but its split has {due}"
    return Complaint("gain", clause, says)


def wrong_split(
    node: Node, split: Question, candidate: Candidate, gain: float | None
) -> Iterator[Complaint]:
    """What is wrong with a well-formed split. A wrong score, the likely cause, comes first."""
    candidate, scored = candidate.with_gain(node), Freedom.CHOICE not in node.excuses
    if scored and gain is not None and (wrong := _wrong_gain(node, candidate, gain)):
        yield wrong
    found = []
    for least in freedom.own_limits(node, candidate):
        if barred := _barred(node, split, candidate, least):
            held = traits.of_attributes(node, candidate.attribute)
            says = f"split on {_asked(node, split, candidate)}, {barred[1]}"
            found.append(Complaint("split", barred[0], says, held))
        elif not scored or not (outscored := _outscored(node, split, candidate, least)):
            return
        else:
            found.append(outscored)
    yield found[0]._replace(traits=found[0].traits | {"zero-gain": gains_nothing(node, candidate)})
