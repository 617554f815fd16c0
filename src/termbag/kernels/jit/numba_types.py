"""The Numba types that annotations stand for, and what a buffer can do."""

import operator
from typing import Any, get_args, get_origin

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, models, register_model

from termbag.kernels.jit.buffers import Memory

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none}


def numba_type(annotation: Any) -> Any:
    """The type of a scalar, a tuple, a named tuple, or an array from `base.arrays`."""
    if isinstance(annotation, types.Type):
        return annotation
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if get_origin(annotation) is tuple:
        return types.BaseTuple.from_types(list(map(numba_type, get_args(annotation))))
    if isinstance(annotation, type):
        fields = map(numba_type, annotation.__annotations__.values())
        return types.BaseTuple.from_types(list(fields), annotation)
    return buffer_of(get_args(annotation)[1])


def buffer_of(dtype: str) -> "Buffer":
    return Buffer(getattr(types, dtype))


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


infer_global(operator.getitem)(_GetItem)
infer_global(operator.setitem)(_SetItem)
infer_global(len)(_Length)
lower_builtin(operator.getitem, Buffer, types.Integer)(_get_item)
lower_builtin(operator.getitem, Buffer, types.SliceType)(_get_tail)
lower_builtin(operator.setitem, Buffer, types.Integer, types.Any)(_set_item)
lower_builtin(len, Buffer)(_length)
