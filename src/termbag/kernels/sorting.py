"""Sorting unsigned integers: a bitonic network on 64-byte vectors, or by radix when there are many.

The network has no branch that depends on the data, which is what makes short rows fast. It is the
variant in which every comparison points the same way, so absent vectors act as infinity.
"""

from termbag.base.arrays import Numbers
from termbag.kernels.jit.decorators import helper, inline
from termbag.kernels.jit.instructions import copy, shift_right
from termbag.kernels.jit.sorting_network import (
    exchange_mirrored,
    exchange_vectors,
    finish_vector,
    lane_count,
    sort_vector,
)

_NETWORK_LIMIT = 1 << 13
_DIGIT_BITS = 11
_DIGITS = 1 << _DIGIT_BITS


def sorting_room(count: int) -> int:
    """The length of a buffer in which `count` values can be sorted."""
    return count + 16 if count <= _NETWORK_LIMIT else 2 * count + _DIGITS


@helper
def _sort_by_radix(values: Numbers, count: int) -> None:
    source = values
    target = values[count:]
    starts = values[2 * count :]
    varying = 0  # the bits in which any two values differ
    for index in range(count):
        varying |= values[index] ^ values[0]
    shift = passes = 0
    while varying:
        if varying & (_DIGITS - 1):
            for digit in range(_DIGITS):
                starts[digit] = 0
            for index in range(count):
                starts[shift_right(source[index], shift) & (_DIGITS - 1)] += 1
            total = 0
            for digit in range(_DIGITS):
                starts[digit], total = total, total + starts[digit]
            for index in range(count):
                digit = shift_right(source[index], shift) & (_DIGITS - 1)
                target[starts[digit]] = source[index]
                starts[digit] += 1
            source, target = target, source
            passes += 1
        varying = shift_right(varying, _DIGIT_BITS)
        shift += _DIGIT_BITS
    if passes & 1:
        copy(values, 0, source, 0, count)


@inline
def sort(values: Numbers, count: int) -> None:
    """Sort the first `count` values of a buffer that has `sorting_room(count)`."""
    if count > _NETWORK_LIMIT:
        _sort_by_radix(values, count)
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
