"""One table, sent and judged."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from ..dialects.profile import Profile
from ..judge.findings import FAULTS, Finding, Judgement
from ..protocol.reply import Reply
from ..protocol.request import Request

VERDICTS: Final = ("pass", "fail", "known failure", "excused", "undecided", "skipped")
UNCHANGED: Final = "unchanged"
"""Of a recorded table, whose reply is held to what it was, and so is not judged again."""

_SOURCE_LINE: Final = re.compile(r"\w\.[a-z]{1,4}:\d+")
_MAY_VARY: Final = re.compile(r"""'.*?'|".*?"|\(.*?\)|\[.*?\]|\S*[/\\]|(?<![\w:])[-+]?\d[\w.+-]*""")
_TELLING_WORDS: Final = 5


def fixed_parts(error: str) -> list[str]:
    """An error's first line without its figures, names and paths, which go with the table."""
    return [part.strip() for part in _MAY_VARY.split(error.partition("\n")[0])]


@dataclass(frozen=True, eq=False)
class Trial:
    request: Request
    reply: Reply | None
    """None if the learner crashed or hung, or its adapter broke the protocol."""
    judgement: Judgement
    """Without the findings that known failures describe."""
    known: tuple[str, ...] = ()
    hidden: tuple[Finding, ...] = ()
    """The findings that they describe."""
    earlier: Request | None = None
    """The request sent just before, which a learner that keeps state may depend on."""
    compared: tuple["Trial", ...] = ()
    """If an invariant failed: the replies that it compared, as the judge sees them."""
    breaks_under: Callable[[Profile], bool] = lambda profile: True
    """Whether those replies would break it under another profile too."""
    flaky: bool = False
    """Whether it failed in the run, but not when it was sent again to a fresh learner."""
    moot: bool = False
    """Whether it was skipped for a reason of the suite's own, which is no refusal."""
    unsent: bool = False
    """Whether that reason is one to tell, since the table was meant to be judged."""
    replayed: bool = False
    """Whether it comes from a recording."""
    change: str | None = None
    """How its reply differs from the recorded one."""
    guarded: bool = False
    """Whether it used to pass, so that no known failure excuses it."""

    @classmethod
    def set_aside(cls, request: Request, reason: str, unsent: bool = True) -> "Trial":
        reply, judgement = Reply(refused=reason), Judgement(refused=reason)
        return cls(request, reply, judgement, moot=True, unsent=unsent)

    @property
    def verdict(self) -> str:
        judgement = self.judgement
        if judgement.findings or self.change:
            return "fail"
        if self.replayed:
            return UNCHANGED
        if self.known:
            return "known failure"
        if not judgement.passed:
            return "undecided" if judgement.undecided else "skipped"
        return "excused" if judgement.coverage.checks_nothing else "pass"

    @property
    def answers(self) -> Reply | None:
        """The reply, unless it was an error or a refusal."""
        reply = self.reply
        return reply if reply and reply.error is None and reply.refused is None else None

    @property
    def finding(self) -> Finding:
        """The first of a failed table's findings."""
        return self.judgement.findings[0]

    @property
    def in_short(self) -> str:
        """Why a table failed: in its check's own terms if it has any, such as expected and got."""
        if self.change:
            return f"changed since it was recorded: {self.change}"
        own = [finding for finding in self.judgement.findings if finding.node is None]
        return (own[-1] if own else self.finding).message

    @property
    def family(self) -> str | None:
        return FAULTS[self.finding.fault] if self.judgement.findings else None

    @property
    def invariant(self) -> str | None:
        """The name of the invariant that it breaks, if it breaks one."""
        findings = (*self.judgement.findings, *self.hidden)
        return dict(findings[0].keys).get("invariant") if findings else None

    @property
    def signature(self) -> object:
        """What stays the same while a failure is shrunk, and tells two faults apart."""
        if self.reply and self.reply.error is not None and not self.compared:
            said = self.reply.error.partition("\n")[0]
            wording = re.findall(r"[A-Za-z]+", " ".join(fixed_parts(said)))
            return *wording[:_TELLING_WORDS], *_SOURCE_LINE.findall(said)[:1]
        return self.family

    @property
    def bulk(self) -> int:
        """How much there is to read in its table."""
        request = self.request
        return len(request.rows) * (len(request.attributes) + 1) + len(request.classes)
