"""Sorting strings and joining the equal ones.

A string is sorted as one integer: a few of its bytes above its index. Strings that tie are sorted
again on their next few bytes. Each byte is stored plus one, which UTF-8 leaves room for, so that
zero can mean that the string has ended.
"""

from typing import NamedTuple

from termbag.kernels.buffers import Bytes, Int32s, Int64s, Numbers, UInt64s
from termbag.kernels.instructions import (
    SLACK,
    choose,
    copy,
    load_64_bits,
    prefetch,
    shift_right,
    swap_bytes,
)
from termbag.kernels.intern import copy_string
from termbag.kernels.jit import inline, kernel
from termbag.kernels.sorting import sort

# What `ties[i]` says of string i and the one before it. Any other value is how many bytes they
# share.
_DIFFERENT = 0
_SAME = -1
_AHEAD = 12


class Pool(NamedTuple):
    """The terms of all the shards, one after another."""

    data: Bytes
    offsets: Int64s


class Merged(NamedTuple):
    data: Bytes
    offsets: Int64s
    counts: Int64s
    documents: Int64s


@inline
def _prefix(terms: Pool, index: int, depth: int) -> int:
    start = terms.offsets[index] + depth
    size = terms.offsets[index + 1] - start
    present = choose(size >= 8, -1, (1 << (8 * size & 63)) - 1)
    return int(swap_bytes((load_64_bits(terms.data, start) + 0x0101010101010101) & present))


@inline
def _note_ties(keys: UInt64s, ties: Int32s, count: int, depth: int, index_bits: int) -> None:
    for at in range(1, count):
        prefix = shift_right(keys[at], index_bits)
        tie = choose(prefix & 0xFF == 0, _SAME, depth)
        ties[at] = choose(prefix == shift_right(keys[at - 1], index_bits), tie, _DIFFERENT)


@kernel
def make_sort_keys(terms: Pool, first: int, index_bits: int, keys: UInt64s) -> None:
    for at in range(len(keys)):
        keys[at] = _prefix(terms, first + at, 0) & -1 << index_bits | first + at


@kernel
def break_ties(
    terms: Pool, keys: UInt64s, index_bits: int, ties: Int32s, room: UInt64s
) -> tuple[int, int]:
    """Finish sorting keys that are in order of prefix. Count distinct terms and their bytes."""
    index_mask = (1 << index_bits) - 1
    _note_ties(keys, ties, len(keys), 8 - (index_bits >> 3), index_bits)
    ties[0] = ties[len(keys)] = _DIFFERENT
    at = distinct = size = fetched = 0
    while at < len(keys):
        if fetched < at + 2 * _AHEAD:  # the strings lie all over memory, so ask for them early
            stop = min(at + 16 * _AHEAD, len(keys))
            for coming in range(max(fetched, at), stop):
                prefetch(terms.data, terms.offsets[keys[coming] & index_mask])
            fetched = stop + 2 * _AHEAD * (stop == len(keys))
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
                room[member] = _prefix(terms, index, depth) & -1 << bits | member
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
    terms: Pool, keys: UInt64s, index_bits: int, ties: Int32s, tallies: Numbers, merged: Merged,
    rank: int, end: int, limit: int, ranks: Int32s,
) -> None:  # fmt: skip
    """Write the distinct terms from term `rank` and byte `end` on, and each old term's new rank.

    `tallies` holds a count and a document frequency for each term of the pool.
    """
    index_mask = (1 << index_bits) - 1
    rank -= 1
    count = documents = start = 0
    for at in range(len(keys)):
        if at + 2 * _AHEAD < len(keys):
            coming = keys[at + 2 * _AHEAD] & index_mask
            prefetch(terms.offsets, coming)
            prefetch(tallies, 2 * coming)
            prefetch(ranks, coming)
            prefetch(terms.data, terms.offsets[keys[at + _AHEAD] & index_mask])
        index, is_new = keys[at] & index_mask, ties[at] == _DIFFERENT
        size = terms.offsets[index + 1] - terms.offsets[index]
        rank += is_new
        start = choose(is_new, end, start)
        end = start + size
        if end + SLACK <= limit:
            copy_string(merged.data, start, terms.data, terms.offsets[index], size)
        else:  # the bytes from `limit` on are another thread's
            copy(merged.data, start, terms.data, terms.offsets[index], size)
        count = choose(is_new, 0, count) + tallies[2 * index]
        documents = choose(is_new, 0, documents) + tallies[2 * index + 1]
        merged.offsets[rank + 1] = end
        merged.counts[rank] = count
        merged.documents[rank] = documents
        ranks[index] = rank
