"""Sorting unsigned integers: a bitonic network on 64-byte vectors, or by radix when there are many.

The network has no branch that depends on the data, which is what makes short rows fast. It is the
variant in which every comparison points the same way, so absent vectors act as infinity.
"""

from typing import Any

from llvmlite import ir
from numba import types

from termbag.base.arrays import Numbers
from termbag.kernels.jit.buffers import INT32, INT64, Memory
from termbag.kernels.jit.decorators import Code, helper, inline, instruction
from termbag.kernels.jit.instructions import copy, shift_right

_VECTOR_BITS = 512
_NETWORK_LIMIT = 1 << 13
_DIGIT_BITS = 11
_DIGITS = 1 << _DIGIT_BITS


def sorting_room(count: int) -> int:
    """The length of a buffer in which `count` values can be sorted."""
    return count + 16 if count <= _NETWORK_LIMIT else 2 * count + _DIGITS


def _shape(values: Memory) -> Any:
    return ir.VectorType(values.element, _VECTOR_BITS // values.element.width)


def _shuffle(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(INT32, len(lanes))(lanes))


def _order(builder: Any, left: Any, right: Any) -> tuple[Any, Any]:
    less = builder.icmp_unsigned("<", left, right)
    return builder.select(less, left, right), builder.select(less, right, left)


def _compare_lanes(builder: Any, vector: Any, distance: int) -> Any:
    """Put each lane in order with the lane whose index differs by xor `distance`."""
    lanes = range(vector.type.count)
    partners = _shuffle(builder, vector, vector, [lane ^ distance for lane in lanes])
    picks = [lane if lane < lane ^ distance else lane + len(lanes) for lane in lanes]
    return _shuffle(builder, *_order(builder, vector, partners), picks)


def _halving(builder: Any, vector: Any, distance: int) -> Any:
    while distance:
        vector = _compare_lanes(builder, vector, distance)
        distance //= 2
    return vector


@instruction()
def _lanes(code: Code, values: Memory) -> Any:
    return INT64(_shape(values).count)


@instruction(types.none)
def _sort_vector(code: Code, values: Memory, at: Any, count: Any) -> None:
    """Sort one vector, with the greatest value in each lane from `count` on."""
    builder, shape = code.builder, _shape(values)
    lanes = list(range(shape.count))
    limit = builder.insert_element(shape(None), builder.trunc(count, values.element), INT32(0))
    inside = builder.icmp_unsigned(
        "<", shape(lanes), _shuffle(builder, limit, limit, [0] * len(lanes))
    )
    vector = builder.select(inside, values.load(at, shape), shape([-1] * len(lanes)))
    run = 2
    while run <= len(lanes):
        vector = _halving(builder, _compare_lanes(builder, vector, run - 1), run // 4)
        run *= 2
    values.store(at, vector)


@instruction(types.none)
def _finish_vector(code: Code, values: Memory, at: Any) -> None:
    shape = _shape(values)
    values.store(at, _halving(code.builder, values.load(at, shape), shape.count // 2))


def _exchanging(mirrored: bool) -> Any:
    def exchange(code: Code, values: Memory, low: Any, high: Any) -> None:
        """Move the lesser of each pair of lanes to `low`, and the greater to `high`."""
        builder, shape = code.builder, _shape(values)
        lanes = sorted(range(shape.count), reverse=mirrored)
        upper = values.load(high, shape)
        least, most = _order(
            builder, values.load(low, shape), _shuffle(builder, upper, upper, lanes)
        )
        values.store(low, least)
        values.store(high, _shuffle(builder, most, most, lanes))

    return instruction(types.none)(exchange)


_exchange = _exchanging(mirrored=False)
_exchange_mirrored = _exchanging(mirrored=True)


@helper
def _sort_by_radix(values: Numbers, count: int) -> None:
    source, target, starts = values, values[count:], values[2 * count :]
    varying = 0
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
            source, target, passes = target, source, passes + 1
        varying, shift = shift_right(varying, _DIGIT_BITS), shift + _DIGIT_BITS
    if passes & 1:
        copy(values, 0, source, 0, count)


@inline
def sort(values: Numbers, count: int) -> None:
    """Sort the first `count` values of a buffer that has `sorting_room(count)`."""
    if count > _NETWORK_LIMIT:
        _sort_by_radix(values, count)
        return
    lanes = _lanes(values)
    for at in range(0, count, lanes):
        _sort_vector(values, at, count - at)
    run = lanes
    while run < count:
        at = run
        while at < count:  # every vector that has the bit `run` in its position
            _exchange_mirrored(values, at ^ (2 * run - lanes), at)
            at = (at + lanes) | run
        distance = run >> 1
        while distance >= lanes:
            at = distance
            while at < count:
                _exchange(values, at ^ distance, at)
                at = (at + lanes) | distance
            distance >>= 1
        for at in range(0, count, lanes):
            _finish_vector(values, at)
        run *= 2
