"""Texts where they already lie: inside Python strings or Arrow buffers. Nothing is copied.

A text is an address, a size in bytes and a form. The form is UTF8, or the 1, 2 or 4 bytes that
CPython spends on each character of that string.
"""

from typing import Any, NamedTuple

from numba import types

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.jit.buffers import BYTE, INT32, INT64
from termbag.kernels.jit.decorators import Code, inline, instruction, kernel, python_kernel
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

_POINTER = BYTE.as_pointer()
_TYPE_OFFSET = object.__basicsize__ - 8
_AHEAD = 16
_STR_SUBCLASS_FLAG = 1 << 28


class TextPointers(NamedTuple):
    addresses: Int64s
    sizes: Int64s
    forms: Bytes


@instruction()
def _tuple_item(code: Code, items: Any, index: Any) -> Any:
    builder = code.builder
    item = code.call("PyTuple_GetItem", _POINTER, builder.inttoptr(items, _POINTER), index)
    return builder.ptrtoint(item, INT64)


@instruction(types.boolean)
def _is_str(code: Code, item: Any) -> Any:
    builder = code.builder
    slot = builder.inttoptr(builder.add(item, INT64(_TYPE_OFFSET)), _POINTER.as_pointer())
    flags = code.call("PyType_GetFlags", INT32, builder.load(slot))
    return builder.icmp_unsigned("!=", builder.and_(flags, INT32(_STR_SUBCLASS_FLAG)), INT32(0))


@instruction(types.UniTuple(types.int64, 4))
def _look_inside(code: Code, string: Any) -> Any:
    """The address, length and character width of a str, and whether it is all ASCII."""
    builder, python = code.builder, code.context.get_python_api(code.builder)
    _, data, length, width, is_ascii, _ = python.string_as_string_size_and_kind(
        builder.inttoptr(string, python.pyobj)
    )
    fields = (
        builder.ptrtoint(data, INT64),
        length,
        *(builder.zext(v, INT64) for v in (width, is_ascii)),
    )
    return code.context.make_tuple(builder, types.UniTuple(types.int64, 4), fields)


@instruction(types.boolean)
def _decode_into(code: Code, items: Any, index: Any, address: Any, size: Any) -> Any:
    builder, python = code.builder, code.context.get_python_api(code.builder)
    errors = code.context.insert_const_string(builder.module, "surrogatepass")
    data = builder.inttoptr(address, _POINTER)
    string = code.call("PyUnicode_DecodeUTF8", python.pyobj, data, size, errors)
    decoded = builder.icmp_unsigned("!=", string, python.pyobj(None))
    with builder.if_else(decoded) as (on_success, on_failure):
        with on_success:
            code.call("PyList_SetItem", INT32, builder.inttoptr(items, python.pyobj), index, string)
        with on_failure:
            python.err_clear()
    return decoded


@python_kernel
def locate_strings(tuple_id: int, str_id: int, pointers: TextPointers) -> int:
    """Fill `pointers` from a tuple. Return the total size, or ~index of an item that is no str."""
    total, last = 0, len(pointers.forms) - 1
    for index in range(len(pointers.forms)):
        item = _tuple_item(tuple_id, index)
        prefetch(bytes_at(_tuple_item(tuple_id, min(index + _AHEAD, last)), 0), _TYPE_OFFSET)
        if load_64_bits(bytes_at(item, _TYPE_OFFSET + 8), _TYPE_OFFSET) != str_id and not _is_str(
            item
        ):
            return ~index
        address, length, width, is_ascii = _look_inside(item)
        pointers.addresses[index] = address
        pointers.sizes[index] = length * width
        pointers.forms[index] = UTF8 if is_ascii else width
        total += length * width
    return total


@kernel
def locate_packed(data: Bytes, offsets: Int64s, pointers: TextPointers) -> None:
    for index in range(len(pointers.forms)):
        pointers.addresses[index] = address_of(data) + offsets[index]
        pointers.sizes[index] = offsets[index + 1] - offsets[index]
        pointers.forms[index] = UTF8


@python_kernel
def decode_packed(data: Bytes, offsets: Int64s, list_id: int) -> int:
    """Fill a list with the packed strings. Return how many were decoded before one failed."""
    for index in range(len(offsets) - 1):
        start = offsets[index]
        if not _decode_into(list_id, index, address_of(data) + start, offsets[index + 1] - start):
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
    return byte & 0xC0 != 0x80


@kernel
def encode_texts(pointers: TextPointers, data: Bytes, offsets: Int64s) -> None:
    """Pack the texts as UTF-8, which takes at most twice their size. Surrogates pass through."""
    end = offsets[0] = 0
    for index in range(len(pointers.forms)):
        text = bytes_at(pointers.addresses[index], pointers.sizes[index])
        width, at = pointers.forms[index] & WIDTH, 0
        if width == UTF8:
            copy(data, end, text, 0, len(text))
            at = len(text)
            end += at
        while at < len(text):
            point, at = read_character(text, at, width)
            more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000)
            data[end] = (0xFF80 >> more if more else 0) | point >> 6 * more
            for place in range(1, more + 1):
                data[end + place] = 0x80 | point >> 6 * (more - place) & 0x3F
            end += more + 1
        offsets[index + 1] = end
