"""What every message shares: users' text made inert, counts with their nouns, and hints."""

import shlex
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


def flag(name: str, value: str) -> str:
    """A flag as it is typed in a shell, for a message."""
    return f"--{name}{'=' if value.startswith('-') else ' '}{inert(shlex.quote(value)):.200}"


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
