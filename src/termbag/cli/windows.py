"""What the command does on Windows, whose shells expand no names and whose pipes fail oddly."""

import errno
import glob
import os
import stat
import sys
from collections.abc import Iterable

IS_WINDOWS = sys.platform == "win32"


def with_homes(arguments: list[str]) -> list[str]:
    """Put the home folder for the `~` that starts a path, as a shell does elsewhere."""
    if not IS_WINDOWS:
        return arguments
    return [
        os.path.expanduser(each) if each.startswith(("~/", "~\\")) else each for each in arguments
    ]


def with_matches(paths: Iterable[str]) -> tuple[str, ...]:
    """Put its files for each pattern, such as *.csv. Only inputs may be given, never a query."""
    if not IS_WINDOWS:
        return tuple(paths)
    return tuple(match for path in paths for match in _matches(path))


def _matches(path: str) -> list[str]:
    if os.path.exists(path):  # a name such as notes[1].txt is no pattern
        return [path]
    return sorted(glob.glob(path, recursive=True)) or [path]


def is_closed_pipe(error: OSError) -> bool:
    """Whether the reader of standard output has gone, which Windows calls an invalid argument."""
    if isinstance(error, BrokenPipeError):
        return True
    if not IS_WINDOWS or error.errno != errno.EINVAL or error.filename is not None:
        return False
    return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
