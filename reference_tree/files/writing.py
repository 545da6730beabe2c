"""Writing a file whole or not at all, and never over the input."""

import errno
import os
import shutil
from contextlib import suppress

from ..errors import InputError
from .source import Path


def write_whole(path: Path, text: str) -> None:
    """Write UTF-8 text. After a failure or an interruption, an existing file is as it was."""
    data = text.encode("utf-8", "backslashreplace")
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as pipe_or_device:
                pipe_or_device.write(data)
        else:
            _replace(os.path.realpath(path), data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _replace(target: str, data: bytes) -> None:
    # Renaming over a file needs no right to write it, but a read-only file is meant to stay.
    if os.path.exists(target) and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = os.path.join(os.path.dirname(target), f".{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)


def check_output(path: Path, *inputs: Path) -> None:
    """Refuse, before any long work, an output that has no folder or would replace an input."""
    if os.path.isdir(os.path.realpath(path)):
        raise InputError(f"{os.fspath(path)!r} is a folder; name a file to write")
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise InputError(f"there is no folder {os.path.dirname(path)!r} to write in")
    for source in inputs:
        with suppress(OSError):
            if os.path.isfile(path) and os.path.samefile(path, 0 if source == "-" else source):
                raise InputError(f"{os.fspath(path)!r} is the input; name another file to write")
