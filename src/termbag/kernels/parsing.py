"""What the parsers of CSV and JSON Lines share: searching bytes, and a place for the cells."""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.jit.blocks import BLOCK
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.jit.instructions import copy_64_bytes, count_ones, trailing_zeros
from termbag.kernels.jit.masks import range_mask
from termbag.kernels.texts import starts_character

DOUBTFUL = -1  # in place of a position or a count: the strict parser must judge this input
UNWANTED = -1  # in place of a slot
NEWLINE = ord("\n")
RETURN = ord("\r")
QUOTE = ord('"')
SPACE = ord(" ")


class Cells(NamedTuple):
    """Each wanted column has a slot. A cell's start and size are at `row * width + slot`."""

    data: Bytes  # as long as the input, and BLOCK bytes more
    starts: Int64s
    sizes: Int64s
    width: int


@inline
def _byte_mask(data: Bytes, at: int, byte: int) -> int:
    mask: int = range_mask(data, at, byte, byte + 1)
    return mask


@inline
def copy_until(
    data: Bytes, at: int, out: Bytes, end: int, one: int, other: int, lowest: int
) -> tuple[int, int]:
    """Append to `out[:end]` up to `one`, `other` or a byte below `lowest`. Return both places."""
    while at + BLOCK <= len(data):
        copy_64_bytes(out, end, data, at)
        stops = _byte_mask(data, at, one) | _byte_mask(data, at, other)
        stops |= range_mask(data, at, 0, lowest)
        if stops:
            size = trailing_zeros(stops)
            return at + size, end + size
        at += BLOCK
        end += BLOCK
    while at < len(data) and data[at] != one and data[at] != other and data[at] >= lowest:
        out[end] = data[at]
        at += 1
        end += 1
    return at, end


@kernel
def count_byte(data: Bytes, byte: int) -> int:
    """As `bytes.count`, but several times as fast and without the GIL."""
    count = 0
    whole = len(data) - len(data) % BLOCK
    for at in range(0, whole, BLOCK):
        count += count_ones(_byte_mask(data, at, byte))
    for at in range(whole, len(data)):
        count += data[at] == byte
    return count


@kernel
def copy_with_newlines(data: Bytes, out: Bytes) -> int:
    """Turn each CR LF and each lone CR into a newline, and return the size of the copy."""
    at, end = copy_until(data, 0, out, 0, RETURN, RETURN, 0)
    while at < len(data):
        if at + 1 == len(data) or data[at + 1] != NEWLINE:
            out[end] = NEWLINE
            end += 1
        at, end = copy_until(data, at + 1, out, end, RETURN, RETURN, 0)
    return end


@inline
def _after_character(data: Bytes, at: int) -> int:
    """Where a character of several bytes ends. These are the well-formed sequences of Unicode."""
    lead = data[at]
    stop = at + 2 + (lead >= 0xE0) + (lead >= 0xF0)
    if lead < 0xC2 or lead > 0xF4 or stop > len(data):
        return DOUBTFUL
    for later in range(at + 1, stop):
        if starts_character(data[later]):
            return DOUBTFUL
    second = data[at + 1]
    is_overlong = (lead == 0xE0 and second < 0xA0) or (lead == 0xF0 and second < 0x90)
    is_surrogate = lead == 0xED and second >= 0xA0
    is_too_high = lead == 0xF4 and second >= 0x90
    return DOUBTFUL if is_overlong or is_surrogate or is_too_high else stop


@kernel
def is_utf8(data: Bytes) -> bool:
    """Whether Python would decode these bytes."""
    at = 0
    while DOUBTFUL < at < len(data):
        if data[at] >= 0x80:
            at = _after_character(data, at)
        elif at + BLOCK > len(data):
            at += 1
        elif range_mask(data, at, 0x80, 0x100):
            at += trailing_zeros(range_mask(data, at, 0x80, 0x100))
        else:
            at += BLOCK
    return at != DOUBTFUL
