"""Putting strings in code-point order."""

import math

import numpy as np

from termbag.base.arrays import Int32s, Int64s, UInt64s
from termbag.kernels import merge as kernels
from termbag.kernels.merge import Pool
from termbag.kernels.sorting import sorting_room
from termbag.strings.packed import Strings


def index_bits_for(count: int) -> int:
    """How much of a sort key it takes, in whole bytes, to tell so many strings apart."""
    return 8 * math.ceil(max(count.bit_length(), 1) / 8)


def prefix_keys(strings: Strings, index_bits: int) -> UInt64s:
    """The strings' sort keys, in order of their first few bytes."""
    keys = np.empty(len(strings), np.uint64)
    kernels.make_sort_keys(Pool(strings.data, strings.offsets), index_bits, keys)
    keys.sort()
    return keys


def break_ties(pool: Pool, keys: UInt64s, index_bits: int) -> tuple[Int32s, int, int]:
    """Finish sorting keys. Return their ties, and the distinct strings' number and size."""
    ties = np.empty(len(keys) + 1, np.int32)
    room = np.empty(sorting_room(len(keys)), np.uint64)
    return ties, *kernels.break_ties(pool, keys, index_bits, ties, room)


def sorted_order(strings: Strings) -> Int64s:
    """The indices that would sort the strings."""
    index_bits = index_bits_for(len(strings))
    keys = prefix_keys(strings, index_bits)
    break_ties(Pool(strings.data, strings.offsets), keys, index_bits)
    return keys.view(np.int64) & ((1 << index_bits) - 1)
