"""The `tree-conformance` command."""

import math
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from typing import Final

from reference_tree.impurity import CRITERIA
from reference_tree.shared.wording import inert
from reference_tree.terminal.arguments import Parser, add_table_arguments
from reference_tree.terminal.console import guarded, tell

from ..copies.converters import CONVERTERS
from ..errors import CannotRun
from ..protocol.process import command_line
from ..protocol.request import REGRESSION
from ..protocol.targets import BUNDLED, TIMEOUT

_PROG: Final = "tree-conformance"


def _positive(kind: Callable[[str], float], most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < (value := kind(text)) <= most:
            raise ArgumentTypeError(f"must be above 0 and at most {most:,.0f}")
        return value

    return number


def _add_target(parser: ArgumentParser) -> None:
    kinds = f"{', '.join(BUNDLED)}; module:Class(name=value); or, last, -- COMMAND..."
    parser.add_argument("target", nargs="?", metavar="TARGET", help=kinds)
    parser.add_argument("--python", metavar="PATH", help="the interpreter for a Python target")
    parser.add_argument(
        "--rules", metavar="FILE.py", help="states values of your own for a profile"
    )
    seconds = "seconds allowed for a reply (default: %(default)g)"
    parser.add_argument("--timeout", type=_positive(float, 1e6), default=TIMEOUT, help=seconds)


def _add_time_limit(parser: ArgumentParser) -> None:
    says = "end within this time, with what was found by then"
    parser.add_argument(
        "--time-limit", type=_positive(float, 1e7), default=math.inf, metavar="SECONDS", help=says
    )


def _add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: %(default)s")


def _add_judging(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--profile", help="judge by this profile: a name, JSON, or a JSON file; `any` is the laws")
    add("-v", "--verbose", action="store_true", help="also list what was skipped and reached")
    known = parser.add_mutually_exclusive_group().add_argument
    known("--known-failures", metavar="FILE", help="default: a bundled target's own list")
    known("--no-known-failures", action="store_true", help="ignore a bundled target's list")
    for flag, what in (("--json", "JSON"), ("--junit", "JUnit XML"), ("--html", "a web page")):
        add(flag, metavar="FILE", help=f"also write the report as {what}")


def _add_run(parser: ArgumentParser) -> None:
    _add_target(parser)
    _add_seed(parser)
    _add_time_limit(parser)
    add = parser.add_argument
    via = f"judge copies of the target's models: {', '.join(CONVERTERS)}, or module:function"
    add("--via", metavar="CONVERTER", help=via)
    more = "try this many times the usual number of generated tables"
    add("--budget", type=_positive(float, 1e4), default=1, metavar="X", help=more)
    only = "an id, a glob such as 'case/*', or a clause; may be repeated"
    add("--only", action="append", default=[], metavar="CHECK", help=only)
    add("--list", action="store_true", help="list the checks, and run none")
    _add_judging(parser)
    add(
        "--write-known-failures",
        metavar="FILE",
        help="write the list with this run's failures added, and record the learner's replies",
    )


def _add_audit(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a CSV file, or - for standard input")
    _add_target(parser)
    add_table_arguments(parser)
    add = parser.add_argument_group("growing (default: as the profile says)").add_argument
    add("--criterion", choices=[*CRITERIA, *REGRESSION])
    add("--max-depth", type=int, metavar="N")
    add("--min-leaf-weight", metavar="W")
    _add_judging(parser)


def _add_probe(parser: ArgumentParser) -> None:
    _add_target(parser)
    _add_seed(parser)
    _add_time_limit(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="write the profile, for --profile")


def _add_export(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default="vectors", help="default: %(default)s")
    _add_seed(parser)
    count = "generated vectors per profile (default: %(default)s)"
    parser.add_argument("--count", type=_positive(int, 1e4), default=40, metavar="N", help=count)


_COMMANDS: Final = {
    "run": (_add_run, "check a learner, or with --via a converter, on generated tables and cases"),
    "audit": (_add_audit, "judge the tree that a learner grows on your own file"),
    "probe": (_add_probe, "find out from a learner's answers which dialect it speaks"),
    "export": (_add_export, "write the cases and generated vectors, for a CI without Python"),
}


def _parse(argv: Sequence[str]) -> Namespace:
    """Everything after `--` is the adapter's command."""
    cut = argv.index("--") if "--" in argv else len(argv)
    parser = Parser(prog=_PROG, description="A judge for decision-tree learners.")
    commands = parser.add_subparsers(dest="name", metavar="COMMAND", required=True)
    for name, (add_arguments, purpose) in _COMMANDS.items():
        add_arguments(commands.add_parser(name, help=purpose, description=purpose))
    args, extra = parser.parse_known_args(argv[:cut])
    # Before 3.12, argparse gives up on an optional positional once a flag has come between.
    if len(extra) == 1 and not extra[0].startswith("-") and getattr(args, "target", "") is None:
        args.target = extra.pop()
    if extra:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    args.command, args.line = list(argv[cut + 1 :]), command_line([_PROG, *argv])
    return args


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""

    def run() -> int:
        args = _parse(sys.argv[1:] if argv is None else argv)
        from . import commands  # Loads the suite, which --help should not wait for.

        try:
            with commands.own_rules(args):
                return int(getattr(commands, args.name)(args))
        except CannotRun as error:
            tell("\n".join(map(inert, f"{_PROG}: {error}".splitlines())))
            return 2

    if argv is None:
        # The adapter runs in a session of its own, so only unwinding, as after Ctrl-C, stops it.
        for stop in signal.Signals:
            # One that is ignored, as under `nohup`, stays so.
            if stop.name in ("SIGTERM", "SIGHUP") and signal.getsignal(stop) != signal.SIG_IGN:
                signal.signal(stop, signal.default_int_handler)
    return guarded(_PROG, run)
