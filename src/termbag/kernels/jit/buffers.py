"""How a kernel sees a NumPy array: as a pointer and a length.

Numba's own arrays test every index for a negative value, count references, and turn a mix of signed
and unsigned integers into a float. A buffer does none of that. Every integer read from one is an
int64, every float a float64, and a store converts back. Indexing, `len` and `buffer[start:]` are
all it offers. With NUMBA_BOUNDSCHECK=1 every access is checked, the wide ones too.
"""

import importlib
from typing import Any

from llvmlite import ir

BYTE = ir.IntType(8)
INT32 = ir.IntType(32)
INT64 = ir.IntType(64)


class _CodeUtilities:
    """Numba's `cgutils`, imported on first use: a process that compiles nothing needs no Numba."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # tools that inspect a module must not set off the import
            raise AttributeError(name)
        return getattr(importlib.import_module("numba.core.cgutils"), name)


cgutils = _CodeUtilities()


def load_field(builder: Any, item: Any, offset: int, shape: Any) -> Any:
    """Load the field that lies `offset` bytes into a C structure."""
    address = builder.gep(item, [INT64(offset)])
    return builder.load(builder.bitcast(address, shape.as_pointer()))


class Memory:
    """Emits the loads and stores of one buffer."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any) -> None:
        self.context = context
        self.builder = builder
        self.kind = kind
        self.pointer = builder.extract_value(value, 0)
        self.length = builder.extract_value(value, 1)
        self.element = context.get_value_type(kind.dtype)

    def address(self, index: Any, count: Any) -> Any:
        """Point at `count` elements from `index` on."""
        builder = self.builder
        if self.context.enable_boundscheck:
            late = builder.icmp_unsigned(">", index, self.length)
            long = builder.icmp_unsigned(">", count, builder.sub(self.length, index))
            with cgutils.if_unlikely(builder, builder.or_(late, long)):
                self.context.call_conv.return_user_exc(builder, IndexError, ("out of bounds",))
        return builder.gep(self.pointer, [index])

    def load(self, index: Any, shape: Any) -> Any:
        return self.builder.load(self._typed_address(index, shape), align=1)

    def store(self, index: Any, value: Any) -> None:
        self.builder.store(value, self._typed_address(index, value.type), align=1)

    def _typed_address(self, index: Any, shape: Any) -> Any:
        count = self.context.get_abi_sizeof(shape) // self.context.get_abi_sizeof(self.element)
        return self.builder.bitcast(self.address(index, INT64(count)), shape.as_pointer())
