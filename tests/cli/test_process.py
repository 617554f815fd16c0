"""The command as a real process: signals, pipes and terminals."""

import signal
import subprocess
import sys
import time

import pytest
from support.processes import TERMBAG, needs_posix, on_terminal

from termbag.cli.main import termbag_command
from termbag.tables.display import width_of

STUCK_WRITER = """
import hashlib, sys
from termbag.cli.main import main
from termbag.tables import matrices
def stuck(*_):
    yield b"half"
    hashlib.pbkdf2_hmac("sha256", b"", b"", 2**31 - 1)  # compiled code that never checks for
    signals
matrices.matrix_lines = stuck
main()
"""


@needs_posix("signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_signal_in_the_midst_of_writing_leaves_the_old_file(write, folder, name):
    number = signal.Signals[name]
    arguments = ["matrix", write("x.txt", "a b"), "-o", write("out.csv", "old")]
    with subprocess.Popen(
        [sys.executable, "-c", STUCK_WRITER, *arguments], stderr=subprocess.PIPE
    ) as process:
        while not list(folder.glob(".*.draft.csv")) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(number)
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert (folder / "out.csv").read_text() == "old"
    if number != signal.SIGKILL:
        assert (process.returncode, len(list(folder.iterdir()))) == (128 + number, 2)


def test_a_closed_pipe_ends_it_quietly(write):
    name = write("x.txt", "\n".join(map(str, range(3000))))
    with subprocess.Popen(
        [*TERMBAG, "matrix", name], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.read(3) == b"_id"
        process.stdout.close()
        said = process.stderr.read().decode()
    assert [line for line in said.splitlines() if not line.startswith(("Read", "Compiling"))] == []
    assert process.returncode == 0


def test_a_terminal_gets_a_table_that_fits_and_no_control_characters(write):
    rows = "".join(f"\x1b]0;{at}\x07\x9b,word{at} 茶\n" for at in range(60))
    name = write("x.csv", "id,text\n" + rows)
    shown = on_terminal(["matrix", name], columns=50).partition("_id")[2]
    assert "The first 20 of 60 rows" in shown
    assert max(map(width_of, shown.splitlines())) <= 50
    for layout in ("table", "csv", "jsonl"):
        printed = on_terminal(["tokens", name, "--format", layout]).partition("tokens")[2]
        assert "word59" in printed
        assert not {"\x1b", "\x07", "\x9b"} & set(printed + shown)


@pytest.mark.parametrize("name", termbag_command.commands)
def test_every_help_has_an_example(command, name):
    assert f"termbag {name} " in command(name, "--help").out.partition("Example")[2]
