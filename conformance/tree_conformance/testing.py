"""The suite inside a project's own pytest run."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from reference_tree.errors import InputError

from .adapters.python_class import ClassAdapter
from .checks.catalogue import all_checks
from .checks.check import Check, Search
from .copies.aliases import Converter
from .copies.checks import copy_checks
from .copies.session import session_with
from .copies.target import CopyTarget
from .diagnose.evidence import Evidence
from .dialects.own import load_rules
from .dialects.profile import read_profile
from .known.files import list_in_force
from .known.replays import with_replays
from .protocol.process import command_line
from .protocol.targets import Target
from .report import Commands
from .reports.text import text
from .running import run


def _target(target: type | str | Sequence[str], arguments: Mapping[str, Any] | None) -> Target:
    if isinstance(target, type):
        return Target.of_handler(lambda: ClassAdapter(target, arguments).handle, is_class=True)
    return Target.named(target) if isinstance(target, str) else Target.of_command(target)


def _copy_target(source: object, via: str | Converter) -> CopyTarget:
    if isinstance(via, str):
        return CopyTarget.via_converter(source, via)
    return CopyTarget.via_function(source, via)


def conformance_tests(
    target: type | str | Sequence[str],
    *,
    profile: object = None,
    known_failures: str | Path | None = None,
    only: Sequence[str] = (),
    seed: int = 0,
    budget: float = 1,
    arguments: Mapping[str, Any] | None = None,
    rules: str | Path | None = None,
    via: str | Converter | None = None,
) -> Callable[..., None]:
    """A test function with one test per check. Assign it to a name that starts with `test`.

    `target` is a class, a bundled target's name, `"module:Class"`, or a command as a list.
    `arguments` go to a class's constructor.
    With `via`, a converter or its name, the copies of the target's models are judged instead.
    Known failures show as xfail, and undecided checks as skipped.
    """
    import pytest

    if via and (profile or rules or arguments):
        raise InputError("via goes by the model's own answers: no profile, rules or arguments")
    own = load_rules(rules)
    adapter = _copy_target(target, via) if via else _target(target, arguments)
    known = list_in_force(known_failures, adapter.known_failures, profile is not None)
    checks = with_replays(copy_checks(str(target)) if via else all_checks(), known, only)
    shared = list[Evidence]()

    @pytest.mark.parametrize("check", checks, ids=[check.id for check in checks])
    def test(check: Check, request: pytest.FixtureRequest) -> None:
        if not shared:
            request.config.add_cleanup(adapter.close)
            declared = None if profile is None else read_profile(profile, own)
            shared.append(Evidence(session_with(adapter, declared, own)))
        rerun = command_line(["pytest", request.node.nodeid])
        report = run(
            shared[0].session,
            [check],
            Search(seed, budget),
            known,
            Commands(lambda check: rerun),
            evidence=shared[0],
        )
        if report.interrupted:
            raise KeyboardInterrupt
        if report.stopped or report.verdicts["fail"] or report.refuses:
            pytest.fail(text(report), pytrace=False)
        result = report.results[0]
        if result.verdict == "known failure":
            pytest.xfail(result.message)
        if result.verdict != "pass":
            pytest.skip(f"{result.verdict}: {result.message}")

    return test
