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
from termbag.cli.command import flag_name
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
        for heavy in re.findall(r"\b(?:import|from) (torch|bertopic)\b", block):
            pytest.importorskip(heavy)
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


def names_in(markdown):
    """The whole names, flags and numbers in a page's code spans and table cells."""
    prose = re.sub(r"^```.*?^```", "", markdown, flags=re.DOTALL | re.MULTILINE)
    spans = re.findall(r"`([^`]+)`", prose)
    rows = "\n".join(re.findall(r"^\|.*", prose, re.MULTILINE))
    names = re.findall(r"[\w-]+", " ".join(spans))
    numbers = re.findall(r"(?<![\w.,-])\d+(?:,\d{3})*(?![\w-]|\.\d)", rows)
    return {*names, *numbers}


def missing_from(names, *pages):
    found = set().union(*(names_in((ROOT / "docs" / page).read_text("utf-8")) for page in pages))
    return sorted(set(names) - found)


def test_only_whole_names_count():
    page = "`--top-k 2`, `min_df=x`, stem\n```\n`load`\n```\n| 1,500 bytes | x86-64 |\n30"
    assert names_in(page) == {"--top-k", "2", "min_df", "x", "1,500"}


def test_the_reference_names_every_public_name():
    assert missing_from(termbag.__all__, "api.md") == []


def test_the_reference_names_every_setting():
    assert missing_from(Settings.__dataclass_fields__, "analysis.md", "weightings.md") == []


@pytest.mark.parametrize("name", termbag_command.commands)
def test_the_reference_names_every_command_and_flag(name):
    flags = [
        spelling
        for parameter in termbag_command.commands[name].params
        for spelling in (*parameter.opts, *parameter.secondary_opts)
        if spelling.startswith("-")
    ]
    # The manual gives the rule by which a setting's name becomes its flag.
    flags = set(flags) - {flag_name(setting) for setting in Settings.__dataclass_fields__}
    assert missing_from([name], "commands.md") == []
    assert missing_from(flags, "commands.md", "files.md", "analysis.md", "weightings.md") == []


def test_the_reference_names_every_limit():
    values = [f"{value:,}" for name, value in vars(limits).items() if name.isupper()]
    assert missing_from(values, "limits.md") == []
