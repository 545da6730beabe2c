"""Input past a limit is refused by name, and without needing the memory that it asks for."""

import subprocess
import sys

import pytest

import reference_tree as rt
from reference_tree.fast import grow
from tree_conformance.checks.cases import case_checks
from tree_conformance.errors import AdapterError
from tree_conformance.protocol import reply


def test_a_tree_past_the_node_limit_is_refused(monkeypatch):
    monkeypatch.setattr(grow, "MAX_NODES", 3)
    assert len(rt.fit([[1], [2]], ["a", "b"]).nodes) == 3
    with pytest.raises(rt.InputError, match="limit of 3 nodes, and column 'x0'"):
        rt.fit([[1], [2], [3]], ["a", "b", "a"])


def test_a_reply_past_the_node_limit_is_refused(monkeypatch):
    monkeypatch.setattr(reply, "MAX_NODES", 3)
    request = case_checks()[0].request
    message = {"labels": [request.classes[0]] * len(request.queries), "nodes": [{}] * 4}
    with pytest.raises(AdapterError, match="limit of 3"):
        reply.read_reply(message, request)


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
@pytest.mark.parametrize("command", ["fit", "show"])
def test_a_huge_file_is_refused_under_a_memory_cap(command, tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(4 * 2**30)
    capped = [
        "sh",
        "-c",
        'ulimit -v 600000; exec "$@"',
        "sh",
        sys.executable,
        "-m",
        "reference_tree",
    ]
    done = subprocess.run([*capped, command, tmp_path / "huge"], capture_output=True, text=True)
    assert (done.returncode, "256 MiB" in done.stderr) == (2, True)
