"""Sorting terms and joining the equal ones.

A term is sorted as one 64-bit key:

    | prefix: a few of its bytes, the first one highest | index: the low `index_bits` bits |

`index_bits` is a multiple of 8. Each byte is stored plus one, which UTF-8 leaves room for, so that
zero can mean that the term has ended. Terms whose prefixes tie are sorted again on their next few
bytes. `ties[i]` compares sorted term i with the one before it: _DIFFERENT, _SAME, or, while that is
undecided, how many bytes they are known to share.

`tallies` has two numbers for each term of the pool: its count and its document frequency.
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

_DIFFERENT = 0
_SAME = -1

_AHEAD = 16  # how many terms early memory is asked for
ONE_IN_EACH_BYTE = 0x0101010101010101
SIGN_BIT = -1 << 63


class Pool(NamedTuple):
    """Packed terms. A merge pools its shards, one after another, each in order of prefix."""

    data: Bytes
    offsets: Int64s


class Terms(NamedTuple):
    """Packed terms, with the statistics of each."""

    data: Bytes
    offsets: Int64s
    counts: Int64s
    document_frequencies: Int64s


class Stretch(NamedTuple):
    """The part of some packed strings that one thread writes."""

    first: int  # the index of its first string
    start: int  # its first byte
    limit: int  # the byte after its last


@inline
def _index_of(key: int, index_bits: int) -> int:
    return key & ((1 << index_bits) - 1)


@inline
def _prefix_of(key: int, index_bits: int) -> int:
    return int(shift_right(key, index_bits))


@inline
def _with_index(key: int, index: int, index_bits: int) -> int:
    return (key & (-1 << index_bits)) | index


@inline
def _prefix_size(index_bits: int) -> int:
    return 8 - (index_bits >> 3)


@inline
def _count_slot(index: int) -> int:
    return 2 * index


@inline
def _frequency_slot(index: int) -> int:
    return 2 * index + 1


@inline
def _term_size(offsets: Int64s, index: int) -> int:
    return int(offsets[index + 1] - offsets[index])


@inline
def _eight_bytes(data: Bytes, offsets: Int64s, index: int, depth: int) -> int:
    """A term's bytes from `depth` on, as a key that has no index yet."""
    start = offsets[index] + depth
    size = offsets[index + 1] - start
    present = choose(size >= 8, -1, (1 << (8 * size & 63)) - 1)
    return int(swap_bytes((load_64_bits(data, start) + ONE_IN_EACH_BYTE) & present))


@inline
def copy_within(
    stretch: Stretch, target: Bytes, to: int, source: Bytes, at: int, size: int
) -> None:
    """Copy a term, and write nothing past the stretch."""
    if to + size + SLACK <= stretch.limit:
        copy_string(target, to, source, at, size)
    else:  # the bytes from the limit on are another thread's
        copy(target, to, source, at, size)


@kernel
def make_sort_keys(terms: Pool, index_bits: int, keys: UInt64s) -> None:
    """Give each term the key of its first bytes."""
    for index in range(len(keys)):
        first_bytes = _eight_bytes(terms.data, terms.offsets, index, 0)
        keys[index] = _with_index(first_bytes, index, index_bits)


@kernel
def fill_pool(
    terms: Terms, keys: UInt64s, index_bits: int, pool: Pool, stretch: Stretch, tallies: Numbers,
    origins: Int32s,
) -> None:  # fmt: skip
    """Copy a shard in the order of its sorted keys, which then point into the pool.

    Later steps so read memory nearly in order, and no two threads write to one cache line.
    `origins` gets the index that each term had in the shard.
    """
    end = stretch.start
    for at in range(len(keys)):
        if at + 2 * _AHEAD < len(keys):
            later = _index_of(keys[at + 2 * _AHEAD], index_bits)
            prefetch(terms.offsets, later)
            prefetch(terms.counts, later)
            prefetch(terms.document_frequencies, later)
            sooner = _index_of(keys[at + _AHEAD], index_bits)
            prefetch(terms.data, terms.offsets[sooner])
        index = _index_of(keys[at], index_bits)
        pool_index = stretch.first + at
        size = _term_size(terms.offsets, index)
        copy_within(stretch, pool.data, end, terms.data, terms.offsets[index], size)
        end += size
        pool.offsets[pool_index + 1] = end
        tallies[_count_slot(pool_index)] = terms.counts[index]
        tallies[_frequency_slot(pool_index)] = terms.document_frequencies[index]
        origins[at] = index
        keys[at] = _with_index(keys[at], pool_index, index_bits)


@inline
def _note_ties(keys: UInt64s, ties: Int32s, count: int, depth: int, index_bits: int) -> None:
    """Compare each sorted key with the one before it. Their prefixes start at byte `depth`."""
    shared = depth + _prefix_size(index_bits)
    for at in range(1, count):
        prefix = _prefix_of(keys[at], index_bits)
        has_ended = prefix & 0xFF == 0
        is_tied = prefix == _prefix_of(keys[at - 1], index_bits)
        ties[at] = choose(is_tied, choose(has_ended, _SAME, shared), _DIFFERENT)


@inline
def _is_undecided(tie: int) -> bool:
    return tie > 0


@inline
def _sort_pair(keys: UInt64s) -> None:
    # Flipping the sign bits makes the comparison unsigned.
    lesser = int((keys[0] ^ SIGN_BIT) > (keys[1] ^ SIGN_BIT))
    keys[0], keys[1] = keys[lesser], keys[1 - lesser]


@inline
def _sort_tied_run(
    pool: Pool, keys: UInt64s, index_bits: int, ties: Int32s, run_keys: UInt64s
) -> None:
    """Sort the tied terms at the start of `keys` on their next few bytes, and update `ties`."""
    depth = ties[1]
    count = 2
    while ties[count] == depth:
        count += 1
    # These keys hold an index into the run. A short run so leaves more bits for the prefix.
    member_bits = 8 if count <= 256 else index_bits
    for member in range(count):
        index = _index_of(keys[member], index_bits)
        next_bytes = _eight_bytes(pool.data, pool.offsets, index, depth)
        run_keys[member] = _with_index(next_bytes, member, member_bits)
    if count == 2:  # the usual tie: one word, seen by two threads
        _sort_pair(run_keys)
    else:
        sort(run_keys, count)
    _note_ties(run_keys, ties, count, depth, member_bits)
    # Put the terms' own keys in the order that was found.
    for at in range(count):
        run_keys[at] = keys[_index_of(run_keys[at], member_bits)]
    for at in range(count):
        keys[at] = run_keys[at]


@kernel
def break_ties(
    pool: Pool, keys: UInt64s, index_bits: int, ties: Int32s, room: UInt64s
) -> tuple[int, int]:
    """Finish sorting keys that are in order of prefix. Count distinct terms and their bytes."""
    _note_ties(keys, ties, len(keys), 0, index_bits)
    ties[0] = ties[len(keys)] = _DIFFERENT
    distinct = size = 0
    for at in range(len(keys)):
        while _is_undecided(ties[at + 1]):
            _sort_tied_run(pool, keys[at:], index_bits, ties[at:], room)
        is_new = ties[at] == _DIFFERENT
        distinct += is_new
        size += is_new * _term_size(pool.offsets, _index_of(keys[at], index_bits))
    return distinct, size


@kernel
def join_equal(
    pool: Pool, keys: UInt64s, index_bits: int, ties: Int32s, tallies: Numbers, merged: Terms,
    stretch: Stretch,
) -> None:  # fmt: skip
    """Write the distinct terms. In `tallies`, each term's count gives way to its new number.

    A repeated term is written again over itself, which is cheaper than a branch.
    """
    number = stretch.first - 1
    start = end = stretch.start
    count = frequency = 0
    for at in range(len(keys)):
        index = _index_of(keys[at], index_bits)
        size = _term_size(pool.offsets, index)
        is_new = ties[at] == _DIFFERENT
        number += is_new
        start = choose(is_new, end, start)
        end = start + size
        copy_within(stretch, merged.data, start, pool.data, pool.offsets[index], size)
        merged.offsets[number + 1] = end
        count = choose(is_new, 0, count) + tallies[_count_slot(index)]
        merged.counts[number] = count
        frequency = choose(is_new, 0, frequency) + tallies[_frequency_slot(index)]
        merged.document_frequencies[number] = frequency
        tallies[_count_slot(index)] = number


@kernel
def unpool_numbers(tallies: Numbers, first: int, origins: Int32s, numbers: Int32s) -> None:
    """After `join_equal`, list the new numbers of a shard's terms in the shard's own order."""
    for at in range(len(origins)):
        numbers[origins[at]] = tallies[_count_slot(first + at)]
