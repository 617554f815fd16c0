"""Running Python and the command as real processes."""

import os
import subprocess
import sys

TERMBAG = [sys.executable, "-m", "termbag"]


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
