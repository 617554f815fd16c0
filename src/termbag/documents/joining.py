"""From the values that chunks bring to one column of a table."""

from typing import Any, NamedTuple

import numpy as np

from termbag.documents.arrow import is_arrow, plain_array
from termbag.documents.chunks import Values, values_as_list
from termbag.documents.values import is_missing
from termbag.strings.packed import NotTextError, Strings
from termbag.tables.columns import ArrowColumn, Column, pick, to_list

_NUMPY_TYPES: dict[type, type] = {int: np.int64, bool: np.bool_}
KEPT_KINDS = "iubMm"  # NumPy's whole numbers, booleans, dates and durations


class ColumnPiece(NamedTuple):
    """A column's values for the documents from `first` on."""

    first: int
    values: Values


def _packed(values: list[Any]) -> Column | None:
    """None unless all are strings, all booleans, or all whole numbers of 64 bits."""
    try:
        return Strings.of(values)
    except NotTextError:
        kinds = set(map(type, values))
    kind = kinds.pop()
    if kinds or kind not in _NUMPY_TYPES:
        return None
    try:
        return np.array(values, _NUMPY_TYPES[kind])
    except OverflowError:
        return None


def _python_value(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = to_list(np.array([value]))[0]
    return None if is_missing(value) else value


def column_of(values: list[Any]) -> Column:
    """Python values, with None for a blank, in the most compact column that keeps their type.

    Floats stay objects. An array of floats is termbag's own weights, which are shown rounded.
    """
    if (column := _packed(values)) is not None:
        return column
    values = [value if type(value) is str else _python_value(value) for value in values]
    is_present = np.array([value is not None for value in values])
    if (column := _packed([value for value in values if value is not None])) is None:
        return np.fromiter(values, object, len(values))
    if is_present.all():
        return column
    return pick(column, np.where(is_present, is_present.cumsum() - 1, -1))


def _joined_arrays(parts: list[Values]) -> Column | None:
    """None unless all are NumPy arrays of one type, or all Arrow arrays of one type."""
    if all(isinstance(part, np.ndarray) for part in parts):
        is_one_type = len({part.dtype for part in parts}) == 1
        return np.concatenate(parts) if is_one_type and parts[0].dtype.kind in KEPT_KINDS else None
    if not all(map(is_arrow, parts)):
        return None
    import pyarrow as pa

    arrays = list(map(plain_array, parts))
    is_one_type = len({array.type for array in arrays}) == 1
    return ArrowColumn(pa.concat_arrays(arrays)) if is_one_type else None


def joined_column(pieces: list[ColumnPiece], count: int) -> Column:
    """One column for `count` documents. Those that no piece covers are blank."""
    parts = [piece.values for piece in pieces]
    if sum(map(len, parts)) == count and (column := _joined_arrays(parts)) is not None:
        return column
    values: list[Any] = [None] * count
    for first, part in pieces:
        as_list = to_list if isinstance(part, np.ndarray) else values_as_list
        values[first : first + len(part)] = as_list(part)
    return column_of(values)
