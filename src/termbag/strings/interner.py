"""Giving each distinct string a number."""

import os
from typing import Any, NamedTuple, Self

import numpy as np

from termbag.base.arrays import Int32s
from termbag.errors import DataError
from termbag.kernels import intern
from termbag.kernels.jit.instructions import SLACK
from termbag.strings.packed import Strings

MOST_STRINGS = 1 << 30
_SEED = int.from_bytes(os.urandom(8), signed=True)


class Numbered(NamedTuple):
    """Strings with repeats, as the distinct ones and a number for each."""

    distinct: Strings
    numbers: Int32s


def too_many_terms_error() -> DataError:
    return DataError(f"There are over {MOST_STRINGS:,} distinct terms. Use hashing.")


def _growth(progress: float) -> int:
    """The sooner a table fills, the more it grows."""
    if progress > 0.4:
        return 2
    return 8 if 0 < progress <= 0.2 else 4


def _empty_table(capacity: int, size: int) -> intern.HashTable:
    capacity = 1 << max(capacity - 1, 1).bit_length()
    if capacity > MOST_STRINGS:
        raise too_many_terms_error()
    offsets = np.empty(capacity + 1, np.int64)
    keys = np.empty(2 * capacity + 2, np.int64)
    state = np.empty(1 + intern.WORK, np.int64)
    offsets[0] = 0
    keys[1] = intern.NO_KEY
    state[0] = 0
    return intern.HashTable(
        np.zeros(2 * capacity, np.uint32),
        keys,
        np.empty(size + SLACK, np.uint8),
        offsets,
        state,
        _SEED,
    )


class Interner:
    """Numbers distinct strings in order of first appearance. It grows as it must."""

    __slots__ = ("table",)

    def __init__(self, capacity: int, size: int) -> None:
        self.table = _empty_table(capacity, size)

    @classmethod
    def of(cls, strings: Strings) -> Self:
        interner = cls(len(strings), strings.size)
        interner.add(strings)
        return interner

    def __len__(self) -> int:
        return int(self.table.state[0])

    def __reduce__(self) -> tuple[Any, ...]:
        return self.of, (self.strings(),)

    def strings(self) -> Strings:
        return Strings(self.table.data, self.table.offsets[: self.table.state[0] + 1])

    def grow(self, progress: float = 0.0) -> None:
        """`progress` is the share of the input that filled the table, if that is known."""
        old = self.table
        count = len(self)
        size = int(old.offsets[count])
        if count + 1 < len(old.offsets):  # it was the bytes that ran out
            self.table = old._replace(data=np.empty(4 * len(old.data), np.uint8))
        else:
            factor = min(_growth(progress), max(2, MOST_STRINGS // count))
            self.table = _empty_table(factor * count, max((factor + 1) * size, len(old.data)))
            self.table.keys[: len(old.keys)] = old.keys
            self.table.offsets[: count + 1] = old.offsets
            self.table.state[0] = count
            intern.refill_slots(self.table)
        self.table.data[:size] = old.data[:size]

    def add(self, strings: Strings) -> Int32s:
        numbers = np.empty(len(strings), np.int32)
        while not intern.intern_packed(self.table, strings.data, strings.offsets, numbers):
            self.grow()
        return numbers

    def find(self, strings: Strings) -> Int32s:
        """Each string's number, or -1."""
        numbers = np.empty(len(strings), np.int32)
        intern.find_packed(self.table, strings.data, strings.offsets, numbers)
        return numbers


def number_distinct(strings: Strings, expected: int | None = None) -> Numbered:
    """Number the strings by first appearance. `expected` guesses how many are distinct."""
    interner = Interner(expected or len(strings), strings.size)
    numbers = interner.add(strings)
    return Numbered(interner.strings(), numbers)


def first_repeat(strings: Strings) -> str | None:
    """The first string that stands earlier too, if there is one."""
    repeats = np.flatnonzero(number_distinct(strings).numbers != np.arange(len(strings)))
    return strings[repeats[0]] if len(repeats) else None
