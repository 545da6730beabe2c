"""The commands of README.zh.md print what it says."""

import doctest
import re
import shlex
import sys
from pathlib import Path

from reference_tree.cli import main as reference_tree
from tree_conformance.cli import main as tree_conformance

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "README.zh.md").read_text("utf-8")
PROGRAMS = {"reference-tree": reference_tree, "tree-conformance": tree_conformance}


def blocks(language):
    return "".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```$", PAGE))


def test_its_commands_print_what_it_says(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("水果.csv").write_text(blocks("csv"), "gbk")
    here = {"python": sys.executable, "tests/learners/serve.py": f"{ROOT}/tests/learners/serve.py"}
    examples = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$).*\n)*)", blocks("console"))
    assert len(examples) == PAGE.count("\n$ ") > 0
    for line, expected in examples:
        program, *arguments = shlex.split(line)
        status = PROGRAMS[program]([here.get(word, word) for word in arguments])
        out = capsys.readouterr().out
        assert status == ("forgets-rho" in line), out
        assert doctest.OutputChecker().check_output(expected, out, doctest.ELLIPSIS), out


def test_it_installs_as_the_english_one_does():
    assert f"`{blocks('sh').strip()}`" in (ROOT / "README.md").read_text("utf-8")
