"""What a table's column can be: numbers, packed strings, categorical strings, or lists of those."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from termbag.strings.packed import Strings
from termbag.strings.ragged import ranges

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Categorical:
    """Strings that repeat, as numbers into a list of them. -1 is a missing value."""

    strings: Strings
    numbers: NDArray[Any]

    def __len__(self) -> int:
        return len(self.numbers)

    def decoded(self) -> Strings:
        """Every string in full, a missing one as empty."""
        starts = self.strings.offsets[self.numbers]
        sizes = np.where(self.numbers < 0, 0, self.strings.offsets[self.numbers + 1] - starts)
        return Strings.spans(self.strings.data, starts, sizes)


@dataclass(frozen=True)
class ListColumn:
    """A list of strings in each row: row i holds `items[offsets[i]:offsets[i + 1]]`."""

    items: Categorical
    offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.offsets) - 1


Column: TypeAlias = NDArray[Any] | Strings | Categorical | ListColumn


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


def columns_of(table: NamedColumns) -> dict[str, Column]:
    """A table's own columns, as they are stored."""
    return table._data


def take(column: Column, rows: NDArray[Any]) -> Column:
    """The column's values in these rows."""
    if isinstance(column, Categorical):
        return Categorical(column.strings, column.numbers[rows])
    if isinstance(column, ListColumn):
        cells, offsets = ranges(column.offsets, rows)
        return ListColumn(Categorical(column.items.strings, column.items.numbers[cells]), offsets)
    return column.take(rows)


def missing_rows(column: Column) -> NDArray[np.bool_]:
    # A masked array holds whole numbers, some of them missing.
    if isinstance(column, np.ndarray) and hasattr(column, "mask"):
        return np.ma.getmaskarray(column)
    if isinstance(column, Categorical):
        return column.numbers < 0
    if isinstance(column, np.ndarray) and column.dtype.kind == "f":
        return np.isnan(column)
    return np.zeros(len(column), bool)


def to_list(column: Column) -> list[Any]:
    """The column as Python values, with None for a missing one."""
    if isinstance(column, ListColumn):
        items = to_list(column.items)
        return [items[start:stop] for start, stop in itertools.pairwise(column.offsets.tolist())]
    packed = column.decoded() if isinstance(column, Categorical) else column
    values: list[Any] = packed.to_list() if isinstance(packed, Strings) else packed.tolist()
    for row in np.flatnonzero(missing_rows(column)).tolist():
        values[row] = None
    return values


def to_arrow(column: Column) -> "pa.Array":
    """Built from buffers, because `pa.array` imports pandas."""
    import pyarrow as pa

    if isinstance(column, ListColumn):
        return pa.LargeListArray.from_arrays(to_arrow(column.offsets), to_arrow(column.items))
    missing = missing_rows(column)
    valid = pa.py_buffer(np.packbits(~missing, bitorder="little")) if missing.any() else None
    if isinstance(column, np.ndarray):
        kind = pa.from_numpy_dtype(column.dtype)
        buffers = [pa.py_buffer(np.ascontiguousarray(column))]
    else:
        strings = (column.decoded() if isinstance(column, Categorical) else column).to_arrow()
        kind = strings.type
        buffers = strings.buffers()[1:]
    return pa.Array.from_buffers(kind, len(column), [valid, *buffers])


def arrow_table(table: NamedColumns) -> "pa.Table":
    import pyarrow as pa

    arrays = [to_arrow(column) for column in columns_of(table).values()]
    return pa.Table.from_arrays(arrays, table.columns)
