"""What became of the incomplete rows: left out, filled, sent by a surrogate or shared out."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ..arithmetic import total
from ..missing.surrogates import StandIn
from ..routing import Rule, shares
from ..search import Candidate
from ..table import Row, Table, Value
from ..thresholds import Split
from .reached import Reached

How = Literal["value", "fill", "surrogate", "heaviest", "shares"]
"""What decided the way that a row or a query left a node."""


@dataclass(frozen=True)
class Branch:
    """One child of the node that was split."""

    node: int
    known_weight: Fraction
    """The weight that the split itself placed here."""
    share: Fraction


@dataclass(frozen=True)
class FilledColumn:
    """The value that was written into one attribute's gaps before growing."""

    attribute: int
    value: Value
    rows: tuple[int, ...]


@dataclass(frozen=True)
class Journey:
    """A row that came without the split's attribute. Rows are numbered from 1, as given."""

    row: int
    weight: Fraction
    how: How
    by: Split | None
    """The split that placed it: the node's own for a filled row, else a surrogate, if any."""
    shares: tuple[tuple[int, Fraction], ...]
    """Each child that it entered, with the part of it that did."""

    @property
    def arrivals(self) -> dict[int, Fraction]:
        """Its weight in each of those children."""
        return {node: self.weight * share for node, share in self.shares}


def decider(rule: Rule, given: Row, filled: Row) -> tuple[How, Split | None]:
    """Which part of a rule routes a row, in the order that `Rule.route` tries them."""
    if rule.split.branch(filled[rule.split.attribute]) is not None:
        return "fill" if given[rule.split.attribute] is None else "value", rule.split
    for split in (surrogate.split for surrogate in rule.surrogates):
        if split.branch(filled[split.attribute]) is not None:
            return "surrogate", split
    return "shares" if rule.missing_to is None else "heaviest", None


def branches_of(at: Reached, winner: Candidate) -> tuple[Branch, ...]:
    """The children with their shares of the rows that know the attribute."""
    known = [total(weights) for weights in winner.branches]
    return tuple(map(Branch, at.children, known, shares(known)))


def journeys(given: Table, at: Reached, branches: tuple[Branch, ...]) -> tuple[Journey, ...]:
    """Where each of a node's rows went that lacked the split's attribute in the given table."""
    rule, as_given, found = at.rule, dict(zip(given.numbers, given.rows)), []
    everywhere = tuple((branch.node, branch.share) for branch in branches)
    for row in sorted(at.sample.rows, key=lambda row: row.number):
        if rule and as_given[row.number][rule.split.attribute] is None:
            taken = rule.route(row.values)
            went = everywhere if taken is None else ((branches[taken].node, Fraction(1)),)
            how, by = decider(rule, as_given[row.number], row.values)
            found.append(Journey(row.number, row.weight, how, by, went))
    return tuple(found)


def surrogate_offers(at: Reached) -> tuple[StandIn, ...]:
    """Under the surrogate method, each attribute's best stand-in, kept or not, best first."""
    if at.rule is None or at.rule.missing_to is None:
        return ()
    return tuple(sorted(at.stand_ins(at.rule.split), key=lambda offer: -offer.agreement))


def fills_made(given: Table, fills: Row) -> tuple[FilledColumn, ...]:
    """The fills that some training row took."""
    made = (
        FilledColumn(
            j, value, tuple(n for n, row in zip(given.numbers, given.rows) if row[j] is None)
        )
        for j, value in enumerate(fills)
        if value is not None
    )
    return tuple(fill for fill in made if fill.rows)
