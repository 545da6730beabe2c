"""The suite inside a project's own pytest run."""

from collections.abc import Callable, Sequence
from pathlib import Path

from .adapters.python_class import ClassAdapter
from .checks import all_checks
from .checks.check import Check, Search
from .dialects.profile import read_profile
from .known import read_known_failures
from .reports.text import text
from .running import run
from .session import Session
from .targets import Target


def _target(target: type | str | Sequence[str]) -> Target:
    if isinstance(target, type):
        return Target.of_handler(lambda: ClassAdapter(target).handle)
    return Target.named(target) if isinstance(target, str) else Target.of_command(target)


def conformance_tests(
    target: type | str | Sequence[str],
    *,
    profile: object = None,
    known_failures: str | Path | None = None,
    only: Sequence[str] = (),
    seed: int = 0,
    budget: float = 1,
) -> Callable[..., None]:
    """A test function with one test per check. Assign it to a name that starts with `test`.

    `target` is a class, a bundled target's name, `"module:Class"`, or a command as a list.
    Known failures show as xfail, and undecided checks as skipped.
    """
    import pytest

    adapter, sessions = _target(target), list[Session]()
    path = known_failures or adapter.known_failures
    known = read_known_failures(path) if path else []
    checks = all_checks(known, only)

    @pytest.mark.parametrize("check", checks, ids=[check.id for check in checks])
    def test(check: Check, request: pytest.FixtureRequest) -> None:
        if not sessions:
            request.config.add_cleanup(adapter.close)
            sessions.append(
                Session(adapter, None if profile is None else read_profile(profile), known)
            )
        rerun = f"pytest '{request.node.nodeid}'"
        report = run(
            sessions[0], [check], Search(seed, budget), lambda check: rerun, keep_open=True
        )
        if report.stopped or report.verdicts["fail"]:
            pytest.fail(text(report), pytrace=False)
        result = report.results[0]
        if result.verdict == "known failure":
            pytest.xfail(result.message)
        if result.verdict != "pass":
            pytest.skip(f"{result.verdict}: {result.message}")

    return test
