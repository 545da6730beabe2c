"""From a path or standard input to bytes, and from bytes to text."""

import os
import re
import sys
from typing import BinaryIO, Final

from ..errors import InputError

Path = str | os.PathLike[str]
"""A file's name. `-` is standard input."""

MAX_BYTES: Final = 256 * 2**20
ENCODINGS: Final = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "gb18030",
    "cp1252",
)

_LONG_ASCII: Final = re.compile(rb"([\x01-\x7f]{32})[\x01-\x7f]+([\x01-\x7f]{32})")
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

    # chardet reads the start alone, and a table's first accent may come after megabytes of digits.
    sample = _LONG_ASCII.sub(rb"\1\2", data)
    found = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)
    return found["encoding"] or "utf-8"
