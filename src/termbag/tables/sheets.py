"""Writing an Excel workbook of one sheet."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from termbag.base.atomic import scratch_beside
from termbag.errors import DataError
from termbag.tables import cells
from termbag.tables.columns import Column, ListColumn, NamedColumns, columns_of, to_list

_SHEET_ROWS = 1_048_576
_SHEET_COLUMNS = 16_384
_CELL_CHARACTERS = 32_767


def refuse_large_sheet(rows: int, columns: int) -> None:
    if rows > _SHEET_ROWS or columns > _SHEET_COLUMNS:
        raise DataError(
            f"A sheet holds {_SHEET_ROWS:,} rows and {_SHEET_COLUMNS:,} columns, and this needs "
            f"{rows:,} and {columns:,}. Write .parquet or .csv, or keep fewer with max_terms=N."
        )


def write_rows(rows: Iterable[Iterable[Any]], path: Path) -> None:
    import xlsxwriter

    with scratch_beside(path) as scratch:
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": str(scratch)}
        workbook = xlsxwriter.Workbook(path, options)
        _fill_sheet(workbook.add_worksheet(), rows)
        try:
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _fill_sheet(sheet: Any, rows: Iterable[Iterable[Any]]) -> None:
    """Every string is written as a string, so none can become a formula or a link."""
    sheet.freeze_panes(1, 1)
    for row, values in enumerate(rows):
        refuse_large_sheet(row + 1, 1)
        for column, value in enumerate(values):
            if isinstance(value, int | float):
                sheet.write_number(row, column, value)
            elif value is not None:
                if len(value) > _CELL_CHARACTERS:
                    raise DataError(
                        f"Row {row + 1:,} has a text of {len(value):,} characters, and a cell "
                        f"holds {_CELL_CHARACTERS:,}. Write .csv or .parquet."
                    )
                sheet.write_string(row, column, value.encode(errors="replace").decode())


def _sheet_column(column: Column) -> list[Any]:
    return to_list(cells.lists_as_text(column) if isinstance(column, ListColumn) else column)


def _sheet_rows(pages: Iterable[NamedColumns]) -> Iterator[Iterable[Any]]:
    for number, page in enumerate(pages):
        refuse_large_sheet(len(page) + 1, len(page.columns))
        if number == 0:
            yield page.columns
        yield from zip(*map(_sheet_column, columns_of(page).values()), strict=True)


def write_pages(pages: Iterable[NamedColumns], path: Path) -> None:
    write_rows(_sheet_rows(pages), path)
