"""CPython's objects, by address. A kernel that uses these must hold the GIL."""

import ctypes
from typing import Any

from llvmlite import ir

from termbag.kernels.jit.buffers import BYTE, INT32, INT64, cgutils, load_field
from termbag.kernels.jit.decorators import Code, instruction

TYPE_OFFSET = object.__basicsize__ - 8  # an object's header ends with the address of its type

_LIST_LENGTH_OFFSET = object.__basicsize__
_LIST_ITEMS_OFFSET = _LIST_LENGTH_OFFSET + 8
_POINTER = BYTE.as_pointer()
_BIT = ir.IntType(1)
_STR_SUBCLASS_FLAG = 1 << 28
_STR_STATE = object.__basicsize__ + 16  # after the length and the hash
# A compact str has its characters after its header. Any other has their address there.
_ASCII_HEADER = (chr(ord("a")) * 2).__sizeof__() - 3  # a new str, which has cached nothing
_COMPACT_HEADER = str.__basicsize__ - 8


@instruction()
def tuple_item(code: Code, items: Any, index: Any) -> Any:
    """The address of a tuple's item."""
    builder = code.builder
    item = code.call("PyTuple_GetItem", _POINTER, builder.inttoptr(items, _POINTER), index)
    return builder.ptrtoint(item, INT64)


@instruction(bool)
def is_str(code: Code, item: Any) -> Any:
    """Whether an object is a str, or of a subclass of it."""
    builder = code.builder
    slot = builder.inttoptr(builder.add(item, INT64(TYPE_OFFSET)), _POINTER.as_pointer())
    flags = code.call("PyType_GetFlags", INT32, builder.load(slot))
    return builder.icmp_unsigned("!=", builder.and_(flags, INT32(_STR_SUBCLASS_FLAG)), INT32(0))


def _width_shift() -> int:
    """Where the state of a str holds its character width. Builds of Python differ in this."""
    narrow, wide = (chr(point) * 2 for point in (0xFF, 0x100))
    states = [ctypes.c_uint32.from_address(id(each) + _STR_STATE).value for each in (narrow, wide)]
    difference = states[0] ^ states[1]
    return (difference & -difference).bit_length() - 1  # the lowest bit: the padding above is junk


@instruction(tuple[int, int, int, int])
def string_layout(code: Code, string: Any) -> Any:
    """The address, length and character width of a str, and whether it is all ASCII."""
    builder = code.builder
    item = builder.inttoptr(string, _POINTER)
    length = code.call("PyUnicode_GetLength", INT64, item)  # it also readies a legacy str
    state = builder.zext(load_field(builder, item, _STR_STATE, INT32), INT64)
    state = builder.lshr(state, INT64(_width_shift()))  # three bits of width, compact, ASCII
    width = builder.and_(state, INT64(0b111))
    is_compact = builder.trunc(builder.lshr(state, INT64(3)), _BIT)
    is_ascii = builder.trunc(builder.lshr(state, INT64(4)), _BIT)
    header = builder.select(is_ascii, INT64(_ASCII_HEADER), INT64(_COMPACT_HEADER))
    data = cgutils.alloca_once_value(builder, builder.add(string, header))
    with cgutils.if_unlikely(builder, builder.not_(is_compact)):
        builder.store(load_field(builder, item, _COMPACT_HEADER, INT64), data)
    fields = [builder.load(data), length, width, builder.zext(is_ascii, INT64)]
    return cgutils.pack_array(builder, fields)


@instruction(bool)
def decode_into(code: Code, items: Any, index: Any, address: Any, size: Any) -> Any:
    """Store UTF-8 as a str in a list. Return whether it could be decoded."""
    builder = code.builder
    python = code.context.get_python_api(builder)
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


def _pass_on_exception(code: Code) -> None:
    """Leave the kernel if Python has raised an exception, so that its caller gets it."""
    python = code.context.get_python_api(code.builder)
    with cgutils.if_unlikely(
        code.builder, cgutils.is_not_null(code.builder, python.err_occurred())
    ):
        code.context.call_conv.return_exc(code.builder)


@instruction()
def next_list(code: Code, iterator: Any) -> Any:
    """An iterator's next item, made a list unless it is one, or 0 at the end. `release` it."""
    builder = code.builder
    python = code.context.get_python_api(builder)
    item = python.iter_next(builder.inttoptr(iterator, python.pyobj))
    result = cgutils.alloca_once_value(builder, item)
    with builder.if_then(cgutils.is_not_null(builder, item)):
        list_type = python.get_c_object("PyList_Type")
        with builder.if_then(
            builder.icmp_unsigned("!=", load_field(builder, item, TYPE_OFFSET, _POINTER), list_type)
        ):
            builder.store(code.call("PySequence_List", python.pyobj, item), result)
            python.decref(item)
    _pass_on_exception(code)
    return builder.ptrtoint(builder.load(result), INT64)


@instruction(tuple[int, int])
def list_items(code: Code, items: Any) -> Any:
    """The address of a list's pointers, and their number. Both hold until Python code runs."""
    builder = code.builder
    fields = [
        builder.load(builder.inttoptr(builder.add(items, INT64(offset)), INT64.as_pointer()))
        for offset in (_LIST_ITEMS_OFFSET, _LIST_LENGTH_OFFSET)
    ]
    return cgutils.pack_array(builder, fields)


@instruction(None)
def append_to_list(code: Code, items: Any, item: Any) -> None:
    """`items.append(item)`."""
    builder = code.builder
    python = code.context.get_python_api(builder)
    python.list_append(builder.inttoptr(items, python.pyobj), builder.inttoptr(item, python.pyobj))
    _pass_on_exception(code)


@instruction(None)
def release(code: Code, item: Any) -> None:
    """Give up a reference."""
    python = code.context.get_python_api(code.builder)
    python.decref(code.builder.inttoptr(item, python.pyobj))
