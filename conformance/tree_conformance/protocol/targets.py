"""What TARGET names, and talking to it."""

import json
import math
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Final, Protocol

from reference_tree.errors import InputError
from reference_tree.missing import METHODS

from ..errors import AdapterError, CannotRun, Crashed, Hung, OutOfStep, OutOfTime
from .process import Process, check_python
from .reply import PROTOCOL, Hello, Reply, read_hello, read_line, read_reply
from .request import Request

TIMEOUT: Final = 60.0
"""Seconds for one reply. A learner in pure Python needs a few for the largest table."""
WEKA_JAR: Final = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")

Handler = Callable[[dict[str, Any]], dict[str, Any]]
"""An adapter as a function from one message to its reply."""

_HERE: Final = Path(__file__).parent.parent
_PYTHON: Final = ("python", "-B")
_WEKA: Final = ("java", "-Xss4m", "-cp", WEKA_JAR)

BUNDLED: Final = {
    "reference": (_PYTHON, "reference.py"),
    **{f"reference-{m}": (_PYTHON, f"reference.py {m}") for m in METHODS if m != "fractional"},
    "reference-literal": (_PYTHON, "reference.py fractional literal"),
    "scikit-learn": (_PYTHON, "serving.py scikit-learn>=1.3 scikit_learn"),
    "xgboost": (_PYTHON, "serving.py xgboost-cpu>=1.5 xgboost_tree"),
    "xgboost-hist": (_PYTHON, "serving.py xgboost-cpu>=1.5 xgboost_tree hist"),
    "lightgbm": (_PYTHON, "serving.py lightgbm>=4.0 lightgbm_tree"),
    "c50py": (_PYTHON, "serving.py c50py>=0.5.2 c50"),
    "rpart": (("Rscript",), "rpart.R"),
    "rpart-default": (("Rscript",), "rpart.R default"),
    "weka-j48": (_WEKA, "Weka.java j48"),
    "weka-j48-default": (_WEKA, "Weka.java j48-default"),
    "weka-reptree": (_WEKA, "Weka.java reptree"),
    "ml-cart": (("node",), "ml_cart.js"),
    "opencv": (_PYTHON, "serving.py opencv-python-headless>=4,<5 opencv"),
    "orange": (_PYTHON, "serving.py Orange3>=3.35 orange_tree"),
    "orange-binary": (_PYTHON, "serving.py Orange3>=3.35 orange_tree binary"),
}
"""Each bundled target's program, and its file in `adapters` with any arguments."""

_INSTALL: Final = {
    "Rscript": "apt install r-cran-rpart r-cran-jsonlite",
    "java": "apt install default-jdk-headless weka",
    "node": "apt install nodejs npm && npm install ml-cart",
}


class Connection(Protocol):
    def exchange(self, line: bytes, timeout: float) -> bytes: ...

    def close(self, patience: float = ...) -> None: ...

    def check_silent(self) -> None: ...

    def stderr(self) -> str: ...


@dataclass(frozen=True)
class InProcess:
    handle: Handler

    def exchange(self, line: bytes, timeout: float) -> bytes:
        return json.dumps(self.handle(json.loads(line))).encode()

    def close(self, patience: float = 0) -> None:
        """Nothing is held open."""

    def check_silent(self) -> None:
        """A function cannot reply twice."""

    def stderr(self) -> str:
        return ""


class Target:
    """An adapter, started when first asked and again after it breaks. Use it in a `with`."""

    def __init__(
        self,
        connect: Callable[[], Connection],
        name: str | None = None,
        is_class: bool = False,
        timeout: float = TIMEOUT,
    ) -> None:
        self._connect, self._own, self.is_class = connect, name is not None, is_class
        known = _HERE / "known" / f"{name}.json"
        self.known_failures = known if name in BUNDLED and known.exists() else None
        self._connection: Connection | None = None
        self._hello: Hello | None = None
        self.timeout = timeout
        self.deadline = math.inf
        """On the monotonic clock. No reply is waited for beyond it."""

    @classmethod
    def of_handler(cls, make: Callable[[], Handler], is_class: bool = False) -> "Target":
        """An adapter in this process. `make` gives a fresh one."""
        return cls(lambda: InProcess(make()), is_class=is_class)

    @classmethod
    def of_command(cls, command: Sequence[str], timeout: float = TIMEOUT) -> "Target":
        return cls(lambda: Process(command), timeout=timeout)

    @classmethod
    def named(cls, name: str, python: str | None = None, timeout: float = TIMEOUT) -> "Target":
        """A bundled adapter, or `module:Class`."""
        if name not in BUNDLED and ":" not in name:
            choices = ", ".join(BUNDLED)
            raise InputError(f"no target {name!r}; use {choices}, module:Class, or -- COMMAND")
        (program, *flags), adapter = BUNDLED.get(name, (_PYTHON, f"python_class.py {name}"))
        if python and program != "python":
            raise InputError(
                f"--python picks the interpreter of a Python target, and {name} is not"
            )
        script, *arguments = adapter.split(maxsplit=-1 if name in BUNDLED else 1)
        program = (python or sys.executable) if program == "python" else program
        command = [program, *flags, str(_HERE / "adapters" / script), *arguments]

        def start() -> Process:
            # Not sooner, since listing a target's checks or known failures needs no program.
            if program in _INSTALL and not shutil.which(program):
                raise InputError(f"{name} needs {program}; on Debian: {_INSTALL[program]}")
            # The libraries' adapters use nothing of ours, and less of Python.
            check_python(python, "3.9" if script == "serving.py" else "3.10")
            return Process(command)

        return cls(start, name, name not in BUNDLED, timeout)

    def __enter__(self) -> "Target":
        return self

    def __exit__(self, error: object, *rest: object) -> None:
        self.close(patience=0 if error else 1)

    @contextmanager
    def for_share_of_time(self, share: float) -> Iterator[None]:
        """Within this, `OutOfTime` is raised once that share of the time that is left has gone."""
        deadline, now = self.deadline, time.monotonic()
        self.deadline = now + share * (deadline - now)
        try:
            yield
        finally:
            self.deadline = deadline

    def check_time(self) -> None:
        if time.monotonic() >= self.deadline:
            raise OutOfTime

    def close(self, patience: float = 1) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close(patience)

    def finish(self) -> None:
        """Close, and make sure that the adapter wrote nothing but its replies."""
        connection = self._connection
        self.close()
        try:
            if connection:
                connection.check_silent()
        except OutOfStep as error:
            raise _blamed(error, connection) from None

    def hello(self) -> Hello:
        if self._connection is None or self._hello is None:
            try:
                self._connection = connection = self._connect()
            except AdapterError as error:
                raise CannotRun(f"the adapter broke the protocol: {error}") from None
            self._hello = self._greeting(connection)
        return self._hello

    def _greeting(self, connection: Connection) -> Hello:
        try:
            return read_hello(self._exchange({"op": "hello", "protocol": PROTOCOL}, self.timeout))
        except AdapterError as error:
            self.close(patience=0)
            hint = "; flush stdout, or raise --timeout" if isinstance(error, Hung) else ""
            blame = f"the adapter broke the protocol: {error}{hint}{_last_words(connection)}"
            # The suite's own adapters say what is missing, and their user wrote no protocol.
            raise CannotRun((self._own and connection.stderr()) or blame) from None
        except OutOfTime:
            self.close(patience=0)
            raise

    def ask(self, request: Request, timeout: float | None = None) -> Reply:
        self.hello()
        connection = self._connection
        try:
            message = self._exchange(request.to_json(), timeout or self.timeout)
            return replace(self._read(message, request), message=message)
        except AdapterError as error:
            raise _blamed(error, connection, self.is_class) from None

    def script(self, request: Request) -> str | None:
        """For a class, Python that fits it to a table and asks the queries."""
        if not self.is_class:
            return None
        self.hello()
        return str(self._exchange(request.to_json() | {"op": "script"}, self.timeout)["script"])

    def _read(self, message: dict[str, Any], request: Request) -> Reply:
        return read_reply(message, request, self.hello().supports)

    def _exchange(self, message: dict[str, Any], timeout: float) -> dict[str, Any]:
        """Send a message, and read its reply.

        A break stops the adapter, which may be out of step.
        """
        self.check_time()
        connection, left = self._connection, self.deadline - time.monotonic()
        assert connection
        line = json.dumps(message).encode() + b"\n"
        try:
            return read_line(connection.exchange(line, min(timeout, left)))
        except TimeoutError as error:
            self.close(patience=0)
            raise (OutOfTime() if left < timeout else Hung(str(error))) from None
        except OutOfStep as error:
            self.close(patience=0)
            raise _blamed(error, connection) from None
        except AdapterError:
            self.close(patience=0)
            raise


def _last_words(connection: Connection | None) -> str:
    stderr = connection and connection.stderr()
    return f"\nits stderr ends:\n{stderr}" if stderr else ""


def _blamed(
    error: AdapterError | OutOfStep, connection: Connection | None, is_class: bool = False
) -> Exception:
    """An error reworded to say whose it is. The user of a class wrote no adapter."""
    whose = "the learner gave no usable answer" if is_class else "the adapter broke the protocol"
    if isinstance(error, Hung):
        whose = "the learner loops, or needs a higher --timeout"
    elif isinstance(error, Crashed):
        whose = "the learner crashed"
    return type(error)(f"{whose}: {error}{_last_words(connection)}")
