"""What a learner can be sent."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import Final

from ..clauses import OF_THE_ARTICLE, Clause
from ..dialects.losses import LOSSES
from ..dialects.profile import Profile
from ..judge.table.problem import out_of_scope
from ..protocol.request import REGRESSION, RESTRICTIONS, Request, obstacle

TARGETS: Final = "targets"
"""What a check needs if it has tables under any criterion of regression, and no others."""
_OF_CLASSES: Final = ("gini", "entropy", "probabilities", "two-classes-only")


@dataclass(frozen=True)
class Scope:
    supports: Collection[str]
    profile: Profile

    @property
    def losses(self) -> list[str]:
        """The criteria of regression that the learner takes."""
        return [name for name in REGRESSION if name in self.supports]

    @property
    def regresses(self) -> bool:
        """Whether the tables that are drawn for it have targets."""
        return "regression-only" in self.supports

    @property
    def kinds(self) -> list["Scope"]:
        """A scope for each kind of table that the learner takes, the one with classes first."""
        with_targets = Scope({*self.supports, "regression-only", TARGETS}, self.profile)
        kinds = [] if self.regresses else [self.without(REGRESSION)]
        return [*kinds, with_targets.without(_OF_CLASSES)] if self.losses else kinds

    def without(self, features: Iterable[str]) -> "Scope":
        return Scope(set(self.supports).difference(features), self.profile)

    def lacks(self, needs: Iterable[str]) -> str | None:
        """Which of these features the learner does not declare, in words."""
        lacking = sorted(set(needs).difference(self.supports))
        return f"needs {', '.join(lacking)}" if lacking else None

    def of_its_kind(self, request: Request) -> Request:
        """A table with classes as it is; or for a regressor, with targets 1, 2 and so on."""
        if request.regresses or not self.regresses:
            return request
        targets = (1 + request.classes.index(label) for label in request.labels)
        return request.with_targets(targets, self.losses[0])

    def options(self, name: str, choices: Sequence[float]) -> list[float]:
        """Those values of an option that the learner takes."""
        tests = [test for word, test in RESTRICTIONS.items() if word in self.supports]
        empty = self.of_its_kind(Request((), ("a", "b"), (), ()))
        asking = (empty.with_options(**{name: value}) for value in choices)
        return [one.options[name] for one in asking if all(test(one) for test in tests)]

    @property
    def may_group(self) -> bool:
        return self.profile.discrete.grouped or self.profile.discrete.free

    def most_values(self, wanted: int, classes: int) -> int:
        """How many values to draw. Where every two groups are tried, nine keep that to 255."""
        rule = self.profile.discrete
        # Values can be sorted only by the share of one class in two, or by their mean.
        is_exhaustive = rule.is_exhaustive or (rule.sorts and classes > 2)
        return min(wanted, 9) if is_exhaustive else wanted

    @property
    def clauses(self) -> list[Clause]:
        """The clauses that may bind the learner: the article's, and those that it declares."""
        idle = ("C4", "C5", "D3", "F5") if self.regresses else ()
        found = [clause for clause in OF_THE_ARTICLE if clause not in idle]
        found += [rule.axis.clause for rule in self.profile.stop_rules]
        found += [LOSSES[name].departs[0] for name in self.losses]
        return [*found, "R4"] if self.losses else found

    @property
    def rows_to_split(self) -> int:
        """How many rows of weight 1 the profile's limits ask of a node that is split."""
        leaf = self.profile.min_leaf_weight.limit(None, Fraction(1))
        return max(ceil(self.profile.min_split_weight.number), ceil(2 * leaf))

    def obstacle(self, request: Request) -> str | None:
        """Why a request cannot be sent, if it cannot."""
        return obstacle(request, self.supports) or out_of_scope(request, self.profile)
