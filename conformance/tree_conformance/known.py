"""Known failures: faults that a maintainer has accepted, each described narrowly."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final

from reference_tree.errors import InputError

from .dialects.problem import out_of_scope
from .dialects.profile import Profile, changed
from .findings import FAULTS, Finding
from .judge import judge
from .reply import Reply
from .request import Request
from .traits import NODE_TRAITS, REQUEST_TRAITS

FORMAT: Final = 1
MAX_FILE: Final = 16 * 2**20


@dataclass(frozen=True)
class KnownFailure:
    """A finding is hidden if all of `faults`, `when`, `message` and `as_if` hold for it."""

    id: str
    reason: str
    faults: tuple[str, ...]
    request: Request
    """Shows the failure. Every run replays it, so that an entry cannot outlive its fault."""
    when: tuple[str, ...] = ()
    message: str = ""
    as_if: Mapping[str, Any] = field(default_factory=dict)
    """Changes to the profile under which the finding goes away."""

    def hidden(
        self, findings: Sequence[Finding], request: Request, reply: Reply | None, profile: Profile
    ) -> list[Finding]:
        """Those of a reply's findings that this entry describes."""
        if not (self.when or self.message or self.as_if or request == self.request):
            return []
        described = [f for f in findings if self._describes(f, request)]
        if not (described and self.as_if):
            return described
        other = changed(profile, self.as_if)
        if reply is None or out_of_scope(request, other):
            return []
        remaining = {(f.fault, f.node) for f in judge(request, reply, other).findings}
        return [f for f in described if (f.fault, f.node) not in remaining]

    def _describes(self, finding: Finding, request: Request) -> bool:
        return (
            finding.fault in self.faults
            and self.message in finding.message
            and all(
                REQUEST_TRAITS[trait](request)
                if trait in REQUEST_TRAITS
                else trait in finding.traits
                for trait in self.when
            )
        )

    def to_json(self) -> dict[str, Any]:
        narrowing = {"when": list(self.when), "message": self.message, "as_if": dict(self.as_if)}
        return {
            "id": self.id,
            "reason": self.reason,
            "faults": list(self.faults),
            **{key: value for key, value in narrowing.items() if value},
            "request": self.request.to_json(),
        }


def known_failures_text(entries: Sequence[KnownFailure]) -> str:
    """The file, with a line for each key of an entry."""
    blocks = (
        ",\n   ".join(
            f"{json.dumps(key)}: {json.dumps(value)}" for key, value in e.to_json().items()
        )
        for e in entries
    )
    return (
        f'{{"format": {FORMAT}, "failures": [\n'
        + ",\n".join(f"  {{{b}}}" for b in blocks)
        + "\n]}\n"
    )


def _names(entry: Mapping[str, Any], key: str, allowed: Sequence[str]) -> tuple[str, ...]:
    names = entry.get(key, [])
    if not isinstance(names, list) or not all(name in allowed for name in names):
        raise InputError(f"{key} is {names!r:.60}; list some of {', '.join(allowed)}")
    return tuple(names)


def _entry(entry: Any) -> KnownFailure:
    kinds = {"id": str, "reason": str, "faults": list, "request": dict}
    optional = {"when": list, "message": str, "as_if": dict}
    if not isinstance(entry, dict) or not kinds.keys() <= entry.keys():
        raise InputError(f"each entry needs {', '.join(kinds)}")
    for key, value in entry.items():
        # A misspelt key would silently widen what the entry hides.
        if not isinstance(value, (kinds | optional).get(key, ())):
            raise InputError(f"{key!r:.40} is not a key of an entry, or has the wrong type")
    return KnownFailure(
        entry["id"],
        entry["reason"],
        _names(entry, "faults", list(FAULTS)),
        Request.from_json(entry["request"]),
        _names(entry, "when", [*REQUEST_TRAITS, *NODE_TRAITS]),
        entry.get("message", ""),
        entry.get("as_if", {}),
    )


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


def read_known_failures(path: str | Path) -> list[KnownFailure]:
    content = read_json(path)
    if not isinstance(content, dict) or not isinstance(content.get("failures"), list):
        raise InputError(f'{path} must hold an object with "format" and a list of "failures"')
    if content.get("format") != FORMAT:
        raise InputError(
            f"{path} has format {content.get('format')!r:.20}; this release reads {FORMAT}"
        )
    entries: dict[str, KnownFailure] = {}
    for number, given in enumerate(content["failures"], start=1):
        try:
            entry = _entry(given)
            if entries.setdefault(entry.id, entry) is not entry:
                raise InputError(f"the id {entry.id!r} is taken")
        except InputError as error:
            raise InputError(f"{path}, entry {number}: {error}") from None
    return list(entries.values())
