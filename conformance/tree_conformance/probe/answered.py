"""A table with its reply, which can be judged under one profile after another."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Final

from ..dialects.profile import LAWS_ALONE, Profile
from ..generate.traits import REQUEST_TRAITS
from ..judge import judge
from ..judge.table.problem import out_of_scope
from ..protocol.reply import Reply
from ..protocol.request import Request

_HUGE: Final = ("huge-values", "huge-for-float32")
_EDGES: Final = (
    *(*_HUGE, "tiny-values", "far-from-zero"),
    *("neighbouring-doubles", "neighbouring-singles"),
    *("inexact-weights", "tiny-weights", "huge-weights", "lopsided-weights"),
)


@dataclass(frozen=True, eq=False)
class Answered:
    request: Request
    reply: Reply
    _failed: dict[Profile, bool] = field(default_factory=dict, repr=False)

    @cached_property
    def edge(self) -> bool:
        """Such tables find bugs, and say little of a dialect but how finely it computes."""
        return any(REQUEST_TRAITS[trait](self.request) for trait in _EDGES)

    def speaks_to(self, axis: str) -> bool:
        """Whether it is reason to free an axis. A rounded threshold shows on long numbers only."""
        huge = (REQUEST_TRAITS[trait](self.request) for trait in _HUGE)
        return not self.edge or (axis == "threshold" and not any(huge))

    def fails(self, profile: Profile) -> bool:
        if (failed := self._failed.get(profile)) is None:
            sendable = not out_of_scope(self.request, profile)
            found = sendable and judge(self.request, self.reply, profile, thorough=False).findings
            failed = self._failed[profile] = bool(found)
        return failed

    def departs_from(self, profile: Profile) -> bool:
        """Whether it fails, though it keeps the laws, so that another profile may fit it."""
        return self.fails(profile) and not self.fails(LAWS_ALONE)
