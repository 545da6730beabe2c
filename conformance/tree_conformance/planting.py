"""The self-test: would this run have failed, had the learner a plain bug?

A profile and a known-failure list can switch off so much that a pass means little, and nothing in
the verdicts shows that. So each run plants bugs. To plant one in any learner, in any language, it
sends an altered request, and judges the reply as if the real one had been sent. A learner that is
sent a table without its last row replies just as one that drops that row.

A bug is caught as soon as one such reply fails, since that would turn a run red. The recording and
the invariants are left out: this is about the rules, which is what a snapshot test has not. Nothing
here can change the exit status.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from statistics import mode
from typing import Final, NamedTuple

from .budgets import brief_wait
from .checks.session import Session
from .checks.trial import Answered, Broke, Trial
from .diagnose.behaviour import MOST_PLAIN_CELLS, Behaviour
from .diagnose.misreadings import gaps_as_zero
from .diagnose.needs import is_ordinary
from .dialects.profile import Profile
from .dialects.settings import ANY
from .errors import CannotRun, OutOfTime, TooLarge
from .known.entries import KnownFailures
from .known.recording import richness
from .protocol.request import Cell, Request

_MOST_SENT: Final = 24
"""Tables for each bug. If all are missed, the self-test costs about a tenth of a run."""
_MOST_MISSED: Final = 10
"""Wrong replies that got through, after which a bug counts as missed."""
_MOST_NAMED: Final = 4
"""More free decisions than this overlap, so that it is not known which one let a reply through."""


class Bug(NamedTuple):
    name: str
    alter: Callable[[Request], Request]
    in_choice: bool = False
    """Whether it is to be in the choice of splits alone. The altered request may cause more."""


class Planted(NamedTuple):
    bug: str
    caught: bool
    let_through: str = ""
    """If it was missed: what excused most of its replies."""


def _flattened(request: Request, columns: range) -> Request:
    """The table with these columns made constant, so that no split on them is found."""
    known = [next((c for c in column if c is not None), None) for column in zip(*request.rows)]
    flat = request.with_cells(lambda j, c: known[j] if j in columns and c is not None else c)
    return flat.with_queries(request.queries)


def _without_a_column(request: Request) -> Request:
    return _flattened(request, range(1)) if request.attributes[1:] else request


def _shifted(request: Request) -> Request:
    """The rows' numbers raised by a quarter of their least step, and with them every threshold."""
    numbers = ({c for c in column if isinstance(c, int | float)} for column in zip(*request.rows))
    steps = [min((b - a for a, b in pairwise(sorted(own))), default=0) for own in numbers]

    def raised(j: int, cell: Cell) -> Cell:
        return cell + steps[j] / 4 if isinstance(cell, int | float) else cell

    return request.with_cells(raised).with_queries(request.queries)


BUGS: Final = (
    Bug("takes a worse split", _without_a_column, in_choice=True),
    Bug("ignores a column", _without_a_column),
    Bug("stops early", lambda r: _flattened(r, range(len(r.attributes)))),
    Bug("misplaces thresholds", _shifted),
    Bug("drops a row", lambda r: r.with_rows(range(max(1, len(r.rows) - 1)))),
    Bug("mislabels a row", lambda r: replace(r, labels=(r.labels[-1], *r.labels[1:]))),
    Bug("ignores weights", lambda r: replace(r, weights=None)),
    Bug("reads a gap as 0 in fit", lambda r: gaps_as_zero(r).with_queries(r.queries)),
    Bug("reads a gap as 0 in predict", lambda r: r.with_queries(gaps_as_zero(r).queries)),
)


def _excuse(trial: Trial, profile: Profile) -> str | None:
    """What let a reply through. There is nothing if it was simply right, as after a tie."""
    judgement, free = trial.judgement, [setting for setting in profile if setting.free]
    if judgement.known:
        return f"the known failure {min(judgement.known)}"
    clauses = judgement.coverage.free.keys() - {"D2"}
    if not (clauses or isinstance(judgement.undecided, TooLarge)):
        return None
    if len(free) > _MOST_NAMED:
        return f'the "any" on {len(free)} decisions'
    used = [setting for setting in free if clauses & {*setting.clauses}] or free
    named = " and ".join(f'"{setting.axis.name}": "any"' for setting in used)
    return named or str(judgement.undecided or f"the profile's leeway in {min(clauses)}")


def _buggy_replies(session: Session, bug: Bug, tables: Sequence[Answered]) -> Iterator[Answered]:
    """The run's tables with the replies that the learner would give if it had the bug."""
    pairs = ((trial, bug.alter(trial.request)) for trial in tables)
    usable = ((t, r) for t, r in pairs if r != t.request and not session.scope.obstacle(r))
    for trial, altered in islice(usable, _MOST_SENT):
        asked = session.send(altered, min(session.target.timeout, brief_wait(session.slowest)))
        if isinstance(asked, Broke):
            return
        if asked.answers and session.differs(
            trial.reply.message, replace(trial, reply=asked.answers)
        ):
            yield Answered(trial.request, asked.answers)


def _fails_for_choice(trial: Trial, profile: Profile) -> bool:
    """Whether a split is named as wrong or, with no tree to name it in, nothing else can be."""
    is_named = any(finding.fault == "split" for finding in trial.judgement.findings)
    return is_named or not Behaviour(profile.but({"criterion": ANY})).fails(trial)


def _planted(
    session: Session, known: KnownFailures, bug: Bug, tables: Sequence[Answered]
) -> Planted | None:
    """What becomes of one bug. None if it made no reply wrong, and so does not apply."""
    profile, missed = session.profile, list[str]()
    if bug.in_choice:  # A tree grown in full would also have leaves that the lost column splits.
        tables = sorted(tables, key=lambda trial: "max_depth" not in trial.request.options)
    for reply in _buggy_replies(session, bug, tables):
        trial = known.sifted(session.judged(reply), profile)
        if trial.verdict != "fail":
            missed += filter(None, [_excuse(trial, profile)])
        elif not bug.in_choice or _fails_for_choice(trial, profile):
            return Planted(bug.name, caught=True)
        if len(missed) == _MOST_MISSED:
            break
    return Planted(bug.name, False, mode(missed)) if missed else None


def self_test(
    session: Session, known: KnownFailures, bugs: Sequence[Bug], trials: Sequence[Trial]
) -> list[Planted]:
    """What became of each bug that applies, as far as there was time."""

    def promise(trial: Trial) -> tuple[bool, bool, object]:
        """A sort key: the tables that passed with least excused, and of those the richest."""
        is_clean = trial.verdict == "pass" and not trial.judgement.coverage.free
        return is_clean, trial.verdict == "pass", richness(trial)

    small = (t for t in trials if t.request.size <= MOST_PLAIN_CELLS and t.verdict != "fail")
    tables = [t for t in small if isinstance(t, Answered) and t.answers and is_ordinary(t.request)]
    tables.sort(key=promise, reverse=True)
    found: list[Planted] = []
    with suppress(OutOfTime, CannotRun):
        for bug in bugs:
            found += filter(None, [_planted(session, known, bug, tables)])
    return found
