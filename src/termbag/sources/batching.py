"""Cutting a stream of Python objects into batches of bounded size."""

import itertools
from collections.abc import Iterable, Iterator
from operator import length_hint
from typing import TypeVar

Item = TypeVar("Item")

BATCH_CHARACTERS = 1 << 25
BATCH_TOKENS = 1 << 20
_LONGEST_STEP = 256
_ITEM_COST = 64  # so that a batch of empty texts ends too


def batched(items: Iterable[Item], limit: int) -> Iterator[list[Item]]:
    """Group items until their lengths add up to about `limit`."""
    remaining, batch, size, step = iter(items), list[Item](), 0, 1
    while taken := list(itertools.islice(remaining, step)):
        batch += taken
        added = sum(map(length_hint, taken)) + _ITEM_COST * len(taken)
        size += added
        step = max(1, min(2 * step, _LONGEST_STEP, limit * len(taken) // (16 * added)))
        if size >= limit:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
