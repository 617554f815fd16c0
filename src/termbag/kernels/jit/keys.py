"""The hash table's keys of 16 bytes, each in one vector register."""

from typing import Any

from llvmlite import ir

from termbag.kernels.jit.buffers import BYTE, INT64, Memory
from termbag.kernels.jit.decorators import Code, instruction

KEY_SIZE = 16

_KEY = ir.VectorType(BYTE, KEY_SIZE)
_PADDINGS = b"".join(bytes(size).ljust(KEY_SIZE, b"\xff") for size in range(KEY_SIZE + 1))
_TOO_LONG = b"\xff" * (KEY_SIZE - 1) + b"\0"  # no key has a byte of text after its padding


@instruction(None)
def store_key(code: Code, keys: Memory, to: Any, text: Memory, at: Any, size: Any) -> None:
    """Store a short string padded with 0xFF. For a longer one, store what no string's key is."""
    builder = code.builder
    too_long = INT64(KEY_SIZE + 1)
    table = code.context.insert_const_bytes(builder.module, _PADDINGS + _TOO_LONG, "paddings")
    row = builder.select(builder.icmp_unsigned("<", size, too_long), size, too_long)
    padding = builder.load(builder.gep(builder.bitcast(table, _KEY.as_pointer()), [row]), align=1)
    keys.store(to, builder.or_(text.load(at, _KEY), padding))


@instruction(bool)
def keys_differ(code: Code, left: Memory, left_at: Any, right: Memory, right_at: Any) -> Any:
    """Whether two keys differ in any byte."""
    builder = code.builder
    bits = ir.IntType(KEY_SIZE)
    differing = builder.icmp_unsigned("!=", left.load(left_at, _KEY), right.load(right_at, _KEY))
    return builder.icmp_unsigned("!=", builder.bitcast(differing, bits), bits(0))
