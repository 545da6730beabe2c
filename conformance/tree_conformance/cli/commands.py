"""What each subcommand does with its parsed arguments."""

import json
import os
import shlex
from argparse import Namespace
from collections.abc import Callable
from itertools import count
from typing import Final

from reference_tree.cli.common import Progress, options_from, table_from, tell
from reference_tree.errors import InputError
from reference_tree.files.writing import check_output, write_whole
from reference_tree.wording import inert, plural
from reference_tree.working.text import columns

from . import export as exporting
from . import probing, running
from .auditing import OwnTable
from .checks import all_checks
from .checks.check import Check, Search
from .checks.replays import GONE
from .dialects.profile import PROFILES, Profile, read_profile
from .known import KnownFailure, known_failures_text, read_json, read_known_failures
from .reports.machine import as_json, as_junit
from .reports.page import as_html
from .reports.text import text
from .request import plain
from .running import Report
from .session import Session
from .targets import TIMEOUT, Target

_FORMATS: Final[dict[str, Callable[[Report], str]]] = {
    "json": as_json,
    "junit": as_junit,
    "html": as_html,
}


def _target(args: Namespace) -> Target:
    if bool(args.target) == bool(args.command):
        raise InputError("name one target: a bundled one, module:Class, or last, -- COMMAND")
    if args.command and args.python:
        raise InputError("--python does not apply to a command; put the interpreter in it")
    if args.command:
        return Target.of_command(args.command, args.timeout)
    return Target.named(args.target, args.python, args.timeout)


def _profile(given: str | None) -> Profile | None:
    if given is None:
        return None
    if given not in PROFILES and (given.endswith(".json") or os.path.isfile(given)):
        return read_profile(read_json(given))
    try:
        return read_profile(json.loads(given) if given.lstrip().startswith("{") else given)
    except json.JSONDecodeError as error:
        raise InputError(f"--profile is not JSON: {error}") from None


def _known(args: Namespace, target: Target | None) -> list[KnownFailure]:
    bundled = target.known_failures if target and not args.no_known_failures else None
    path = args.known_failures or bundled
    return read_known_failures(path) if path else []


def _check_outputs(args: Namespace, other: str | None) -> None:
    """`other` is one more file that the command reads or writes."""
    reports = [path for name in _FORMATS if (path := getattr(args, name))]
    paths = [*reports, *filter(None, [other])]
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise InputError("each report needs a file of its own")
    module = (args.target or "").partition(":")[0].replace(".", os.sep) + ".py"
    for path in reports:
        inputs = (args.known_failures, args.profile, module, other, *args.command)
        check_output(path, *filter(None, inputs))


def _finish(args: Namespace, report: Report) -> int:
    for name, write in _FORMATS.items():
        if path := getattr(args, name):
            write_whole(path, write(report))
    print(text(report), end="")
    return report.status


def _rerun(args: Namespace, check: str) -> str:
    usual = {"seed": 0, "budget": 1, "timeout": TIMEOUT}
    words = ["tree-conformance", "run", "--only", check]
    for name in ("seed", "budget", "timeout", "python", "profile", "known_failures"):
        if (value := getattr(args, name)) != usual.get(name):
            words += [f"--{name.replace('_', '-')}", str(value)]
    words += ["--no-known-failures"] * args.no_known_failures
    return shlex.join([*words, *(["--", *args.command] if args.command else [args.target])])


def _write_known(path: str, known: list[KnownFailure], report: Report) -> None:
    stale = {result.check.id for result in report.results if result.reason == GONE}
    entries = [entry for entry in known if f"known/{entry.id}" not in stale]
    for cause in report.causes:
        names = (f"{cause.clause.lower()}-{cause.trial.finding.fault}-{n}" for n in count(1))
        name = next(name for name in names if all(entry.id != name for entry in entries))
        entries.append(cause.as_known_failure(name))
    write_whole(path, known_failures_text(entries))


def _list(checks: list[Check]) -> int:
    rows = [[inert(check.id), " ".join(check.clauses[:3]), inert(check.about)] for check in checks]
    print("\n".join(line[2:] for line in columns(rows)))
    return 0


def run(args: Namespace) -> int:
    if args.list:
        return _list(all_checks(_known(args, _target(args) if args.target else None), args.only))
    target, profile, listing = _target(args), _profile(args.profile), args.write_known_failures
    known = _known(args, target)
    checks = all_checks(known, args.only)
    _check_outputs(args, listing)
    if listing:
        check_output(listing)
        # Entries carry reasons that someone wrote, so a list is only ever added to.
        if os.path.exists(listing) and not os.path.samefile(
            listing, args.known_failures or os.curdir
        ):
            raise InputError(f"{listing} exists; to add to it, give it as --known-failures too")
    with target, Progress() as progress:
        report = running.run(
            Session(target, profile, known),
            checks,
            Search(args.seed, args.budget),
            lambda check: _rerun(args, check),
            lambda check: progress(
                f"{checks.index(check) + 1}/{len(checks)} {inert(check.id):.60}"
            ),
        )
    if listing and not report.stopped:
        _write_known(listing, known, report)
    return _finish(args, report)


def audit(args: Namespace) -> int:
    target, profile = _target(args), _profile(args.profile)
    known = _known(args, target)
    _check_outputs(args, args.data)
    grown = options_from(Namespace(**vars(args) | {"criterion": "gini", "missing": "fractional"}))
    limit = None if grown.min_leaf_weight is None else plain(grown.min_leaf_weight)
    options = {"criterion": args.criterion, "max_depth": grown.max_depth, "min_leaf_weight": limit}
    table = table_from(args)
    with target, Progress() as progress:
        check = OwnTable(
            table,
            {name: value for name, value in options.items() if value is not None},
            lambda done, total: progress(f"auditing node {done:,} of {total:,}"),
        )
        session = Session(target, profile, known)
        report = running.run(session, [check], Search(shrink=False), lambda check: args.line)
    for result in report.results:
        if (reply := result.trials[0].answers) is not None:
            shown = f"{plural(len(reply.nodes), 'node')} and " if reply.nodes else ""
            tell(f"judged {shown}{plural(len(reply.labels), 'answer')}")
    return _finish(args, report)


def probe(args: Namespace) -> int:
    with _target(args) as target, Progress() as progress:
        found = probing.probe(target, args.seed, progress)
    print("\n".join(map(inert, found.lines())))
    return 0


def export(args: Namespace) -> int:
    os.makedirs(args.folder, exist_ok=True)
    for name, content in exporting.export(args.seed, args.count).items():
        path = os.path.join(args.folder, name)
        write_whole(path, content)
        tell(f"wrote {len(content.splitlines()):,} cases to {path}")
    return 0
