"""What each subcommand does with its parsed arguments."""

import json
import os
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Final

from reference_tree.errors import InputError
from reference_tree.files.writing import check_output, write_whole
from reference_tree.shared.wording import inert, plural
from reference_tree.terminal.arguments import options_from, table_from
from reference_tree.terminal.console import Progress, tell
from reference_tree.working.text import columns

from .. import running
from ..checks import export as exporting
from ..checks.catalogue import all_checks
from ..checks.check import Check, Search
from ..checks.own_table import OwnTable
from ..checks.session import Session
from ..copies.checks import copy_checks
from ..copies.listing import draft_for_copy
from ..copies.session import session_with
from ..copies.target import CopyTarget
from ..dialects.own import blaming, load_rules
from ..dialects.profile import PROFILES, Profile, read_profile
from ..known.drafting import draft
from ..known.entries import KnownFailures
from ..known.files import known_failures_text, list_in_force, read_json
from ..probe import probe as probing
from ..protocol.process import command_line
from ..protocol.request import plain
from ..protocol.targets import TIMEOUT, Target
from ..reports.machine import as_json, as_junit
from ..reports.page import as_html
from ..reports.text import text
from ..running import Report

_FORMATS: Final[dict[str, Callable[[Report], str]]] = {
    "json": as_json,
    "junit": as_junit,
    "html": as_html,
}


@contextmanager
def own_rules(args: Namespace) -> Iterator[None]:
    """Load `--rules`, and blame that file for what goes wrong within it."""
    rules = getattr(args, "rules", None)
    args.own = load_rules(rules)
    with blaming(rules):
        yield


def _copy_target(args: Namespace) -> CopyTarget:
    if args.profile or args.rules or args.command:
        raise InputError("--via goes by the model's own answers: no --profile, --rules or command")
    return CopyTarget.via_converter(args.target, args.via, args.python, args.timeout)


def _target(args: Namespace) -> Target:
    if getattr(args, "via", None) is not None:
        return _copy_target(args)
    if bool(args.target) == bool(args.command):
        raise InputError("name one target: a bundled one, module:Class, or last, -- COMMAND")
    if args.command and args.python:
        raise InputError("--python does not apply to a command; put the interpreter in it")
    if args.command:
        return Target.of_command(args.command, args.timeout)
    return Target.named(args.target, args.python, args.timeout)


def _profile(args: Namespace) -> Profile | None:
    if (given := args.profile) is None:
        return None
    if given not in PROFILES and (given.endswith(".json") or os.path.isfile(given)):
        return read_profile(read_json(given), args.own)
    try:
        return read_profile(
            json.loads(given) if given.lstrip().startswith("{") else given, args.own
        )
    except json.JSONDecodeError as error:
        raise InputError(f"--profile is not JSON: {error}") from None


def _known(args: Namespace, target: Target | None) -> KnownFailures:
    bundled = target.known_failures if target and not args.no_known_failures else None
    return list_in_force(args.known_failures, bundled, bool(args.profile))


def _inputs(args: Namespace) -> list[str]:
    named = getattr(args, "via", None) or args.target or ""
    module = named.partition(":")[0].replace(".", os.sep) + ".py"
    return [*filter(None, (module, args.rules, getattr(args, "profile", None))), *args.command]


def _check_outputs(args: Namespace, other: str | None) -> None:
    """`other` is one more file that the command reads or writes."""
    reports = [path for name in _FORMATS if (path := getattr(args, name))]
    paths = [*reports, *filter(None, [other])]
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise InputError("each report needs a file of its own")
    for path in reports:
        check_output(path, *_inputs(args), *filter(None, (args.known_failures, other)))


def _finish(args: Namespace, report: Report) -> int:
    for name, write in _FORMATS.items():
        if path := getattr(args, name):
            write_whole(path, write(report))
    print(text(report, args.verbose), end="")
    return report.status


def _rerun(args: Namespace, checks: Sequence[str]) -> str:
    usual = {"seed": 0, "budget": 1, "timeout": TIMEOUT}
    words = ["tree-conformance", "run", *(word for check in checks for word in ("--only", check))]
    for name in ("via", *usual, "python", "profile", "rules", "known_failures"):
        if (value := getattr(args, name)) != usual.get(name):
            words += [f"--{name.replace('_', '-')}", str(value)]
    words += ["--no-known-failures"] * args.no_known_failures
    return command_line([*words, *(["--", *args.command] if args.command else [args.target])])


def _list(checks: list[Check]) -> int:
    rows = [[inert(check.id), " ".join(check.clauses[:3]), inert(check.about)] for check in checks]
    print("\n".join(line[2:] for line in columns(rows)))
    return 0


def _check_listing(args: Namespace, listing: str) -> None:
    check_output(listing, *_inputs(args))
    # Entries carry reasons that someone wrote, so a list is only ever added to.
    if os.path.exists(listing) and not os.path.samefile(listing, args.known_failures or os.curdir):
        raise InputError(f"{listing} exists; to add to it, give it as --known-failures too")


def _checks(args: Namespace, known: KnownFailures) -> list[Check]:
    return copy_checks(args.target, known, args.only) if args.via else all_checks(known, args.only)


def run(args: Namespace) -> int:
    if args.list:
        return _list(
            _checks(args, _known(args, _target(args) if args.target or args.via else None))
        )
    target, profile, listing = _target(args), _profile(args), args.write_known_failures
    known = _known(args, target)
    checks, stage = _checks(args, known), [""]
    _check_outputs(args, listing)
    if listing:
        _check_listing(args, listing)
    with target, Progress(logged=True) as progress:
        session, sent = session_with(target, profile, known, args.own), count(1)
        session.on_request = lambda: progress(f"table {next(sent):,}: {inert(stage[-1]):.60}")
        search = Search(args.seed, args.budget)
        report = running.run(session, checks, search, lambda ids: _rerun(args, ids), stage.append)
        if listing and report.status < 2:
            stage.append("drafting the list")
            drafted = (draft_for_copy if args.via else draft)(session, report, checks)
            write_whole(listing, known_failures_text(drafted))
    return _finish(args, report)


def audit(args: Namespace) -> int:
    target, profile = _target(args), _profile(args)
    known = _known(args, target)
    _check_outputs(args, args.data)
    grown = options_from(Namespace(**vars(args) | {"criterion": "gini", "missing": "fractional"}))
    limit = None if grown.min_leaf_weight is None else plain(grown.min_leaf_weight)
    options = {"criterion": args.criterion, "max_depth": grown.max_depth, "min_leaf_weight": limit}
    table = table_from(args)
    with target, Progress(logged=True) as progress:
        check = OwnTable(
            table,
            {name: value for name, value in options.items() if value is not None},
            lambda done, total: progress(f"auditing node {done:,} of {total:,}"),
        )
        session = Session(target, profile, known, args.own)
        report = running.run(session, [check], Search(shrink=False), lambda check: args.line)
    for trial in report.trials:
        if (reply := trial.answers) is not None:
            shown = f"{plural(len(reply.nodes), 'node')} and " if reply.nodes else ""
            tell(f"judged {shown}{plural(len(reply.labels), 'answer')}")
    return _finish(args, report)


def probe(args: Namespace) -> int:
    target = _target(args)
    if args.output:
        check_output(args.output, *_inputs(args))
    with target, Progress(logged=True) as progress:
        found = probing(target, args.seed, progress)
    print("\n".join(map(inert, found.lines())))
    if args.output:
        write_whole(args.output, json.dumps(found.declaration, indent=1) + "\n")
    return 0


def export(args: Namespace) -> int:
    os.makedirs(args.folder, exist_ok=True)
    for name, content in exporting.export(args.seed, args.count).items():
        path = os.path.join(args.folder, name)
        write_whole(path, content)
        tell(f"wrote {len(content.splitlines()):,} cases to {path}")
    return 0
