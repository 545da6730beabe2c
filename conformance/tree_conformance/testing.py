"""The suite inside a project's own pytest run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from reference_tree.errors import InputError

from .checks import accounts
from .checks.check import Check, Result, Sampling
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
    Known failures show as xfail, and a check of which too little was judged as skipped. The last
    test fails if that is so of all the checks together.
    """
    import pytest

    if via and (profile or rules or arguments):
        raise InputError("via goes by the model's own answers: no profile, rules or arguments")
    adapter = _copy_target(target, via) if via else target_of(target, arguments)
    subject = (CopySubject if via else Subject)(adapter, profile, load_rules(rules), known_failures)
    checks = subject.checks([only] if isinstance(only, str) else only)

    sampling, results = Sampling(seed, budget), dict[Check, Result]()

    def whole_run() -> tuple[int, str | None]:
        """The exit status of all these checks together, as the command would give it."""
        for check in (check for check in checks if check not in results):
            results[check] = subject.run(check, replace(sampling, shrink=False), None).results[0]
        return accounts.status(list(results.values()))

    @pytest.mark.parametrize("check", checks, ids=[check.id for check in checks])
    def test(check: Check, request: pytest.FixtureRequest) -> None:
        report = subject.run(check, sampling, command_line(["pytest", request.node.nodeid]))
        if report.stopped or report.status == 1:
            results.update(dict(zip([check], report.results)))
            pytest.fail(text(report), pytrace=False)
        results[check] = result = report.results[0]
        # Whether enough was judged is a matter of the whole run, which the last test answers for.
        if check is checks[-1] and (reason := whole_run()[1]):
            pytest.fail(f"NOT JUDGED, of these tests together: {reason}.", pytrace=False)
        if result.verdict == "known failure":
            pytest.xfail(result.message)
        if report.status:
            pytest.skip(result.message or str(report.unjudged))

    return test
