"""The table that every task returns."""

import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from termbag.errors import import_extra
from termbag.tables import display
from termbag.tables.columns import Column, take, to_arrow, to_list

if TYPE_CHECKING:
    import pyarrow as pa


class Table:
    """Named columns of equal length.

    `table["term"]` is a column as a list, `table[0]` a row as a dict, and `table[:5]` a table.
    Iterating gives the rows.
    """

    def __init__(self, columns: Mapping[str, Column], note: str = "") -> None:
        self.data = dict(columns)
        self.note = note  # which defaults were used, or why the table is empty

    @property
    def columns(self) -> list[str]:
        return list(self.data)

    def __len__(self) -> int:
        return len(next(iter(self.data.values())))

    def __getitem__(self, key: str | int | slice) -> Any:
        if isinstance(key, str):
            if key not in self.data:
                raise KeyError(f"There is no column {key!r}. There are: {', '.join(self.data)}.")
            return to_list(self.data[key])
        rows = range(len(self))[key]
        if isinstance(rows, int):
            return next(iter(self.take(np.array([rows]))))
        return self.take(np.arange(rows.start, rows.stop, rows.step))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for row in zip(*map(to_list, self.data.values()), strict=True):
            yield dict(zip(self.data, row, strict=True))

    def take(self, rows: np.ndarray) -> "Table":
        return Table({name: take(column, rows) for name, column in self.data.items()}, self.note)

    def preview(self, rows: int | None) -> display.Preview:
        head = self[:rows]
        return display.Preview(
            self.columns, [head[name] for name in self.data], len(self), self.note
        )

    def __repr__(self) -> str:
        return display.as_text(self.preview(display.PREVIEW_ROWS))

    def _repr_html_(self) -> str:
        return display.as_html(self.preview(display.PREVIEW_ROWS))

    def to_arrow(self) -> "pa.Table":
        import pyarrow as pa

        return pa.Table.from_arrays(list(map(to_arrow, self.data.values())), self.columns)

    def to_pandas(self) -> Any:
        import_extra("pandas", "pandas", "to_pandas")
        return self.to_arrow().to_pandas()

    def to_polars(self) -> Any:
        return import_extra("polars", "polars", "to_polars").from_arrow(self.to_arrow())

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write a .csv, .tsv, .jsonl, .parquet or .xlsx file, whole or not at all."""
        from termbag.tables.writers import write_tables

        write_tables([self], path)
