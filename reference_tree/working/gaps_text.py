"""A node's working as text: what was done about the gaps."""

from collections.abc import Iterator, Sequence

from ..arithmetic import total
from ..missing.surrogates import MOST_SURROGATES, StandIn
from ..routing import Rule
from ..shared.wording import plural
from .facts import SplitFacts
from .figures import equation, figure, quotient
from .gaps import Journey
from .phrases import cell, condition, destinations
from .text import columns, head, listing, name, rest


def _numbers(rows: Sequence[int], everything: bool) -> str:
    return f"{'row' if len(rows) == 1 else 'rows'} {listing([str(n) for n in rows], everything)}"


def _title(working: SplitFacts, attribute: int) -> str:
    return name(working.at.table.attributes[attribute].name)


def preparation_lines(working: SplitFacts) -> Iterator[str]:
    """The rows that were left out or filled before the tree grew."""
    table, everything = working.at.table, working.everything
    notes = [
        f"Left out: {plural(count, 'row')} {reason} [D11]"
        for count, reason in [
            (table.left_out.unlabelled, "with no label"),
            (table.left_out.weightless, "of weight 0"),
        ]
        if count
    ]
    if working.deleted:
        notes.append(f"Deleted for having a gap [M2]: {_numbers(working.deleted, everything)}")
    for fill in working.fills:
        average = working.options.missing if table.attributes[fill.attribute].continuous else "mode"
        notes.append(
            f"Filled {_title(working, fill.attribute)} with its {average}, {cell(fill.value)}"
            f" [M6]: {_numbers(fill.rows, everything)}"
        )
    yield from [*notes, ""] if notes else []


def routing_lines(working: SplitFacts) -> Iterator[str]:
    """The shares, the surrogates, and where each incomplete row went."""
    rule = working.at.rule
    assert rule is not None
    yield from _shares(working, rule)
    if rule.missing_to is not None:
        yield ""
        yield from _surrogates(working, rule, rule.missing_to)
    if working.journeys:
        yield ""
        yield from _journeys(working, rule)


def _shares(working: SplitFacts, rule: Rule) -> list[str]:
    attributes = working.at.table.attributes
    known = total([branch.known_weight for branch in working.branches])
    rows = [
        [
            f"node {branch.node}",
            condition(attributes, rule.split, b),
            equation(f"share {quotient(branch.known_weight, known)}", branch.share),
        ]
        for b, branch in enumerate(head(working.branches, working.everything))
    ]
    return columns(rows) + rest(working.branches, working.everything, "branch")


def _surrogates(working: SplitFacts, rule: Rule, last_resort: int) -> Iterator[str]:
    heaviest, children = working.branches[last_resort], working.at.children

    def verdict(offer: StandIn) -> str:
        if offer.surrogate in rule.surrogates:
            return f"kept, rank {rule.surrogates.index(offer.surrogate) + 1}"
        beats = offer.agreement > heaviest.known_weight
        return f"not in the best {MOST_SURROGATES}" if beats else "too low"

    rows = [
        [
            _title(working, offer.surrogate.split.attribute),
            figure(offer.agreement),
            verdict(offer),
            destinations(offer.surrogate, children),
        ]
        for offer in head(working.offers, working.everything)
    ]
    yield (
        f"Surrogates must agree on more weight than the heaviest branch holds [S4]:"
        f" {figure(heaviest.known_weight)}, in node {heaviest.node}"
    )
    yield from columns([["attribute", "agreement", "verdict", "sends"], *rows] if rows else [])
    yield from rest(working.offers, working.everything, "attribute")
    offering = {rule.split.attribute, *(o.surrogate.split.attribute for o in working.offers)}
    if silent := [
        _title(working, a.attribute) for a in working.attributes if a.attribute not in offering
    ]:
        yield f"  No cut leaves enough on both sides [S2]: {listing(silent, working.everything)}"


def _journeys(working: SplitFacts, rule: Rule) -> Iterator[str]:
    everything, count = working.everything, plural(len(working.journeys), "row")
    rows = [
        [str(j.row), figure(j.weight), _means(working, j), _arrivals(j, everything)]
        for j in head(working.journeys, everything)
    ]
    yield f"{_title(working, rule.split.attribute)} is missing in {count}"
    yield from columns([["row", "weighs", "goes by", "arrives with"], *rows])
    yield from rest(working.journeys, everything, "row")


def _means(working: SplitFacts, journey: Journey) -> str:
    if journey.how == "surrogate" and journey.by:
        return f"surrogate {_title(working, journey.by.attribute)}"
    return {"fill": "its fill", "heaviest": "the heaviest branch"}.get(journey.how, "the shares")


def _arrivals(journey: Journey, everything: bool) -> str:
    arrivals = [f"{figure(weight)} in node {node}" for node, weight in journey.arrivals.items()]
    return listing(arrivals, everything)
