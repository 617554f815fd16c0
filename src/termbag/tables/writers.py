"""Writing a table, given as pages, to a stream or a file."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from termbag.base.atomic import replacing, scratch_beside
from termbag.errors import DataError, SettingError
from termbag.strings.packed import Strings
from termbag.tables import cells
from termbag.tables.columns import Column, Lists, to_list
from termbag.tables.table import Table

TABLE_SUFFIXES = ("csv", "tsv", "jsonl", "parquet", "xlsx")
PAGE_ROWS = 1 << 18
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_576, 16_384, 32_767


def format_of(path: str | os.PathLike[str], known: Collection[str] = TABLE_SUFFIXES) -> str:
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in known:
        choices = ", ".join(f".{each}" for each in known)
        raise SettingError(
            f"Cannot tell which format to write {path} in. End it in one of {choices}."
        )
    return suffix


def table_lines(pages: Iterable[Table], file_format: str) -> Iterator[bytes]:
    dialect = cells.DIALECTS[file_format]
    for number, page in enumerate(pages):
        names = Strings.of(page.columns)
        if number == 0:
            yield cells.header_line(names, dialect)
        for start in range(0, len(page), PAGE_ROWS):
            piece, parts = page[start : start + PAGE_ROWS], list[Strings | str]()
            for lead_in, column in zip(
                cells.lead_ins(names, dialect).to_list(), piece.data.values(), strict=True
            ):
                parts += [lead_in, cells.spell(column, dialect)]
            yield cells.join_columns([*parts, cells.line_end(dialect)]).to_bytes()


def write_lines(lines: Iterable[bytes], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(lines)


def write_parquet(
    pages: Iterable[Table], path: Path, metadata: Mapping[str, bytes] | None = None
) -> None:
    import pyarrow.parquet as pq

    tables = (page.to_arrow() for page in pages)
    first = next(tables)
    texts = [field.name for field in first.schema if field.type == "large_string"]
    with pq.ParquetWriter(
        path, first.schema, use_dictionary=texts, write_statistics=False
    ) as writer:
        writer.write_table(first)
        del first
        for table in tables:
            writer.write_table(table)
        writer.add_key_value_metadata(metadata or {})


def refuse_large_sheet(rows: int, columns: int) -> None:
    if rows > _SHEET_ROWS or columns > _SHEET_COLUMNS:
        raise DataError(
            f"A sheet holds {_SHEET_ROWS:,} rows and {_SHEET_COLUMNS:,} columns, and this needs "
            f"{rows:,} and {columns:,}. Write .parquet or .csv, or keep fewer with max_terms=N."
        )


def write_sheet(rows: Iterable[Iterable[Any]], path: Path) -> None:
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
    return to_list(cells.lists_as_text(column) if isinstance(column, Lists) else column)


def sheet_rows(pages: Iterable[Table]) -> Iterator[Iterable[Any]]:
    for number, page in enumerate(pages):
        refuse_large_sheet(len(page) + 1, len(page.columns))
        if number == 0:
            yield page.columns
        yield from zip(*map(_sheet_column, page.data.values()), strict=True)


def write_tables(pages: Iterable[Table], path: str | os.PathLike[str]) -> None:
    """Write one or more pages with the same columns, in the format that the name ends in."""
    file_format = format_of(path)
    with replacing(path) as draft:
        if file_format == "parquet":
            write_parquet(pages, draft)
        elif file_format == "xlsx":
            write_sheet(sheet_rows(pages), draft)
        else:
            write_lines(table_lines(pages, file_format), draft)
