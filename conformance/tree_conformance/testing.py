"""The suite inside a project's own pytest run."""

from collections.abc import Callable, Mapping, Sequence

from reference_tree.errors import InputError

from .checks.check import Check, Sampling
from .copies.model.aliases import Converter
from .copies.via.subject import CopySubject
from .copies.via.target import CopyTarget
from .dialects.own import load_rules
from .protocol.process import command_line
from .reports.text import text
from .subject import File, Named, Subject, target_of


def _copy_target(source: object, via: str | Converter) -> CopyTarget:
    if isinstance(via, str):
        return CopyTarget.via_converter(source, via)
    return CopyTarget.via_function(source, via)


def conformance_tests(
    target: Named,
    *,
    profile: object = None,
    known_failures: File = None,
    only: str | Sequence[str] = (),
    seed: int = 0,
    budget: float = 1,
    arguments: Mapping[str, object] | None = None,
    rules: File = None,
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
    adapter = _copy_target(target, via) if via else target_of(target, arguments)
    subject = (CopySubject if via else Subject)(adapter, profile, load_rules(rules), known_failures)
    checks = subject.checks([only] if isinstance(only, str) else only)

    @pytest.mark.parametrize("check", checks, ids=[check.id for check in checks])
    def test(check: Check, request: pytest.FixtureRequest) -> None:
        rerun = command_line(["pytest", request.node.nodeid])
        report = subject.run(check, Sampling(seed, budget), rerun)
        if report.stopped or report.verdicts["fail"] or report.refuses:
            pytest.fail(text(report), pytrace=False)
        result = report.results[0]
        if result.verdict == "known failure":
            pytest.xfail(result.message)
        if result.verdict != "pass":
            pytest.skip(f"{result.verdict}: {result.message}")

    return test
