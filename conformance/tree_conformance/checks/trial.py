"""What became of one table. There is a class for each thing that can happen to it.

- `Answered`: The learner replied, and the judge looked at the reply.
- `Broke`: The learner crashed or hung, or its adapter broke the protocol.
- `Compared`: Its replies were held to an invariant, or to a case's listed answers.
- `Replayed`: Its reply was held to the recorded one.
- `Inapplicable`: Its check says nothing of such a table.
- `Withheld`: It was not sent, since the learner broke on many like it.

`accounts.py` says what each counts for in a run's exit status.
"""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Final, Literal, TypeVar

from ..dialects.profile import Profile
from ..errors import Undecided
from ..judge.findings import Fault, Finding, Judgement
from ..protocol.reply import Reply
from ..protocol.request import Request

Verdict = Literal["pass", "fail", "known failure", "excused", "undecided", "skipped", "unchanged"]
VERDICTS: Final[tuple[Verdict, ...]] = (
    "pass",
    "fail",
    "known failure",
    "excused",
    "undecided",
    "skipped",
)
"""Those that a check can have too.

"unchanged" is of a recorded table, which is not judged again.
"""

_UNJUDGED: Final = Judgement(undecided=Undecided("it was not judged"))
_SOURCE_LINE: Final = re.compile(r"\w\.[a-z]{1,4}:\d+")
_MAY_VARY: Final = re.compile(r"""'.*?'|".*?"|\(.*?\)|\[.*?\]|\S*[/\\]|(?<![\w:])[-+]?\d[\w.+-]*""")
_TELLING_WORDS: Final = 5
"""An error's type and the start of its sentence. What follows often names a value of the table."""
_DIGEST_LENGTH: Final = 10
"""Hexadecimal digits. Two of a list's few thousand tables collide once in 100,000 lists."""
_LAST_DIGITS: Final = re.compile(r"(?<=\.\d{9})\d+")
"""Another platform's `log` or `exp` may draw a weight that differs in these."""

T = TypeVar("T", bound="Trial")


def fixed_parts(error: str) -> list[str]:
    """An error's first line without its figures, names and paths, which go with the table."""
    return [part.strip() for part in _MAY_VARY.split(error.partition("\n")[0])]


@dataclass(frozen=True, eq=False)
class Trial:
    """What all the cases have in common."""

    request: Request
    judgement: Judgement = field(default=_UNJUDGED, kw_only=True)
    earlier: Request | None = field(default=None, kw_only=True)
    """The request sent just before, which a learner that keeps state may depend on."""

    @property
    def verdict(self) -> Verdict:
        judgement = self.judgement
        if judgement.findings:
            return "fail"
        if judgement.known:
            return "known failure"
        if not judgement.passed:
            return "undecided" if judgement.undecided else "skipped"
        return "excused" if judgement.coverage.checks_nothing else "pass"

    @property
    def answers(self) -> Reply | None:
        """The reply, if there is one that is neither an error nor a refusal."""
        return None

    @property
    def parts(self) -> "tuple[Trial, ...]":
        """The requests that were sent for it, each with what the judge made of its reply."""
        return (self,)

    @property
    def sent(self) -> Request:
        """The request as it was drawn, if `request` is only the part of it that shows a fault."""
        return self.request

    @property
    def digest(self) -> str:
        """A short name for what was tried, by which a known-failure list remembers it."""
        tried = [isinstance(self, Compared), *(part.sent.to_json() for part in self.parts)]
        text = _LAST_DIGITS.sub("", json.dumps(tried, sort_keys=True))
        return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_LENGTH]

    @property
    def finding(self) -> Finding:
        """The first of a failed table's findings."""
        return self.judgement.findings[0]

    def with_findings(self: T, *findings: Finding) -> T:
        return replace(self, judgement=replace(self.judgement, findings=findings))

    @property
    def in_short(self) -> str:
        """Why a table failed."""
        return self.finding.message

    @property
    def family(self) -> Fault | None:
        return self.finding.family if self.judgement.findings else None

    @property
    def invariant(self) -> str | None:
        """The name of the invariant that it breaks, if it breaks one."""
        return dict(self.finding.keys).get("invariant") if self.judgement.findings else None

    @property
    def signature(self) -> object:
        """What stays the same while a failure is shrunk, and tells two faults apart."""
        return self.family

    @property
    def size(self) -> int:
        """How much there is to read in its table."""
        request = self.request
        return len(request.rows) * (len(request.attributes) + 1) + len(request.classes)


@dataclass(frozen=True, eq=False)
class Answered(Trial):
    """The learner replied: with answers, an error or a refusal."""

    reply: Reply

    @property
    def answers(self) -> Reply | None:
        return self.reply if self.reply.error is None and self.reply.refused is None else None

    @property
    def signature(self) -> object:
        if self.reply.error is None:
            return self.family
        said = self.reply.error.partition("\n")[0]
        wording = re.findall(r"[A-Za-z]+", " ".join(fixed_parts(said)))
        return *wording[:_TELLING_WORDS], *_SOURCE_LINE.findall(said)[:1]


class Broke(Trial):
    """No reply came that could be read. Its one finding says why."""


@dataclass(frozen=True, eq=False)
class Compared(Trial):
    """Replies were held to something other than the judge."""

    replies: tuple[Trial, ...]
    """They are judged only if the comparison fails, to tell which cause that goes with."""
    fails_under: Callable[[Profile], bool]
    """Whether the same replies would fail it under another profile."""

    @property
    def parts(self) -> tuple[Trial, ...]:
        return self.replies


@dataclass(frozen=True, eq=False)
class Replayed(Trial):
    """A recorded table was sent again. No known failure excuses a change."""

    now: Trial
    """It is judged only if it has changed."""
    change: str | None = None
    """How the reply differs from the recorded one."""
    was_wrong: bool = False

    @property
    def became(self) -> Literal["right", "wrong"] | None:
        """What a changed reply has become. None if no rule decides, or it is as wrong as before."""
        if self.was_wrong:
            return "right" if self.now.verdict == "pass" else None
        return "wrong" if self.now.verdict == "fail" else None

    @property
    def verdict(self) -> Verdict:
        return "fail" if self.change else "unchanged"

    @property
    def parts(self) -> tuple[Trial, ...]:
        return (self.now,)

    @property
    def in_short(self) -> str:
        return f"changed since it was recorded: {self.change}"


@dataclass(frozen=True, eq=False)
class Inapplicable(Trial):
    """Its check says nothing of such a table. That is no refusal by the learner."""

    reason: str

    @property
    def verdict(self) -> Verdict:
        return "skipped"


@dataclass(frozen=True, eq=False)
class Withheld(Trial):
    """It was not sent. If the break that barred it is a known failure, it counts under that one."""

    reason: str
    broke: Broke

    @property
    def verdict(self) -> Verdict:
        return "known failure" if self.judgement.known else "skipped"
