"""From a path or standard input to bytes, and from bytes to text."""

import os
import re
import sys
from contextlib import nullcontext
from typing import Final

from ..errors import InputError
from ..shared.wording import quoted

Path = str | os.PathLike[str]
"""A file's name. `-` is standard input."""

MAX_BYTES: Final = 256 * 2**20
ENCODINGS: Final = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be gb18030 cp1252"

_FOREIGN_CELL: Final = re.compile(
    rb'(?<![^\t\r\n,;|"])[^\t\r\n,;|"\x80-\xff]*[\x80-\xff][^\t\r\n,;|"]*'
)
_CHINESE_WORD: Final = re.compile(r"[\u3000-\u9fff\uff00-\uffef](?![A-Za-z])")
_NOT_TEXT: Final = "save a workbook as CSV, or give the file's encoding with --encoding"


def within_size(size: int) -> None:
    """Refuse a table or a model file of too many bytes."""
    if size > MAX_BYTES:
        raise InputError(f"the file is past the limit of {MAX_BYTES >> 20} MiB")


def read_bytes(path: Path) -> bytes:
    """A whole file, or all of standard input."""
    if path == "-" and sys.stdin is None:
        raise InputError("standard input is closed")
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    within_size(len(data))
    return data


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    encoding = encoding or _detect(data)
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError(f"{encoding!r:.40} is not a known text encoding") from None
    except ValueError:
        raise InputError(f"the file is not {encoding} text: {_NOT_TEXT}") from None
    if "\0" in text:
        raise InputError(f"the file is not text, for it holds a NUL character: {_NOT_TEXT}")
    return text.lstrip("\ufeff").removesuffix("\x1a"), encoding


def _detect(data: bytes) -> str:
    import chardet

    # It must see the whole file, for a table's first accent may come after megabytes of digits.
    whole, among = len(data) + 1, ENCODINGS.split()
    found = chardet.detect(data, max_bytes=whole, include_encodings=among, compat_names=False)
    if _reads_both_ways(data, found["encoding"]) and (cell := _FOREIGN_CELL.search(data)):
        gbk, western = (quoted(cell[0].decode(name, "replace")) for name in ("gbk", "cp1252"))
        ways = f"{gbk} with --encoding gbk, or {western} with --encoding cp1252"
        raise InputError(f"the encoding is in doubt: one cell reads {ways}")
    return found["encoding"] or "utf-8"


def _reads_both_ways(data: bytes, found: str | None) -> bool:
    """chardet takes a few Chinese words for Windows-1252, and a late `Größe` for Chinese."""
    if found not in ("cp1252", "gb18030") or "\ufffd" in data.decode("gbk", "replace"):
        return False
    everyday = data.decode("gb2312", "replace")
    words = bool(_CHINESE_WORD.search(everyday))
    return (words or "\ufffd" not in everyday) if found == "cp1252" else not words
