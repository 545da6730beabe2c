"""Starts `worker` under any interpreter: `python launch.py SOURCE CONVERTER`.

The package is loaded from its own folder. Putting its parent on the path would mix two
environments' libraries.
"""

import os
import sys
from importlib import import_module, util
from pathlib import Path


def main(source: str, via: str) -> None:
    home = Path(__file__).absolute().parents[2]
    sys.path[0] = os.getcwd()
    spec = util.spec_from_file_location("tree_conformance", home / "__init__.py")
    assert spec and spec.loader
    spec.loader.exec_module(sys.modules.setdefault(spec.name, util.module_from_spec(spec)))
    if not util.find_spec("numpy"):
        sys.exit(f"{source} is missing: install it with `pip install {source}`")
    import_module("tree_conformance.copies.via.worker").serve(source, via)


if __name__ == "__main__":
    main(*sys.argv[1:])
