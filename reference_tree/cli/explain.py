"""Show the working of a split, of a prediction, or of the article's examples."""

from argparse import ArgumentParser, Namespace
from typing import Final

from ..errors import InputError
from ..pictures import gain_svg
from ..terminal.arguments import (
    add_option_arguments,
    add_table_arguments,
    options_from,
    table_from,
    typed,
)
from ..working import explain_article, explain_prediction, explain_split
from ..working.examples import SECTIONS
from .show import (
    add_output_argument,
    add_query_arguments,
    check_destination,
    deliver,
    format_of,
    tree_and_query,
)

_FOR_ARTICLE: Final = {"article", "output"}
_FOR_PREDICTION: Final = {
    *("data", "output", "all"),
    *("query", "queries", "row"),
    *("gaps", "decimal", "encoding", "no_header", "all_rows"),
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    source = "a CSV file to explain a split, or with a query, a model file to explain a prediction"
    add("data", nargs="?", metavar="DATA|MODEL.json", help=source)
    add("--node", type=int, default=0, metavar="N", help="as `show` numbers it (default: the root)")
    add("--all", action="store_true", help="cut no list short")
    add("--plot", type=typed, metavar="COLUMN", help="draw its gain against threshold, as SVG")
    sections = f"replay the article's examples: {', '.join(SECTIONS)}, or all of them"
    add("--article", nargs="?", const="", metavar="SECTION", help=sections)
    add_output_argument(parser)
    add_query_arguments(parser)
    add_table_arguments(parser)
    add_option_arguments(parser)


def _refuse_others(args: Namespace, allowed: set[str], purpose: str) -> None:
    """A flag that would have no effect is an error: the reader would believe that it had one."""
    parser = ArgumentParser()
    add_arguments(parser)
    for key, usual in vars(parser.parse_args([])).items():
        if key not in allowed and getattr(args, key) != usual:
            flag = {"data": "a file", "queries": "--from"}.get(key, f"--{key.replace('_', '-')}")
            raise InputError(f"{flag} does not go with {purpose}")


def _split(args: Namespace) -> object:
    if args.data.lower().endswith(".json"):
        raise InputError("a model needs --query NAME=VALUE; to explain a split, give the table")
    options = vars(options_from(args))
    working = explain_split(table_from(args), args.node, everything=args.all, **options)
    return working if args.plot is None else gain_svg(working, args.plot)


def _result(args: Namespace) -> object:
    if args.article is not None:
        _refuse_others(args, _FOR_ARTICLE, "--article")
        return "\n\n".join(map(str, explain_article(args.article or None)))
    if args.data is None:
        raise InputError("give a table, a model with --query, or --article")
    if args.query is args.queries is args.row is None:
        return _split(args)
    _refuse_others(args, _FOR_PREDICTION, "a query, since the model is already grown")
    tree, query = tree_and_query(args.data, args)
    assert query is not None
    return explain_prediction(tree, query, everything=args.all)


def run(args: Namespace) -> int:
    if args.output != "-" and format_of(args.output) != ("text" if args.plot is None else "svg"):
        raise InputError("end the output's name in .txt, or with --plot in .svg")
    check_destination(args.output, args.data, args.queries)
    deliver(_result(args), args.output)
    return 0
