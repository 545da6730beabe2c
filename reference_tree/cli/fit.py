"""Grow a tree from a table, and write its model file."""

import itertools
import sys
from argparse import ArgumentParser, Namespace

from ..api import ENGINES
from ..fast.grow import Step, grow
from ..files.model import model_text, save
from ..files.writing import check_output
from ..shared.wording import plural
from ..terminal.arguments import (
    add_engine_argument,
    add_option_arguments,
    add_table_arguments,
    options_from,
    table_from,
)
from ..terminal.console import Progress, tell
from ..tree import Tree


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a CSV file, or - for standard input")
    parser.add_argument(
        "-o", "--output", default="-", metavar="MODEL.json", help="default: standard output"
    )
    add_table_arguments(parser)
    add_option_arguments(parser)
    add_engine_argument(parser)


def _status(number: int, step: Step) -> str:
    return f"growing: node {number:,}, at depth {step.depth:,}"


def _report(tree: Tree) -> None:
    if count := tree.left_out.incomplete:
        tell(f"left out {plural(count, 'row')} with a gap")
    leaves = sum(not node.children for node in tree.nodes)
    tell(f"grew {plural(len(tree.nodes), 'node')}, {plural(leaves, 'leaf', 'leaves')}")


def run(args: Namespace) -> int:
    options = options_from(args)
    if args.output != "-":
        check_output(args.output, args.data)
    table = table_from(args)
    with Progress() as progress:
        if args.engine == "fast" and progress.shown:
            grown = itertools.count()
            tree = grow(table, options, lambda step: progress(_status(next(grown), step)))
        else:
            tree = ENGINES[args.engine].grow(table, options)
    _report(tree)
    if args.output == "-":
        sys.stdout.write(model_text(tree))
    else:
        save(tree, args.output)
    return 0
