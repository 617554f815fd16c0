"""The steps of a bitonic sorting network, on 64-byte vectors of unsigned integers."""

from typing import Any

from llvmlite import ir

from termbag.kernels.jit.buffers import INT32, INT64, Memory
from termbag.kernels.jit.decorators import Code, instruction

_VECTOR_BITS = 512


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
    chosen = [lane if lane < lane ^ distance else lane + len(lanes) for lane in lanes]
    return _shuffle(builder, *_order(builder, vector, partners), chosen)


def _halving(builder: Any, vector: Any, distance: int) -> Any:
    while distance:
        vector = _compare_lanes(builder, vector, distance)
        distance //= 2
    return vector


@instruction()
def lane_count(code: Code, values: Memory) -> Any:
    """How many of these values a vector holds."""
    return INT64(_shape(values).count)


@instruction(None)
def sort_vector(code: Code, values: Memory, at: Any, count: Any) -> None:
    """Sort one vector, with the greatest value in each lane from `count` on."""
    builder = code.builder
    shape = _shape(values)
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


@instruction(None)
def finish_vector(code: Code, values: Memory, at: Any) -> None:
    """Sort one vector whose lanes are already bitonic."""
    shape = _shape(values)
    values.store(at, _halving(code.builder, values.load(at, shape), shape.count // 2))


def _exchanging(mirrored: bool) -> Any:
    def exchange(code: Code, values: Memory, low: Any, high: Any) -> None:
        """Move the lesser of each pair of lanes to `low`, and the greater to `high`."""
        builder = code.builder
        shape = _shape(values)
        lanes = sorted(range(shape.count), reverse=mirrored)
        upper = values.load(high, shape)
        least, most = _order(
            builder, values.load(low, shape), _shuffle(builder, upper, upper, lanes)
        )
        values.store(low, least)
        values.store(high, _shuffle(builder, most, most, lanes))

    return instruction(None)(exchange)


exchange_vectors = _exchanging(mirrored=False)
exchange_mirrored = _exchanging(mirrored=True)  # pairs the first lane with the last
