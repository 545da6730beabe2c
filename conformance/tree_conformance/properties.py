"""The judge and the invariants as Hypothesis tests."""

import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import SkipTest

import hypothesis
from hypothesis import strategies as st

from .checks.accounts import standing
from .checks.check import Check, Sampling, Skip
from .checks.invariants.kinds import Independence, Invariant
from .checks.invariants.listed import INVARIANTS
from .checks.session import Session
from .checks.trial import Trial, Withheld
from .dialects.own import load_rules
from .generate.scope import Scope
from .generate.shrinkable import CHANCE, shrinkable_tables
from .protocol.request import Printer, Request
from .protocol.shorthand import request_from
from .reports.causes import cause_lines
from .strategies import requests
from .subject import File, Named, Subject, target_of

_subjects: dict[object, tuple[list[bytes | None], Subject]] = {}


class _Given(Check):
    """The one table that a test was given, as it has been judged."""

    def __init__(self, trial: Trial, by: Check) -> None:
        self.id, self.clauses, self.about = "given/table", (), "The table that the test gave."
        self.trial, self.by = trial, by

    def trials(self, session: Session, sampling: Sampling) -> Iterator[Trial]:
        yield self.trial

    def retry(self, session: Session, request: Request) -> Trial | None:
        return self.by.retry(session, request)


@dataclass
class _Explained:
    """What a run would print of a failure. It is worked out only if it is printed."""

    subject: Subject
    check: _Given
    shrink: bool

    def __str__(self) -> str:
        report = self.subject.run(self.check, Sampling(shrink=self.shrink), None)
        lines = [line for cause in report.causes for line in cause_lines(report, cause, False)]
        return "\n".join(lines) or self.check.trial.in_short

    def _repr_pretty_(self, printer: Printer, cycle: bool) -> None:
        printer.text(str(self))


@dataclass
class _Drawn:
    """A table that Hypothesis does not print, since a failure shows its own, smaller one."""

    table: Request

    def _repr_pretty_(self, printer: Printer, cycle: bool) -> None:
        printer.text(f"<a table of {len(self.table.rows)} rows>")


def _assert_holds(subject: Subject, trial: Trial, by: Check) -> str:
    __tracebackhide__ = True
    session = subject.evidence.session
    sifted = subject.known.in_force(session.hello, session.profile).sifted(trial, session.profile)
    drawn = hypothesis.currently_in_test_context()
    if drawn:
        hypothesis.event("verdict", sifted.verdict)
    if isinstance(sifted, Withheld) and standing(sifted) == "lost":
        raise AssertionError(f"the table was {sifted.reason}")
    if sifted.verdict != "fail":
        return sifted.verdict
    explained = _Explained(subject, _Given(trial, by), shrink=drawn)
    if not drawn:
        raise AssertionError(str(explained))
    # Explaining takes a second or two, so it is left for the table that Hypothesis ends with.
    hypothesis.note(explained)
    raise AssertionError("the table fails; the cause is shown below, on a smaller one if possible")


def _content(named: object) -> bytes | None:
    """What a file holds now, if this names one."""
    is_file = isinstance(named, str | Path) and os.path.isfile(named)
    return Path(str(named)).read_bytes() if is_file else None


def _subject(
    target: Named, profile: object, arguments: Mapping[str, object] | None, rules: File, known: File
) -> Subject:
    """The same subject for the same arguments, for as long as their files stay as they are."""
    given = (profile, arguments, rules, known)
    key = (target if isinstance(target, type) else repr(target), repr(given))
    contents = list(map(_content, given))
    if key in _subjects and _subjects[key][0] != contents:
        _subjects.pop(key)[1].target.close()
    if key not in _subjects:
        subject = Subject(target_of(target, arguments), profile, load_rules(rules), known)
        _subjects[key] = contents, subject
    return _subjects[key][1]


def assert_conforms(
    target: Named,
    request: Request | Mapping[str, Any],
    profile: object = None,
    *,
    rules: File = None,
    arguments: Mapping[str, object] | None = None,
    known_failures: File = None,
) -> str:
    """Raise `AssertionError` if no right learner could reply so. Else return the verdict.

    A dict needs only `rows`, and `labels` or `targets`. The learner is kept running between calls.
    """
    __tracebackhide__ = True
    subject = _subject(target, profile, arguments, rules, known_failures)
    session = subject.evidence.session
    if not isinstance(request, Request):
        request = request_from(request, *session.scope.losses[:1])
    if not (reason := session.scope.obstacle(request)):
        return _assert_holds(subject, session.trial(request), Check())
    if not hypothesis.currently_in_test_context():
        warnings.warn(f"the table was not judged: {reason}", stacklevel=2)
    return "skipped"


@st.composite
def _tables_for(draw: st.DrawFn, invariant: Invariant, scopes: list[Scope]) -> Request:
    scope, turn = draw(st.sampled_from(scopes)), draw(st.integers(0, 11))
    return invariant.draw(
        draw(CHANCE), scope, turn, lambda _, scope, shape: draw(shrinkable_tables(scope, shape))
    )


def _strategy(subject: Subject, invariant: Invariant | None) -> st.SearchStrategy[Request]:
    scope = subject.evidence.session.scope
    if invariant is None:
        return requests(scope.supports, scope.profile)
    try:
        drawn = _tables_for(invariant, invariant.scopes(scope))
    except Skip as reason:
        raise SkipTest(str(reason)) from None
    return drawn.filter(lambda request: not scope.obstacle(request))


def _test(
    subject: Subject, invariant: Invariant | None, whose: str, settings: hypothesis.settings
) -> Callable[..., None]:
    def test(self: object, drawn: _Drawn) -> None:
        __tracebackhide__ = True
        session, table = subject.evidence.session, drawn.table
        if invariant:
            invariant.prepare(session, table)
        trial = invariant.attempt(session, table) if invariant else session.trial(table)
        _assert_holds(subject, trial, invariant or Check())

    if isinstance(invariant, Independence):  # Each of its examples starts the learner twice.
        settings = hypothesis.settings(settings, max_examples=1 + settings.max_examples // 20)
    name = invariant.name if invariant else "reply-is-right"
    test.__name__ = test.__qualname__ = f"test_{name.replace('-', '_')}"
    test.__doc__ = invariant.about if invariant else "A right learner could have given the reply."
    # Hypothesis files a test's examples under its source and signature, and these share a source.
    test.__annotations__["self"] = f"{name} of {whose}"
    return settings(
        hypothesis.given(drawn=st.deferred(lambda: _strategy(subject, invariant)).map(_Drawn))(test)
    )


def _suited(given: hypothesis.settings) -> hypothesis.settings:
    """Settings without a deadline, since a learner may take long to start.

    The phase `explain` is left out too, as it would blame a line of the judge.
    """
    return hypothesis.settings(
        given,
        deadline=None,
        suppress_health_check=[*given.suppress_health_check, hypothesis.HealthCheck.too_slow],
        phases=[phase for phase in given.phases if phase != hypothesis.Phase.explain],
        report_multiple_bugs=False,
    )


def property_tests(
    target: Named,
    profile: object = None,
    *,
    rules: File = None,
    arguments: Mapping[str, object] | None = None,
    known_failures: File = None,
    settings: hypothesis.settings | None = None,
) -> type:
    """A class of `@given` tests: one that the reply is right, and one for each invariant.

    Assign it to a name that starts with `Test`. The settings are those of Hypothesis's current
    profile unless given, but with no deadline.
    """
    subject = _subject(target, profile, arguments, rules, known_failures)
    settings = _suited(settings or hypothesis.settings())
    whose = f"{target!r} with {arguments!r} under {subject.profile}"
    tests = (_test(subject, invariant, whose, settings) for invariant in (None, *INVARIANTS))
    return type("PropertyTests", (), {test.__name__: test for test in tests})
