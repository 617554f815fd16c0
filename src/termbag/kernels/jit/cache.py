"""Compiled kernels on disk, one file each.

The folder is named by a digest of all kernel sources and of what they were compiled for, so no file
is ever stale. Files appear by renaming, so two processes may compile at once. A folder that cannot
be written, a damaged file, or a change in Numba's private calls costs a compilation and nothing
else. The files are code, so they are read only if no other user could have written them.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import re
import stat
import sys
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import compiler, registry, serialize

from termbag.base.atomic import replacing

_KERNELS = Path(__file__).parents[1]
_DIGEST_SIZE = hashlib.sha256().digest_size


@functools.cache
def _folder() -> Path:
    machine = registry.cpu_target.target_context.codegen().magic_tuple()
    build = (sys.version, numba.__version__, machine, bool(numba.config.BOUNDSCHECK))
    digest = hashlib.sha256(repr(build).encode())
    for source in _sources():
        digest.update(source.read_bytes())
    return _root() / digest.hexdigest()[:16]


def _sources() -> list[Path]:
    """The files that bear on what every kernel compiles to."""
    return [*sorted(_KERNELS.glob("*/*.py")), _KERNELS.parent / "base" / "arrays.py"]


@functools.cache
def module_digest(module: str) -> str:
    """Of a module of kernels and those that it imports, so an edit elsewhere compiles nothing."""
    source = (_KERNELS / f"{module.rpartition('.')[2]}.py").read_text("utf-8")
    imported = re.findall(r"^from (termbag\.kernels\.\w+) import", source, re.MULTILINE)
    parts = [source, *map(module_digest, imported)]
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:16]


def _root() -> Path:
    if own := os.environ.get("TERMBAG_CACHE_DIR"):
        return Path(own).absolute()
    if numba.config.CACHE_DIR:
        return Path(numba.config.CACHE_DIR, "termbag").absolute()
    home = Path(os.path.expanduser("~"))
    if not home.is_absolute():  # code must never come from the working folder
        raise FileNotFoundError("There is no home folder.")
    return platformdirs.user_cache_path("termbag")


def _is_private(status: os.stat_result) -> bool:
    if os.name != "posix":
        return True
    others_write = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return status.st_uid == os.geteuid() and not others_write


def load(name: str) -> Any:
    """Return the kernel stored under `name`, or None."""
    with contextlib.suppress(Exception):  # Numba's private calls may fail in any way
        if payload := _read(_folder() / name):
            context = registry.cpu_target.target_context
            return compiler.CompileResult._rebuild(context, *pickle.loads(payload))
    return None


def store(name: str, compiled: Any) -> None:
    """Keep a compiled kernel under `name`, if that is possible."""
    with contextlib.suppress(Exception):
        _write(_folder() / name, serialize.dumps(compiled._reduce()))


def _read(path: Path) -> bytes | None:
    if not _is_private(path.parent.lstat()):
        return None
    with path.open("rb") as file:
        if not _is_private(os.fstat(file.fileno())):
            return None
        digest = file.read(_DIGEST_SIZE)
        payload = file.read()
    return payload if hashlib.sha256(payload).digest() == digest else None


def _write(path: Path, payload: bytes) -> None:
    _root().mkdir(0o700, parents=True, exist_ok=True)
    path.parent.mkdir(0o700, exist_ok=True)
    if not _is_private(path.parent.lstat()):
        return
    path.unlink(missing_ok=True)  # or the new file would take its permissions
    with replacing(path) as draft:
        draft.chmod(0o600)
        draft.write_bytes(hashlib.sha256(payload).digest() + payload)
