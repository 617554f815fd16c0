import csv
import io
import os
from typing import NamedTuple

import pytest

from termbag.base import threads
from termbag.cli.main import run
from termbag.kernels.jit.decorators import KERNELS

# LangChain would send each call to its tracing service, if the developer's shell said so.
os.environ["LANGSMITH_TRACING_V2"] = "false"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out, newline="")))

    def column(self, name):
        return [row[name] for row in self.rows]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def write(folder):
    def write_file(name, content):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write_file


@pytest.fixture
def command(folder, capsys, monkeypatch):
    """Runs the command in this process."""

    def run_command(*arguments, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = run([str(each) for each in arguments])
        return Outcome(status, *capsys.readouterr())

    return run_command


@pytest.fixture
def small_shares(monkeypatch):
    """Makes even a tiny input worth splitting among threads."""
    monkeypatch.setattr(threads, "SMALLEST_SHARE", 16)


@pytest.fixture(autouse=True, scope="session")
def only_kernels_that_are_built_ahead():
    """What the tests need, users need. Add a missing variant to the kernel's `@built_for`."""
    yield
    missing = [
        (kernel.function.__name__, *variant)
        for kernel in KERNELS
        for variant in kernel.loaded.keys() - kernel.variants()
    ]
    assert missing == []
