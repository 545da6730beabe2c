"""What a learner can be sent."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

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

    def obstacle(self, request: Request) -> str | None:
        """Why a request cannot be sent, if it cannot."""
        return obstacle(request, self.supports) or out_of_scope(request, self.profile)
