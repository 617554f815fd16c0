"""Excel and OpenDocument spreadsheets."""

import itertools
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineWorkbook

from termbag.base.wording import listing
from termbag.documents.choosing import plain_name
from termbag.documents.pages import Page
from termbag.documents.prose import PROSE_SAMPLE_ROWS
from termbag.documents.values import as_name
from termbag.errors import DataError
from termbag.reading.formats.cell_rows import (
    SAMPLE_ROWS,
    Row,
    TypedRow,
    find_header,
    read_layout,
    row_pages,
)
from termbag.reading.options import ReadOptions
from termbag.reading.source import Source
from termbag.reading.summary import Summary

_EXACT = 1 << 53  # below this, a float holds every whole number


def _value(cell: Any) -> Any:
    """A sheet stores every number as a float."""
    return int(cell) if type(cell) is float and cell.is_integer() and abs(cell) < _EXACT else cell


def _rows(sheet: Any, is_typed: bool = False) -> Iterator[Row]:
    for cells in sheet.iter_rows():
        row = [cell if type(cell) is str else as_name(cell) or "" for cell in cells]
        if is_typed:
            row = TypedRow(row)
            row.values = list(map(_value, cells))
        yield row


def _choose_sheet(workbook: Any, wanted: str | None, name: str, options: ReadOptions) -> Any:
    titles = workbook.sheet_names
    if wanted:
        titles = [title for title in titles if plain_name(title) == plain_name(wanted)]
    loaded = (workbook.get_sheet_by_name(title, load_merged_cells=False) for title in titles)
    sheets = [sheet for sheet in loaded if sheet.height]
    named = [
        sheet
        for sheet in sheets
        if any(map(options.is_header, itertools.islice(_rows(sheet), SAMPLE_ROWS)))
    ]
    candidates = named or sheets
    if len(candidates) > 1 or not titles:
        raise DataError(
            f"{name} has the sheets {listing(workbook.sheet_names)}. Choose one with sheet=NAME."
        )
    return candidates[0] if candidates else None


def read_spreadsheet(source: Source, options: ReadOptions, summary: Summary) -> Iterator[Page]:
    workbook = CalamineWorkbook.from_filelike(source.whole_zip())
    for wanted in options.sheet or [None]:
        sheet = _choose_sheet(workbook, wanted, source.name, options)
        if sheet is None:
            continue
        name = f"{source.name}, sheet {sheet.name!r}" if len(options.sheet) > 1 else source.name
        header = find_header(list(itertools.islice(_rows(sheet), SAMPLE_ROWS)), options)
        numbered = enumerate(_rows(sheet, is_typed=bool(options.wanted)), 1)
        rows = itertools.islice(numbered, header.row_index, None)
        head = list(itertools.islice(rows, PROSE_SAMPLE_ROWS))
        if layout := read_layout(head, name, options, summary, "row"):
            yield from row_pages(itertools.chain(head[1:], rows), layout, summary)


def all_rows(source: Source, options: ReadOptions) -> Iterator[tuple[int, Row]]:
    """Every row of a workbook's one table, with its number. None is taken for a header."""
    workbook = CalamineWorkbook.from_filelike(source.whole_zip())
    sheet = _choose_sheet(workbook, None, source.name, options)
    return enumerate(() if sheet is None else _rows(sheet), 1)
