"""Show a model's tree as text or as a picture."""

import os
import sys
from argparse import ArgumentParser, Namespace
from typing import Final

from ..errors import InputError
from ..files.gaps import GAPS
from ..files.queries import read_queries
from ..files.writing import check_output, write_whole
from ..pictures import tree_dot, tree_svg
from ..shared.wording import plural, quoted
from ..table import Row
from ..terminal.arguments import add_file_arguments, model_beside, spelling_from, typed
from ..terminal.console import tell
from ..tree import Tree
from ..working import outline
from ..working.query import read_query

_FORMATS: Final = {"text": outline, "svg": tree_svg, "dot": tree_dot}
_ENDINGS: Final = {"": "text", ".txt": "text", ".svg": "svg", ".dot": "dot", ".gv": "dot"}


def add_query_arguments(parser: ArgumentParser) -> None:
    """One query, typed or taken from a file."""
    add = parser.add_argument_group("a query").add_argument
    values = "its known values; a name left out is a gap"
    add("--query", type=typed, nargs="*", action="extend", metavar="NAME=VALUE", help=values)
    add("--from", dest="queries", metavar="DATA", help="take it from this file, with --row")
    add("--row", type=int, metavar="N", help="the first row of data is 1")


def add_output_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", default="-", metavar="FILE", help="default: standard output"
    )


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL.json", help="a model file that `fit` wrote")
    add_output_argument(parser)
    add("--format", choices=list(_FORMATS), help="default: by the output's ending, else text")
    cut_off = "the deepest level shown (default: all as text, and what fits in a picture)"
    add("--depth", type=int, metavar="N", help=cut_off)
    add_query_arguments(parser)
    add_file_arguments(parser)


def _values(tree: Tree, pairs: list[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f"--query takes NAME=VALUE, not {quoted(pair)}")
        # Names and values may both hold an equals sign.
        fitting = [a.name for a in tree.attributes if pair.startswith(f"{a.name}=")]
        name = max(fitting, key=len, default=pair.partition("=")[0])
        if name.strip() in values:
            raise InputError(f"--query gives {quoted(name)} twice")
        values[name.strip()] = pair[len(name) + 1 :].strip()
    return values


def _row(tree: Tree, args: Namespace) -> Row:
    found = read_queries(tree, args.queries, **spelling_from(args))
    if not 1 <= args.row <= len(found.rows):
        size = plural(len(found.rows), "row")
        raise InputError(f"there is no row {args.row}: the file has {size}, numbered from 1")
    for note in found.notes:
        tell(note)
    return found.rows[int(args.row) - 1]


def tree_and_query(model: str, args: Namespace) -> tuple[Tree, Row | None]:
    """A model's tree, and the query that `add_query_arguments` asked for, if one was given."""
    if (args.queries is None) != (args.row is None) or None not in (args.query, args.row):
        raise InputError("give a query either as --query NAME=VALUE or as --from DATA --row N")
    tree = model_beside(model, args.queries)
    if args.query is None:
        return tree, None if args.row is None else _row(tree, args)
    # What is typed is read like a file's cells, so it has a file's markers.
    usual = (tree.format_1_gaps or GAPS) if tree.gap_markers is None else ()
    gaps = [*usual, *(args.gaps or ())] or None
    return tree, read_query(tree, _values(tree, args.query), gaps, args.decimal)


def check_destination(output: str, *inputs: str | None) -> None:
    """Refuse, before any work, an output that cannot be written."""
    if output != "-":
        check_output(output, *filter(None, inputs))


def deliver(result: object, output: str) -> None:
    """Write a result's text to a file, or to standard output."""
    text = str(result).removesuffix("\n") + "\n"
    if output == "-":
        sys.stdout.write(text)
    else:
        write_whole(output, text)


def format_of(output: str) -> str | None:
    """The format that a file's name asks for."""
    return _ENDINGS.get(os.path.splitext(output)[1].lower())


def run(args: Namespace) -> int:
    if not (chosen := args.format or format_of(args.output)):
        raise InputError("end the output's name in .svg, .dot or .txt, or give --format")
    check_destination(args.output, args.model, args.queries)
    tree, query = tree_and_query(args.model, args)
    deliver(_FORMATS[chosen](tree, query, args.depth), args.output)
    return 0
