"""One pool of threads for kernels that release the GIL."""

import collections
import contextlib
import functools
import itertools
import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 256
# Waking a thread costs about as much as scanning this many bytes.
SMALLEST_SHARE = 1 << 16

_CONTROL_GROUP = Path("/sys/fs/cgroup")
# What holds the allowed time and its period, in version 2 of control groups and in version 1.
_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])


@functools.cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(MOST_THREADS, "termbag")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # threads do not survive a fork


@functools.cache
def _usable_cores(_process: int) -> int:
    """`joblib.cpu_count` knows this too, but takes longer to import than a large job to run."""
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    else:
        cores = os.cpu_count() or 1
    return min(cores, _quota(_CONTROL_GROUP) or cores)


def _quota(group: Path) -> int | None:
    """How many cores' worth of time a container may use, if it is limited."""
    for files in _QUOTA_FILES:
        with contextlib.suppress(OSError, ValueError):  # with no limit, the time is "max" or -1
            time, period = map(int, " ".join((group / name).read_text() for name in files).split())
            if time > 0:
                return math.ceil(time / period)
    return None


def available_threads() -> int:
    """The cores this process may use. joblib sets NUMBA_NUM_THREADS to share them among workers."""
    cores = _usable_cores(os.getpid())
    for setting in ("NUMBA_NUM_THREADS", "LOKY_MAX_CPU_COUNT"):
        limit = os.environ.get(setting, "")
        if limit.isdecimal() and int(limit):
            cores = min(cores, int(limit))
    return cores


def share_count(work: int, threads: int | None) -> int:
    """How many threads to use for about `work` nanoseconds of it."""
    worthwhile = work // SMALLEST_SHARE
    return 1 if worthwhile < 2 else min(worthwhile, threads or available_threads(), MOST_THREADS)


def even_ranges(running_cost: NDArray[Any], shares: int) -> list[tuple[int, int]]:
    """Cut items into ranges of like cost. `running_cost[i]` is the cost of the items before i."""
    count = len(running_cost) - 1
    if shares == 1 or count < 2:
        return [(0, count)]
    first = int(running_cost[0])
    total = int(running_cost[-1]) - first
    goals = [first + total * share // shares for share in range(1, shares)]
    cuts = sorted(
        {0, *running_cost.searchsorted(np.array(goals, running_cost.dtype)).tolist(), count}
    )
    return list(itertools.pairwise(cuts))


def in_parallel(
    work: Callable[[Item], Result], jobs: Sequence[Item], threads: int | None = None
) -> list[Result]:
    """`[work(job) for job in jobs]` on at most `threads` threads, the caller's among them."""
    if len(jobs) == 1 or threads == 1:
        return list(map(work, jobs))
    return _share_out(work, jobs, threads or available_threads())


def in_parallel_apart(
    work: Callable[[int], Result], jobs: int, threads: int | None
) -> list[Result]:
    """`work(0)`, `work(1)` and so on, with no two neighbours at once if that can be helped.

    Neighbours that write to one fresh page of memory would both wait for it to be cleared.
    """
    stride = math.ceil(jobs / (threads or available_threads())) if jobs > 2 else 1
    order = sorted(range(jobs), key=lambda job: job % stride)
    results = dict(zip(order, in_parallel(work, order, threads), strict=True))
    return [results[job] for job in range(jobs)]


def mapped_ahead(
    work: Callable[[Item], Result], jobs: Iterable[Item], ahead: int
) -> Iterator[Result]:
    """`map(work, jobs)`, with other threads at work on the next few.

    Only the caller's thread draws on `jobs`, and a failure there comes in its turn. `work` must
    change nothing, because a caller that stops early does not wait for it.
    """
    if available_threads() == 1:
        yield from map(work, jobs)
        return
    started: collections.deque[Callable[[], Result]] = collections.deque()
    failure = None
    remaining = iter(jobs)
    while True:
        try:
            started.append(_start(work, next(remaining)))
        except StopIteration:
            break
        except Exception as error:
            failure = error
            break
        if len(started) > ahead:
            yield started.popleft()()
    while started:
        yield started.popleft()()
    if failure:
        raise failure


def _start(work: Callable[[Item], Result], job: Item) -> Callable[[], Result]:
    """Hand a job to the pool, and return a function that gives its result."""
    process = os.getpid()
    try:
        future = _pool().submit(work, job)
    except RuntimeError:  # Python is shutting down
        return functools.partial(work, job)
    return lambda: future.result() if os.getpid() == process else work(job)  # after a fork


def _share_out(work: Callable[[Item], Result], jobs: Sequence[Item], threads: int) -> list[Result]:
    results: dict[int, Result] = {}
    waiting = iter(range(len(jobs)))

    def drain() -> None:
        try:
            for index in waiting:
                results[index] = work(jobs[index])
        finally:
            for _ in waiting:  # after a failure, leave nothing for the other threads to start
                pass

    helpers = []
    with contextlib.suppress(RuntimeError):  # Python is shutting down: the caller works alone
        for _ in range(min(len(jobs), threads) - 1):
            helpers.append(_pool().submit(drain))
    drain()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return [results[index] for index in range(len(jobs))]
