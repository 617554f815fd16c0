"""Cutting rows and streams into batches of bounded size."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from operator import length_hint
from typing import Any, TypeVar

import numpy as np

Item = TypeVar("Item")

BATCH_CHARACTERS = 1 << 25
BATCH_TOKENS = 1 << 20
_LONGEST_STEP = 256
ITEM_COST = 64  # so that a batch of empty texts ends too


def batched(items: Iterable[Item], limit: int) -> Iterator[list[Item]]:
    """Group items until their lengths add up to about `limit`."""
    remaining = iter(items)
    batch = list[Item]()
    size = 0
    step = 1
    while taken := list(itertools.islice(remaining, step)):
        batch += taken
        added = sum(map(length_hint, taken)) + ITEM_COST * len(taken)
        size += added
        step = max(1, min(2 * step, _LONGEST_STEP, limit * len(taken) // (16 * added)))
        if size >= limit:
            yield batch
            batch = []
            size = 0
    if batch:
        yield batch


def grouped(
    items: Iterable[Item], size_of: Callable[[Item], int], limit: int
) -> Iterator[list[Item]]:
    """Group large items, one at a time, until their sizes add up to `limit`."""
    group: list[Item] = []
    size = 0
    for item in items:
        group.append(item)
        size += size_of(item)
        if size >= limit:
            yield group
            group = []
            size = 0
    if group:
        yield group


def bounded_ranges(sizes: Any, limit: int) -> Iterator[tuple[int, int]]:
    """Runs of rows whose sizes add up to `limit`, and at most one row more."""
    ends = np.cumsum(sizes)
    start = 0
    while start < len(ends):
        reach = ends[start] - sizes[start] + limit
        stop = min(int(ends.searchsorted(reach)) + 1, len(ends))
        yield start, stop
        start = stop
