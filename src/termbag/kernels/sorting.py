"""Sorting unsigned integers: a bitonic network on 64-byte vectors, or by radix when there are many.

The network has no branch that depends on the data, which is what makes short rows fast. It is the
variant in which every comparison points the same way, so absent vectors act as infinity.
"""

from termbag.base.arrays import Numbers
from termbag.kernels.jit.decorators import helper, inline
from termbag.kernels.jit.instructions import shift_right
from termbag.kernels.jit.sorting_network import (
    exchange_mirrored,
    exchange_vectors,
    finish_vector,
    lane_count,
    sort_vector,
)

_NETWORK_LIMIT = 1 << 10
_MOST_DIGIT_BITS = 11


def sorting_room(count: int) -> int:
    """The length of a buffer in which `count` values can be sorted."""
    return count + 16 if count <= _NETWORK_LIMIT else 2 * count + (2 << _MOST_DIGIT_BITS)


@inline
def _scatter(
    source: Numbers, count: int, shift: int, mask: int, starts: Numbers, target: Numbers
) -> None:
    for index in range(count):
        value = source[index]
        digit = shift_right(value, shift) & mask
        position = starts[digit]
        target[position] = value
        starts[digit] = position + 1


@helper
def _sort_by_two_digits(values: Numbers, count: int, shift: int, digit_bits: int) -> None:
    """Two passes, so that the values end where they started."""
    mask = (1 << digit_bits) - 1
    high_shift = min(shift + digit_bits, 63)
    low_starts = values[2 * count :]
    high_starts = low_starts[mask + 1 :]
    for digit in range(2 * (mask + 1)):
        low_starts[digit] = 0
    for index in range(count):
        value = values[index]
        low_starts[shift_right(value, shift) & mask] += 1
        high_starts[shift_right(value, high_shift) & mask] += 1
    low_total = high_total = 0
    for digit in range(mask + 1):
        low_starts[digit], low_total = low_total, low_total + low_starts[digit]
        high_starts[digit], high_total = high_total, high_total + high_starts[digit]
    _scatter(values, count, shift, mask, low_starts, values[count:])
    _scatter(values[count:], count, high_shift, mask, high_starts, values)


@helper
def _sort_by_radix(values: Numbers, count: int, shift: int) -> None:
    varying = 0  # the bits in which any two values differ
    for index in range(count):
        varying |= values[index] ^ values[0]
    varying = shift_right(varying, shift)
    while varying:
        digit_bits = 1
        while digit_bits < _MOST_DIGIT_BITS and shift_right(varying, 2 * digit_bits):
            digit_bits += 1
        _sort_by_two_digits(values, count, shift, digit_bits)
        varying = shift_right(varying, 2 * digit_bits)
        shift += 2 * digit_bits


@inline
def sort(values: Numbers, count: int) -> None:
    """Sort the first `count` values of a buffer that has `sorting_room(count)`."""
    sort_by_high_bits(values, count, 0)


@inline
def sort_by_high_bits(values: Numbers, count: int, low_bits: int) -> None:
    """The same, but values that differ only in their `low_bits` may end in any order."""
    if count > _NETWORK_LIMIT:
        _sort_by_radix(values, count, low_bits)
        return
    lanes = lane_count(values)
    for at in range(0, count, lanes):
        sort_vector(values, at, count - at)
    run = lanes
    while run < count:
        at = run
        while at < count:  # every vector that has the bit `run` in its position
            exchange_mirrored(values, at ^ (2 * run - lanes), at)
            at = (at + lanes) | run
        distance = run >> 1
        while distance >= lanes:
            at = distance
            while at < count:
                exchange_vectors(values, at ^ distance, at)
                at = (at + lanes) | distance
            distance >>= 1
        for at in range(0, count, lanes):
            finish_vector(values, at)
        run *= 2
