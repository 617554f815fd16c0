"""Finding the elements of a block that lie in a range."""

from typing import Any

from llvmlite import ir

from termbag.kernels.jit.blocks import BLOCK, broadcast
from termbag.kernels.jit.buffers import BYTE, INT64, Memory
from termbag.kernels.jit.decorators import Code, instruction


@instruction()
def range_mask(code: Code, source: Memory, at: Any, start: Any, stop: Any) -> Any:
    """A bit for each of 64 bytes that is in `range(start, stop)`, which is shorter than 256."""
    builder = code.builder
    first = broadcast(builder, builder.trunc(start, BYTE))
    count = broadcast(builder, builder.trunc(builder.sub(stop, start), BYTE))
    distances = builder.sub(source.load(at, ir.VectorType(BYTE, BLOCK)), first)
    return builder.bitcast(builder.icmp_unsigned("<", distances, count), INT64)


@instruction()
def at_least_mask(code: Code, source: Memory, at: Any, least: Any) -> Any:
    """A bit for each of 64 unsigned integers that is `least` or more."""
    builder = code.builder
    shape = ir.VectorType(source.element, BLOCK)
    bounds = broadcast(builder, builder.trunc(least, source.element), shape)
    return builder.bitcast(builder.icmp_unsigned(">=", source.load(at, shape), bounds), INT64)
