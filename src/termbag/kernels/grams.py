"""N-grams of words and of characters. An n-gram is a span of text, interned like any word.

These kernels stop and resume as the scanner does.
"""

from termbag.base.arrays import Bytes, Int32s, Int64s, UInt32s
from termbag.kernels.fold import MARGIN, NO_ROOM, FoldTable
from termbag.kernels.intern import HashTable, Spans, copy_string, intern_spans
from termbag.kernels.jit.decorators import helper, inline, kernel
from termbag.kernels.jit.instructions import copy_64_bytes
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
_BLANK = ord(" ")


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
def _squeeze_spaces(scratch: Scratch, at: int, stop: int, spaces: Bytes) -> int:
    """Turn each run of two or more white spaces into one blank, and note where characters start."""
    text, bounds = scratch
    end = at
    units = 0
    after_space = 0
    while at < stop:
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


@kernel
def character_grams(
    pointers: TextPointers, first: int, folding: FoldTable, scratch: Scratch, table: HashTable,
    stream: Stream, low: int, high: int, spaces: Bytes,
) -> tuple[int, int]:  # fmt: skip
    """Fold texts, and number their character n-grams. `spaces` is 1 for each white space."""
    ends = stream.offsets[1:]
    obstacle = DONE
    while first < len(pointers.forms) and obstacle == DONE:
        last, _, obstacle = fold_group(pointers, first, folding, scratch.folded, ends)
        start = 0
        for text in range(first, last):
            units = _squeeze_spaces(scratch, start, ends[text], spaces)
            start = ends[text] + 1
            end = stream.offsets[text]
            end = _intern_grams(
                table, scratch.folded, scratch.edges, units, 0, low, high, stream.ids, end
            )
            if end < 0:
                return text, end
            ends[text] = end
        first = last
    return first, obstacle


@kernel
def padded_grams(
    data: Bytes, first: int, offsets: Int64s, scratch: Scratch, table: HashTable, stream: Stream,
    low: int, high: int,
) -> tuple[int, int]:  # fmt: skip
    """The character n-grams of each word between two blanks; a short word counts once, whole."""
    padded, bounds = scratch
    for word in range(first, len(offsets) - 1):
        size = offsets[word + 1] - offsets[word] + 2
        if size + MARGIN > len(padded):
            return word, NO_ROOM
        copy_string(padded, 1, data, offsets[word], size - 2)
        padded[0] = padded[size - 1] = _BLANK
        units = 0
        for at in range(size):
            bounds[units] = at
            units += starts_character(padded[at])
        bounds[units] = size
        end = stream.offsets[word]
        end = _intern_grams(table, padded, bounds, units, 0, min(low, units), high, stream.ids, end)
        if end < 0:
            return word, end
        stream.offsets[word + 1] = end
    return len(offsets) - 1, DONE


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
