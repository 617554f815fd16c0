"""Excel and OpenDocument spreadsheets: which sheets to read, and their documents."""

import itertools
from collections.abc import Iterator

from termbag.base.wording import listing
from termbag.documents.choosing import plain_name
from termbag.documents.pages import Page
from termbag.errors import DataError
from termbag.reading.formats.grids.cell_rows import Origin, read_layout, row_pages
from termbag.reading.formats.grids.rows import Row
from termbag.reading.formats.grids.workbook import Sheet, Workbook
from termbag.reading.options import ReadOptions
from termbag.reading.source import Source
from termbag.reading.summary import Summary

_ALL_SHEETS = "all"
_SHEET_COLUMN = "sheet"


def _sheets_error(workbook: Workbook, advice: str = "") -> DataError:
    kinds = []
    if workbook.visible:
        kinds.append(f"the sheets {listing(workbook.visible, 30)}")
    if workbook.hidden:
        kinds.append(f"the hidden sheets {listing(workbook.hidden, 30)}")
    return DataError(
        f"{workbook.name} has {', and '.join(kinds)}. Choose one with sheet=NAME{advice}."
    )


def _has_text_column(sheet: Sheet, options: ReadOptions) -> bool:
    heading = sheet.heading(options)
    return heading is not None and options.is_header(
        [*heading.names, *(alias for alias, _ in heading.aliases)]
    )


def _likely_sheets(workbook: Workbook, options: ReadOptions) -> tuple[list[Sheet], list[str]]:
    """The visible sheets that name the text column, or else all of them; and those left out."""
    sheets = [sheet for sheet in map(workbook.sheet, workbook.visible) if not sheet.is_empty]
    if not sheets and workbook.hidden:
        raise _sheets_error(workbook)
    likely = [sheet for sheet in sheets if _has_text_column(sheet, options)] or sheets
    return likely, [sheet.title for sheet in sheets if sheet not in likely] + workbook.hidden


def _chosen_sheets(workbook: Workbook, options: ReadOptions, summary: Summary) -> Iterator[Sheet]:
    """A sheet that is called "all" is taken for what was meant."""
    for wanted in options.sheet or [None]:
        titles = [
            title
            for title in workbook.visible + workbook.hidden
            if wanted is not None and plain_name(title) == plain_name(wanted)
        ]
        if titles:
            yield workbook.sheet(wanted if wanted in titles else titles[0])
            continue
        if wanted is not None and plain_name(wanted) != _ALL_SHEETS:
            raise _sheets_error(workbook)
        sheets, left_out = _likely_sheets(workbook, options)
        if wanted is None and len(sheets) > 1:
            raise _sheets_error(workbook, f", or read them in turn with sheet={_ALL_SHEETS}")
        if wanted and (lacking := [title for title in left_out if title in workbook.visible]):
            summary.table_doubts[workbook.name] = (
                f"the sheet {listing(lacking)} lacks the text column, and was not read"
            )
        summary.unread_sheets |= dict.fromkeys(left_out)
        yield from sheets


def _sheet_pages(
    sheet: Sheet, name: str, advice: str, options: ReadOptions, summary: Summary
) -> Iterator[Page]:
    heading = sheet.heading(options)
    if heading is None:
        return
    origin = Origin(name, "row", {_SHEET_COLUMN: sheet.title}, advice)
    head = list(enumerate(sheet.head(options), 1))
    layout = read_layout(head, heading, origin, options, summary)
    start = heading.rows.stop
    # A text that is merged over several rows is one document.
    text_columns = [at for at, each in enumerate(layout.header) if each in layout.choice.texts]
    merges = [
        merge
        for merge in sheet.merges
        if merge.rows.start >= start and merge.columns.start not in text_columns
    ]
    numbered = enumerate(sheet.rows(merges, is_typed=bool(options.wanted)), 1)
    yield from row_pages(itertools.islice(numbered, start, None), layout, summary)


def read_spreadsheet(source: Source, options: ReadOptions, summary: Summary) -> Iterator[Page]:
    workbook = Workbook(source)
    has_several = len(workbook.visible + workbook.hidden) > 1
    advice = ""
    if workbook.hidden and not options.sheet:
        advice = f"To read the hidden sheet {listing(workbook.hidden)}, use sheet=NAME."
    for sheet in _chosen_sheets(workbook, options, summary):
        name = f"{source.name}, sheet {sheet.title!r}" if has_several else source.name
        if has_several:
            summary.sheets[sheet.title] = None
        yield from _sheet_pages(sheet, name, advice, options, summary)


def all_rows(source: Source, options: ReadOptions) -> Iterator[tuple[int, Row]]:
    """Every row of a workbook's one table, with its number. None is taken for a header."""
    workbook = Workbook(source)
    sheets, _ = _likely_sheets(workbook, options)
    if len(sheets) > 1:
        titles = listing([sheet.title for sheet in sheets])
        raise DataError(f"{source.name} has the sheets {titles}. Save the one to use by itself.")
    return enumerate(sheets[0].rows() if sheets else (), 1)
