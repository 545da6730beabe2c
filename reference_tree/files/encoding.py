"""Which encoding a file is in. Excel saves a CSV file in the code page of its Windows."""

import codecs
import re
from collections.abc import Iterable
from itertools import filterfalse, islice
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from chardet import DetectionDict

_UNICODE: Final = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be"
_CODE_PAGES: Final = (
    "cp874 cp932 gb18030 cp949 cp950 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258"
)
_FAVOURED: Final = ("gb18030", "cp1252")
"""The commonest two. gb18030 includes GBK, which is Windows's code page 936."""

_FOREIGN_WORD: Final = re.compile(rb"[\x80-\xff][0-9@-\xff]*")
"""From a byte that is not ASCII, through all those that may belong to the same character."""
_MOST_WORDS: Final = 100_000


def _sample(data: bytes) -> bytes:
    """Each word that is not ASCII, once, from the letter before its first accent.

    chardet expects prose. In a table it would see little but digits, and the same few words.
    """
    if b"\0" in data:  # UTF-16, or no text at all: neither can be cut into words.
        return data
    found = islice(_FOREIGN_WORD.finditer(data), _MOST_WORDS)
    words = (data[max(word.start() - 1, 0) : word.end()].lstrip(b'\t\n\r ",;') for word in found)
    return b" ".join(dict.fromkeys(words)) + b" "


def _score(guess: "DetectionDict") -> float:
    """The head start decides where there are no words to go by, but only signs such as `£`."""
    confidence = guess["confidence"]
    return 1.5 * confidence + 0.01 if guess["encoding"] in _FAVOURED else confidence


def likeliest_encoding(data: bytes) -> str:
    """Unicode if the bytes are that, and else one of Windows's code pages.

    >>> likeliest_encoding("да,нет".encode("cp1251"))
    'cp1251'
    """
    import chardet

    among = f"{_UNICODE} {_CODE_PAGES}".split()
    ranking = chardet.detect_all(
        _sample(data), ignore_threshold=True, include_encodings=among, compat_names=False
    )
    best = max(ranking, key=_score)
    # chardet's name for cp950 is that of a relative, which has other punctuation.
    return (best["encoding"] or "utf-8").replace("big5hkscs", "cp950")


def code_page(encoding: str | None) -> str | None:
    """Python's own name for an encoding, unless it is Unicode, of which ASCII is a part.

    >>> code_page("Windows-1251"), code_page("UTF8")
    ('cp1251', None)
    """
    name = codecs.lookup(encoding or "ascii").name
    return None if name.startswith(("ascii", "utf")) else name


def telling_cell(cells: Iterable[str]) -> str | None:
    """The cell with the most letters that a wrong code page would change."""
    foreign = dict.fromkeys(filterfalse(str.isascii, cells))
    return max(foreign, key=lambda cell: len({*filterfalse(str.isascii, cell)}), default=None)
