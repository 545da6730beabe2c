"""Running Hypothesis: seeded, silent, and leaving no files."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Final, TypeVar

import hypothesis
from hypothesis import configuration
from hypothesis.errors import Flaky
from hypothesis.strategies import SearchStrategy

T = TypeVar("T")

_SHRINKING_CALLS: Final = 200


class _Found(Exception):
    """Tells Hypothesis that an example failed."""


class _Escape(BaseException):
    """Passes through Hypothesis, which would take an `Exception` for a failing example."""


@contextmanager
def _scratch_home() -> Iterator[None]:
    """Hypothesis keeps caches even without a database."""
    with tempfile.TemporaryDirectory() as scratch:
        configuration.set_hypothesis_home_dir(scratch)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(os.environ.get("HYPOTHESIS_STORAGE_DIRECTORY"))


def examples(strategy: SearchStrategy[T], seed: str, count: int) -> list[T]:
    """Examples that nothing is tested on."""
    drawn: list[T] = []

    def keep(example: T) -> bool:
        drawn.append(example)
        return False

    explore(strategy, keep, seed, count, shrink=False)
    return drawn


def explore(
    strategy: SearchStrategy[T], fails: Callable[[T], bool], seed: str, count: int, shrink: bool
) -> None:
    """Try `count` examples. After one `fails`, stop, or with `shrink` go on to simpler ones."""
    found, calls_left = False, _SHRINKING_CALLS if shrink else 0

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=count,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def test(example: T) -> None:
        nonlocal found, calls_left
        calls_left -= found
        if calls_left < 0:
            raise _Escape
        try:
            failed = fails(example)
        except (Exception, SystemExit) as error:
            raise _Escape from error
        if failed:
            found = True
            raise _Found

    # A learner that keeps state, or breaks ties at random, need not fail the same way twice.
    with _scratch_home(), suppress(_Found, Flaky):
        try:
            test()
        except _Escape as escape:
            if escape.__cause__:
                raise escape.__cause__ from None
