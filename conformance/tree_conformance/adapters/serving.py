"""Speaks the protocol for a Python library's adapter: `python serving.py REQUIREMENT MODULE`.

The adapter is a module in this folder, with its `HELLO` and a function `fit` from a request to a
reply. REQUIREMENT is what pip installs its library by, with the oldest release that it works with.
This file needs the standard library alone, so that any interpreter can run it.
"""

import json
import re
import sys
from importlib import import_module
from typing import Any


def _line(reply: object) -> str:
    """A reply as JSON, which has no NumPy numbers, and no bare infinity or NaN."""
    loose = json.dumps(reply, default=float)
    return json.dumps(json.loads(loose, parse_constant=lambda name: str(float(name))))


def _coded(request: dict[str, Any]) -> dict[str, Any]:
    """A request in which each discrete cell is its value's position, as these libraries take it."""
    attributes = enumerate(request["attributes"])
    codes = {
        column: {value: code for code, value in enumerate(attribute.get("values", ()))}
        for column, attribute in attributes
        if attribute["kind"] == "discrete"
    }

    def coded(row: list[Any]) -> list[Any]:
        return [codes[j].get(cell) if j in codes else cell for j, cell in enumerate(row)]

    tables = {f"coded_{key}": list(map(coded, request[key])) for key in ("rows", "queries")}
    return request | tables | {"discrete": list(codes)}


def _release(version: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", version)))


def main(requirement: str, module: str) -> None:
    try:
        adapter = import_module(module)
    except ImportError as error:
        sys.exit(f'the library is missing: install it with `pip install "{requirement}"` ({error})')
    version, least = adapter.HELLO["version"], requirement.partition(">=")[2].partition(",")[0]
    if _release(version) < _release(least):
        sys.exit(f"this adapter needs {requirement}, and found {version}")
    for line in sys.stdin.buffer:
        try:
            request = json.loads(line)
            reply = adapter.HELLO if request["op"] == "hello" else adapter.fit(_coded(request))
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}"}
        print(_line(reply), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:3])
