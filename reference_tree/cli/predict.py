"""Print each row's label and class probabilities as CSV."""

import re
import sys
from argparse import ArgumentParser, Namespace
from typing import Final

from ..errors import InputError
from ..fast.prediction import bulk
from ..files.loading import load
from ..files.numerals import plain
from ..files.queries import Queries, read_queries
from ..tree import Tree
from ..wording import inert
from .common import Progress, add_file_arguments, spelling_from, tell

# A spreadsheet set to other separators starts a new cell after `;`, a tab or a line end.
_FORMULA: Final = re.compile(r'(^|[;\t\r\n])(?=[ "]*[-=+@－＝＋＠])')


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL.json", help="a model file that `fit` wrote")
    parser.add_argument("data", metavar="DATA", help="a CSV file, or - for standard input")
    add_file_arguments(parser)


def _cell(text: str) -> str:
    """A user's text as a CSV cell that neither a spreadsheet nor a terminal will act on."""
    if not plain(text) and text.strip("+-"):
        text = _FORMULA.sub(r"\1'", text)
    if sys.stdout.isatty():
        text = inert(text)
    return '"' + text.replace('"', '""') + '"' if re.search(r'[,"\r\n]', text) else text


def _write(tree: Tree, queries: Queries) -> None:
    labels = {name: _cell(name) for name in tree.classes}
    print(_cell(tree.label), *(_cell(f"P({name})") for name in tree.classes), sep=",")
    with Progress() as progress:
        for done, (label, probabilities) in enumerate(bulk(tree, queries.rows)):
            print(",".join([labels[label], *map(repr, probabilities)]))
            if not done % 100 and not sys.stdout.isatty():
                progress(f"predicting: row {done:,} of {len(queries.rows):,}")


def run(args: Namespace) -> int:
    if args.model == args.data == "-":
        raise InputError("only one of the model and the data can come from standard input")
    tree = load(args.model)
    queries = read_queries(tree, args.data, **spelling_from(args))
    for note in queries.notes:
        tell(note)
    _write(tree, queries)
    return 0
