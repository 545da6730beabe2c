"""Reading the fixed cases."""

import json
from functools import cache
from pathlib import Path
from typing import Any


@cache
def case_data() -> dict[str, Any]:
    """Each case file's content, by id."""
    paths = sorted((Path(__file__).parent.parent / "cases").glob("*.json"))
    return {path.stem: json.loads(path.read_bytes()) for path in paths}
