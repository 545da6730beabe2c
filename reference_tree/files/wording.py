"""What every message shares: users' text made inert, and counts with their nouns."""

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
