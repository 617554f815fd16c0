"""Compiled kernels on disk: those built with the package, and the user's cache.

Each is one file, a SHA-256 digest and then object code. Its folder and its name carry digests of
its sources and of what it was compiled for, so no file is ever stale. Files appear by renaming, so
two processes may compile at once. A folder that cannot be written or a damaged file costs a
compilation and nothing else. The files are code, so one in the cache is read only if nobody but
this user and root could have written it.
"""

import contextlib
import errno
import functools
import hashlib
import os
import re
import stat
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from termbag.base.atomic import replacing
from termbag.kernels.jit import target

BUILT = Path(__file__).with_name("built")
BUILD_FAILURE = BUILT / "failure.txt"

_KERNELS = Path(__file__).parents[1]
_DIGEST_SIZE = hashlib.sha256().digest_size
_ROOT_USER = 0


@functools.cache
def folder_name(level: str) -> str:
    """Object code depends on Python's ABI, but not on the Numba or LLVM that made it."""
    digest = hashlib.sha256(repr((EXTENSION_SUFFIXES[0], target.BOUNDS_CHECKED)).encode())
    for source in [*sorted(_KERNELS.glob("jit/*.py")), _KERNELS.parent / "base" / "arrays.py"]:
        digest.update(source.read_bytes())
    return f"{level}-{digest.hexdigest()[:16]}"


@functools.cache
def module_digest(module: str) -> str:
    """Of a module of kernels and those that it imports, so an edit elsewhere compiles nothing."""
    source = (_KERNELS / f"{module.rpartition('.')[2]}.py").read_text("utf-8")
    imported = re.findall(r"^from (termbag\.kernels\.\w+) import", source, re.MULTILINE)
    parts = [source, *map(module_digest, imported)]
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:16]


def user_folder() -> Path:
    """Where this user's kernels for this processor are kept."""
    return _root() / folder_name(target.level())


def _root() -> Path:
    if own := os.environ.get("TERMBAG_CACHE_DIR"):
        return Path(own).absolute()
    if numbas := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(numbas, "termbag").absolute()
    home = Path(os.path.expanduser("~"))
    if not home.is_absolute():  # code must never come from the working folder
        raise FileNotFoundError("There is no home folder.")
    import platformdirs

    return platformdirs.user_cache_path("termbag")


def _is_trusted(status: os.stat_result) -> bool:
    if os.name != "posix":
        return True
    others_write = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return status.st_uid in (os.geteuid(), _ROOT_USER) and not others_write


def sealed(code: bytes) -> bytes:
    """What a file holds for this object code."""
    return hashlib.sha256(code).digest() + code


def _unsealed(content: bytes) -> bytes | None:
    code = content[_DIGEST_SIZE:]
    return code if sealed(code) == content else None


def load(name: str) -> bytes | None:
    """The object code that is stored under `name`, or None."""
    return _load_built(name) or _load_cached(name)


def _load_built(name: str) -> bytes | None:
    with contextlib.suppress(OSError):  # it is as trusted as the Python files beside it
        return _unsealed((BUILT / folder_name(target.level()) / name).read_bytes())
    return None


def _load_cached(name: str) -> bytes | None:
    with contextlib.suppress(OSError):
        folder = user_folder()
        if _is_trusted(folder.lstat()):
            with (folder / name).open("rb") as file:
                if _is_trusted(os.fstat(file.fileno())):
                    return _unsealed(file.read())
    return None


def store(name: str, code: bytes) -> None:
    """Keep object code in the user's cache, where anyone may read it, or raise OSError."""
    folder = user_folder()
    folder.parent.mkdir(0o755, parents=True, exist_ok=True)
    folder.mkdir(0o755, exist_ok=True)
    if not _is_trusted(folder.lstat()):
        raise PermissionError(errno.EACCES, "another user can write to it", str(folder))
    (folder / name).unlink(missing_ok=True)  # or the new file would take its permissions
    with replacing(folder / name) as draft:
        draft.chmod(0o644)
        draft.write_bytes(sealed(code))
