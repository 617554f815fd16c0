"""The dot products of one sparse row with a tile of others, in 16-bit levels."""

from typing import Any

from llvmlite import ir

from termbag.kernels.jit.buffers import INT64, Memory, cgutils
from termbag.kernels.jit.decorators import Code, instruction

TILE = 64  # lanes, each with a bit in an integer
LEVEL_BITS = 16

_LEVELS = ir.VectorType(ir.IntType(LEVEL_BITS), TILE)
_PRODUCTS = ir.VectorType(ir.IntType(2 * LEVEL_BITS), TILE)


def _in_every_lane(builder: Any, level: Any) -> Any:
    first = builder.insert_element(_LEVELS(None), level, INT64(0))
    return builder.shuffle_vector(first, first, _PRODUCTS(None))


@instruction()
def lanes_reaching(
    code: Code, tile: Memory, terms: Memory, levels: Memory, start: Any, end: Any, least: Any
) -> Any:
    """A bit for each lane whose dot product with the cells from `start` to `end` reaches `least`.

    The tile has TILE levels for each of its slots, whose number is a power of two. A term's low
    bits are its slot. Each product loses its low LEVEL_BITS, and a sum stops at the top level.
    """
    builder = code.builder
    last_slot = builder.sub(builder.udiv(tile.length, INT64(TILE)), INT64(1))
    sums = cgutils.alloca_once_value(builder, _LEVELS(None))
    with cgutils.for_range(builder, end, start) as loop:
        term = builder.zext(terms.load(loop.index, terms.element), INT64)
        theirs = tile.load(builder.mul(builder.and_(term, last_slot), INT64(TILE)), _LEVELS)
        ours = _in_every_lane(builder, levels.load(loop.index, levels.element))
        products = builder.mul(builder.zext(ours, _PRODUCTS), builder.zext(theirs, _PRODUCTS))
        high = builder.trunc(builder.lshr(products, _PRODUCTS([LEVEL_BITS] * TILE)), _LEVELS)
        add = f"llvm.uadd.sat.v{TILE}i{LEVEL_BITS}"
        builder.store(code.call(add, _LEVELS, builder.load(sums), high), sums)
    needed = _in_every_lane(builder, builder.trunc(least, _LEVELS.element))
    return builder.bitcast(builder.icmp_unsigned(">=", builder.load(sums), needed), INT64)
