"""The laws that one reply must keep, whatever the profile. Each says how a reply breaks it."""

from collections.abc import Callable
from typing import Final

from ..clauses import Clause
from ..dialects.profile import Profile
from ..protocol.reply import Reply
from ..protocol.request import Cells, Request
from ..tolerances import close
from . import words
from .findings import Fault, Finding


def not_a_distribution(request: Request, reply: Reply, slack: float) -> str | None:
    """[Law 1] Probabilities are not negative and sum to 1."""
    for query, got in zip(request.queries, reply.probabilities or ()):
        if abs(sum(got) - 1) > slack * max(1, len(got) / 4) or min(got) < -slack:
            fault = "one is negative" if min(got) < 0 else f"they sum to {words.figure(sum(got))}"
            return f"query {words.cells(query)} got {words.figures(got)}, and {fault}"
    return None


def unlikely_label(request: Request, reply: Reply, slack: float) -> str | None:
    """[Law 1] The label is a likeliest class."""
    for query, label, got in zip(request.queries, reply.labels, reply.probabilities or ()):
        if got[label] < max(got) - 2 * slack:
            own = f"{words.figures(got)} for {words.names(request.classes)}"
            name = words.value(request.classes[label])
            return f"query {words.cells(query)} was labelled {name}, but its own answer is {own}"
    return None


def outside_the_targets(request: Request, reply: Reply, slack: float) -> str | None:
    """[Law 1] A prediction lies between the least target and the greatest."""
    least, most = min(request.targets, default=0), max(request.targets, default=0)
    for query, got in zip(request.queries, reply.predictions):
        if not least - slack <= got <= most + slack:
            ends = f"the targets run from {words.value(least)} to {words.value(most)}"
            return f"query {words.cells(query)} got {words.value(got)}, and {ends}"
    return None


def unsteady_answer(request: Request, reply: Reply, slack: float) -> str | None:
    """[Law 2] The same query gets the same numbers wherever it stands."""
    first: dict[Cells, int] = {}
    answers = reply.numbers
    for q, (query, got) in enumerate(zip(request.queries, answers)):
        if (p := first.setdefault(query, q)) != q and not close(got, answers[p], slack):
            one, other = words.figures(answers[p]), words.figures(got)
            places = f"{one} as query {p + 1}, and {other} as query {q + 1}"
            return f"query {words.cells(query)} got {places}"
    return None


Law = tuple[Callable[[Request, Reply, float], str | None], Fault, Clause]
"""A test, with the fault and the clause of a breach."""
LAWS: Final[tuple[Law, ...]] = (
    (not_a_distribution, "probabilities", "F5"),
    (unlikely_label, "label", "D3"),
    (unsteady_answer, "probabilities", "D13"),
)
LAWS_OF_TARGETS: Final[tuple[Law, ...]] = (
    (outside_the_targets, "predictions", "R4"),
    (unsteady_answer, "predictions", "D13"),
)


def broken_law(request: Request, reply: Reply, profile: Profile) -> Finding | None:
    """The first of these laws that a reply breaks, if it breaks any."""
    slack = profile.answer_tolerance(request.targets)
    for law, fault, clause in LAWS_OF_TARGETS if request.regresses else LAWS:
        if breach := law(request, reply, slack):
            return Finding(fault, clause, breach)
    return None
