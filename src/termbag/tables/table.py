"""The table that every task returns."""

import decimal
import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from termbag.errors import import_extra
from termbag.tables import display
from termbag.tables.columns import (
    Column,
    NamedColumns,
    arrow_table,
    columns_of,
    is_numeric,
    take,
    to_list,
)
from termbag.tables.values import simplified

if TYPE_CHECKING:
    import pyarrow as pa


class Table(NamedColumns):
    """Named columns of equal length.

    `table["term"]` is a column as a list, `table[0]` a row as a dict, and `table[:5]` a table.
    Iterating gives the rows.
    """

    def __init__(self, columns: Mapping[str, Column], note: str = "") -> None:
        super().__init__(columns)
        self.note = note  # which defaults were used, or why the table is empty

    def __getitem__(self, key: str | int | slice) -> Any:
        if isinstance(key, str):
            if key not in self._data:
                raise KeyError(f"There is no column {key!r}. There are: {', '.join(self._data)}.")
            return to_list(self._data[key])
        rows = range(len(self))[key]
        if isinstance(rows, int):
            return next(iter(take_rows(self, np.array([rows]))))
        return take_rows(self, np.arange(rows.start, rows.stop, rows.step))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for row in zip(*map(to_list, self._data.values()), strict=True):
            yield dict(zip(self._data, row, strict=True))

    def __repr__(self) -> str:
        return display.as_text(preview_of(self, display.PREVIEW_ROWS))

    def _repr_html_(self) -> str:
        return display.as_html(preview_of(self, display.PREVIEW_ROWS))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Arrow's stream protocol, by which Polars, DuckDB and others take the table as it is."""
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def to_arrow(self) -> "pa.Table":
        """The table as a pyarrow Table."""
        return arrow_table(self)

    def to_pandas(self) -> Any:
        """The table as a pandas DataFrame."""
        pandas = import_extra("pandas", "pandas", "to_pandas")
        # Whole numbers with blanks would become floats, which round a long id.
        frame = self.to_arrow().to_pandas(integer_object_nulls=True)
        for name, column in self._data.items():
            if isinstance(column, np.ndarray) and column.dtype == object:
                frame[name] = pandas.Series(column.tolist())  # Arrow has no mixed types or tuples
            elif frame[name].dtype == object:
                frame[name] = frame[name].convert_dtypes()
        return frame

    def to_polars(self) -> Any:
        """The table as a Polars DataFrame."""
        return import_extra("polars", "polars", "to_polars").from_arrow(self.to_arrow())

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write a .csv, .tsv, .jsonl, .parquet or .xlsx file, whole or not at all."""
        from termbag.tables.writers import write_tables

        write_tables([self], path)


def take_rows(table: Table, rows: np.ndarray) -> Table:
    """A table of these rows, in this order."""
    columns = {name: take(column, rows) for name, column in columns_of(table).items()}
    return Table(columns, table.note)


def _shown(column: Column) -> list[Any]:
    """Weights and scores stay floats, which are shown rounded. The user's numbers are not."""
    if is_numeric(column):
        return to_list(column)
    values = simplified(to_list(column))
    return [decimal.Decimal(repr(each)) if isinstance(each, float) else each for each in values]


def preview_of(table: Table, rows: int | None) -> display.Preview:
    """The first rows, or all if `rows` is None, ready to be shown."""
    head = table[:rows]
    values = list(map(_shown, columns_of(head).values()))
    return display.Preview(table.columns, values, len(table), table.note)
