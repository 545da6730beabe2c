"""From a path or standard input to bytes, and from bytes to text."""

import os
import re
import sys
from typing import BinaryIO, Final

from ..errors import InputError
from .sheet import quoted

Path = str | os.PathLike[str]
"""A file's name. `-` is standard input."""

MAX_BYTES: Final = 256 * 2**20
ENCODINGS: Final = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be gb18030 cp1252"

_FOREIGN_CELL: Final = re.compile(
    rb'(?<![^\t\r\n,;|"])[^\t\r\n,;|"\x80-\xff]*[\x80-\xff][^\t\r\n,;|"]*'
)
_WITHIN_A_WORD: Final = re.compile(r"[A-Za-z][^\x00-\x7f](?=[a-z])")
_NOT_TEXT: Final = "save a workbook as CSV, or give the file's encoding with --encoding"


def within_size(size: int) -> None:
    """Refuse a table or a model file of too many bytes."""
    if size > MAX_BYTES:
        raise InputError(f"the file is past the limit of {MAX_BYTES >> 20} MiB")


def read_bytes(path: Path) -> bytes:
    """A whole file, or all of standard input."""
    if path != "-":
        with open(path, "rb") as file:
            within_size(os.fstat(file.fileno()).st_size)
            return _drain(file)
    if sys.stdin is None:
        raise InputError("standard input is closed")
    return _drain(sys.stdin.buffer)


def _drain(stream: BinaryIO) -> bytes:
    data = bytearray()
    while block := stream.read(2**20):
        data += block
        within_size(len(data))
    return bytes(data)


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
    if found["encoding"] in ("cp1252", "gb18030"):
        _check_one_reading(data, found["encoding"])
    return found["encoding"] or "utf-8"


def _check_one_reading(data: bytes, found: str) -> None:
    """chardet takes a few Chinese words for Windows-1252, and a late `Größe` for Chinese."""
    chinese, cell = data.decode("gb2312", "replace"), _FOREIGN_CELL.search(data)
    doubtful = found == "cp1252" or _WITHIN_A_WORD.sub("", chinese).isascii()
    if cell and doubtful and "\ufffd" not in chinese:
        gbk, western = (quoted(cell[0].decode(name, "replace")) for name in ("gbk", "cp1252"))
        ways = f"{gbk} with --encoding gbk, or {western} with --encoding cp1252"
        raise InputError(f"the encoding is in doubt: one cell reads {ways}")
