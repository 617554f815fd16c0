"""Packing Python's lists of tokens as UTF-8.

Each list is copied the moment that its iterator gives it, with the GIL held, so nothing that
happens to the list afterwards matters.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.jit.cpython import (
    TYPE_OFFSET,
    append_to_list,
    is_str,
    list_items,
    next_list,
    release,
    string_layout,
)
from termbag.kernels.jit.decorators import inline, python_kernel
from termbag.kernels.jit.instructions import SLACK, bytes_at, copy, load_64_bits, prefetch
from termbag.kernels.texts import encode_text

WIDEST_CHARACTER = 4  # bytes of UTF-8

_REFUSED = -1
_POINTER_SIZE = 8
_AHEAD = 16  # how many tokens early memory is asked for


class PackedLists(NamedTuple):
    """List i has tokens `lists[i]` to `lists[i + 1]`, and `offsets` cuts those out of `data`."""

    data: Bytes
    offsets: Int64s
    lists: Int64s


@inline
def _copy_ascii(address: int, size: int, data: Bytes, end: int) -> None:
    """Copy 8 bytes at a time. A str's characters are aligned and end in a zero, so it has them."""
    last = size & ~7
    text = bytes_at(address, last + 8)
    copy(data, end, text, 0, 8)
    copy(data, end + last, text, last, 8)
    if last > 8:
        copy(data, end, text, 0, last)


@inline
def _pack_list(items: Bytes, str_id: int, packed: PackedLists, first: int) -> int:
    """Add a list's tokens after the `first` that are there. Return how many, or _REFUSED."""
    count = len(items) >> 3
    if first + count >= len(packed.offsets):
        return _REFUSED
    end = packed.offsets[first]
    for index in range(count):
        coming = load_64_bits(items, _POINTER_SIZE * min(index + _AHEAD, count - 1))
        prefetch(bytes_at(coming, 0), TYPE_OFFSET)
        item = load_64_bits(items, _POINTER_SIZE * index)
        type_id = load_64_bits(bytes_at(item, TYPE_OFFSET + 8), TYPE_OFFSET)
        if type_id != str_id and not is_str(item):
            return _REFUSED
        address, length, width, is_ascii = string_layout(item)
        if end + WIDEST_CHARACTER * length + SLACK > len(packed.data):
            return _REFUSED
        if is_ascii:
            _copy_ascii(address, length, packed.data, end)
            end += length
        else:
            end = encode_text(bytes_at(address, length * width), width, packed.data, end)
        packed.offsets[first + index + 1] = end
    return count


@python_kernel
def pack_lists(
    iterator_id: int, str_id: int, packed: PackedLists, done: int, limit: int, refused_id: int
) -> tuple[int, bool]:
    """Add an iterator's lists to the `done` that are packed, up to about `limit` tokens and lists.

    Return how many are packed, and whether the iterator has ended. A list that does not fit, or
    holds something other than a str, is appended to the list `refused_id`, and ends the call.
    What the iterator raises is raised.
    """
    while packed.lists[done] + done < limit:
        tokens = next_list(iterator_id)
        if not tokens:
            return done, True
        count = _REFUSED
        if done + 1 < len(packed.lists):
            address, length = list_items(tokens)
            items = bytes_at(address, _POINTER_SIZE * length)
            count = _pack_list(items, str_id, packed, packed.lists[done])
        if count == _REFUSED:
            append_to_list(refused_id, tokens)
            release(tokens)
            return done, False
        release(tokens)
        packed.lists[done + 1] = packed.lists[done] + count
        done += 1
    return done, False
