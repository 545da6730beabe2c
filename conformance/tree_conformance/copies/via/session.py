"""A copy's comparisons as the suite's findings."""

from collections import Counter
from collections.abc import Iterator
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
from .recipes import keywords
from .sources import model_words, recipe_for
from .target import CopyReply, CopyTarget


@dataclass(frozen=True)
class _CopyScope(Scope):
    source: str

    @property
    def clauses(self) -> list[Clause]:
        """No clause binds a copy. A finding only names the one on the same subject."""
        return []

    def obstacle(self, request: Request) -> str | None:
        try:
            recipe_for(self.source, request.options)
        except KeyError as word:
            return f"{self.source} has no model or option named {word}"
        return super().obstacle(request)


def _finding(cause: str, message: str) -> Finding:
    return Finding(*BLAME[cause], message, keys=frozenset({("cause", cause)}))


def _findings(reply: CopyReply) -> Iterator[Finding]:
    if reply.cause:
        yield _finding(reply.cause, reply.words)
    if reply.error:
        yield Finding("error", "P1", f"the copy failed with {reply.error}")
    if comparison := reply.comparison:
        # Some faults need a model in which no split gained anything, and an entry can say so.
        traits = frozenset(() if comparison.splits or comparison.jumps else ["zero-gain"])
        for one in comparison.differences:
            yield replace(_finding(one.cause, f"{one.sentence}\n{one.example}"), traits=traits)


@dataclass(frozen=True, eq=False)
class _Narrowed(Answered):
    """A table with just the queries that show its findings."""

    drawn: Request

    @property
    def sent(self) -> Request:
        return self.drawn

    @property
    def signature(self) -> object:
        """An error on gaps is no part of the differences that were found without them."""
        return super().signature if self.family == "error" else self.family


def _with_differences(
    asked: Trial, reply: CopyReply, findings: tuple[Finding, ...], comparison: CopyComparison
) -> Trial:
    checked = Counter[Clause](
        {"P1": 1, **{BLAME[c][1]: n for c, n in comparison.asked.items() if n}}
    )
    # A far value may be infinite, which no request can hold. The comparison makes it anew.
    kept = (one.query for one in comparison.differences if one.cause != "extreme")
    queries = [tuple(c if c is None else plain(c) for c in query) for query in kept]
    # Where some finding has no query of its own, any of those that were sent may be needed.
    is_shown = 0 < len(queries) == len(findings)
    request = asked.request.with_queries(queries) if is_shown else asked.request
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
        recipe = self._recipe(asked.request)
        model = ", ".join([recipe.title, *model_words(asked.request.options)[1:]])
        keys = {("model", recipe.title), *(("options", word) for word in keywords(recipe.options))}
        # Without a reply it crashed or hung.
        found = _findings(reply) if isinstance(reply, CopyReply) else asked.judgement.findings
        findings = tuple(
            replace(one, message=f"{model}: {one.message}", keys=one.keys | keys) for one in found
        )
        if isinstance(reply, CopyReply) and reply.comparison:
            return _with_differences(asked, reply, findings, reply.comparison)
        refused = reply.refused if reply else None
        return replace(asked, judgement=Judgement(findings, refused=refused))

    def stored(self, trial: Answered) -> Stored:
        """The causes for which the copy differs. The model itself is not what is being watched."""
        reply = trial.reply
        assert isinstance(reply, CopyReply)
        if reply.comparison and not (reply.error or reply.cause):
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
