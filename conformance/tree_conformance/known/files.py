"""Reading and writing a known-failure list. Each format is the one before with more keys."""

import json
from dataclasses import replace
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any, Final

from reference_tree.errors import InputError
from reference_tree.shared.fields import among, items, mapping, names, record, require, text

from ..diagnose.misreadings import MISREADINGS
from ..generate.traits import REQUEST_TRAITS
from ..judge.findings import FAULTS, NODE_TRAITS
from ..protocol.request import Request
from .entries import KnownFailure, KnownFailures
from .migration import migrated
from .recording import Recorded, Recording

FORMAT: Final = 4
MAX_FILE: Final = 16 * 2**20
"""Ten times the largest list that any release has drafted. A larger file is some other file."""

KEYS: Final = ("invariant", "model", "options", "cause")
"""One that has several values, as `options` may, parts them by commas."""

_REQUIRED: Final = ("id", "reason", "faults", "request")
_NEW_KEYS: Final = (
    ("when", "message", "as_if"),
    ("misreads", "everywhere", "check", "earlier"),
    KEYS,
    ("tables",),
)
"""The optional keys of an entry that each format added."""
_OPTIONAL: Final = dict(enumerate(accumulate(_NEW_KEYS), start=1))
_BY_KEY: Final = {misreading.key: misreading for misreading in MISREADINGS}


def _to_json(entry: KnownFailure) -> dict[str, Any]:
    optional = {
        "when": list(entry.when),
        "message": entry.message,
        **{key: ", ".join(v for k, v in sorted(entry.keys) if k == key) for key in KEYS},
        "as_if": dict(entry.as_if),
        "misreads": entry.misreads and entry.misreads.key,
        "everywhere": entry.everywhere,
        "check": entry.check,
        "earlier": entry.earlier and entry.earlier.to_json(),
    }
    return {
        "id": entry.id,
        "reason": entry.reason,
        "faults": list(entry.faults),
        **{key: value for key, value in optional.items() if value},
        "request": entry.request.to_json(),
        **({"tables": " ".join(sorted(entry.tables))} if entry.tables else {}),
    }


def _lines(lines: list[str]) -> str:
    return "[\n" + ",\n".join(f"  {line}" for line in lines) + "\n]" if lines else "[]"


def _compact(content: object) -> str:
    return json.dumps(content, separators=(",", ":"))


def known_failures_text(known: KnownFailures) -> str:
    """The file, with a line for each key of an entry, each request and each reply."""
    entries = [
        "{" + ",\n   ".join(f'"{key}": {json.dumps(v)}' for key, v in _to_json(e).items()) + "}"
        for e in known.entries
    ]
    parts = [f'"format": {FORMAT}, "failures": {_lines(entries)}']
    if known.cases:
        parts.append(f'"passing_cases": {json.dumps(known.cases)}')
    if known.tables:
        parts.append(f'"passing_tables": {_lines([_compact(t.to_json()) for t in known.tables])}')
    if known.passed:
        # By first digits, so that one more digest changes one short line.
        groups = groupby(sorted(known.passed), key=lambda digest: digest[:2])
        parts.append(f'"passed": {_lines([json.dumps(" ".join(group)) for _, group in groups])}')
    if recording := known.recording:
        tables = [
            f'{{"request":{_compact(request.to_json())},\n   "reply":{_compact(reply)}}}'
            for request, reply in recording.tables
        ]
        about: dict[str, object] = {"learner": recording.learner, "random": recording.random}
        about |= {"defaults": recording.defaults} if recording.defaults else {}
        parts.append(f'"recording": {{{json.dumps(about)[1:-1]}, "tables": {_lines(tables)}}}')
    return "{" + ",\n".join(parts) + "}\n"


def _words(entry: dict[str, Any], key: str, allowed: list[str]) -> tuple[str, ...]:
    return tuple(
        among(word, f"a word in {key}", allowed) for word in items(entry.get(key, []), key)
    )


def _digests(lines: object, what: str) -> frozenset[str]:
    return frozenset(word for line in items(lines, what) for word in text(line, what).split())


def _entry(entry: Any, version: int) -> KnownFailure:
    # A misspelt key would silently widen what the entry hides, so none is passed over.
    record(entry, "it", _REQUIRED, _OPTIONAL[version])
    if version < 3:
        entry = migrated(entry)
    require(type(entry.get("everywhere", False)) is bool, "everywhere must be true or false")
    misreads, earlier = entry.get("misreads"), entry.get("earlier")
    return KnownFailure(
        text(entry["id"], "id"),
        text(entry["reason"], "reason"),
        _words(entry, "faults", list(FAULTS)),
        Request.from_json(entry["request"]),
        _words(entry, "when", [*REQUEST_TRAITS, *NODE_TRAITS]),
        text(entry.get("message", ""), "message"),
        frozenset((k, v) for k in KEYS if k in entry for v in text(entry[k], k).split(", ")),
        mapping(entry.get("as_if", {}), "as_if"),
        None if misreads is None else _BY_KEY[among(misreads, "misreads", _BY_KEY)],
        entry.get("everywhere", False),
        text(entry.get("check", ""), "check"),
        None if earlier is None else Request.from_json(earlier),
        _digests([entry.get("tables", "")], "tables"),
    )


def _recorded(given: object, number: int) -> Recorded:
    try:
        table = record(given, "it", ("request", "reply"))
        return Recorded(Request.from_json(table["request"]), mapping(table["reply"], "its reply"))
    except InputError as error:
        raise InputError(f"recorded table {number}: {error}") from None


def _recording(given: object) -> Recording:
    found = record(given, "the recording", ("learner", "random", "tables"), ("defaults",))
    require(type(found["random"]) is bool, "random must be true or false")
    tables = enumerate(items(found["tables"], "the recording's tables"), start=1)
    recorded = tuple(_recorded(table, number) for number, table in tables)
    defaults = mapping(found.get("defaults", {}), "defaults")
    return Recording(text(found["learner"], "learner"), recorded, found["random"], defaults)


def known_failures_from(content: Any) -> KnownFailures:
    version = mapping(content, "a known-failure list").get("format")
    if type(version) is not int or version not in _OPTIONAL:
        raise InputError(f"its format is {version!r:.20}; this release reads 1 to {FORMAT}")
    extra = ("passing_cases", "passing_tables", "passed", "recording") if version > 1 else content
    record(content, "a known-failure list", ("format", "failures"), extra)
    entries: dict[str, KnownFailure] = {}
    for number, given in enumerate(items(content["failures"], "failures"), start=1):
        try:
            entry = _entry(given, version)
            require(entries.setdefault(entry.id, entry) is entry, f"the id {entry.id!r} is taken")
        except InputError as error:
            raise InputError(f"entry {number}: {error}") from None
    tables = items(content.get("passing_tables", []), "passing_tables")
    cases = names(content.get("passing_cases", []), "passing_cases")
    recording = _recording(content["recording"]) if "recording" in content and version > 2 else None
    passed = _digests(content.get("passed", []) if version > 3 else [], "passed")
    passing = tuple(map(Request.from_json, tables))
    return KnownFailures(tuple(entries.values()), cases, passing, recording, passed)


def read_json(path: str | Path) -> Any:
    """A small JSON file that a user wrote."""
    with open(path, "rb") as file:
        data = file.read(MAX_FILE + 1)
    if len(data) > MAX_FILE:
        raise InputError(f"{path} is past the limit of {MAX_FILE // 2**20} MiB")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None


def read_known_failures(path: str | Path) -> KnownFailures:
    content = read_json(path)
    try:
        return known_failures_from(content)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def list_in_force(
    given: str | Path | None, bundled: Path | None, overridden: bool
) -> KnownFailures:
    """The list given, or else a bundled target's own. `overridden` says that its profile is."""
    known = read_known_failures(path) if (path := given or bundled) else KnownFailures()
    return replace(
        known, bundled=bool(path and not given), of_other_profile=overridden and not given
    )
