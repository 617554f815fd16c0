"""The manual's examples run, and its reference is complete.

A `pycon` block is a doctest. In a `console` block, what follows a `$` line is its standard output.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import termbag
from termbag.base import limits
from termbag.cli.main import termbag_command
from termbag.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks_of(page):
    return re.findall(
        r"^```(pycon|python|console)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def run_console(block):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "COLUMNS": "100"}
    for line, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        finished = subprocess.run(
            line, shell=True, env=environment, capture_output=True, encoding="utf-8"
        )
        assert finished.returncode == 0, finished.stderr
        assert not expected or finished.stdout == expected, line


@pytest.mark.parametrize("page", list(filter(blocks_of, PAGES)), ids=lambda page: page.name)
def test_examples(page, folder, monkeypatch):
    shutil.copytree(ROOT / "examples", "examples")
    monkeypatch.setenv("COLUMNS", "100")
    names = {}
    for kind, block in blocks_of(page):
        if "import torch" in block:
            pytest.importorskip("torch")
        if kind == "console":
            run_console(block)
        elif kind == "python":
            exec(block, names)
        else:
            example = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert not doctest.DocTestRunner().run(example, clear_globs=False).failed
            names = example.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_names_everything():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    names = [*termbag.__all__, *Settings.__dataclass_fields__, *termbag_command.commands]
    for command in termbag_command.commands.values():
        own = (each for each in command.params if each.name not in Settings.__dataclass_fields__)
        names += [each.opts[-1] for each in own if each.opts[-1].startswith("--")]
    names += [f"{value:,}" for name, value in vars(limits).items() if name.isupper()]
    assert [name for name in names if name not in manual] == []
