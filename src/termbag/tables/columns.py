"""What a table's column can be: a NumPy or Arrow array, packed strings, or lists of strings.

In a NumPy array a blank is NaN, NaT or None. Whole numbers and booleans with blanks are masked.
"""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from termbag.kernels.jit.instructions import SLACK
from termbag.strings.packed import Strings
from termbag.strings.ragged import ranges
from termbag.tables.values import arrow_array, simplified, value_text

if TYPE_CHECKING:
    import pyarrow as pa

_FEW_ROWS = 24  # as one search has; they are quicker decoded one by one


@dataclass(frozen=True)
class Categorical:
    """Strings that repeat, as numbers into a list of them. -1 is a missing value."""

    strings: Strings
    numbers: NDArray[Any]

    def __len__(self) -> int:
        return len(self.numbers)

    def __reduce__(self) -> tuple[Any, ...]:
        """A few hits point into all the texts of an index, which must not travel with them."""
        is_present = self.numbers >= 0
        used, numbers = np.unique(self.numbers[is_present], return_inverse=True)
        all_numbers = np.full(len(self), -1)
        all_numbers[is_present] = numbers
        return type(self), (self.strings.take(used), all_numbers)

    def decoded(self) -> Strings:
        """Every string in full, a missing one as empty."""
        starts = self.strings.offsets[self.numbers]
        sizes = np.where(self.numbers < 0, 0, self.strings.offsets[self.numbers + 1] - starts)
        return Strings.spans(self.strings.data, starts, sizes)


class TextCells(Categorical):
    """A column of the input that came as text. A spreadsheet shows it as what the text spells."""


@dataclass(frozen=True)
class ListColumn:
    """A list of strings in each row: row i holds `items[offsets[i]:offsets[i + 1]]`.

    With a `separator`, CSV and xlsx join a list by it, for a person to read. Without one they
    write it so that a program can take it apart.
    """

    items: Categorical
    offsets: NDArray[np.int64]
    separator: str | None = None

    def __len__(self) -> int:
        return len(self.offsets) - 1


@dataclass(frozen=True)
class ArrowColumn:
    """An Arrow array of any type. It is wrapped so that telling it apart needs no pyarrow."""

    array: "pa.Array"

    def __len__(self) -> int:
        return len(self.array)


Column: TypeAlias = NDArray[Any] | Strings | Categorical | ListColumn | ArrowColumn


class NamedColumns:
    """Columns of equal length, by name: all that a writer needs of a `Table`."""

    def __init__(self, columns: Mapping[str, Column]) -> None:
        self._data = dict(columns)

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return list(self._data)

    def __len__(self) -> int:
        return len(next(iter(self._data.values())))

    def _further_sheets(self) -> Mapping[str, "NamedColumns"]:
        return {}


def further_sheets(table: NamedColumns) -> Mapping[str, NamedColumns]:
    """What a workbook holds after the table itself, by the name of each sheet."""
    return table._further_sheets()


def columns_of(table: NamedColumns) -> dict[str, Column]:
    """A table's own columns, as they are stored."""
    return table._data


def take(column: Column, rows: NDArray[Any]) -> Column:
    """The column's values in these rows."""
    if isinstance(column, Categorical):
        return type(column)(column.strings, column.numbers[rows])
    if isinstance(column, ListColumn):
        cells, offsets = ranges(column.offsets, rows)
        items = Categorical(column.items.strings, column.items.numbers[cells])
        return ListColumn(items, offsets, column.separator)
    if isinstance(column, ArrowColumn):
        return ArrowColumn(column.array.take(to_arrow(rows)))
    return column.take(rows)


def pick(column: Column, numbers: NDArray[Any]) -> Column:
    """The column's values in these rows, with a blank for -1. No string is copied."""
    if isinstance(column, Strings):
        return Categorical(column, numbers)
    is_blank = numbers < 0
    if not np.count_nonzero(is_blank):  # quicker than `any` on one search's hits
        return take(column, numbers)
    if isinstance(column, Categorical):
        return Categorical(column.strings, np.append(column.numbers, -1)[numbers])
    if isinstance(column, ListColumn):
        with_empty_row = replace(column, offsets=np.append(column.offsets, column.offsets[-1]))
        return take(with_empty_row, np.where(is_blank, len(column), numbers))
    if isinstance(column, ArrowColumn):
        return take(column, np.ma.array(numbers, mask=is_blank))
    picked: NDArray[Any]
    if column.dtype.kind in "iub":
        picked = np.ma.array(np.zeros(len(numbers), column.dtype), mask=True)
    else:
        picked = np.full(len(numbers), None, column.dtype if column.dtype.kind in "fMm" else object)
    picked[~is_blank] = column[numbers[~is_blank]]
    return picked


def as_cells(column: Column) -> Column:
    """Mark a column of text as one of the input's own."""
    if isinstance(column, Categorical):
        return TextCells(column.strings, column.numbers)
    return TextCells(as_text(column), _present_rows(column)) if is_text(column) else column


def _present_rows(column: Column) -> NDArray[Any]:
    return np.where(missing_rows(column), -1, np.arange(len(column)))


def missing_rows(column: Column) -> NDArray[np.bool_]:
    if isinstance(column, Categorical):
        return column.numbers < 0
    if isinstance(column, ArrowColumn) and len(column):
        flags = column.array.is_null(nan_is_null=True)
        bits = np.unpackbits(np.frombuffer(flags.buffers()[1], np.uint8), bitorder="little")
        return bits[flags.offset :][: len(column)].view(bool)
    if isinstance(column, np.ndarray):
        if hasattr(column, "mask"):
            return np.ma.getmaskarray(column)
        if column.dtype.kind in "fMm":
            return np.isnan(column)
        if column.dtype.kind == "O":
            return np.array([value is None for value in column], bool)
    return np.zeros(len(column), bool)


def _python_values(column: NDArray[Any] | Strings | Categorical | ArrowColumn) -> list[Any]:
    if isinstance(column, ArrowColumn):
        return list(column.array.to_pylist())
    if not isinstance(column, np.ndarray):
        return as_text(column).to_list()
    if column.dtype.kind in "Mm" and np.datetime_data(column.dtype)[0] == "ns":
        column = column.astype(f"{column.dtype.kind}8[us]")  # or NumPy would give plain numbers
    values: list[Any] = column.tolist()
    return values


def to_list(column: Column) -> list[Any]:
    """The column as Python values, with None for a missing one."""
    if isinstance(column, ListColumn):
        items = to_list(column.items)
        return [items[start:stop] for start, stop in itertools.pairwise(column.offsets.tolist())]
    if isinstance(column, Categorical) and len(column) <= _FEW_ROWS:
        return [None if at < 0 else column.strings[at] for at in column.numbers.tolist()]
    if type(column) is np.ndarray and column.dtype.kind in "iub":
        return list(column.tolist())
    values = _python_values(column)
    for row in np.flatnonzero(missing_rows(column)).tolist():
        values[row] = None
    return values


def is_numeric(column: Column) -> bool:
    """Whether this is a NumPy array of whole numbers or floats."""
    return isinstance(column, np.ndarray) and column.dtype.kind in "iuf"


def is_text(column: Column) -> bool:
    """Whether the column's layout holds nothing but strings."""
    if isinstance(column, ArrowColumn):
        return bool(column.array.type == "large_string")
    return isinstance(column, Strings | Categorical)


def _arrow_strings(array: "pa.LargeStringArray") -> Strings:
    _, offsets, data = array.buffers()
    padded = np.append(np.frombuffer(data or b"", np.uint8), np.zeros(SLACK, np.uint8))
    return Strings(
        padded, np.frombuffer(offsets, np.int64)[array.offset :][: len(array) + 1].copy()
    )


def as_text(column: Column) -> Strings:
    """Each value as a person writes it. A blank is empty."""
    if isinstance(column, Strings):
        return column
    if isinstance(column, Categorical):
        return column.decoded()
    missing = missing_rows(column)
    if isinstance(column, ArrowColumn) and is_text(column) and len(column):
        strings = _arrow_strings(column.array)
        return as_text(pick(strings, np.where(missing, -1, np.arange(len(strings)))))
    is_whole = isinstance(column, np.ndarray) and column.dtype.kind == "i" and not missing.any()
    if is_whole and np.asarray(column).min(initial=0) >= 0:
        return Strings.numerals(np.asarray(column))
    return Strings.of(map(value_text, simplified(to_list(column))))


def to_arrow(column: Column) -> "pa.Array":
    """Numbers and strings are built from buffers, because `pa.array` imports pandas."""
    import pyarrow as pa

    if isinstance(column, ArrowColumn):
        return column.array
    if isinstance(column, ListColumn):
        return pa.LargeListArray.from_arrays(to_arrow(column.offsets), to_arrow(column.items))
    if isinstance(column, np.ndarray) and not is_numeric(column):
        return pa.array(column) if column.dtype.kind in "bMm" else arrow_array(to_list(column))
    missing = missing_rows(column)
    valid = pa.py_buffer(np.packbits(~missing, bitorder="little")) if missing.any() else None
    if isinstance(column, np.ndarray):
        kind = pa.from_numpy_dtype(column.dtype)
        buffers = [pa.py_buffer(np.ascontiguousarray(column))]
    else:
        strings = as_text(column).to_arrow()
        kind = strings.type
        buffers = strings.buffers()[1:]
    return pa.Array.from_buffers(kind, len(column), [valid, *buffers])


def arrow_table(table: NamedColumns) -> "pa.Table":
    import pyarrow as pa

    arrays = [to_arrow(column) for column in columns_of(table).values()]
    return pa.Table.from_arrays(arrays, table.columns)
