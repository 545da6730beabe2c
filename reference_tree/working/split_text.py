"""A node's working as text: the node, each attribute's candidates, and the decision."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Final

from ..prediction import likeliest
from ..search import Candidate
from ..shared.wording import plural
from ..thresholds import Split
from .candidates import AttributeWorking, WorkedCandidate
from .facts import SplitFacts
from .figures import equation, figure, quotient
from .gaps_text import preparation_lines, routing_lines
from .phrases import FEW_CLASSES, answer, by_class, condition, question
from .text import SHORT_LIST, columns, head, listing, name, rest

_REASONS: Final = {
    "pure": "all its rows have one class [D4]",
    "max_depth": "it lies at max_depth [D5]",
    "no candidate": "no attribute has two different known values here [D4]",
    "none admissible": "no split leaves a known weight of {limit} or more in two branches [D6]",
    "no gain": "no admissible split has a gain above zero [D4]",
}


def split_lines(working: SplitFacts) -> Iterator[str]:
    """The whole working, in the order that the grower does it."""
    yield from preparation_lines(working)
    yield from _node(working)
    for attribute in working.attributes:
        yield ""
        yield from _attribute(working, attribute)
    yield ""
    if working.winner:
        yield from _decision(working, working.winner)
        yield from routing_lines(working)
    if working.stop:
        yield _leaf(working, _REASONS[working.stop])


def _node(working: SplitFacts) -> Iterator[str]:
    at, table, depth = working.at, working.at.table, len(working.at.route)
    shown = at.route if working.everything else at.route[-SHORT_LIST:]
    route = ["..."] * (len(shown) < depth) + [condition(table.attributes, *s) for s in shown]
    weights = by_class(table.classes, at.class_weights, working.everything)
    yield f"Node {at.number}, at depth {depth}: {' and '.join(route) or 'the root'}"
    yield from columns(
        [
            ["rows", f"{len(at.sample.rows):,}"],
            ["total weight", f"{figure(at.weight)} ({', '.join(weights)})"],
            [working.options.criterion, figure(working.impurity)],
        ]
    )


def _attribute(working: SplitFacts, of: AttributeWorking) -> Iterator[str]:
    title = name(working.at.table.attributes[of.attribute].name)
    shown = f", the best {len(of.candidates)} shown" if len(of.candidates) < of.count else ""
    yield f"{title}: {plural(of.count, 'candidate')}{shown}"
    yield "  " + equation(
        f"rho = known / total = {quotient(of.known_weight, working.at.weight)}", of.rho
    )
    if of.impurity is not None and of.rho < 1:
        yield "  " + equation(f"{working.options.criterion} of the known rows", of.impurity)
    if of.candidates:
        yield from _candidates(working, of)
    if not all(worked.admissible for worked in of.candidates):
        yield f"  Too light: two branches need a known weight of {figure(working.limit)} [D6]."


def _candidates(working: SplitFacts, of: AttributeWorking) -> list[str]:
    """A line per branch. Without gaps the score is the gain, and needs no column."""
    classes, everything = working.at.table.classes, working.everything
    present = [k for k, weight in enumerate(working.at.class_weights) if weight]
    few = len(present) <= FEW_CLASSES

    def counts(weights: Sequence[Fraction]) -> list[str]:
        if few:
            return [figure(weights[k]) for k in present]
        return [", ".join(by_class(classes, weights, everything))]

    heading = [name(classes[k]) for k in present] if few else ["classes"]
    totals = ["weighted", "gain", "rho x gain"][: 3 if of.rho < 1 else 2]
    rows = [["branch", *heading, working.options.criterion, *totals]]
    marks = _marks(working, of)
    for worked in of.candidates:
        first = len(rows)
        for b, weights in enumerate(head(worked.branches, everything)):
            rows.append([answer(worked.split, b), *counts(weights), figure(worked.impurities[b])])
        mark = marks.get(worked.split, "" if worked.admissible else "(too light)")
        rows[first] += [*_totals(worked)[: len(totals)], mark]
    return columns(rows) + rest(of.candidates[-1].branches, everything, "branch")


def _totals(worked: WorkedCandidate) -> list[str]:
    return [figure(worked.weighted_impurity), figure(worked.gain), figure(worked.score)]


def _marks(working: SplitFacts, of: AttributeWorking) -> dict[Split, str]:
    own = {of.best.split: "<- its best"} if of.best else {}
    winner = {working.winner.split: "<- best"} if working.winner else {}
    return own | dict.fromkeys(working.tied, "<- tied") | winner


def _decision(working: SplitFacts, winner: Candidate) -> Iterator[str]:
    attributes = working.at.table.attributes
    best = question(attributes, winner.split)
    yield equation(f"Best split: {best}, with rho x gain", winner.score)
    if tied := [question(attributes, split) for split in working.tied]:
        yield f"  Tied with it: {listing(tied, working.everything)}"
        yield "  The earliest column wins a tie, then the lowest threshold [D2]."


def _leaf(working: SplitFacts, reason: str) -> str:
    label = name(working.at.table.classes[likeliest(working.at.class_weights)])
    return f"It is a leaf, and answers {label}: {reason.format(limit=figure(working.limit))}."
