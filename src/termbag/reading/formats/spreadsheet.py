"""Excel and OpenDocument spreadsheets."""

import itertools
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineWorkbook

from termbag.base.wording import listing
from termbag.documents.choosing import plain_name
from termbag.documents.pages import Page
from termbag.documents.values import as_name
from termbag.errors import DataError
from termbag.reading.formats.cell_rows import SAMPLE_ROWS, Row, find_header, row_pages
from termbag.reading.options import ReadOptions
from termbag.reading.source import Source
from termbag.reading.summary import Summary


def _rows(sheet: Any) -> Iterator[Row]:
    for row in sheet.iter_rows():
        yield [cell if type(cell) is str else as_name(cell) or "" for cell in row]


def _choose_sheet(workbook: Any, name: str, options: ReadOptions) -> Any:
    titles = workbook.sheet_names
    if options.sheet:
        titles = [title for title in titles if plain_name(title) == plain_name(options.sheet)]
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
    sheet = _choose_sheet(workbook, source.name, options)
    if sheet is not None:
        header = find_header(list(itertools.islice(_rows(sheet), SAMPLE_ROWS)), options)
        rows = itertools.islice(enumerate(_rows(sheet), 1), header.row_index, None)
        yield from row_pages(rows, source.name, options, summary, "row")
