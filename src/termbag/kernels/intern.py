"""The hash table that gives each distinct string a number, in order of first appearance.

A string of up to 16 bytes is its own key: two integers, padded with a byte that UTF-8 never uses.
A longer one is keyed by its length and a hash of every byte, and is then compared in full.
A slot is 32 bits: the string's number plus one, under as many bits of its hash as are left over.
Slots are probed linearly and are never more than half full. The seed is random, so no text can be
written to collide. A table holds at most 2**30 strings.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int32s, Int64s, Numbers, UInt32s
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.jit.instructions import (
    SLACK,
    choose,
    copy_32_bytes,
    fold_multiply,
    load_64_bits,
    load_padded,
    prefetch,
    shift_right,
    trailing_zeros,
)
from termbag.kernels.jit.keys import KEY_SIZE, keys_differ, store_key

MISSING = -1
BATCH = 256  # strings whose slots are fetched from memory together
WORK = 5 * BATCH

_LONG = -2 << 56  # no short key has 0xFE for its last byte
NO_KEY = _LONG
_LOW_HALF = 0xFFFFFFFF
_GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)


class HashTable(NamedTuple):
    """Distinct strings, packed in `data` and `offsets`, and the slots that find them."""

    slots: UInt32s
    keys: Int64s  # a pair that ends in NO_KEY, for empty slots; then a pair for each string
    data: Bytes
    offsets: Int64s
    state: Int64s  # the number of strings, then WORK integers of work space
    seed: int


@inline
def string_count(table: HashTable) -> int:
    """How many strings the table holds."""
    return int(table.state[0])


@inline
def _product_of_halves(bits: int) -> int:
    return int((bits & _LOW_HALF) * shift_right(bits, 32))


@inline
def _hash(low: int, high: int, seed: int) -> int:
    """A key's hash: NH, the universal hash of UMAC, then stirred. Vector units can compute it."""
    total = _product_of_halves(low + seed) + _product_of_halves(high + seed * _GOLDEN)
    return int((total ^ shift_right(total, 32)) * _GOLDEN)


@inline
def _mix(low: int, high: int, seed: int) -> int:
    """A step in hashing a long string."""
    return int(fold_multiply(low ^ seed, high ^ seed * _GOLDEN) * _GOLDEN)


@inline
def _key(text: Bytes, start: int, size: int, seed: int) -> tuple[int, int]:
    low, high = load_padded(text, start, min(size, KEY_SIZE))
    if size <= KEY_SIZE:
        return low, high
    digest = _mix(low, high, seed)
    last = start + size - KEY_SIZE
    while start < last:
        start = min(start + KEY_SIZE, last)
        digest = _mix(load_64_bits(text, start) ^ digest, load_64_bits(text, start + 8), seed)
    return digest, _LONG | size


@inline
def _same_bytes(left: Bytes, left_start: int, right: Bytes, right_start: int, size: int) -> bool:
    last = size - 8
    difference = load_64_bits(left, left_start + last) ^ load_64_bits(right, right_start + last)
    at = 0
    while at < last:
        difference |= load_64_bits(left, left_start + at) ^ load_64_bits(right, right_start + at)
        at += 8
    return bool(difference == 0)


@inline
def _home(table: HashTable, digest: int) -> int:
    return int(shift_right(digest, 32) & (len(table.slots) - 1))


@inline
def _tag(table: HashTable, digest: int) -> int:
    return int(digest & (0x100000000 - len(table.slots)))


@inline
def _probe(
    table: HashTable, low: int, high: int, digest: int, text: Bytes, start: int, size: int
) -> int:
    """Return the string's number, or ~slot for the empty slot where it belongs."""
    mask = len(table.slots) - 1
    slot = _home(table, digest)
    tag = _tag(table, digest)
    is_short = size <= KEY_SIZE
    while True:
        entry = table.slots[slot]
        if entry == 0:
            return ~slot
        number = (entry ^ tag) - 1
        if (
            number < mask
            and (table.keys[2 * number + 2] ^ low) | (table.keys[2 * number + 3] ^ high) == 0
            and (is_short or _same_bytes(table.data, table.offsets[number], text, start, size))
        ):
            return int(number)
        slot = (slot + 1) & mask


@inline
def copy_string(target: Bytes, to: int, source: Bytes, at: int, size: int) -> None:
    """Copy in wide pieces, which spill into the slack of both buffers."""
    copy_32_bytes(target, to, source, at)
    done = 32
    while done < size:
        copy_32_bytes(target, to + done, source, at + done)
        done += 32


@inline
def find(table: HashTable, text: Bytes, start: int, size: int) -> int:
    """The string's number, or MISSING."""
    low, high = _key(text, start, size, table.seed)
    found = _probe(table, low, high, _hash(low, high, table.seed), text, start, size)
    return max(found, MISSING)


@inline
def _guess(table: HashTable, text: Bytes, start: int, size: int) -> tuple[int, bool]:
    """The number in the string's first slot, and whether it is right. Most are, and nothing here
    branches, so the processor has many of these in flight."""
    low, high = load_padded(text, start, min(size, KEY_SIZE))
    entry = table.slots[_home(table, _hash(low, high, table.seed))] & (len(table.slots) - 1)
    difference = (table.keys[2 * entry] ^ low) | (table.keys[2 * entry + 1] ^ high)
    return entry - 1, (difference == 0) & (size <= KEY_SIZE)


@inline
def _add(
    table: HashTable, low: int, high: int, digest: int, text: Bytes, start: int, size: int
) -> int:
    """The string's number, new or not, or MISSING if there is no room for it."""
    number = _probe(table, low, high, digest, text, start, size)
    if number >= 0:
        return number
    slot = ~number
    number = string_count(table)
    end = table.offsets[number]
    if number + 1 == len(table.offsets) or end + size + SLACK > len(table.data):
        return MISSING
    table.slots[slot] = _tag(table, digest) | number + 1
    table.keys[2 * number + 2], table.keys[2 * number + 3] = low, high
    copy_string(table.data, end, text, start, size)
    table.offsets[number + 1] = end + size
    table.state[0] = number + 1
    return int(number)


class Spans(NamedTuple):
    """String i runs from `edges[i * step]` to `edges[i * step + reach] - gap` in `text`.

    That describes words, n-grams and packed strings alike.
    """

    text: Bytes
    edges: Numbers
    step: int
    reach: int
    gap: int


class _Work(NamedTuple):
    """Work space, with an element for each string of a batch."""

    keys: Int64s  # a pair for each
    digests: Int64s
    misses: Int64s  # the strings that are not in their first slot
    long_ones: Int64s  # those of them that are not their own keys


@inline
def _span(spans: Spans, index: int) -> tuple[int, int]:
    start = spans.edges[index * spans.step]
    return start, spans.edges[index * spans.step + spans.reach] - spans.gap - start


@inline
def _try_first_slots(
    table: HashTable, spans: Spans, first: int, count: int, work: _Work, ids: Int32s
) -> int:
    """Most strings are short and in their first slot. List the others, and return how many.

    Each loop is either arithmetic, which is vectorized, or so short that the processor
    has many of its loads in flight.
    """
    keys, digests, misses, _ = work
    for index in range(count):
        start, size = _span(spans, first + index)
        store_key(keys, 2 * index, spans.text, start, size)
    for index in range(count):
        digests[index] = digest = _hash(keys[2 * index], keys[2 * index + 1], table.seed)
        ids[index] = _home(table, digest)
    for index in range(count):
        ids[index] = table.slots[ids[index]]
    for index in range(count):
        ids[index] = (ids[index] & (len(table.slots) - 1)) - 1
    missed = 0
    for start in range(0, count, 64):
        wrong = 0  # as bits: a store whose address awaits a comparison would hold up the loads
        for index in range(min(start + 64, count) - 1, start - 1, -1):
            wrong = 2 * wrong + keys_differ(table.keys, 2 * ids[index] + 2, keys, 2 * index)
        while wrong:
            misses[missed] = start + trailing_zeros(wrong)
            missed += 1
            wrong &= wrong - 1
    return missed


@inline
def _key_long_ones(table: HashTable, spans: Spans, first: int, missed: int, work: _Work) -> None:
    keys, digests, misses, long_ones = work
    count = 0
    for miss in range(missed):
        long_ones[count] = index = misses[miss]
        count += _span(spans, first + index)[1] > KEY_SIZE
    for at in range(count):
        index = long_ones[at]
        start, size = _span(spans, first + index)
        keys[2 * index], keys[2 * index + 1] = low, high = _key(spans.text, start, size, table.seed)
        digests[index] = digest = _hash(low, high, table.seed)
        prefetch(table.slots, _home(table, digest))
    for at in range(count):
        entry = table.slots[_home(table, digests[long_ones[at]])] & (len(table.slots) - 1)
        prefetch(table.keys, 2 * entry)
        prefetch(table.data, table.offsets[max(entry - 1, 0)])


@inline
def intern_spans(table: HashTable, spans: Spans, count: int, ids: Int32s) -> bool:
    """Number the strings into `ids`, adding the new ones. Return False if the table fills up."""
    room = table.state[1:]
    work = _Work(room, room[2 * BATCH :], room[3 * BATCH :], room[4 * BATCH :])
    for first in range(0, count, BATCH):
        missed = _try_first_slots(table, spans, first, min(BATCH, count - first), work, ids[first:])
        _key_long_ones(table, spans, first, missed, work)
        for miss in range(missed):
            index = work.misses[miss]
            start, size = _span(spans, first + index)
            low, high = work.keys[2 * index], work.keys[2 * index + 1]
            number = _add(table, low, high, work.digests[index], spans.text, start, size)
            if number == MISSING:
                return False
            ids[first + index] = number
    return True


@kernel
def intern_packed(table: HashTable, data: Bytes, offsets: Int64s, ids: Int32s) -> bool:
    """`intern_spans` for packed strings."""
    return intern_spans(table, Spans(data, offsets, 1, 1, 0), len(offsets) - 1, ids)


@kernel
def find_packed(table: HashTable, data: Bytes, offsets: Int64s, ids: Int32s) -> None:
    """Look strings up. The table is only read, so threads may share it."""
    for first in range(0, len(ids), BATCH):
        last = min(first + BATCH, len(ids))
        for index in range(first, last):
            start = offsets[index]
            number, is_right = _guess(table, data, start, offsets[index + 1] - start)
            ids[index] = choose(is_right, number, MISSING)
        for index in range(first, last):
            if ids[index] == MISSING:
                ids[index] = find(table, data, offsets[index], offsets[index + 1] - offsets[index])


@kernel
def refill_slots(table: HashTable) -> None:
    """Put every key in slots that are all empty."""
    digests = table.state[1:]
    for first in range(0, string_count(table), BATCH):
        count = min(BATCH, string_count(table) - first)
        keys = table.keys[2 * first + 2 :]
        for at in range(count):
            digests[at] = _hash(keys[2 * at], keys[2 * at + 1], table.seed)
            prefetch(table.slots, _home(table, digests[at]))
        for at in range(count):
            slot = _home(table, digests[at])
            while table.slots[slot]:
                slot = (slot + 1) & (len(table.slots) - 1)
            table.slots[slot] = _tag(table, digests[at]) | first + at + 1
