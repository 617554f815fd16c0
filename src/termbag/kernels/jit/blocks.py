"""Text, 64 characters at a time. LLVM turns these vectors into AVX-512, AVX2 or NEON."""

import functools
from typing import Any

from llvmlite import ir

from termbag.kernels.jit.buffers import BYTE, INT32, INT64, Memory, cgutils
from termbag.kernels.jit.decorators import Code, instruction

BLOCK = 64
RUN = 8  # characters that are looked up in a table together
STRIDE = BLOCK - 8  # for a walk that must see where the last character of each step ends

# Folded text is UTF-8 and these three bytes, which UTF-8 never uses.
SPACE = 0xFF  # between words
PUNCTUATION = 0xFE  # between words, and ends a phrase
SPOILER = 0xFD  # inside a word that the token pattern rejects

_BYTES = ir.VectorType(BYTE, BLOCK)
_BIT_POSITIONS = b"".join(
    bytes(bit for bit in range(8) if byte >> bit & 1).ljust(8) for byte in range(256)
)


def _every_lane(shape: Any, value: int) -> Any:
    return ir.Constant(shape, [value] * shape.count)


def broadcast(builder: Any, value: Any, shape: Any = _BYTES) -> Any:
    first = builder.insert_element(shape(ir.Undefined), value, INT32(0))
    return builder.shuffle_vector(first, first, _every_lane(ir.VectorType(INT32, shape.count), 0))


def _narrowing(bits: int) -> Any:
    def narrow(code: Code, target: Memory, to: Any, source: Memory, at: Any) -> None:
        """Store a byte for each of 64 wide characters: itself if it is ASCII, else 128."""
        shape = ir.VectorType(ir.IntType(bits), BLOCK)
        wide = source.load(at, shape)
        ceiling = _every_lane(shape, 128)
        capped = code.builder.select(code.builder.icmp_unsigned("<", wide, ceiling), wide, ceiling)
        target.store(to, code.builder.trunc(capped, _BYTES))

    return instruction(None)(narrow)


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
            broadcast(builder, rules.load(builder.add(rule, INT64(field)), BYTE))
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


@instruction()
def continuation_mask(code: Code, folded: Memory, at: Any) -> Any:
    """A bit for each of 64 bytes that continues a character of UTF-8: 0x80 to 0xBF."""
    continues = code.builder.icmp_signed("<", folded.load(at, _BYTES), _every_lane(_BYTES, 0xC0))
    return code.builder.bitcast(continues, INT64)


@instruction()
def store_positions(code: Code, target: Memory, to: Any, bits: Any, base: Any) -> Any:
    """Store `base` plus the position of each set bit below STRIDE, and return where they stop.

    Up to 8 numbers past that are overwritten.
    """
    builder = code.builder
    shape = ir.VectorType(INT32, 8)
    table = code.context.insert_const_bytes(builder.module, _BIT_POSITIONS, "bit_positions")
    rows = builder.bitcast(table, ir.VectorType(BYTE, 8).as_pointer())
    bases = broadcast(builder, builder.trunc(base, INT32), shape)
    firsts = range(0, STRIDE, 8)
    eights = [builder.and_(builder.lshr(bits, INT64(first)), INT64(0xFF)) for first in firsts]
    found = [builder.load(builder.gep(rows, [byte]), align=1) for byte in eights]
    for first, byte, row in zip(firsts, eights, found, strict=True):
        positions = builder.zext(row, shape)
        target.store(to, builder.add(positions, builder.add(bases, _every_lane(shape, first))))
        to = builder.add(to, builder.ctpop(byte))
    return to


@instruction(tuple[int, int, int])
def copy_entries(
    code: Code, target: Memory, to: Any, text: Memory, at: Any, entries: Memory, size_bits: Any
) -> Any:
    """Append the fold table's entries for RUN 16-bit characters, each cut to its size.

    Return where they stop, the facts that any of them has, and the facts that all have.
    """
    builder = code.builder
    entry = ir.VectorType(INT32, 4)
    facts = []
    folded = []
    for index in range(RUN):  # every load comes first, or it would wait for the stores' addresses
        point = text.load(builder.add(at, INT64(2 * index)), ir.IntType(16))
        start = builder.mul(builder.zext(point, INT64), INT64(entry.count))
        last = builder.add(start, INT64(entry.count - 1))
        facts.append(builder.zext(entries.load(last, INT32), INT64))
        folded.append(entries.load(start, entry))
    for each, its_facts in zip(folded, facts, strict=True):
        target.store(to, each)
        to = builder.add(to, builder.and_(its_facts, size_bits))
    results = to, functools.reduce(builder.or_, facts), functools.reduce(builder.and_, facts)
    return cgutils.pack_array(builder, results)
