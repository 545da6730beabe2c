"""What a learner can be sent."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from ..clauses import OF_THE_ARTICLE
from ..dialects.profile import Profile
from ..judge.table.problem import out_of_scope
from ..protocol.request import RESTRICTIONS, Request, obstacle


@dataclass(frozen=True)
class Scope:
    supports: Collection[str]
    profile: Profile

    def options(self, name: str, choices: Sequence[float]) -> list[float]:
        """Those values of an option that the learner takes."""
        tests = [test for word, test in RESTRICTIONS.items() if word in self.supports]
        asking = (Request((), ("a", "b"), (), (), options={name: value}) for value in choices)
        return [one.options[name] for one in asking if all(test(one) for test in tests)]

    @property
    def may_group(self) -> bool:
        return self.profile.discrete.grouped or self.profile.discrete.free

    def most_values(self, wanted: int) -> int:
        """The ways to group values double with each one."""
        return min(wanted, 9) if self.may_group else wanted

    @property
    def clauses(self) -> list[str]:
        """The clauses that may bind the learner: the article's, and those that it declares."""
        return [*OF_THE_ARTICLE, *(rule.axis.clause for rule in self.profile.stop_rules)]

    @property
    def rows_to_split(self) -> int:
        """How many rows of weight 1 the profile's limits ask of a node that is split."""
        leaf = self.profile.min_leaf_weight.limit(None, Fraction(1))
        return max(ceil(self.profile.min_split_weight.least), ceil(2 * leaf))

    def obstacle(self, request: Request) -> str | None:
        """Why a request cannot be sent, if it cannot."""
        return obstacle(request, self.supports) or out_of_scope(request, self.profile)
