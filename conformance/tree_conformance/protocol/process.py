"""An adapter's process: lines in, lines out, and nothing left running afterwards."""

import ctypes
import locale
import os
import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Final

from reference_tree.errors import InputError
from reference_tree.shared.wording import for_shell

from ..errors import AdapterError, Crashed, OutOfStep

MAX_REPLY: Final = 32 * 2**20
"""Far more than the tree of any table that is sent. An adapter that floods cannot fill memory."""
_STDERR_KEPT: Final = 2000
"""The last so many bytes hold the end of a traceback, which says why it crashed."""
_TOO_OLD: Final = 42
"""An exit status that a broken interpreter would not give."""
_WINDOWS_CRASHES: Final = {0xC0000005: "access violation", 0xC00000FD: "stack overflow"}


def located(command: Sequence[str]) -> list[str]:
    """Windows finds `npx.cmd` and the like only by their whole names."""
    return [shutil.which(command[0]) or command[0], *command[1:]]


def command_line(words: Sequence[str]) -> str:
    """A command as this platform's shell takes it."""
    return " ".join(map(for_shell, words))


def check_python(python: str | None, least: str = "3.10") -> None:
    """Refuse an interpreter that is too old, which might not even parse an adapter."""
    if not python:
        return
    # Any Python can run this line.
    code = f"import sys; sys.exit({_TOO_OLD} * (sys.version_info < ({least.replace('.', ',')})))"
    with suppress(OSError):  # Starting the adapter will report that.
        asked = subprocess.run(located([python, "-c", code]), capture_output=True)
        if asked.returncode == _TOO_OLD:
            raise InputError(f"--python needs Python {least} or later, and {python} is older")


def _killer(child: "subprocess.Popen[bytes]") -> Callable[[], None]:
    """What kills a new process and all that it starts, even once it has itself exited."""
    if sys.platform != "win32":
        return lambda: os.killpg(child.pid, signal.SIGKILL)
    # A job is Windows's process group.
    kernel = ctypes.windll.kernel32
    job = kernel.CreateJobObjectW(None, None)
    kernel.AssignProcessToJobObject(job, child._handle)

    def kill() -> None:
        kernel.TerminateJobObject(job, 1)
        kernel.CloseHandle(job)

    return kill


def _logged(line: bytes) -> str:
    """Python is told to write UTF-8. Another program may write the system's code page."""
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode(locale.getpreferredencoding(False), "replace")


class Process:
    """Each pipe has a thread, so that an adapter which stops reading or writing blocks nothing."""

    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        # Or a learner's `print` would raise, on a letter that the system's code page lacks.
        env = os.environ | {"PYTHONIOENCODING": "utf-8:backslashreplace"}
        try:
            self._child = subprocess.Popen(
                located(command),
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                env=env,
                start_new_session=True,
            )
        except OSError as error:
            raise AdapterError(f"it cannot start: {command[0]}: {error.strerror}") from None
        self._kill_all, self._stderr = _killer(self._child), b""
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._threads = [_start(job) for job in (self._write, self._read, self._drain)]

    def exchange(self, line: bytes, timeout: float) -> bytes:
        """Send one line, and return the line that answers it."""
        self.check_silent()
        self._requests.put(line)
        reply = self._next_line(timeout)
        if not reply:
            raise self._ended()
        if len(reply) > MAX_REPLY:
            raise AdapterError(f"its reply passed the limit of {MAX_REPLY // 2**20} MiB")
        return reply

    def check_silent(self) -> None:
        """Nothing may have been written since the last reply."""
        if self._replies.empty():
            return
        if line := self._replies.get():
            text = line[:80].decode("utf-8", "replace").strip()
            raise OutOfStep(f"it wrote {text!r} without being asked (logs go to stderr)")
        self._replies.put(line)

    def close(self, patience: float = 1) -> None:
        """End the input, let the adapter exit, then kill it and whatever it started."""
        self._requests.put(b"")
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(patience)
        with suppress(OSError):
            self._kill_all()
        self._child.kill()
        self._child.wait()
        for thread in self._threads:
            thread.join(1)

    def stderr(self) -> str:
        """The last lines that the adapter logged."""
        return "\n".join(map(_logged, self._stderr.strip().splitlines()[-8:]))

    def _next_line(self, timeout: float) -> bytes:
        deadline, exited = time.monotonic() + timeout, False
        while (left := deadline - time.monotonic()) > 0:
            with suppress(queue.Empty):
                return self._replies.get(timeout=min(left, 0.5))
            if exited:  # A process that it started may be holding the pipe open.
                return b""
            exited = self._child.poll() is not None
        raise TimeoutError(f"no reply came within {timeout:g} s")

    def _ended(self) -> AdapterError:
        try:
            status = self._child.wait(1)
        except subprocess.TimeoutExpired:
            return AdapterError("it closed its output before replying")
        if status < 0:
            return Crashed(f"its process was killed ({signal.strsignal(-status)})")
        if status >> 28 == 0xC:  # How Windows reports a crash.
            cause = _WINDOWS_CRASHES.get(status, "exception")
            return Crashed(f"its process was killed ({cause} 0x{status:X})")
        return Crashed(f"its process exited with status {status} before replying")

    def _write(self) -> None:
        assert self._child.stdin
        with suppress(OSError), self._child.stdin as stdin:
            while line := self._requests.get():
                stdin.write(line)
                stdin.flush()

    def _read(self) -> None:
        assert self._child.stdout
        with self._child.stdout as stdout:
            # Two unread lines already break the protocol, so a flood is not worth storing.
            while self._replies.qsize() < 2:
                line = stdout.readline(MAX_REPLY + 1)
                self._replies.put(line)
                if not line.endswith(b"\n"):
                    break
        self._replies.put(b"")

    def _drain(self) -> None:
        assert self._child.stderr
        with self._child.stderr as stderr:
            while chunk := os.read(stderr.fileno(), 2**16):
                self._stderr = (self._stderr + chunk)[-_STDERR_KEPT:]


def _start(job: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=job, daemon=True)
    thread.start()
    return thread
