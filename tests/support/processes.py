"""Running Python and the command as real processes."""

import contextlib
import os
import subprocess
import sys

import pytest

TERMBAG = [sys.executable, "-m", "termbag"]


def needs_posix(feature):
    """Skips a test on Windows."""
    return pytest.mark.skipif(os.name != "posix", reason=f"needs {feature}")


def start_python(code, **environment):
    return subprocess.Popen(
        [sys.executable, "-c", code],
        env={**os.environ, **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def output_of(process):
    out, err = process.communicate(timeout=300)
    assert process.returncode == 0, err
    return out.strip()


def run_python(code, **environment):
    return output_of(start_python(code, **environment))


def on_terminal(arguments, typed="", columns=60):
    """What the command shows, on standard output and error together, when both are a terminal."""
    pty = pytest.importorskip("pty", reason="needs a POSIX terminal", exc_type=ImportError)
    termios = pytest.importorskip("termios")
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (24, columns))
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("COLUMNS", "LINES", "NO_COLOR")
    } | {"TERM": "xterm"}
    ends = dict.fromkeys(["stdin", "stdout", "stderr"], device)
    with subprocess.Popen([*TERMBAG, *arguments], env=environment, **ends):
        os.close(device)
        os.write(screen, typed.encode())
        shown = b""
        with contextlib.suppress(OSError):  # the end of a terminal's output is an error
            while piece := os.read(screen, 1 << 16):
                shown += piece
    os.close(screen)
    return shown.decode().replace("\r\n", "\n")
