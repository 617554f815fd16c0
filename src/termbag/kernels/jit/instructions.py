"""Machine instructions that Python has no operator for. All are portable LLVM IR."""

from typing import Any

from llvmlite import ir

from termbag.base.arrays import Bytes
from termbag.kernels.jit.buffers import BYTE, INT32, INT64, Memory, cgutils
from termbag.kernels.jit.decorators import Code, instruction

# A buffer of strings has this many spare bytes at its end, so that any string loads in wide pieces.
SLACK = 32

_FALSE = ir.IntType(1)(0)


@instruction()
def trailing_zeros(code: Code, bits: Any) -> Any:
    """The index of the lowest set bit, or 64 if there is none."""
    return code.builder.cttz(bits, _FALSE)


@instruction()
def count_ones(code: Code, bits: Any) -> Any:
    """How many bits are set."""
    return code.builder.ctpop(bits)


@instruction()
def shift_right(code: Code, bits: Any, distance: Any) -> Any:
    """Shift zeros in, where `>>` would copy the sign."""
    return code.builder.lshr(bits, distance)


@instruction()
def swap_bytes(code: Code, bits: Any) -> Any:
    """Reverse the order of the eight bytes."""
    return code.builder.bswap(bits)


@instruction()
def choose(code: Code, condition: Any, when_true: Any, when_false: Any) -> Any:
    """An integer `if` with no branch to mispredict."""
    chosen = code.builder.select(condition, when_true, when_false)
    chosen.set_metadata("unpredictable", code.builder.module.add_metadata([]))
    return chosen


@instruction()
def fold_multiply(code: Code, left: Any, right: Any) -> Any:
    """The two halves of the 128-bit product, xored."""
    builder = code.builder
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(left, wide), builder.zext(right, wide))
    return builder.trunc(builder.xor(product, builder.lshr(product, wide(64))), INT64)


@instruction()
def load_16_bits(code: Code, source: Memory, at: Any) -> Any:
    """Two bytes as an unsigned integer, aligned or not."""
    return code.builder.zext(source.load(at, ir.IntType(16)), INT64)


@instruction()
def load_32_bits(code: Code, source: Memory, at: Any) -> Any:
    """Four bytes as an unsigned integer, aligned or not."""
    return code.builder.zext(source.load(at, INT32), INT64)


@instruction()
def load_64_bits(code: Code, source: Memory, at: Any) -> Any:
    """Eight bytes as a signed integer, aligned or not."""
    return source.load(at, INT64)


@instruction(tuple[int, int])
def load_padded(code: Code, source: Memory, at: Any, size: Any) -> Any:
    """Up to 16 bytes as two integers, with 0xFF in every byte from `size` on."""
    builder = code.builder
    masks = code.context.insert_const_bytes(builder.module, bytes(16) + b"\xff" * 16)
    mask = builder.bitcast(builder.gep(masks, [builder.sub(INT64(16), size)]), INT64.as_pointer())
    halves = [
        builder.or_(
            source.load(builder.add(at, INT64(8 * half)), INT64),
            builder.load(builder.gep(mask, [INT64(half)]), align=1),
        )
        for half in range(2)
    ]
    return cgutils.pack_array(builder, halves)


def _copying(size: int) -> Any:
    def copy_bytes(code: Code, target: Memory, to: Any, source: Memory, at: Any) -> None:
        """Copy a fixed number of bytes. `to` and `at` count elements."""
        target.store(to, source.load(at, ir.VectorType(BYTE, size)))

    return instruction(None)(copy_bytes)


copy_16_bytes, copy_32_bytes, copy_64_bytes = map(_copying, (16, 32, 64))


@instruction(None)
def copy(code: Code, target: Memory, to: Any, source: Memory, at: Any, count: Any) -> None:
    """Copy exactly `count` elements. The ranges may overlap."""
    size = INT64(code.context.get_abi_sizeof(source.element))
    addresses = target.address(to, count), source.address(at, count)
    cgutils.raw_memmove(code.builder, *addresses, count, size)


@instruction(None)
def prefetch(code: Code, source: Memory, at: Any) -> None:
    """Start loading an element. A prefetch never faults, so `at` may be out of bounds."""
    address = code.builder.bitcast(code.builder.gep(source.pointer, [at]), BYTE.as_pointer())
    code.call("llvm.prefetch.p0", ir.VoidType(), address, INT32(0), INT32(3), INT32(1))


@instruction(Bytes)
def bytes_at(code: Code, address: Any, size: Any) -> Any:
    """View memory that the caller keeps alive."""
    pointer = code.builder.inttoptr(address, BYTE.as_pointer())
    return cgutils.pack_struct(code.builder, [pointer, size])


@instruction()
def address_of(code: Code, source: Memory) -> Any:
    """The address of the first element."""
    return code.builder.ptrtoint(source.pointer, INT64)
