"""A sparse row times a dense table, with a vector lane for each of the table's 64 columns."""

from typing import Any

from llvmlite import ir

from termbag.kernels.jit.blocks import broadcast
from termbag.kernels.jit.buffers import INT32, INT64, Memory, cgutils
from termbag.kernels.jit.decorators import Code, instruction

LANES = 64

_SHORTS = ir.VectorType(ir.IntType(16), LANES)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


def _add_fixed_point(code: Code, sums: Any, fractions: Any, factor: Any) -> Any:
    builder = code.builder
    wide = ir.VectorType(INT32, LANES)
    factors = broadcast(builder, factor, _SHORTS)
    products = builder.mul(builder.zext(fractions, wide), builder.zext(factors, wide))
    high_halves = builder.lshr(products, wide([16] * LANES))
    return builder.add(sums, builder.trunc(high_halves, _SHORTS))


def _add_floating_point(code: Code, sums: Any, fractions: Any, factor: Any) -> Any:
    factors = broadcast(code.builder, code.builder.uitofp(factor, _FLOATS.element), _FLOATS)
    return code.call(f"llvm.fmuladd.v{LANES}f32", _FLOATS, fractions, factors, sums)


@instruction(None)
def sum_rows(
    code: Code, sums: Memory, begun: Memory, table: Memory, starts: Memory, factors: Memory,
    first: Any, stop: Any,
) -> None:  # fmt: skip
    """Sum `begun`, which is then zeroed, and `factors[i]` times the table's row at `starts[i]`.

    Factors and sums are 16-bit integers. The table holds fractions: float32, or 16-bit integers
    that count 65,536ths. With floats each sum is rounded down, and with integers each product is.
    """
    builder = code.builder
    is_fixed_point = table.element == _SHORTS.element
    shape = _SHORTS if is_fixed_point else _FLOATS
    add = _add_fixed_point if is_fixed_point else _add_floating_point
    running = cgutils.alloca_once_value(builder, begun.load(INT64(0), shape))
    begun.store(INT64(0), shape(None))
    with cgutils.for_range_slice(builder, first, stop, INT64(1)) as (at, _):
        row = table.load(builder.zext(starts.load(at, INT32), INT64), shape)
        factor = factors.load(at, _SHORTS.element)
        builder.store(add(code, builder.load(running), row, factor), running)
    total = builder.load(running)
    sums.store(INT64(0), total if is_fixed_point else builder.fptoui(total, _SHORTS))


@instruction()
def reaching_mask(code: Code, sums: Memory, least: Memory) -> Any:
    """A bit for each lane whose sum is its `least` or more."""
    left, right = (each.load(INT64(0), _SHORTS) for each in (sums, least))
    return code.builder.bitcast(code.builder.icmp_unsigned(">=", left, right), INT64)
