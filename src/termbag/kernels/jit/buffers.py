"""How a kernel sees a NumPy array: as a pointer and a length.

Numba's own arrays test every index for a negative value, count references, and turn a mix of signed
and unsigned integers into a float. A `Buffer` does none of that. Every integer read from one is an
int64, every float a float64, and a store converts back. Indexing, `len` and `buffer[start:]` are
all it offers. With NUMBA_BOUNDSCHECK=1 every access is checked, the wide ones too.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import NativeValue, lower_builtin, models, register_model, unbox

BYTE = ir.IntType(8)
INT32 = ir.IntType(32)
INT64 = ir.IntType(64)


class Buffer(types.Type):
    """The Numba type of a flat array inside a kernel."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.value_type = types.float64 if isinstance(dtype, types.Float) else types.int64
        super().__init__(f"Buffer({dtype})")


class BufferModel(models.StructModel):
    """A buffer's layout in LLVM."""

    def __init__(self, manager: Any, kind: Buffer) -> None:
        members = [("pointer", types.CPointer(kind.dtype)), ("length", types.int64)]
        super().__init__(manager, kind, members)


register_model(Buffer)(BufferModel)


class Memory:
    """Emits the loads and stores of one buffer."""

    def __init__(self, context: Any, builder: Any, kind: Buffer, value: Any) -> None:
        self.context, self.builder, self.kind = context, builder, kind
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


class _GetItem(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        buffer, index = arguments
        if not isinstance(buffer, Buffer):
            return None
        if isinstance(index, types.SliceType):
            return signature(buffer, buffer, types.slice2_type)
        return signature(buffer.value_type, buffer, types.int64)


class _SetItem(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        buffer = arguments[0]
        if not isinstance(buffer, Buffer):
            return None
        return signature(types.none, buffer, types.int64, buffer.value_type)


class _Length(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        return signature(types.int64, *arguments) if isinstance(arguments[0], Buffer) else None


def _get_item(context: Any, builder: Any, call: Any, values: Any) -> Any:
    memory = Memory(context, builder, call.args[0], values[0])
    item = memory.load(values[1], memory.element)
    return context.cast(builder, item, memory.kind.dtype, call.return_type)


def _get_tail(context: Any, builder: Any, call: Any, values: Any) -> Any:
    memory = Memory(context, builder, call.args[0], values[0])
    start = builder.extract_value(values[1], 0)
    rest = builder.sub(memory.length, start)
    return cgutils.pack_struct(builder, [memory.address(start, rest), rest])


def _set_item(context: Any, builder: Any, call: Any, values: Any) -> Any:
    memory = Memory(context, builder, call.args[0], values[0])
    memory.store(values[1], context.cast(builder, values[2], call.args[2], memory.kind.dtype))
    return context.get_dummy_value()


def _length(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return Memory(context, builder, call.args[0], values[0]).length


def _from_array(kind: Buffer, source: Any, unboxer: Any) -> Any:
    builder, array_type = unboxer.builder, types.Array(kind.dtype, 1, "C")
    native = unboxer.unbox(array_type, source)
    array = unboxer.context.make_array(array_type)(unboxer.context, builder, native.value)
    strided = builder.icmp_signed("!=", builder.extract_value(array.strides, 0), array.itemsize)
    strided = builder.and_(strided, builder.icmp_signed(">", array.nitems, INT64(1)))
    with cgutils.if_unlikely(builder, strided):
        unboxer.pyapi.err_set_string("PyExc_TypeError", "a kernel needs contiguous arrays")
    buffer = cgutils.pack_struct(builder, [array.data, array.nitems])
    return NativeValue(buffer, is_error=builder.or_(native.is_error, strided))


infer_global(operator.getitem)(_GetItem)
infer_global(operator.setitem)(_SetItem)
infer_global(len)(_Length)
lower_builtin(operator.getitem, Buffer, types.Integer)(_get_item)
lower_builtin(operator.getitem, Buffer, types.SliceType)(_get_tail)
lower_builtin(operator.setitem, Buffer, types.Integer, types.Any)(_set_item)
lower_builtin(len, Buffer)(_length)
unbox(Buffer)(_from_array)
