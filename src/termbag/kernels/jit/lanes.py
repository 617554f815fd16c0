"""A sparse row times several weight vectors at once, one in each lane of a vector register.

The weights are float32, with all the lanes of one term side by side. Sums are added in one fixed
order, so every processor gives the same bits.
"""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir

from termbag.kernels.jit.buffers import INT32, INT64, Memory, cgutils
from termbag.kernels.jit.decorators import Code, instruction

LANE_COUNTS = (1, 4, 8, 16)  # the most fill one cache line

_FLOAT = ir.FloatType()
_PARTIAL_SUMS = 4  # an addition takes several cycles, so this many are kept under way


def _for_each_shape(builder: Any, lanes: Any) -> Iterator[Any]:
    """Emit the caller's code once for each count of lanes, under a test for that count."""
    for count in LANE_COUNTS:
        with builder.if_then(builder.icmp_signed("==", lanes, INT64(count))):
            yield ir.VectorType(_FLOAT, count)


def _cell(builder: Any, indices: Memory, values: Memory, at: Any, shape: Any) -> tuple[Any, Any]:
    """Where the weights of a cell's term start, and the cell's value in every lane."""
    term = builder.zext(indices.load(at, INT32), INT64)
    first_lane = builder.insert_element(shape(None), values.load(at, _FLOAT), INT32(0))
    value = builder.shuffle_vector(first_lane, first_lane, ir.VectorType(INT32, shape.count)(None))
    return builder.mul(term, INT64(shape.count)), value


@instruction(None)
def add_products(
    code: Code, indices: Memory, values: Memory, cells: Any, weights: Memory, lanes: Any,
    totals: Memory,
) -> None:  # fmt: skip
    """Add the row's dot product with each lane of `weights` to that lane of `totals`."""
    builder = code.builder

    def add_cell(at: Any, total: Any, shape: Any) -> None:
        start, value = _cell(builder, indices, values, at, shape)
        product = builder.fmul(value, weights.load(start, shape))
        builder.store(builder.fadd(builder.load(total), product), total)

    step = INT64(_PARTIAL_SUMS)
    in_whole_steps = builder.sub(cells, builder.urem(cells, step))
    for shape in _for_each_shape(builder, lanes):
        sums = [cgutils.alloca_once_value(builder, shape(None)) for _ in range(_PARTIAL_SUMS)]
        with cgutils.for_range_slice(builder, INT64(0), in_whole_steps, step) as (at, _):
            for offset, total in enumerate(sums):
                add_cell(builder.add(at, INT64(offset)), total, shape)
        with cgutils.for_range_slice(builder, in_whole_steps, cells, INT64(1)) as (at, _):
            add_cell(at, sums[0], shape)
        result = totals.load(INT64(0), shape)
        for total in sums:
            result = builder.fadd(result, builder.load(total))
        totals.store(INT64(0), result)


@instruction(None)
def add_multiples(
    code: Code, indices: Memory, values: Memory, cells: Any, weights: Memory, lanes: Any,
    factors: Memory,
) -> None:  # fmt: skip
    """Add the row to each lane of `weights`, times that lane of `factors`."""
    builder = code.builder
    for shape in _for_each_shape(builder, lanes):
        factor = factors.load(INT64(0), shape)
        with cgutils.for_range(builder, cells) as loop:
            start, value = _cell(builder, indices, values, loop.index, shape)
            change = builder.fmul(value, factor)
            weights.store(start, builder.fadd(weights.load(start, shape), change))
