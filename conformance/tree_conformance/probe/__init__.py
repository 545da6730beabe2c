"""Finding a learner's dialect from its replies alone.

A profile is fitted to a few hundred small tables. It is then held against the tables of a whole
run, and fitted again with those that it fails on, so that a run is told of defects only.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Final

from ..dialects.profile import ARTICLE, AXIS_NAMES, LAWS_ALONE, Profile
from ..errors import CannotRun
from ..protocol.request import Request
from ..protocol.targets import Target
from ..suite.check import Search, Skip
from ..suite.generated import GENERATED
from ..suite.invariants.listed import INVARIANTS
from ..suite.invariants.restatements import Pair, difference
from ..suite.session import Session
from .findings import Dialect, evidence
from .fitting import Answered, Fitter
from .tables import first_tables

_ROUNDS: Final = 3
_MOST_ADDED: Final = 40
_MOST_EVIDENCE: Final = 160
_DEFECTS_ONLY: Final = ("awkward-names", "long-batches", "two-oddities", "idle-columns")
"""No learner differs on purpose on these tables alone."""


class _Asker:
    def __init__(self, session: Session) -> None:
        self.session, self.bad = session, Counter[str]()

    def answered(self, requests: Iterable[Request]) -> list[Answered]:
        found = []
        for trial in map(self.session.ask, requests):
            if reply := trial.answers:
                found.append(Answered.of(trial.request, reply))
            else:
                why = trial.reply and (trial.reply.error or f"refused: {trial.reply.refused}")
                self.bad[(why or trial.finding.message).splitlines()[0][:100]] += 1
        return found

    def of_a_run(self, seed: int) -> Iterator[Request]:
        for check in (c for c in GENERATED if c.id.partition("/")[2] not in _DEFECTS_ONLY):
            with suppress(Skip):
                yield from check.tables(self.session, Search(seed))

    def is_random(self, seed: int) -> bool:
        """Whether it answers a table without ties in two ways."""
        check = next(one for one in INVARIANTS if one.name == "row-order")
        for request in check.tables(self.session, Search(seed)):
            first, second = (self.session.ask(request).answers for _ in range(2))
            if (
                first
                and second
                and difference(request, Pair(request, request), 1e-5, first, second)
            ):
                return True
        return False


def _depths(answered: list[Answered]) -> list[int]:
    """The default depth limits worth trying."""
    free = [one.reply for one in answered if "max_depth" not in one.request.options]
    shown = any(reply.nodes for reply in free)
    return [max(reply.depth for reply in free)] if shown else [1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 25]


def probe(
    target: Target, seed: int = 0, progress: Callable[[str], None] = lambda text: None
) -> Dialect:
    """The profile that the adapter declares is not read."""
    # Its tables are those that every learner can be sent, and rows of weight zero besides.
    open_ = LAWS_ALONE.but({"zero_weight": "absent", "precision": "float64"})
    asker = _Asker(session := Session(target, open_))
    session.on_request = lambda: progress("asking")
    first = asker.answered(
        first_tables(replace(session.scope, profile=ARTICLE.but({"epsilon": 1e-6})), seed)
    )
    if not first:
        raise CannotRun(f"the target answered no table: {next(iter(asker.bad), 'it takes none')}")
    later, profile = asker.answered(asker.of_a_run(seed)), ARTICLE
    fitter = Fitter(first, _depths(first + later))
    for _ in range(_ROUNDS):
        profile = fitter.fit(progress)
        progress("checking the profile")
        wrong = [one for one in later if fitter.fails(profile, one) and one not in fitter.answered]
        wrong = [one for one in wrong if not fitter.fails(LAWS_ALONE, one)]
        if not wrong:
            break
        fitter.count_among(len(first + later))
        wrong.sort(key=lambda one: one.request.size)
        for edge in (False, True):
            fitter.answered += [one for one in wrong if one.edge == edge][:_MOST_ADDED]
    profile = _with_zero_weights(profile, asker, first)
    profile = profile.but({"candidates": "random"}) if asker.is_random(seed) else profile
    return _dialect(fitter, profile, first + later, asker.bad)


def _with_zero_weights(profile: Profile, asker: _Asker, first: list[Answered]) -> Profile:
    """A learner that answers no table with a row of weight zero does not take them."""
    takes = any(0 in one.request.row_weights for one in first)
    sent = "weights" in asker.session.hello.supports
    return profile if takes or not sent else profile.but({"zero_weight": "undefined"})


def _dialect(
    fitter: Fitter, profile: Profile, answered: list[Answered], bad: Counter[str]
) -> Dialect:
    fitting = [one for one in fitter.answered if not fitter.fails(profile, one)]
    some = fitting[:: 1 + len(fitting) // _MOST_EVIDENCE] + fitting[-12:]
    for axis in profile.differences(ARTICLE):
        # The few tables that call for a value must be among those that speak for it.
        if not (usual := profile.but({axis: getattr(ARTICLE, axis).name})).contradiction():
            some += islice((o for o in fitting if o not in some and fitter.fails(usual, o)), 3)
    found = {axis: evidence(fitter, profile, axis, some) for axis in AXIS_NAMES}
    return Dialect(
        profile, found, len(answered), sum(fitter.fails(profile, one) for one in answered), bad
    )
