"""From a path or standard input to bytes, and from bytes to text."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from typing import Final, NamedTuple

from ..errors import InputError
from .encoding import code_page, likeliest_encoding

Path = str | os.PathLike[str]
"""A file's name. `-` is standard input."""

MAX_BYTES: Final = 256 * 2**20

_PIECE: Final = 2**20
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


def read_text(path: Path, encoding: str | None = None, remembered: str | None = None) -> Text:
    """A file's text, in the given encoding or the one that it is found to have.

    A code page that a model `remembered` comes before one that is guessed.
    """
    data = read_bytes(path)
    if encoding:
        return Text(data, encoding)
    found = likeliest_encoding(data)
    return Text(data, remembered if remembered and code_page(found) else found)
