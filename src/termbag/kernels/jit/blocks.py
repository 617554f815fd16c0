"""Text, 64 characters at a time. LLVM turns these vectors into AVX-512, AVX2 or NEON."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from termbag.kernels.jit.buffers import BYTE, INT32, INT64, Memory
from termbag.kernels.jit.decorators import Code, instruction

BLOCK = 64

# Folded text is UTF-8 and these three bytes, which UTF-8 never uses.
SPACE = 0xFF  # between words
PUNCTUATION = 0xFE  # between words, and ends a phrase
SPOILER = 0xFD  # inside a word that the token pattern rejects

_BYTES = ir.VectorType(BYTE, BLOCK)


def _every_lane(shape: Any, value: int) -> Any:
    return ir.Constant(shape, [value] * shape.count)


def _broadcast(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_BYTES(ir.Undefined), value, INT32(0))
    return builder.shuffle_vector(first, first, _every_lane(ir.VectorType(INT32, BLOCK), 0))


def _narrowing(bits: int) -> Any:
    def narrow(code: Code, target: Memory, to: Any, source: Memory, at: Any) -> None:
        """Store a byte for each of 64 wide characters: itself if it is ASCII, else 128."""
        shape = ir.VectorType(ir.IntType(bits), BLOCK)
        wide, ceiling = source.load(at, shape), _every_lane(shape, 128)
        capped = code.builder.select(code.builder.icmp_unsigned("<", wide, ceiling), wide, ceiling)
        target.store(to, code.builder.trunc(capped, _BYTES))

    return instruction(types.none)(narrow)


narrow_16_bits = _narrowing(16)
narrow_32_bits = _narrowing(32)


@instruction()
def fold_block(code: Code, target: Memory, to: Any, source: Memory, at: Any, rules: Memory) -> Any:
    """Fold 64 bytes as ASCII, and return a mask of those that are not.

    A rule is four bytes: (first, span, keep, add). It turns a character from `first` to
    `first + span` into `(character & keep) + add`. A character under no rule becomes SPACE.
    """
    builder = code.builder
    block = source.load(at, _BYTES)
    folded = cgutils.alloca_once_value(builder, _every_lane(_BYTES, SPACE))
    with cgutils.for_range_slice(builder, INT64(0), rules.length, INT64(4)) as (rule, _):
        first, span, keep, add = (
            _broadcast(builder, rules.load(builder.add(rule, INT64(field)), BYTE))
            for field in range(4)
        )
        applies = builder.icmp_unsigned("<=", builder.sub(block, first), span)
        result = builder.add(builder.and_(block, keep), add)
        builder.store(builder.select(applies, result, builder.load(folded)), folded)
    target.store(to, builder.load(folded))
    return builder.bitcast(builder.icmp_signed("<", block, _every_lane(_BYTES, 0)), INT64)


@instruction()
def word_mask(code: Code, folded: Memory, at: Any) -> Any:
    """A bit for each of 64 folded bytes that belongs to a word."""
    ceiling = _every_lane(_BYTES, PUNCTUATION)
    inside = code.builder.icmp_unsigned("<", folded.load(at, _BYTES), ceiling)
    return code.builder.bitcast(inside, INT64)
