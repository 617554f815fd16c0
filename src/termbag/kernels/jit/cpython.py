"""CPython's objects, by address. A kernel that uses these must hold the GIL."""

from typing import Any

from numba import types

from termbag.kernels.jit.buffers import BYTE, INT32, INT64
from termbag.kernels.jit.decorators import Code, instruction

TYPE_OFFSET = object.__basicsize__ - 8  # an object's header ends with the address of its type

_POINTER = BYTE.as_pointer()
_STR_SUBCLASS_FLAG = 1 << 28


@instruction()
def tuple_item(code: Code, items: Any, index: Any) -> Any:
    """The address of a tuple's item."""
    builder = code.builder
    item = code.call("PyTuple_GetItem", _POINTER, builder.inttoptr(items, _POINTER), index)
    return builder.ptrtoint(item, INT64)


@instruction(types.boolean)
def is_str(code: Code, item: Any) -> Any:
    """Whether an object is a str, or of a subclass of it."""
    builder = code.builder
    slot = builder.inttoptr(builder.add(item, INT64(TYPE_OFFSET)), _POINTER.as_pointer())
    flags = code.call("PyType_GetFlags", INT32, builder.load(slot))
    return builder.icmp_unsigned("!=", builder.and_(flags, INT32(_STR_SUBCLASS_FLAG)), INT32(0))


@instruction(types.UniTuple(types.int64, 4))
def string_layout(code: Code, string: Any) -> Any:
    """The address, length and character width of a str, and whether it is all ASCII."""
    builder, python = code.builder, code.context.get_python_api(code.builder)
    _, data, length, width, is_ascii, _ = python.string_as_string_size_and_kind(
        builder.inttoptr(string, python.pyobj)
    )
    fields = (
        builder.ptrtoint(data, INT64),
        length,
        *(builder.zext(v, INT64) for v in (width, is_ascii)),
    )
    return code.context.make_tuple(builder, types.UniTuple(types.int64, 4), fields)


@instruction(types.boolean)
def decode_into(code: Code, items: Any, index: Any, address: Any, size: Any) -> Any:
    """Store UTF-8 as a str in a list. Return whether it could be decoded."""
    builder, python = code.builder, code.context.get_python_api(code.builder)
    errors = code.context.insert_const_string(builder.module, "surrogatepass")
    data = builder.inttoptr(address, _POINTER)
    string = code.call("PyUnicode_DecodeUTF8", python.pyobj, data, size, errors)
    decoded = builder.icmp_unsigned("!=", string, python.pyobj(None))
    with builder.if_else(decoded) as (on_success, on_failure):
        with on_success:
            code.call("PyList_SetItem", INT32, builder.inttoptr(items, python.pyobj), index, string)
        with on_failure:
            python.err_clear()
    return decoded
