"""Compiled kernels on disk, one file each.

The folder is named by a digest of all kernel sources and of what they were compiled for, so no file
is ever stale. Files appear by renaming, so two processes may compile at once. A folder that cannot
be written, or a damaged file, costs a compilation and nothing else.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.serialize import dumps

from termbag.atomic import replacing
from termbag.errors import TermbagError

_DIGEST_SIZE = hashlib.sha256().digest_size


@functools.cache
def _folder() -> Path:
    machine = cpu_target.target_context.codegen().magic_tuple()
    build = (sys.version, numba.__version__, machine, bool(numba.config.BOUNDSCHECK))
    digest = hashlib.sha256(repr(build).encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    return _root() / digest.hexdigest()[:16]


def _root() -> Path:
    if own := os.environ.get("TERMBAG_CACHE_DIR"):
        return Path(own).absolute()
    if numba.config.CACHE_DIR:
        return Path(numba.config.CACHE_DIR, "termbag").absolute()
    if not Path(
        os.path.expanduser("~")
    ).is_absolute():  # code must never come from the working folder
        raise FileNotFoundError("There is no home folder.")
    return platformdirs.user_cache_path("termbag")


def load(name: str) -> Any:
    """Return the kernel stored under `name`, or None."""
    try:
        stored = (_folder() / name).read_bytes()
    except OSError:
        return None
    digest, payload = stored[:_DIGEST_SIZE], stored[_DIGEST_SIZE:]
    if hashlib.sha256(payload).digest() != digest:
        return None
    return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(payload))


def store(name: str, compiled: Any) -> None:
    payload = dumps(compiled._reduce())
    with contextlib.suppress(OSError, TermbagError):
        _folder().mkdir(parents=True, exist_ok=True)
        with replacing(_folder() / name) as draft:
            draft.write_bytes(hashlib.sha256(payload).digest() + payload)
