"""The C function through which Python calls a kernel, in LLVM IR.

It is a `METH_FASTCALL` function whose `self` is `numpy.ndarray`. It checks and unpacks the
arguments, calls the kernel and boxes the result, with nothing but CPython's own functions.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from termbag.kernels.jit.buffers import BYTE, INT32, INT64, load_field
from termbag.kernels.jit.numba_types import Buffer

_OBJECT = BYTE.as_pointer()
_METH_FASTCALL = 0x80
_C_CONTIGUOUS = 1

# Offsets in an object, in NumPy's array and in its dtype. NumPy 2 keeps these fixed.
_HEADER = object.__basicsize__
_TYPE = _HEADER - 8
_ARRAY_DATA = _HEADER
_ARRAY_DIMENSIONS = _HEADER + 8
_ARRAY_SHAPE = _HEADER + 16
_ARRAY_DTYPE = _HEADER + 40
_ARRAY_FLAGS = _HEADER + 48
_DTYPE_KIND = _HEADER + 8
_DTYPE_BYTE_ORDER = _HEADER + 10
_DTYPE_SIZE = _HEADER + 24


class _Entry:
    """Emits the body of the function."""

    def __init__(self, context: Any, function: Any) -> None:
        self.context = context
        self.builder = ir.IRBuilder(function.append_basic_block())
        self.python = context.get_python_api(self.builder)
        self.array_type, self.arguments, self.count = function.args

    def require(self, condition: Any, message: str, error: str = "PyExc_TypeError") -> None:
        with cgutils.if_unlikely(self.builder, self.builder.not_(condition)):
            self.python.err_set_string(error, message)
            self.builder.ret(_OBJECT(None))

    def pass_on_error(self, failed: Any) -> None:
        with cgutils.if_unlikely(self.builder, failed):
            self.builder.ret(_OBJECT(None))

    def unpack_all(self, kernel: str, parameters: dict[str, Any]) -> list[Any]:
        builder = self.builder
        complete = builder.icmp_signed("==", self.count, INT64(len(parameters)))
        self.require(complete, f"{kernel} takes {len(parameters)} arguments")
        values = []
        for index, (name, kind) in enumerate(parameters.items()):
            item = builder.load(builder.gep(self.arguments, [INT64(index)]))
            values.append(self.unpack(kind, item, f"{kernel}: {name}"))
        return values

    def unpack(self, kind: Any, item: Any, name: str) -> Any:
        if isinstance(kind, Buffer):
            return self.unpack_array(kind, item, name)
        if isinstance(kind, types.BaseNamedTuple):
            return self.unpack_tuple(kind, item, name)
        scalar = self.python.to_native_value(kind, item)
        self.pass_on_error(scalar.is_error)
        return scalar.value

    def unpack_tuple(self, kind: Any, item: Any, name: str) -> Any:
        values = []
        for index, field in enumerate(kind.fields):
            member = self.python.tuple_getitem(item, index)
            self.pass_on_error(cgutils.is_null(self.builder, member))
            values.append(self.unpack(kind[index], member, f"{name}.{field}"))
        return self.context.make_tuple(self.builder, kind, values)

    def unpack_array(self, kind: Buffer, item: Any, name: str) -> Any:
        builder = self.builder
        wanted = np.dtype(kind.dtype.name)
        message = f"{name} must be a flat, contiguous array of {wanted}"
        self.require(self.is_array(item), message)
        self.require(builder.and_(self.is_flat(item), self.holds(item, wanted)), message)
        pointer = self.context.get_value_type(kind.dtype).as_pointer()
        data = load_field(builder, item, _ARRAY_DATA, pointer)
        length = builder.load(load_field(builder, item, _ARRAY_SHAPE, INT64.as_pointer()))
        return cgutils.pack_struct(builder, [data, length])

    def is_array(self, item: Any) -> Any:
        builder = self.builder
        shape = ir.FunctionType(INT32, [_OBJECT, _OBJECT])
        is_subtype = cgutils.get_or_insert_function(builder.module, shape, "PyType_IsSubtype")
        own_type = load_field(builder, item, _TYPE, _OBJECT)
        return cgutils.is_not_null(builder, builder.call(is_subtype, [own_type, self.array_type]))

    def is_flat(self, array: Any) -> Any:
        flags = load_field(self.builder, array, _ARRAY_FLAGS, INT32)
        contiguous = self.builder.and_(flags, INT32(_C_CONTIGUOUS))
        one_dimension = self.compare(array, _ARRAY_DIMENSIONS, "==", INT32(1))
        return self.builder.and_(one_dimension, cgutils.is_not_null(self.builder, contiguous))

    def holds(self, array: Any, wanted: np.dtype[Any]) -> Any:
        dtype = load_field(self.builder, array, _ARRAY_DTYPE, _OBJECT)
        same_kind = self.compare(dtype, _DTYPE_KIND, "==", BYTE(ord(wanted.kind)))
        same_size = self.compare(dtype, _DTYPE_SIZE, "==", INT64(wanted.itemsize))
        native = self.compare(dtype, _DTYPE_BYTE_ORDER, "!=", BYTE(ord(">")))
        return self.builder.and_(self.builder.and_(same_kind, same_size), native)

    def compare(self, item: Any, offset: int, operator: str, value: Any) -> Any:
        field = load_field(self.builder, item, offset, value.type)
        return self.builder.icmp_unsigned(operator, field, value)

    def call(self, description: Any, values: list[Any], nogil: bool) -> None:
        builder = self.builder
        python = self.python
        callee = self.context.declare_function(builder.module, description)
        thread = python.save_thread() if nogil else None
        status, result = self.context.call_conv.call_function(
            builder, callee, description.restype, description.argtypes, values
        )
        if nogil:
            python.restore_thread(thread)
        self.pass_on_error(status.is_python_exc)
        # Python aside, a bounds check is the only thing in a kernel that raises.
        self.require(status.is_ok, f"{description.qualname}: out of bounds", "PyExc_IndexError")
        builder.ret(python.from_native_value(description.restype, result))


def entry_module(context: Any, description: Any, nogil: bool, name: str) -> Any:
    """A module that exports, as `name`, the `PyMethodDef` of the kernel that Numba describes."""
    module = context.create_module("entry")
    shape = ir.FunctionType(_OBJECT, [_OBJECT, _OBJECT.as_pointer(), INT64])
    function = ir.Function(module, shape, "entry")
    entry = _Entry(context, function)
    parameters = dict(zip(description.args, description.argtypes, strict=True))
    entry.call(description, entry.unpack_all(description.qualname, parameters), nogil)

    title = context.insert_const_string(module, description.qualname)
    method = ir.Constant.literal_struct([title, function, INT32(_METH_FASTCALL), _OBJECT(None)])
    ir.GlobalVariable(module, method.type, name).initializer = method
    return module
