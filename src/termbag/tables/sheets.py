"""Writing an Excel workbook."""

import datetime
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from termbag.base.atomic import scratch_beside
from termbag.errors import DataError
from termbag.notation.columns import typed_cells
from termbag.tables import cells, display
from termbag.tables.columns import (
    Column,
    ListColumn,
    NamedColumns,
    TextCells,
    columns_of,
    further_sheets,
    is_numeric,
    to_list,
)
from termbag.tables.values import is_number, simplified, value_text

Rows: TypeAlias = Iterable[Iterable[Any]]

_SHEET_ROWS = 1_048_576
_SHEET_COLUMNS = 16_384
_CELL_CHARACTERS = 32_767
_LARGEST_WHOLE_NUMBER = 10**15 - 1  # a cell keeps 15 digits
_FIRST_YEAR = 1900
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",  # before date, which it is a kind of
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
_MEASURED_ROWS = 200
_WIDEST_COLUMN = 60
_MARGIN = 2


def refuse_large_sheet(rows: int, columns: int) -> None:
    if rows > _SHEET_ROWS or columns > _SHEET_COLUMNS:
        raise DataError(
            f"A sheet holds {_SHEET_ROWS:,} rows and {_SHEET_COLUMNS:,} columns, and this needs "
            f"{rows:,} and {columns:,}. Write .parquet or .csv, or keep fewer with max_terms=N."
        )


def write_rows(rows: Rows, path: Path, further: Mapping[str, Rows] | None = None) -> None:
    """`further` has the rows of any more sheets, by name."""
    import xlsxwriter

    with scratch_beside(path) as scratch:
        options = {
            "constant_memory": True,
            "use_zip64": True,
            "remove_timezone": True,
            "tmpdir": str(scratch),
        }
        workbook = xlsxwriter.Workbook(path, options)
        try:
            _Sheet(workbook).fill(rows)
            for name, its_rows in (further or {}).items():
                _Sheet(workbook, name).fill(its_rows)
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:  # a failure leaves the rows' file open, and Windows would not remove it
            for sheet in workbook.worksheets():
                sheet.row_data_fh.close()


def _fits_as_number(value: Any) -> bool:
    if isinstance(value, int):
        return abs(value) <= _LARGEST_WHOLE_NUMBER
    return is_number(value) and math.isfinite(value)


class _Sheet:
    """A worksheet that is filled row by row, with each value in a cell of its own type."""

    def __init__(self, workbook: Any, name: str | None = None) -> None:
        self._sheet = workbook.add_worksheet(name)
        self._time_formats = {
            kind: workbook.add_format({"num_format": pattern})
            for kind, pattern in _TIME_FORMATS.items()
        }

    def fill(self, rows: Rows) -> None:
        widths: dict[int, int] = {}
        for row, values in enumerate(rows):
            refuse_large_sheet(row + 1, 1)
            for column, value in enumerate(values):
                if value is None:
                    continue
                self._write(row, column, value)
                if row < _MEASURED_ROWS:
                    width = display.width_of(display.format_value(value))
                    widths[column] = max(width, widths.get(column, 0))
        self._sheet.freeze_panes(1, 1)
        for column, width in widths.items():
            self._sheet.set_column(column, column, min(width + _MARGIN, _WIDEST_COLUMN))

    def _write(self, row: int, column: int, value: Any) -> None:
        if isinstance(value, str):
            self._write_text(row, column, value)
        elif isinstance(value, bool):
            self._sheet.write_boolean(row, column, value)
        elif _fits_as_number(value):
            self._sheet.write_number(row, column, value)
        elif time_format := self._time_format(value):
            self._sheet.write_datetime(row, column, value, time_format)
        else:
            self._write_text(row, column, value_text(value))

    def _time_format(self, value: Any) -> Any:
        if isinstance(value, datetime.date) and value.year < _FIRST_YEAR:
            return None
        formats = (each for kind, each in self._time_formats.items() if isinstance(value, kind))
        return next(formats, None)

    def _write_text(self, row: int, column: int, text: str) -> None:
        """Written as a string, so that it cannot become a formula or a link."""
        if len(text) > _CELL_CHARACTERS:
            raise DataError(
                f"Row {row + 1:,} has a text of {len(text):,} characters, and a cell "
                f"holds {_CELL_CHARACTERS:,}. Write .csv or .parquet."
            )
        self._sheet.write_string(row, column, text.encode(errors="replace").decode())


def _sheet_column(column: Column) -> list[Any]:
    if isinstance(column, ListColumn):
        return cells.lists_as_text(column).to_list()
    if isinstance(column, TextCells):
        return typed_cells([text or None for text in to_list(column)])
    return to_list(column) if is_numeric(column) else simplified(to_list(column))


def _sheet_rows(pages: Iterable[NamedColumns]) -> Iterator[Iterable[Any]]:
    for number, page in enumerate(pages):
        refuse_large_sheet(len(page) + 1, len(page.columns))
        if number == 0:
            yield page.columns
        yield from zip(*map(_sheet_column, columns_of(page).values()), strict=True)


def write_pages(pages: Iterable[NamedColumns], path: Path) -> None:
    pages = iter(pages)
    first = list(itertools.islice(pages, 1))
    further = {
        name: _sheet_rows([table]) for page in first for name, table in further_sheets(page).items()
    }
    write_rows(_sheet_rows(itertools.chain(first, pages)), path, further)
