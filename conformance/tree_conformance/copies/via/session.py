"""A copy's comparisons as the suite's findings."""

from collections import Counter
from dataclasses import dataclass, replace

from ...checks.session import Session, Stored
from ...checks.trial import Answered, Replayed, Trial
from ...clauses import Clause
from ...dialects.profile import ARTICLE
from ...generate.scope import Scope
from ...judge.audit import Watcher
from ...judge.findings import Coverage, Finding, Judgement
from ...protocol.request import Request, plain
from ..model.differences import CAUSES, CopyComparison
from .blame import BLAME
from .sources import PLAINEST, SOURCES
from .target import CopyReply, CopyTarget


@dataclass(frozen=True)
class _CopyScope(Scope):
    source: str

    @property
    def clauses(self) -> list[Clause]:
        """No clause binds a copy. A finding only names the one on the same subject."""
        return []

    def obstacle(self, request: Request) -> str | None:
        if (model := request.options.get("model", PLAINEST)) not in SOURCES[self.source]:
            return f"{self.source} has no model named {model!r}"
        return super().obstacle(request)


def _finding(model: str, cause: str, message: str) -> Finding:
    keys = frozenset({("model", model), ("cause", cause)})
    return Finding(*BLAME[cause], f"{model}: {message}", keys=keys)


@dataclass(frozen=True, eq=False)
class _Narrowed(Answered):
    """A table with just the queries that show its findings."""

    drawn: Request

    @property
    def sent(self) -> Request:
        return self.drawn


def _with_differences(
    asked: Trial, reply: CopyReply, model: str, comparison: CopyComparison
) -> Trial:
    differences = comparison.differences
    findings = tuple(_finding(model, d.cause, f"{d.sentence}\n{d.example}") for d in differences)
    checked = Counter[Clause](
        {"P1": 1, **{BLAME[c][1]: n for c, n in comparison.asked.items() if n}}
    )
    # A far value may be infinite, which no request can hold. The comparison makes it anew.
    kept = (one.query for one in differences if one.cause != "extreme")
    queries = [tuple(c if c is None else plain(c) for c in query) for query in kept]
    request = asked.request.with_queries(queries or asked.request.queries)
    judgement = Judgement(findings, coverage=Coverage(checked))
    return _Narrowed(request, reply, asked.sent, judgement=judgement, earlier=asked.earlier)


class CopySession(Session):
    """The source model's own answer is the right one."""

    def __init__(self, target: CopyTarget) -> None:
        # The profile only keeps the tables within float32, which most sources and copies use.
        super().__init__(target, ARTICLE.but({"precision": "float32"}))
        self.scope = _CopyScope(self.hello.supports | {"model"}, self.profile, target.source)
        self._recipe = target.recipe

    @property
    def rules(self) -> str:
        return "against the model's own answers"

    def judged(self, asked: Trial, watcher: Watcher = lambda done, total: None) -> Trial:
        reply = asked.reply if isinstance(asked, Answered) else None
        model = self._recipe(asked.request).title
        keys = frozenset({("model", model)})
        if not isinstance(reply, CopyReply):  # It crashed or hung.
            findings = [
                replace(one, message=f"{model}: {one.message}", keys=keys)
                for one in asked.judgement.findings
            ]
        elif reply.comparison:
            return _with_differences(asked, reply, model, reply.comparison)
        elif reply.cause:
            findings = [_finding(model, reply.cause, reply.words)]
        elif reply.error:
            message = f"{model}: the copy failed with {reply.error}"
            findings = [Finding("error", "P1", message, keys=keys)]
        else:
            findings = []
        refused = reply.refused if reply else None
        return replace(asked, judgement=Judgement(tuple(findings), refused=refused))

    def stored(self, trial: Answered) -> Stored:
        """The causes for which the copy differs. The model itself is not what is being watched."""
        reply = trial.reply
        assert isinstance(reply, CopyReply)
        if reply.comparison:
            return {"differs": sorted({one.cause for one in reply.comparison.differences})}
        return {"error": "error"} if reply.refused is None else {"refused": "refused"}

    def differs(self, before: Stored, asked: Answered) -> bool:
        return self.stored(asked) != before

    def held_to(self, before: Stored, asked: Answered) -> Replayed:
        if not self.differs(before, asked):
            return Replayed(asked.request, asked)
        now = self.stored(asked)
        change = (
            f"when it was recorded the copy {_in_words(before)}, and this time it {_in_words(now)}"
        )
        return Replayed(
            asked.request, self.judged(asked), change, self.is_wrong(before, asked.request)
        )

    def is_wrong(self, before: Stored, request: Request) -> bool:
        return "error" in before or bool(before.get("differs"))


def _in_words(stored: Stored) -> str:
    causes = stored.get("differs")
    if not isinstance(causes, list):
        return "failed" if "error" in stored else "was not made"
    if not causes:
        return "agreed"
    return "differed on " + " and ".join(CAUSES.get(cause) or cause for cause in causes)
