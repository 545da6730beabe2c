"""What each subcommand does with its parsed arguments."""

import math
import os
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Final

from reference_tree.errors import InputError
from reference_tree.files.writing import check_output, write_whole
from reference_tree.shared.wording import inert, plural
from reference_tree.terminal.arguments import options_from, table_from
from reference_tree.terminal.console import Progress, tell
from reference_tree.working.text import columns

from .. import probing, running
from ..budgets import BEFORE_RECORDING
from ..checks import export as exporting
from ..checks.check import Check, Sampling
from ..checks.own_table import OwnTable
from ..checks.session import Session
from ..copies.via.subject import CopySubject
from ..copies.via.target import CopyTarget
from ..dialects.own import blaming, load_rules
from ..dialects.profile import read_profile
from ..known.drafting import draft
from ..known.files import known_failures_text
from ..protocol.process import command_line
from ..protocol.request import plain
from ..protocol.targets import TIMEOUT, Target
from ..report import Commands, Report
from ..reports.causes import changes_in_words
from ..reports.machine import as_json, as_junit
from ..reports.page import as_html
from ..reports.probe import declaration, probe_text
from ..reports.text import text
from ..subject import Subject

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


def _subject(args: Namespace) -> Subject:
    kind = Subject if getattr(args, "via", None) is None else CopySubject
    bundled = not args.no_known_failures
    return kind(_target(args), args.profile, args.own, args.known_failures, bundled)


def _inputs(args: Namespace) -> list[str]:
    named = getattr(args, "via", None) or args.target or ""
    module = named.partition(":")[0].replace(".", os.sep) + ".py"
    return [*filter(None, (module, args.rules, getattr(args, "profile", None))), *args.command]


def _check_output(args: Namespace, path: str, *inputs: str) -> None:
    check_output(path, *_inputs(args), *inputs)
    _check_writable(path)


def _check_outputs(args: Namespace, other: str | None) -> None:
    """Refuse reports that would overwrite a file in use. `other` is one more such file."""
    reports = [path for name in _FORMATS if (path := getattr(args, name))]
    paths = [*reports, *filter(None, [other])]
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise InputError("each report needs a file of its own")
    for path in reports:
        _check_output(args, path, *filter(None, (args.known_failures, other)))


def _check_writable(path: str) -> None:
    """Refuse a path that cannot be written, by trying to make a new file in its folder."""
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise InputError(f"{path} may not be written")
    if os.path.isfile(path) or not os.path.exists(path):
        folder, name = os.path.split(os.path.realpath(path))
        try:
            with tempfile.TemporaryDirectory(dir=folder) as trial:
                Path(trial, name).touch()
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror}") from None


def _finish(args: Namespace, report: Report) -> int:
    """Print the report, and then write its files, so that a full disk cannot lose the verdict."""
    try:
        print(text(report, args.verbose), end="", flush=True)
    finally:
        for name, write in _FORMATS.items():
            if path := getattr(args, name):
                write_whole(path, write(report))
    return report.status


def _command(args: Namespace, flags: Sequence[str], usual: Mapping[str, object]) -> str:
    """This run's command with other flags. Of its own, those in `usual` stay if they differ."""
    words = ["tree-conformance", "run", *flags]
    for name in ("via", *usual, "python", "profile", "rules", "known_failures"):
        if (value := getattr(args, name)) != usual.get(name):
            words += [f"--{name.replace('_', '-')}", str(value)]
    if args.no_known_failures:
        words.append("--no-known-failures")
    return command_line([*words, *(["--", *args.command] if args.command else [args.target])])


def _commands(args: Namespace) -> Commands:
    def rerun(check: str) -> str:
        return _command(args, ["--only", check], {"seed": 0, "budget": 1, "timeout": TIMEOUT})

    writing = ["--write-known-failures", args.known_failures or "known-failures.json"]
    record = _command(args, writing, {"timeout": TIMEOUT, "time_limit": math.inf})
    return Commands(rerun, None if args.write_known_failures else record)


def _list(checks: list[Check]) -> int:
    rows = [[inert(check.id), " ".join(check.clauses[:3]), inert(check.about)] for check in checks]
    print("\n".join(line[2:] for line in columns(rows)))
    return 0


def _check_listing(args: Namespace, listing: str) -> None:
    _check_output(args, listing)
    # Entries carry reasons that someone wrote, so a list is only ever added to.
    if os.path.exists(listing) and not os.path.samefile(listing, args.known_failures or os.curdir):
        raise InputError(f"{listing} exists; to add to it, give it as --known-failures too")


def _watched(session: Session, progress: Progress) -> Callable[[str], None]:
    """Show each table that is sent. Returns the way to say what it is for."""
    stages, sent = [""], count(1)
    session.on_request = lambda: progress(f"table {next(sent):,}: {inert(stages[-1]):.60}")
    return stages.append


def _write_list(session: Session, report: Report, path: str, is_whole: bool) -> None:
    known, narrowed = draft(session, report)
    write_whole(path, known_failures_text(known))
    recording, entries = known.recording, plural(len(known.entries), "known failure")
    replies = plural(
        len(recording.tables) if recording else 0, "recorded reply", "recorded replies"
    )
    if recording and recording.random:
        replies = "no replies, since the learner is random: it answered a table in two ways"
    if any(cause.kind == "changed" for cause in report.causes):
        tell(f"Accepted. {changes_in_words(report.trials)}.")
    for name in narrowed:
        tell(f"narrowed {inert(name)}, which named every kind of wrong reply, to what it shows")
    tell(f"wrote {inert(path)}, with {entries} and {replies}")
    if not is_whole:
        tell(
            "This draft was cut short, so a whole run may find more. To finish it, write it again."
        )


def run(args: Namespace) -> int:
    if args.list:
        args.target = args.target or (None if args.via or args.command else "reference")
        return _list(_subject(args).checks(args.only))
    start, listing = time.monotonic(), args.write_known_failures
    subject = _subject(args)
    target, checks = subject.target, subject.checks(args.only)
    _check_outputs(args, listing)
    if listing:
        _check_listing(args, listing)
    with target, Progress(logged=True) as progress:
        session = subject.start()
        session.target.deadline = start + args.time_limit
        stage, sampling = _watched(session, progress), Sampling(args.seed, args.budget)
        with target.for_share_of_time(BEFORE_RECORDING if listing else 1):
            report = running.run(
                session,
                checks,
                sampling,
                subject.known,
                _commands(args),
                stage,
                grouping=subject.grouping,
                bugs=None if args.only else subject.bugs,
            )
        status = _finish(args, report)
        if listing and status < 2:
            stage("drafting the list")
            _write_list(session, report, listing, not (report.out_of_time or report.cut_short))
    return status


def audit(args: Namespace) -> int:
    subject = _subject(args)
    _check_outputs(args, args.data)
    grown = options_from(Namespace(**vars(args) | {"criterion": "gini", "missing": "fractional"}))
    limit = None if grown.min_leaf_weight is None else plain(grown.min_leaf_weight)
    options = {"criterion": args.criterion, "max_depth": grown.max_depth, "min_leaf_weight": limit}
    table = table_from(args)
    with subject.target, Progress(logged=True) as progress:
        check = OwnTable(
            table,
            {name: value for name, value in options.items() if value is not None},
            lambda done, total: progress(f"auditing node {done:,} of {total:,}"),
        )
        sampling, commands = Sampling(shrink=False), Commands(lambda check: args.line)
        report = running.run(subject.start(), [check], sampling, subject.known, commands)
    for trial in report.trials:
        if (reply := trial.answers) is not None:
            shown = f"{plural(len(reply.nodes), 'node')} and " if reply.nodes else ""
            tell(f"judged {shown}{plural(len(trial.request.queries), 'answer')}")
    return _finish(args, report)


def probe(args: Namespace) -> int:
    start, target = time.monotonic(), _target(args)
    if args.output:
        _check_output(args, args.output)
    with target, Progress(logged=True) as progress:
        # The profile that the adapter declares is not read.
        session = Session(target, read_profile("article", args.own))
        session.target.deadline = start + args.time_limit
        report = probing.probe(session, args.seed, _watched(session, progress))
    print(probe_text(report), end="")
    if args.output:
        write_whole(args.output, declaration(report.fitted or report.profile))
    return 130 if report.interrupted else 0


def export(args: Namespace) -> int:
    os.makedirs(args.folder, exist_ok=True)
    for name, content in exporting.export(args.seed, args.count).items():
        path = os.path.join(args.folder, name)
        write_whole(path, content)
        tell(f"wrote {len(content.splitlines()):,} cases to {path}")
    return 0
