"""The command as on Windows. Other systems pretend, so these tests run everywhere."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.processes import TERMBAG

import termbag
from termbag.base import atomic
from termbag.cli import windows

FAILING_PRINT = """
import sys
from termbag.cli import main, outputs, windows
def fail(_):
    raise OSError(*{error})
outputs._print_lines = fail
windows.IS_WINDOWS = True
main.main()
"""


@pytest.fixture(autouse=True)
def _files_on_windows(monkeypatch, write):
    monkeypatch.setattr(windows, "IS_WINDOWS", True)
    write("b.csv", "id,text\nb,green teapot\n")
    write("a.csv", "id,text\na,black tea\nc,coffee\n")
    write("team.txt", "coffee")


@pytest.mark.parametrize("name", ["search", "kwic"])
def test_inputs_are_expanded_and_a_query_is_not(command, name):
    assert sorted(command(name, "*.csv", "tea*").column("id")) == ["a", "b"]


def test_a_real_process_leaves_a_query_alone():
    found = subprocess.run([*TERMBAG, "search", "b.csv", "tea*"], capture_output=True, check=True)
    assert b"green teapot" in found.stdout


def test_matches_come_in_order_of_name(command, write):
    assert command("tokens", "?.csv").column("id") == ["a", "c", "b"]
    write("deep/er/d.csv", "id,text\nd,milk\n")
    assert command("tokens", "deep/**/*.csv").column("id") == ["d"]


def test_a_name_with_brackets_is_that_file(command, write):
    assert command("tokens", write("[a].csv", "id,text\nown,milk\n")).column("id") == ["own"]


def test_a_pattern_without_matches_is_named(command):
    assert "no file or folder named '*.tsv'" in command("tokens", "*.tsv").err


def test_a_tilde_is_the_home_folder(command, folder, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    assert command("tokens", "~/b.csv", "-o", "~/out.csv").status == 0
    assert "teapot" in (folder / "out.csv").read_text()


@pytest.mark.parametrize(
    ("error", "status"),
    [
        ((errno.EINVAL, "Invalid argument"), 0),
        ((errno.EINVAL, "Invalid argument", "a file"), 1),
        ((errno.ENOSPC, "No space left on device"), 1),
    ],
)
def test_only_the_error_of_a_closed_pipe_is_quiet(error, status):
    program = [sys.executable, "-c", FAILING_PRINT.format(error=error)]
    finished = subprocess.run([*program, "tokens", "a.csv"], capture_output=True)
    assert finished.returncode == status
    assert (b"Error" in finished.stderr) == bool(status)


def test_an_index_that_is_loaded_can_be_saved_over(command):
    assert command("index", "a.csv", "-o", "saved").status == 0
    loaded = termbag.load("saved")
    assert command("index", "b.csv", "-o", "saved", "--add").status == 0
    assert termbag.load("saved").ids == ["a", "c", "b"]
    loaded.remove("c").save("saved")
    assert termbag.load("saved").ids == ["a"]


@pytest.fixture
def open_output(write, monkeypatch):
    """out.csv, as another program holds it."""
    with open(write("out.csv", "old")) as held:
        replace = Path.replace

        def replace_unless_open(draft, target):
            if not held.closed and target.name == "out.csv":
                raise PermissionError(errno.EACCES, "Access is denied")
            return replace(draft, target)

        if sys.platform != "win32":
            monkeypatch.setattr(Path, "replace", replace_unless_open)
            monkeypatch.setattr(atomic, "_OPEN_FILES_ARE_LOCKED", True)
        yield held


def test_an_output_that_is_open_for_a_moment_is_replaced(command, open_output, monkeypatch):
    monkeypatch.setattr(atomic.time, "sleep", lambda _: open_output.close())
    assert command("tokens", "b.csv", "-o", "out.csv").status == 0
    assert "teapot" in Path("out.csv").read_text()


def test_an_output_that_stays_open_is_kept(command, folder, open_output, monkeypatch):
    monkeypatch.setattr(atomic, "_PAUSES", (0,))
    outcome = command("tokens", "b.csv", "-o", "out.csv")
    assert outcome.status == 1
    assert "If another program has it open" in outcome.err
    assert open_output.read() == "old"
    assert not list(folder.glob(".*"))


def test_a_failed_sheet_leaves_no_scratch_file(command, write, folder):
    write("long.csv", "id,text\na,tea\nb," + "teapot " * 6000)
    assert "a cell holds" in command("tokens", "long.csv", "-o", "out.xlsx").err
    assert not list(folder.glob(".*"))


def test_ids_have_forward_slashes(command, write):
    write("in/one/deep/x.txt", "tea")
    write("in/two/y.txt", "milk")
    inputs = [os.path.join("in", "one"), os.path.join("in", "two", "y.txt")]
    assert command("tokens", *inputs).column("id") == ["in/one/deep/x.txt", "in/two/y.txt"]


def test_a_pipe_gets_utf_8_and_line_feeds_whatever_the_code_page():
    finished = subprocess.run(
        [*TERMBAG, "tokens", "-", "--format", "table"],
        input="чай\r\nmilk\x1a茶\r\n".encode(),  # Ctrl-Z ends a file that is read as text
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert "чай" in finished.stdout.decode()
    assert "茶" in finished.stdout.decode()
    assert b"\r" not in finished.stdout


def test_a_package_that_does_not_load_is_not_blamed_on_the_file(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentencex", None)
    outcome = command("tokens", "team.txt", "--split", "sentence")
    assert outcome.status == 1
    assert "a package that it needs does not load (import of sentencex" in outcome.err
