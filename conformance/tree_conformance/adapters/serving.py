"""Speaks the protocol for a Python library's adapter: `python serving.py REQUIREMENT MODULE`.

The adapter is a module in this folder, with its `HELLO` and a function `fit` from a request to a
reply. REQUIREMENT is what pip installs its library by. This file needs the standard library alone,
so that any interpreter can run it.
"""

import json
import sys
from importlib import import_module


def _line(reply: object) -> str:
    """A reply as JSON, which has no NumPy numbers, and no bare infinity or NaN."""
    loose = json.dumps(reply, default=float)
    return json.dumps(json.loads(loose, parse_constant=lambda name: str(float(name))))


def main(requirement: str, module: str) -> None:
    try:
        adapter = import_module(module)
    except ImportError as error:
        sys.exit(f'the library is missing: install it with `pip install "{requirement}"` ({error})')
    for line in sys.stdin.buffer:
        try:
            request = json.loads(line)
            reply = adapter.HELLO if request["op"] == "hello" else adapter.fit(request)
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}"}
        print(_line(reply), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:3])
