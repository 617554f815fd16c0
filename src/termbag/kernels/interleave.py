"""Merging two lists of terms that are each in order already.

One pass notes which list each term of the sum comes from, and a second writes the sum. Which list
comes next is a coin toss, so neither pass branches on it.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int32s, Int64s
from termbag.kernels.jit.decorators import helper, inline, kernel
from termbag.kernels.jit.instructions import address_of, bytes_at, choose, load_padded, swap_bytes
from termbag.kernels.merge import ONE_IN_EACH_BYTE, SIGN_BIT, Pool, Stretch, Terms, copy_within

_LEFT = 1
_RIGHT = 2
_HEAD = 16  # bytes that are compared at once


class Side(NamedTuple):
    """One of the two lists, and the number that each of its terms gets in the sum."""

    data: Bytes
    offsets: Int64s
    counts: Int64s
    document_frequencies: Int64s
    numbers: Int32s


@inline
def _comparable(eight_bytes: int) -> int:
    # Adding one turns the first byte of padding into zero, so a term sorts before its extensions.
    return int(swap_bytes(eight_bytes + ONE_IN_EACH_BYTE) ^ SIGN_BIT)


@inline
def _span(offsets: Int64s, index: int) -> tuple[int, int]:
    return offsets[index], offsets[index + 1] - offsets[index]


@inline
def _compare_heads(left: Bytes, left_size: int, right: Bytes, right_size: int) -> tuple[bool, bool]:
    """Whether the left text's first bytes come before the right's, and whether after."""
    left_first, left_second = load_padded(left, 0, min(left_size, _HEAD))
    right_first, right_second = load_padded(right, 0, min(right_size, _HEAD))
    is_tied = left_first == right_first
    left_key = _comparable(choose(is_tied, left_second, left_first))
    right_key = _comparable(choose(is_tied, right_second, right_first))
    return left_key < right_key, left_key > right_key


@inline
def _compare(left: Pool, left_index: int, right: Pool, right_index: int) -> tuple[bool, bool]:
    """Whether the left term comes before the right one, and whether after."""
    left_start, left_size = _span(left.offsets, left_index)
    right_start, right_size = _span(right.offsets, right_index)
    while True:
        before, after = _compare_heads(
            left.data[left_start:], left_size, right.data[right_start:], right_size
        )
        if before + after + (left_size < _HEAD):
            return before, after
        left_start += _HEAD
        right_start += _HEAD
        left_size -= _HEAD
        right_size -= _HEAD


@kernel
def is_ascending(terms: Pool) -> bool:
    """Whether each term comes before the next."""
    for index in range(len(terms.offsets) - 2):
        if not _compare(terms, index, terms, index + 1)[0]:
            return False
    return True


@kernel
def plan_steps(left: Pool, right: Pool, steps: Bytes) -> tuple[int, int]:
    """Note which lists have each term, until one runs out. Count distinct terms and their bytes."""
    left_count = len(left.offsets) - 1
    right_count = len(right.offsets) - 1
    at_left = at_right = step = size = 0
    while at_left < left_count and at_right < right_count:
        before, after = _compare(left, at_left, right, at_right)
        steps[step] = (1 - after) * _LEFT | (1 - before) * _RIGHT
        step += 1
        size += choose(after, _span(right.offsets, at_right)[1], _span(left.offsets, at_left)[1])
        at_left += 1 - after
        at_right += 1 - before
    size += left.offsets[left_count] - left.offsets[at_left]
    size += right.offsets[right_count] - right.offsets[at_right]
    return step + left_count - at_left + right_count - at_right, size


@inline
def _either(is_left: bool, left: Bytes, right: Bytes) -> Bytes:
    address = choose(is_left, address_of(left), address_of(right))
    chosen: Bytes = bytes_at(address, choose(is_left, len(left), len(right)))
    return chosen


@helper
def _write_rest(side: Side, first: int, merged: Terms, stretch: Stretch) -> None:
    number, end, _ = stretch
    for index in range(first, len(side.numbers)):
        start, size = _span(side.offsets, index)
        copy_within(stretch, merged.data, end, side.data, start, size)
        end += size
        merged.offsets[number + 1] = end
        merged.counts[number] = side.counts[index]
        merged.document_frequencies[number] = side.document_frequencies[index]
        side.numbers[index] = number
        number += 1


@kernel
def follow_steps(left: Side, right: Side, steps: Bytes, merged: Terms, stretch: Stretch) -> None:
    """Write the sum that `plan_steps` found."""
    number, end, limit = stretch
    at_left = at_right = 0
    while at_left < len(left.numbers) and at_right < len(right.numbers):
        in_left = steps[number - stretch.first] & _LEFT
        in_right = steps[number - stretch.first] // _RIGHT
        left_start, left_size = _span(left.offsets, at_left)
        right_start, right_size = _span(right.offsets, at_right)
        size = choose(in_left > 0, left_size, right_size)
        source = _either(in_left > 0, left.data[left_start:], right.data[right_start:])
        copy_within(stretch, merged.data, end, source, 0, size)
        end += size
        merged.offsets[number + 1] = end
        merged.counts[number] = in_left * left.counts[at_left] + in_right * right.counts[at_right]
        merged.document_frequencies[number] = (
            in_left * left.document_frequencies[at_left]
            + in_right * right.document_frequencies[at_right]
        )
        # A term that is not taken yet is numbered again when it is.
        left.numbers[at_left] = right.numbers[at_right] = number
        number += 1
        at_left += in_left
        at_right += in_right
    _write_rest(left, at_left, merged, Stretch(number, end, limit))
    _write_rest(right, at_right, merged, Stretch(number, end, limit))
