"""Writing to the console: messages, a progress line, and errors as one line."""

import errno
import io
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from ..errors import InputError
from ..shared.wording import inert


def tell(message: str, end: str = "\n") -> None:
    """Write to standard error. That nobody listens there is no reason to lose the work."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(message, end=end, file=sys.stderr, flush=True)


class Progress:
    """One line on a terminal, rewritten in place and wiped at the end. Quick work shows none.

    Use it as `with Progress() as progress:`, and call `progress("1,200 nodes")` at will.
    With `logged`, a file or a pipe gets a whole line now and then, as a CI log needs.
    """

    PATIENCE, INTERVAL, LOG_INTERVAL = 0.5, 0.1, 20.0

    def __init__(self, logged: bool = False) -> None:
        self._on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self.shown, self._width = self._on_terminal or logged, 0
        self._due = time.monotonic() + (self.PATIENCE if self._on_terminal else self.LOG_INTERVAL)

    def __enter__(self) -> "Progress":
        return self

    def __call__(self, text: str) -> None:
        if not self.shown or time.monotonic() < self._due:
            return
        if self._on_terminal:
            tell("\r" + text.ljust(self._width), end="")
            self._due, self._width = time.monotonic() + self.INTERVAL, len(text)
        else:
            tell(text)
            self._due = time.monotonic() + self.LOG_INTERVAL

    def __exit__(self, *error: object) -> None:
        if self._width:
            tell("\r" + " " * self._width + "\r", end="")


def _prepare_output() -> None:
    """Files and pipes get UTF-8 in any locale. A terminal gets escapes for what it cannot show."""
    if sys.stdout is None:
        raise InputError("standard output is closed")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="backslashreplace")


def _settle_output() -> None:
    """Output that cannot be written is dropped, or Python would complain of it on exit."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _problem(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    return "out of memory" if isinstance(error, MemoryError) else str(error)


def _is_windows_closed_pipe(error: Exception) -> bool:
    """Windows calls it an invalid argument, as it does a file's name that it cannot have."""
    return isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename


def guarded(prog: str, function: Callable[[], int]) -> int:
    """Run a command. The exit status is 2 on bad input, 130 on Ctrl-C, 141 on a closed pipe."""
    try:
        _prepare_output()
        status = function()
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        return 141
    except KeyboardInterrupt:
        status, problem = 130, "interrupted"
    except (InputError, OSError, MemoryError) as error:
        if sys.platform == "win32" and _is_windows_closed_pipe(error):
            return 141
        status, problem = 2, _problem(error)
    finally:
        _settle_output()
    tell(f"{prog}: {inert(problem)}")
    return status
