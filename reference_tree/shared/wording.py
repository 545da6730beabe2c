"""What every message shares: users' text made inert, counts with their nouns, and hints."""

import re
import shlex
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from unicodedata import category


def inert(text: str) -> str:
    r"""Text with each control character written as its escape.

    >>> print(inert("red\x1b[0m\n"))
    red\x1b[0m\n
    """
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or category(c) == "Zs" else ascii(c)[1:-1] for c in text)


def plural(count: int, noun: str, many: str = "") -> str:
    """A count with its noun.

    >>> plural(1, "row"), plural(5000, "more branch"), plural(2, "leaf", "leaves")
    ('1 row', '5,000 more branches', '2 leaves')
    """
    many = many or noun + ("es" if noun.endswith(("ch", "ss")) else "s")
    return f"{count:,} {noun if count == 1 else many}"


def quoted(text: str) -> str:
    """A user's text for a message: short, on one line, with no control characters."""
    return repr(text[:60]) + "..." * (len(text) > 60)


def for_shell(word: str) -> str:
    """One argument as it is typed in this system's shell, which on Windows is cmd."""
    if sys.platform != "win32":
        return shlex.quote(word)
    if re.fullmatch(r"[\w.:=/\\-]+", word):
        return word
    # A program reads \" as a quote, and so wants backslashes doubled before any quote.
    escaped = re.sub(r'(\\*)(?="|\Z)', r"\1\1", word).replace('"', r"\"")
    # cmd itself knows no backslash: it acts on % anywhere, and on & and the like after a quote.
    caret = "^" if re.search(r'%|".*[&|<>^]', word) else ""
    return re.sub(r'(?=["%&|<>^])', caret, f'"{escaped}"')


def flag(name: str, value: str) -> str:
    """A flag as it is typed in a shell, for a message."""
    return f"--{name}{'=' if value.startswith('-') else ' '}{inert(for_shell(value)):.200}"


def listed(texts: Iterable[str]) -> str:
    """The first few of some texts, for a message."""
    every = list(texts)
    return ", ".join(map(quoted, every[:8])) + ", ..." * bool(every[8:])


def suggestion(wanted: str, names: Iterable[str], what: str) -> str:
    """The name that was perhaps meant, or failing one, those that there are.

    >>> suggestion("Color", ["size", "colour"], "the columns")
    "did you mean 'colour'?"
    """
    folded = {name.casefold(): name for name in names}
    if nearest := get_close_matches(wanted[:100].casefold(), folded, n=1):
        return f"did you mean {quoted(folded[nearest[0]])}?"
    return f"{what} are {listed(folded.values())}"
