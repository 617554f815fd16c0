"""What the kernels that edit texts share: reading a text in place, and writing its edited copy.

Positions count code units: bytes of UTF-8, or the characters of a Python string. ASCII reads the
same in both. A text that needs no edit is never copied.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.intern import MISSING, HashTable, find
from termbag.kernels.jit.blocks import BLOCK
from termbag.kernels.jit.decorators import helper, inline
from termbag.kernels.jit.instructions import (
    address_of,
    bytes_at,
    copy,
    load_16_bits,
    load_32_bits,
    shift_right,
    trailing_zeros,
)
from termbag.kernels.jit.masks import range_mask
from termbag.kernels.texts import WIDTH, TextPointers, encode_text

NOWHERE = -1
LONGEST_NAME = 32
TRAIL_FIELDS = 4
LOWER_CASE = 0x20  # the bit that makes an ASCII letter small


class Text(NamedTuple):
    """One text, where it lies."""

    data: Bytes
    width: int
    shift: int  # from a position to its byte
    length: int


class Edits(NamedTuple):
    """The edited text of row `rows[i]` is the UTF-8 in `data[offsets[i]:offsets[i + 1]]`."""

    rows: Int64s
    data: Bytes  # twice the size of the texts, and room for a name
    offsets: Int64s
    separator: Bytes  # what stands in for something that ends a phrase
    # Empty, unless the texts are UTF-8 and their edits are to be traced. Then it has the number of
    # runs that were kept, and for each its text's address, its start and stop, and its `end`.
    trail: Int64s


@inline
def text_at(texts: TextPointers, row: int) -> Text:
    width = int(texts.forms[row] & WIDTH)
    size = texts.sizes[row]
    shift = width >> 1
    return Text(bytes_at(texts.addresses[row], size), width, shift, size >> shift)


@inline
def unit_at(text: Text, at: int) -> int:
    """The code unit at a position, or 0 outside the text."""
    if not 0 <= at < text.length:
        return 0
    if text.shift == 0:
        return int(text.data[at])
    if text.shift == 1:
        return int(load_16_bits(text.data, 2 * at))
    return int(load_32_bits(text.data, 4 * at))


@inline
def is_letter(unit: int) -> bool:
    return ord("a") <= unit | LOWER_CASE <= ord("z")


@inline
def is_digit(unit: int) -> bool:
    return ord("0") <= unit <= ord("9")


@inline
def is_alphanumeric(unit: int) -> bool:
    return is_letter(unit) or is_digit(unit)


@inline
def is_among(unit: int, wanted: tuple[int, ...]) -> bool:
    found = False
    for each in wanted:
        found |= unit == each
    return found


@inline
def spells(text: Text, at: int, wanted: tuple[int, ...]) -> bool:
    """Whether these ASCII characters stand at a position, in either case."""
    for each in wanted:
        unit = unit_at(text, at)
        if (unit | LOWER_CASE if is_letter(unit) else unit) != each:
            return False
        at += 1
    return True


@inline
def next_among(text: Text, at: int, wanted: tuple[int, ...]) -> int:
    """The position of the next of these ASCII characters, or else the text's length."""
    size = len(text.data)
    if size < BLOCK:
        while at < text.length and not is_among(unit_at(text, at), wanted):
            at += 1
        return at
    for start in range(at << text.shift, size, BLOCK):
        block = min(start, size - BLOCK)  # nothing past the text may be read
        matches = 0
        for each in wanted:
            matches |= range_mask(text.data, block, each, each + 1)
        matches = shift_right(matches, start - block)
        while matches:
            at = int(start + trailing_zeros(matches)) >> text.shift
            if is_among(unit_at(text, at), wanted):  # and not just one byte of a wide character
                return at
            matches &= matches - 1
    return text.length


@helper
def look_up(names: HashTable, text: Text, start: int, stop: int, case: int, edits: Edits) -> int:
    """The number of an ASCII name, or MISSING. `case` is LOWER_CASE to ignore case, or else 0."""
    size = stop - start
    if not 0 < size <= LONGEST_NAME:
        return MISSING
    room = len(edits.data) - 2 * LONGEST_NAME
    for index in range(size):
        edits.data[room + index] = unit_at(text, start + index) | case
    return find(names, edits.data, room, size)


@helper
def keep(text: Text, start: int, stop: int, edits: Edits, end: int) -> int:
    """Append a part of the text to `edits.data[:end]`, and return the new end."""
    if len(edits.trail):
        entry = 1 + TRAIL_FIELDS * edits.trail[0]
        edits.trail[entry] = address_of(text.data)
        edits.trail[entry + 1] = start
        edits.trail[entry + 2] = stop
        edits.trail[entry + 3] = end
        edits.trail[0] += 1
    part = bytes_at(address_of(text.data) + (start << text.shift), (stop - start) << text.shift)
    return encode_text(part, text.width, edits.data, end)


@inline
def separate(edits: Edits, end: int) -> int:
    """Append the separator, and return the new end."""
    copy(edits.data, end, edits.separator, 0, len(edits.separator))
    return end + len(edits.separator)


@inline
def note_edit(edits: Edits, count: int, row: int, end: int) -> int:
    """Record a row's edit after `count` others, unless `end` is NOWHERE. Return the new count."""
    if end == NOWHERE:
        return count
    edits.rows[count] = row
    edits.offsets[count + 1] = end
    return count + 1
