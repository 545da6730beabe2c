"""From a path or standard input to bytes, and from bytes to text."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from typing import Final, NamedTuple

from ..errors import InputError
from ..shared.wording import quoted

Path = str | os.PathLike[str]
"""A file's name. `-` is standard input."""

MAX_BYTES: Final = 256 * 2**20
ENCODINGS: Final = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be gb18030 cp1252"

_PIECE: Final = 2**20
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
    if path != "-":
        within_size(os.stat(path).st_size)
    held = io.BytesIO()
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as stream:
        # A pipe has no size, so it is refused once it has been read past the limit.
        while held.write(stream.read(_PIECE)):
            within_size(held.tell())
    return held.getvalue()


class Text(NamedTuple):
    """A file's text, with `\\n` for every line end. It is decoded as it is read, to save memory."""

    data: bytes
    encoding: str

    def _stream(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding)

    def pieces(self) -> Iterator[str]:
        """The text in pieces of a fixed length, checked to be text."""
        try:
            stream = self._stream()
            while piece := stream.read(_PIECE):
                if "\0" in piece:
                    break
                yield piece.lstrip("\ufeff")
        except LookupError:
            raise InputError(f"{self.encoding!r:.40} is not a known text encoding") from None
        except ValueError:
            raise InputError(f"the file is not {self.encoding} text: {_NOT_TEXT}") from None
        if piece:
            raise InputError(f"the file is not text, for it holds a NUL character: {_NOT_TEXT}")

    def lines(self) -> Iterator[str]:
        """The lines of a text whose `pieces` have all been read without an error."""
        stream = self._stream()
        return chain([stream.readline().lstrip("\ufeff")], stream)


def read_text(path: Path, encoding: str | None = None) -> Text:
    """A file's text, in the given encoding or the one that it is found to have."""
    data = read_bytes(path)
    return Text(data, encoding or _detect(data))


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
