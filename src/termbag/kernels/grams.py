"""N-grams of words and of characters. An n-gram is a span of text, interned like any word.

These kernels stop and resume as the scanner does. Large batches of words go to `trie.py` instead.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int32s, Int64s, UInt32s
from termbag.kernels.fold import MARGIN, NO_ROOM, FoldTable
from termbag.kernels.intern import HashTable, Spans, copy_string, intern_spans
from termbag.kernels.jit.decorators import helper, inline, kernel
from termbag.kernels.jit.instructions import copy, copy_64_bytes, load_64_bits
from termbag.kernels.scan import (
    DONE,
    NEW_PHRASE,
    STREAM_FULL,
    TABLE_FULL,
    Scratch,
    Stream,
    fold_group,
)
from termbag.kernels.texts import UTF8, TextPointers, read_character, starts_character

SPARE_IDS = 16  # `expand` copies this many at a time
PENDING = 256
PADDED_GROUP_BYTES = 1 << 10
_BLANK = ord(" ")
_EACH_BYTE = 0x0101010101010101
_HIGH_BITS = (0x80 * _EACH_BYTE) - (1 << 64)
_PAST_BLANK = (0x7F - _BLANK) * _EACH_BYTE  # added to ASCII, it sets the high bit above the blank


class Pending(NamedTuple):
    """Work space for PENDING n-grams that are interned together."""

    edges: UInt32s  # a start and a stop for each, and then the position of each
    ids: Int32s


@inline
def _starts_phrase(word: int) -> bool:
    return word < 0  # NEW_PHRASE is the sign bit


@helper
def _intern_grams(
    table: HashTable, text: Bytes, bounds: UInt32s, units: int, gap: int, low: int, high: int,
    ids: Int32s, end: int,
) -> int:  # fmt: skip
    """Append the n-grams of `units` words or characters. Return the new end, or an obstacle."""
    for n in range(low, min(high, units) + 1):
        count = units - n + 1
        if end + count > len(ids):
            return STREAM_FULL
        if not intern_spans(table, Spans(text, bounds, 1, n, gap), count, ids[end:]):
            return TABLE_FULL
        end += count
    return end


@helper
def _intern_pending(
    table: HashTable, text: Bytes, pending: Pending, count: int, ids: Int32s
) -> bool:
    return intern_spans(table, Spans(text, pending.edges, 2, 1, 0), count, ids)


@kernel
def word_grams(
    words: Stream, first: int, data: Bytes, offsets: Int64s, scratch: Scratch, table: HashTable,
    stream: Stream, low: int, high: int,
) -> tuple[int, int]:  # fmt: skip
    """Join words with spaces. If `low` is 1, the table must start with the words, in order."""
    joined, bounds = scratch
    for text in range(first, len(words.offsets) - 1):
        at = words.offsets[text]
        stop = words.offsets[text + 1]
        end = stream.offsets[text]
        if low == 1:
            if end + stop - at > len(stream.ids):
                return text, STREAM_FULL
            for index in range(stop - at):
                stream.ids[end + index] = words.ids[at + index] & ~NEW_PHRASE
            end += stop - at
        while at < stop:
            size = units = 0
            while at < stop and (units == 0 or not _starts_phrase(words.ids[at])):
                word = words.ids[at] & ~NEW_PHRASE
                length = offsets[word + 1] - offsets[word]
                if size + length + MARGIN > len(joined):
                    return text, NO_ROOM
                copy_string(joined, size, data, offsets[word], length)
                joined[size + length] = _BLANK
                bounds[units] = size
                at += 1
                units += 1
                size += length + 1
            bounds[units] = size
            end = _intern_grams(table, joined, bounds, units, 1, max(low, 2), high, stream.ids, end)
            if end < 0:
                return text, end
        stream.offsets[text + 1] = end
    return len(words.offsets) - 1, DONE


@inline
def _is_plain(eight_bytes: int) -> bool:
    """Whether all are ASCII, with no two blanks or control characters in a row."""
    low = ~(eight_bytes + _PAST_BLANK)
    return (eight_bytes | low & low << 8) & _HIGH_BITS == 0


@inline
def _squeeze_spaces(scratch: Scratch, at: int, stop: int, spaces: Bytes) -> int:
    """Turn each run of two or more white spaces into one blank, and note where characters start."""
    text, bounds = scratch
    end = at
    units = 0
    after_space = 0
    while at < stop:
        # The ninth byte, which is not taken, shows that the eighth starts no run of spaces.
        while (
            at + 8 < stop
            and not after_space
            and _is_plain(load_64_bits(text, at))
            and _is_plain(load_64_bits(text, at + 1))
        ):
            copy(text, end, text, at, 8)
            for step in range(8):
                bounds[units + step] = end + step
            at += 8
            end += 8
            units += 8
        point, following = read_character(text, at, UTF8)
        is_space = spaces[point] if point < len(spaces) else 0
        if is_space & after_space:
            text[bounds[units - 1]] = _BLANK
            end = bounds[units - 1] + 1
        else:
            bounds[units] = end
            units += 1
            text[end] = text[at]
            end += 1
            while at + 1 < following:
                at += 1
                text[end] = text[at]
                end += 1
        at = following
        after_space = is_space
    bounds[units] = end
    return units


@inline
def _shorten(
    table: HashTable, scratch: Scratch, n: int, count: int, ids: Int32s, prefixes: Int32s,
    pending: Pending,
) -> bool:  # fmt: skip
    """Number `count` n-grams from those a character longer, whose ids come right after theirs.

    Return False if the table fills up.
    """
    text, bounds = scratch
    longer = ids[count:]
    positions = pending.edges[2 * PENDING :]
    for first in range(0, count, PENDING):
        stop = min(first + PENDING, count)
        unknown = 0
        for at in range(first, min(stop, count - 1)):
            ids[at] = prefix = prefixes[longer[at]] - 1
            if prefix < 0:
                positions[unknown] = at
                unknown += 1
        if stop == count:  # the last n-gram starts no longer one
            positions[unknown] = count - 1
            unknown += 1
        for index in range(unknown):
            pending.edges[2 * index] = bounds[positions[index]]
            pending.edges[2 * index + 1] = bounds[positions[index] + n]
        if not _intern_pending(table, text, pending, unknown, pending.ids):
            return False
        for index in range(unknown):
            at = positions[index]
            ids[at] = pending.ids[index]
            if at < count - 1:
                prefixes[longer[at]] = ids[at] + 1
    return True


@helper
def _intern_characters(
    table: HashTable, scratch: Scratch, units: int, low: int, high: int, ids: Int32s, end: int,
    prefixes: Int32s, pending: Pending,
) -> int:  # fmt: skip
    """As `_intern_grams`, but only the longest n-grams are all looked up."""
    high = min(high, units)
    if high < low:
        return end
    for n in range(low, high):
        end += units - n + 1
    start = end
    end = _intern_grams(table, scratch.folded, scratch.edges, units, 0, high, high, ids, start)
    if end < 0:
        return end
    for n in range(high - 1, low - 1, -1):
        count = units - n + 1
        start -= count
        if not _shorten(table, scratch, n, count, ids[start:], prefixes, pending):
            return TABLE_FULL
    return end


@kernel
def character_grams(
    pointers: TextPointers, first: int, folding: FoldTable, scratch: Scratch, table: HashTable,
    stream: Stream, low: int, high: int, spaces: Bytes, prefixes: Int32s, pending: Pending,
) -> tuple[int, int]:  # fmt: skip
    """Fold texts, and number their character n-grams. `spaces` is 1 for each white space.

    For each n-gram, `prefixes` has one more than the id of all but its last character, or zero.
    """
    ends = stream.offsets[1:]
    obstacle = DONE
    while first < len(pointers.forms) and obstacle == DONE:
        last, _, obstacle = fold_group(pointers, first, folding, scratch.folded, ends)
        start = 0
        for text in range(first, last):
            units = _squeeze_spaces(scratch, start, ends[text], spaces)
            start = ends[text] + 1
            end = stream.offsets[text]
            end = _intern_characters(
                table, scratch, units, low, high, stream.ids, end, prefixes, pending
            )
            if end < 0:
                return text, end
            ends[text] = end
        first = last
    return first, obstacle


@inline
def _pad(scratch: Scratch, to: int, data: Bytes, start: int, size: int) -> int:
    """Copy a word between two blanks, note where its characters start, and count them."""
    padded, bounds = scratch
    stop = to + size + 2
    copy_string(padded, to + 1, data, start, size)
    padded[to] = padded[stop - 1] = _BLANK
    units = 0
    for at in range(to, stop):
        bounds[units] = at
        units += starts_character(padded[at])
    bounds[units] = stop
    return units


@kernel
def padded_grams(
    data: Bytes, first: int, offsets: Int64s, scratch: Scratch, table: HashTable, stream: Stream,
    low: int, high: int, pending: Pending,
) -> tuple[int, int]:  # fmt: skip
    """The character n-grams of each word between two blanks; a short word counts once, whole.

    A word has too few to hide the wait for memory, so those of several are interned together.
    """
    padded, bounds = scratch
    used = waiting = 0
    for word in range(first, len(offsets) - 1):
        size = offsets[word + 1] - offsets[word]
        if used + size + MARGIN > len(padded):
            return first, NO_ROOM
        units = _pad(scratch, used, data, offsets[word], size)
        used += size + 2
        end = stream.offsets[word]
        for n in range(min(low, units), min(high, units) + 1):
            count = units - n + 1
            if end + count > len(stream.ids):
                return first, STREAM_FULL
            for at in range(count):
                if waiting == PENDING:
                    ids = stream.ids[end + at - waiting :]
                    if not _intern_pending(table, padded, pending, waiting, ids):
                        return first, TABLE_FULL
                    waiting = 0
                pending.edges[2 * waiting] = bounds[at]
                pending.edges[2 * waiting + 1] = bounds[at + n]
                waiting += 1
            end += count
        stream.offsets[word + 1] = end
        if used >= PADDED_GROUP_BYTES or word + 2 == len(offsets):
            if not _intern_pending(table, padded, pending, waiting, stream.ids[end - waiting :]):
                return first, TABLE_FULL
            first = word + 1
            used = waiting = 0
    return first, DONE


@kernel
def expanded_offsets(words: Stream, grams: Stream, offsets: Int64s) -> None:
    """Where each text would start if its words were replaced by their n-grams."""
    total = offsets[0] = 0
    for text in range(len(words.offsets) - 1):
        for at in range(words.offsets[text], words.offsets[text + 1]):
            total += grams.offsets[words.ids[at] + 1] - grams.offsets[words.ids[at]]
        offsets[text + 1] = total


@inline
def expand_text(words: Int32s, size: int, grams: Stream, ids: Int32s) -> int:
    """Write the n-grams of `size` words, and return how many. Both need SPARE_IDS of slack."""
    end = 0
    for at in range(size):
        start = grams.offsets[words[at]]
        count = grams.offsets[words[at] + 1] - start
        copy_64_bytes(ids, end, grams.ids, start)
        done = SPARE_IDS
        while done < count:
            copy_64_bytes(ids, end + done, grams.ids, start + done)
            done += SPARE_IDS
        end += count
    return end


@kernel
def expand(words: Stream, grams: Stream, ids: Int32s) -> None:
    """Replace every word by its n-grams."""
    expand_text(words.ids, words.offsets[len(words.offsets) - 1], grams, ids)
