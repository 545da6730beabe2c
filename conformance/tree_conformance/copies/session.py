"""A copy's comparisons as the suite's findings."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Final

from ..checks.session import Session, Trial
from ..dialects.profile import ARTICLE, Profile
from ..dialects.settings import Setting
from ..generate.scope import Scope
from ..judge.audit import Watcher
from ..judge.findings import Coverage, Finding, Judgement
from ..known.entries import KnownFailures
from ..protocol.request import Request, plain
from ..protocol.targets import Target
from .differences import CopyComparison
from .sources import PLAINEST, SOURCES
from .target import Compared, CopyTarget

BLAME: Final = {
    "plain": ("probabilities", "F5"),
    "gap": ("missing-to", "F4"),
    "threshold": ("threshold", "C3"),
    "rounding": ("threshold", "D12"),
}
"""Each cause's fault, and the clause on the same subject."""


@dataclass(frozen=True)
class _CopyScope(Scope):
    source: str

    def obstacle(self, request: Request) -> str | None:
        if (model := request.options.get("model", PLAINEST)) not in SOURCES[self.source]:
            return f"{self.source} has no model named {model!r}"
        return super().obstacle(request)


class CopySession(Session):
    """The source model's own answer is the right one."""

    explains = False

    def __init__(self, target: CopyTarget, known: KnownFailures = KnownFailures()) -> None:
        # The profile only keeps the tables within float32, which most sources and copies use.
        super().__init__(target, ARTICLE.but({"precision": "float32"}), known)
        self.scope = _CopyScope(self.hello.supports | {"model"}, self.profile, target.source)
        self._recipe = target.recipe

    @property
    def rules(self) -> str:
        return "against the model's own answers"

    def judged(self, asked: Trial, watcher: Watcher = lambda done, total: None) -> Trial:
        reply = asked.reply
        if isinstance(reply, Compared) and reply.comparison:
            return self._with_differences(asked, reply.comparison)
        if reply is not None:
            failed = (Finding("error", "P1", reply.error),) if reply.error else ()
            asked = replace(asked, judgement=Judgement(failed, refused=reply.refused))
        return self.sifted(asked)

    def _with_differences(self, asked: Trial, comparison: CopyComparison) -> Trial:
        """A failing table keeps just the query that shows its first finding."""
        name = self._recipe(asked.request).title
        found = {
            Finding(*BLAME[one.cause], f"{name}: {one.sentence}\n{one.example}"): one.query
            for one in comparison.differences
        }
        checked = Counter({"P1": 1, **{BLAME[c][1]: n for c, n in comparison.asked.items() if n}})
        trial = self.sifted(
            replace(asked, judgement=Judgement(tuple(found), coverage=Coverage(checked)))
        )
        if not trial.judgement.findings:
            return trial
        query = tuple(None if cell is None else plain(cell) for cell in found[trial.finding])
        return replace(trial, request=replace(trial.request, queries=(query,)))


def session_with(
    target: Target, profile: Profile | None, known: KnownFailures, own: tuple[Setting, ...] = ()
) -> Session:
    """The session that suits a target."""
    if isinstance(target, CopyTarget):
        return CopySession(target, known)
    return Session(target, profile, known, own)
