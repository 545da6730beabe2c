"""The arguments that say how to read a table and how to grow a tree."""

from argparse import ArgumentParser, Namespace
from typing import NoReturn

from ..api import ENGINES
from ..arithmetic import exact
from ..errors import InputError
from ..files.gaps import GAPS, is_word
from ..files.keywords import Spelling
from ..files.loading import load
from ..files.numerals import MARKS
from ..files.tables import summarise
from ..impurity import CRITERIA
from ..missing import METHODS
from ..shared.options import checked_options
from ..shared.wording import inert
from ..table import Table
from ..tree import Options, Tree
from .console import tell


class Parser(ArgumentParser):
    """A mistake on the command line gets one line, like any other bad input."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {inert(message)} (see --help)\n")


def typed(argument: str) -> str:
    """An argument as it was typed, though an ASCII locale could not decode it."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def _markers(argument: str) -> list[str]:
    """`A,B` as two markers, and `COLUMN=A,B` as two for that column. The first may be empty."""
    text = typed(argument)
    column = text[: text.find("=") + 1] if is_word(text.partition("=")[0]) else ""
    first, *rest = map(str.strip, text.removeprefix(column).split(","))
    return [column + marker for marker in (first, *filter(None, rest))]


def add_file_arguments(parser: ArgumentParser) -> None:
    """How a data file is written."""
    add = parser.add_argument_group("how the file is written").add_argument
    gaps = (
        f"what else marks a gap, besides an empty cell and {' '.join(GAPS)}; COLUMN=A,B is for one "
        "column; an empty first item clears the list, as in --gaps= and --gaps COLUMN="
    )
    add("--gaps", type=_markers, action="extend", metavar="A,B", help=gaps)
    add("--decimal", choices=MARKS, metavar="MARK", help="'.' or ',' (default: found out)")
    add("--encoding", metavar="NAME", help="such as utf-8, gbk or cp1251 (default: found out)")
    unnamed = "the first row is data; the columns are x0, x1, ..."
    add("--no-header", action="store_true", help=unnamed)
    add("--all-rows", action="store_true", help="take no row for totals, a note or a second header")


def spelling_from(args: Namespace) -> Spelling:
    """The keywords that `add_file_arguments` asked for."""
    return Spelling(
        gaps=args.gaps,
        decimal=args.decimal,
        encoding=args.encoding,
        header=not args.no_header,
        all_rows=args.all_rows,
    )


def add_table_arguments(parser: ArgumentParser) -> None:
    """How to read a training table. The caller adds the positional argument `data`."""
    add = parser.add_argument_group("columns").add_argument
    add("--label", type=typed, metavar="COLUMN", help="the classes (default: the last column)")
    add("--weight", type=typed, metavar="COLUMN", help="each row's weight (default: 1)")
    purposes = {
        "--discrete": "read as names",
        "--ignore": "leave out",
        "--keep": "keep, though it looks like an index, dates or ids",
    }
    for flag, purpose in purposes.items():
        text = f"{purpose}; may be repeated"
        add(flag, type=typed, action="append", default=[], metavar="COLUMN", help=text)
    add_file_arguments(parser)


def add_option_arguments(parser: ArgumentParser) -> None:
    """How to grow a tree."""
    add, usual = parser.add_argument_group("growing").add_argument, "default: %(default)s"
    add("--criterion", choices=list(CRITERIA), default=Options.criterion, help=usual)
    add("--missing", choices=list(METHODS), default=Options.missing, help=usual)
    add("--max-depth", type=int, metavar="N", help="the root is at depth 0 (default: no limit)")
    least = "the known weight that two branches need (default: 1, or the mean weight if less)"
    add("--min-leaf-weight", metavar="W", help=least)


def add_engine_argument(parser: ArgumentParser) -> None:
    both = "literal is the article line by line, and slow; both give the same (default: fast)"
    parser.add_argument("--engine", choices=list(ENGINES), default="fast", help=both)


def table_from(args: Namespace) -> Table:
    """Read `args.data`, and say on standard error what was understood."""
    summary = summarise(
        args.data,
        label=args.label,
        weight=args.weight,
        discrete=args.discrete,
        ignore=args.ignore,
        keep=args.keep,
        **spelling_from(args),
    )
    tell(str(summary))
    return summary.table


def model_beside(model: str, data: str | None) -> Tree:
    """Load the model of a command that may read a table too."""
    if model == data == "-":
        raise InputError("only one of the model and the data can come from standard input")
    return load(model)


def options_from(args: Namespace) -> Options:
    """The options that `add_option_arguments` asked for."""
    try:
        limit = None if args.min_leaf_weight is None else exact(args.min_leaf_weight)
    except InputError as error:
        raise InputError(f"--min-leaf-weight: {error}") from None
    return checked_options(args.criterion, args.missing, args.max_depth, limit)
