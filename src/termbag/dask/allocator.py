"""Letting a worker reuse its memory while it reads and counts.

Dask starts workers with MALLOC_TRIM_THRESHOLD_ set, which makes glibc hand every large buffer back
to the system as it is freed. Faulting each block's pages in afresh takes as long as counting it.
"""

import contextlib
import ctypes
import os
import platform
import sys
import threading
from collections.abc import Iterator

_M_TRIM_THRESHOLD = -1  # from malloc.h
_M_MMAP_THRESHOLD = -3
_DEFAULT_MMAP_THRESHOLD = 1 << 17
_LARGEST_REUSED = 1 << 25  # the most that glibc allows
_MOST_KEPT = 1 << 27

_lock = threading.Lock()
_running: list[None] = []  # an item for each task


def _threshold_set_by_dask() -> int | None:
    """None in any other process, and where the user has tuned the allocator further."""
    threshold = os.environ.get("MALLOC_TRIM_THRESHOLD_", "")
    is_tuned = "MALLOC_MMAP_THRESHOLD_" in os.environ or "GLIBC_TUNABLES" in os.environ
    distributed = sys.modules.get("distributed")
    if distributed is None or is_tuned or not threshold.isdecimal():
        return None
    try:
        # The variable leaks into a LocalCluster's own process, too late to have any effect there.
        has_nanny = distributed.get_worker().nanny is not None
    except ValueError:
        return None
    return int(threshold) if has_nanny and platform.libc_ver()[0] == "glibc" else None


@contextlib.contextmanager
def reusing_memory() -> Iterator[None]:
    """The last task to end restores Dask's settings, and gives the free memory back."""
    threshold = _threshold_set_by_dask()
    if threshold is None:
        yield
        return
    libc = ctypes.CDLL(None)
    with _lock:
        _running.append(None)
        libc.mallopt(_M_MMAP_THRESHOLD, _LARGEST_REUSED)
        libc.mallopt(_M_TRIM_THRESHOLD, _MOST_KEPT)
    try:
        yield
    finally:
        with _lock:
            _running.pop()
            if not _running:
                libc.mallopt(_M_MMAP_THRESHOLD, _DEFAULT_MMAP_THRESHOLD)
                libc.mallopt(_M_TRIM_THRESHOLD, threshold)
                libc.malloc_trim(0)
