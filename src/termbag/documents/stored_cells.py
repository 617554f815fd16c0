"""A kept column in a saved file. It holds its rows' values and no others, each in its own type."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termbag.documents.stored import load_column, stored_column
from termbag.storage import Arrays, Saved
from termbag.strings.interner import number_distinct
from termbag.tables.columns import (
    ArrowColumn,
    Column,
    TextCells,
    as_cells,
    missing_rows,
    pick,
    take,
)

# The types whose values are each a few bytes, as the two libraries name them.
_NUMPY_TYPE = re.compile(r"bool|u?int\d+|(datetime|timedelta)64\[\w+\]")
_ARROW_TYPE = re.compile(
    r"u?int\d+|float|double|(date|time)\d+\[\w+\]|duration\[\w+\]"
    r"|timestamp\[(?P<unit>\w+)(, tz=(?P<zone>.+))?\]"
)


def stored_cells(name: str, column: Column, noun: str) -> tuple[str, Arrays]:
    """The column's type, and its arrays."""
    is_blank = missing_rows(column)
    present = take(column, np.flatnonzero(~is_blank))
    cell_type, arrays = _stored_values(name, present, noun)
    return cell_type, {**arrays, f"{name}.blanks": is_blank.view(np.uint8)}


def _stored_values(name: str, column: Column, noun: str) -> tuple[str, Arrays]:
    if isinstance(column, TextCells):
        distinct, numbers = number_distinct(column.decoded())
        return "text", {name: distinct, f"{name}.numbers": numbers}
    if isinstance(column, np.ndarray) and _NUMPY_TYPE.fullmatch(column.dtype.name):
        return f"numpy {column.dtype.name}", {name: _as_integers(np.asarray(column))}
    if isinstance(column, ArrowColumn) and _ARROW_TYPE.fullmatch(str(column.array.type)):
        array = column.array
        values = np.frombuffer(array.buffers()[1], f"i{array.type.byte_width}", len(array))
        return f"arrow {array.type}", {name: _as_integers(values)}
    if isinstance(column, np.ndarray) and set(map(type, column)) == {float}:
        return "floats", {name: _as_integers(column.astype(np.float64))}
    return "values", stored_column(name, column, noun)


def _as_integers(values: NDArray[Any]) -> NDArray[np.int64]:
    """The bits of each value, as a whole number."""
    return values.view(f"i{values.itemsize}").astype(np.int64)


def load_cells(saved: Saved, name: str, cell_type: str, count: int) -> Column:
    """Read and check what `stored_cells` gave."""
    is_blank = saved.within(f"{name}.blanks", np.uint8, count, 0, 1).view(bool)
    present = _loaded_values(saved, name, cell_type, count - int(np.count_nonzero(is_blank)))
    if is_blank.any():
        present = pick(present, np.where(is_blank, -1, (~is_blank).cumsum() - 1))
    return as_cells(present)


def _loaded_values(saved: Saved, name: str, cell_type: str, count: int) -> Column:
    if cell_type == "values":
        return load_column(saved, name, count)
    if cell_type == "text":
        distinct = saved.strings(name)
        numbers = saved.within(f"{name}.numbers", np.int32, count, 0, len(distinct) - 1)
        return TextCells(distinct, numbers)
    integers = saved.array(name, np.int64, count)
    library, _, type_name = cell_type.partition(" ")
    if cell_type == "floats":
        return integers.view(np.float64).astype(object)
    if library == "numpy" and _NUMPY_TYPE.fullmatch(type_name):
        return integers.astype(type_name)
    if library == "arrow" and (found := _ARROW_TYPE.fullmatch(type_name)):
        return _arrow_column(found, integers)
    raise saved.too_new(f"a column of type {cell_type!r:.40}")


def _arrow_column(type_name: re.Match[str], integers: NDArray[np.int64]) -> ArrowColumn:
    import pyarrow as pa

    if type_name["unit"]:
        kind = pa.timestamp(type_name["unit"], type_name["zone"])
    else:
        kind = pa.type_for_alias(type_name[0])
    values = pa.py_buffer(integers.astype(f"i{kind.byte_width}"))
    return ArrowColumn(pa.Array.from_buffers(kind, len(integers), [None, values]))
