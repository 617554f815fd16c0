"""Texts where they already lie: inside Python strings or Arrow buffers. Nothing is copied.

A text is an address, a size in bytes and a form. The form is UTF8, or the 1, 2 or 4 bytes that
CPython spends on each character of that string.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.jit.cpython import TYPE_OFFSET, decode_into, is_str, string_layout, tuple_item
from termbag.kernels.jit.decorators import inline, kernel, python_kernel
from termbag.kernels.jit.instructions import (
    address_of,
    bytes_at,
    copy,
    load_16_bits,
    load_32_bits,
    load_64_bits,
    prefetch,
)

UTF8 = 0
WIDTH = 7  # the bits of a form that hold the character's width
NORMALIZED = 8  # Python has already normalized this text
LAST_CODE_POINT = 0x10FFFF

_AHEAD = 16  # how many strings early memory is asked for


class TextPointers(NamedTuple):
    """Where each text of a batch lies. Whoever makes this keeps the texts alive."""

    addresses: Int64s
    sizes: Int64s
    forms: Bytes


@python_kernel
def locate_strings(tuple_id: int, str_id: int, pointers: TextPointers) -> int:
    """Fill `pointers` from a tuple. Return the total size, or ~index of an item that is no str."""
    total = 0
    last = len(pointers.forms) - 1
    for index in range(len(pointers.forms)):
        item = tuple_item(tuple_id, index)
        coming = tuple_item(tuple_id, min(index + _AHEAD, last))
        prefetch(bytes_at(coming, 0), TYPE_OFFSET)
        type_id = load_64_bits(bytes_at(item, TYPE_OFFSET + 8), TYPE_OFFSET)
        if type_id != str_id and not is_str(item):
            return ~index
        address, length, width, is_ascii = string_layout(item)
        pointers.addresses[index] = address
        pointers.sizes[index] = length * width
        pointers.forms[index] = UTF8 if is_ascii else width
        total += length * width
    return total


@kernel
def locate_packed(data: Bytes, offsets: Int64s, pointers: TextPointers) -> None:
    """Fill `pointers` from packed UTF-8 strings."""
    for index in range(len(pointers.forms)):
        pointers.addresses[index] = address_of(data) + offsets[index]
        pointers.sizes[index] = offsets[index + 1] - offsets[index]
        pointers.forms[index] = UTF8


@python_kernel
def decode_packed(data: Bytes, offsets: Int64s, list_id: int) -> int:
    """Fill a list with the packed strings. Return how many were decoded before one failed."""
    for index in range(len(offsets) - 1):
        start = offsets[index]
        if not decode_into(list_id, index, address_of(data) + start, offsets[index + 1] - start):
            return index
    return len(offsets) - 1


@inline
def read_character(text: Bytes, at: int, width: int) -> tuple[int, int]:
    """Return the code point at byte `at`, and where the next one starts."""
    if width == 2:
        return load_16_bits(text, at), at + 2
    if width == 4:
        return load_32_bits(text, at), at + 4
    lead = text[at]
    if width == 1 or lead < 0xC0:
        return lead, at + 1
    if lead < 0xE0 and at + 2 <= len(text):
        return (lead & 0x1F) << 6 | text[at + 1] & 0x3F, at + 2
    if lead < 0xF0 and at + 3 <= len(text):
        return (lead & 0x0F) << 12 | (text[at + 1] & 0x3F) << 6 | text[at + 2] & 0x3F, at + 3
    if at + 4 > len(text):  # broken UTF-8 must not lead us out of the buffer or the tables
        return 0xFFFD, len(text)
    high = (lead & 0x07) << 18 | (text[at + 1] & 0x3F) << 12
    return min(high | (text[at + 2] & 0x3F) << 6 | text[at + 3] & 0x3F, LAST_CODE_POINT), at + 4


@inline
def starts_character(byte: int) -> bool:
    """Whether a byte of UTF-8 is the first of its character."""
    return byte & 0xC0 != 0x80


@inline
def encode_character(point: int, data: Bytes, end: int) -> int:
    continuations = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000)
    lead_bits = 0xFF80 >> continuations if continuations else 0
    data[end] = lead_bits | (point >> 6 * continuations)
    for index in range(1, continuations + 1):
        six_bits = (point >> 6 * (continuations - index)) & 0x3F
        data[end + index] = 0x80 | six_bits
    return end + continuations + 1


@inline
def encode_text(text: Bytes, width: int, data: Bytes, end: int) -> int:
    """Append a text to `data[:end]` as UTF-8, and return the new end."""
    if width == UTF8:
        copy(data, end, text, 0, len(text))
        return end + len(text)
    at = 0
    while at < len(text):
        point, at = read_character(text, at, width)
        end = encode_character(point, data, end)
    return end


@kernel
def encode_texts(pointers: TextPointers, data: Bytes, offsets: Int64s) -> None:
    """Pack the texts as UTF-8, which takes at most twice their size. Surrogates pass through."""
    end = offsets[0] = 0
    for index in range(len(pointers.forms)):
        text = bytes_at(pointers.addresses[index], pointers.sizes[index])
        end = encode_text(text, pointers.forms[index] & WIDTH, data, end)
        offsets[index + 1] = end
