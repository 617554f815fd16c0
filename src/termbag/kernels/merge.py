"""Sorting strings and joining the equal ones.

A string is sorted as one integer: a few of its bytes above its index. Strings that tie are sorted
again on their next few bytes. Each byte is stored plus one, which UTF-8 leaves room for, so that
zero can mean that the string has ended.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int32s, Int64s, Numbers, UInt64s
from termbag.kernels.intern import copy_string
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.jit.instructions import (
    SLACK,
    choose,
    copy,
    load_64_bits,
    prefetch,
    shift_right,
    swap_bytes,
)
from termbag.kernels.sorting import sort

# What `ties[i]` says of string i and the one before it. Any other value is how many bytes they
# share.
_DIFFERENT = 0
_SAME = -1
_AHEAD = 16


class Pool(NamedTuple):
    """The terms of all the shards, one shard after another, each in order of prefix."""

    data: Bytes
    offsets: Int64s


class Terms(NamedTuple):
    data: Bytes
    offsets: Int64s
    counts: Int64s
    document_frequencies: Int64s


class Stretch(NamedTuple):
    """The part of some packed strings that one thread writes."""

    first: int
    start: int  # in bytes
    limit: int


@inline
def _prefix(data: Bytes, offsets: Int64s, index: int, depth: int) -> int:
    start = offsets[index] + depth
    size = offsets[index + 1] - start
    present = choose(size >= 8, -1, (1 << (8 * size & 63)) - 1)
    return int(swap_bytes((load_64_bits(data, start) + 0x0101010101010101) & present))


@inline
def _copy_within(
    stretch: Stretch, target: Bytes, to: int, source: Bytes, at: int, size: int
) -> None:
    if to + size + SLACK <= stretch.limit:
        copy_string(target, to, source, at, size)
    else:  # the bytes from the limit on are another thread's
        copy(target, to, source, at, size)


@inline
def _note_ties(keys: UInt64s, ties: Int32s, count: int, depth: int, index_bits: int) -> None:
    for at in range(1, count):
        prefix = shift_right(keys[at], index_bits)
        tie = choose(prefix & 0xFF == 0, _SAME, depth)
        ties[at] = choose(prefix == shift_right(keys[at - 1], index_bits), tie, _DIFFERENT)


@kernel
def make_sort_keys(terms: Terms, index_bits: int, keys: UInt64s) -> None:
    for at in range(len(keys)):
        keys[at] = _prefix(terms.data, terms.offsets, at, 0) & -1 << index_bits | at


@kernel
def fill_pool(
    terms: Terms, keys: UInt64s, index_bits: int, pool: Pool, stretch: Stretch, tallies: Numbers,
    origins: Int32s,
) -> None:  # fmt: skip
    """Copy a shard in the order of its sorted keys, which then point into the pool.

    Later steps so read memory nearly in order, and no two threads write to one cache line.
    `tallies` gets a count and a document frequency for each term.
    """
    index_mask, end = (1 << index_bits) - 1, stretch.start
    for at in range(len(keys)):
        if at + 2 * _AHEAD < len(keys):
            coming = keys[at + 2 * _AHEAD] & index_mask
            prefetch(terms.offsets, coming)
            prefetch(terms.counts, coming)
            prefetch(terms.document_frequencies, coming)
            prefetch(terms.data, terms.offsets[keys[at + _AHEAD] & index_mask])
        index, place = keys[at] & index_mask, stretch.first + at
        size = terms.offsets[index + 1] - terms.offsets[index]
        _copy_within(stretch, pool.data, end, terms.data, terms.offsets[index], size)
        pool.offsets[place + 1] = end = end + size
        tallies[2 * place], tallies[2 * place + 1] = (
            terms.counts[index],
            terms.document_frequencies[index],
        )
        origins[at], keys[at] = index, keys[at] ^ index | place


@kernel
def break_ties(
    terms: Pool, keys: UInt64s, index_bits: int, ties: Int32s, room: UInt64s
) -> tuple[int, int]:
    """Finish sorting keys that are in order of prefix. Count distinct terms and their bytes."""
    index_mask = (1 << index_bits) - 1
    _note_ties(keys, ties, len(keys), 8 - (index_bits >> 3), index_bits)
    ties[0] = ties[len(keys)] = _DIFFERENT
    at = distinct = size = 0
    while at < len(keys):
        depth = ties[at + 1]
        if depth > 0:
            count = 2
            while ties[at + count] == depth:
                count += 1
            # A few strings need only a few bits to tell them apart, which leaves more for their
            # bytes.
            bits = 8 if count <= 256 else index_bits
            for member in range(count):
                index = keys[at + member] & index_mask
                room[member] = (
                    _prefix(terms.data, terms.offsets, index, depth) & -1 << bits | member
                )
            if count == 2:  # the usual tie: one word, seen by two threads
                swap = room[0] ^ -1 << 63 > room[1] ^ -1 << 63
                room[0], room[1] = room[int(swap)], room[1 - swap]
            else:
                sort(room, count)
            _note_ties(room, ties[at:], count, depth + 8 - (bits >> 3), bits)
            for member in range(count):
                room[member] = keys[at + (room[member] & (1 << bits) - 1)]
            for member in range(count):
                keys[at + member] = room[member]
            continue
        index, is_new = keys[at] & index_mask, ties[at] == _DIFFERENT
        distinct += is_new
        size += is_new * (terms.offsets[index + 1] - terms.offsets[index])
        at += 1
    return distinct, size


@kernel
def join_equal(
    terms: Pool, keys: UInt64s, index_bits: int, ties: Int32s, tallies: Numbers, merged: Terms,
    stretch: Stretch,
) -> None:  # fmt: skip
    """Write the distinct terms. In `tallies`, each term's count gives way to its new number."""
    number, end = stretch.first - 1, stretch.start
    count = frequency = start = 0
    for at in range(len(keys)):
        index, is_new = keys[at] & (1 << index_bits) - 1, ties[at] == _DIFFERENT
        size = terms.offsets[index + 1] - terms.offsets[index]
        number += is_new
        start = choose(is_new, end, start)
        _copy_within(stretch, merged.data, start, terms.data, terms.offsets[index], size)
        merged.offsets[number + 1] = end = start + size
        merged.counts[number] = count = choose(is_new, 0, count) + tallies[2 * index]
        frequency = choose(is_new, 0, frequency) + tallies[2 * index + 1]
        merged.document_frequencies[number], tallies[2 * index] = frequency, number


@kernel
def unpool_numbers(tallies: Numbers, first: int, origins: Int32s, numbers: Int32s) -> None:
    for at in range(len(origins)):
        numbers[origins[at]] = tallies[2 * (first + at)]
