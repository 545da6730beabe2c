"""Print each row's label and class probabilities as CSV."""

import re
import sys
from argparse import ArgumentParser, Namespace
from typing import Final

from ..api import ENGINES, Engine
from ..files.numerals import plain
from ..files.queries import Queries, read_queries
from ..shared.wording import inert
from ..terminal.arguments import (
    add_engine_argument,
    add_file_arguments,
    model_beside,
    spelling_from,
)
from ..terminal.console import Progress, tell
from ..tree import Tree

_MOST_PROBABILITIES: Final = 300_000
"""How many are held at once. Queries are answered in batches of that size."""

# A spreadsheet set to other separators starts a new cell after `;`, a tab or a line end.
_FORMULA: Final = re.compile(r'(^|[;\t\r\n])(?=[ "]*[-=+@－＝＋＠])')


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL.json", help="a model file that `fit` wrote")
    parser.add_argument("data", metavar="DATA", help="a CSV file, or - for standard input")
    add_file_arguments(parser)
    add_engine_argument(parser)


def _cell(text: str) -> str:
    """A user's text as a CSV cell that neither a spreadsheet nor a terminal will act on."""
    if not plain(text) and text.strip("+-"):
        text = _FORMULA.sub(r"\1'", text)
    if sys.stdout.isatty():
        text = inert(text)
    return '"' + text.replace('"', '""') + '"' if re.search(r'[,"\r\n]', text) else text


def _write(tree: Tree, queries: Queries, engine: Engine) -> None:
    labels, rows = {name: _cell(name) for name in tree.classes}, queries.rows
    print(_cell(tree.label), *(_cell(f"P({name})") for name in tree.classes), sep=",")
    batch = max(_MOST_PROBABILITIES // len(tree.classes), 1)
    with Progress() as progress:
        for start in range(0, len(rows), batch):
            answers = engine.answer(tree, rows[start : start + batch])
            print("\n".join([",".join([labels[label], *map(repr, ps)]) for label, ps in answers]))
            if not sys.stdout.isatty():
                progress(f"predicting: row {start + len(answers):,} of {len(rows):,}")


def run(args: Namespace) -> int:
    tree = model_beside(args.model, args.data)
    queries = read_queries(tree, args.data, **spelling_from(args))
    for note in queries.notes:
        tell(note)
    _write(tree, queries, ENGINES[args.engine])
    return 0
