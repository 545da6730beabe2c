"""The `reference-tree` command. Each subcommand is a module with `add_arguments` and `run`."""

from argparse import ArgumentParser
from collections.abc import Sequence
from typing import Final

from ..terminal.arguments import Parser
from ..terminal.console import guarded
from . import explain, fit, predict, show

COMMANDS: Final = {
    "fit": (fit, "grow a tree from a table"),
    "predict": (predict, "print each row's label and class probabilities as CSV"),
    "explain": (explain, "show the working of a split, a prediction or the article's examples"),
    "show": (show, "print a model's tree, or draw it"),
}


def _parser() -> ArgumentParser:
    about = "Decision trees with continuous and missing values, in exact arithmetic."
    parser = Parser(prog="reference-tree", description=about)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, (module, purpose) in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""

    def run() -> int:
        args = _parser().parse_args(argv)
        return int(args.run(args))

    return guarded("reference-tree", run)
