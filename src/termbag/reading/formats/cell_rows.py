"""Rows of cells, from CSV or a spreadsheet: finding the header, and taking the chosen columns."""

import statistics
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from termbag.base.wording import plural
from termbag.documents.choosing import Choice
from termbag.documents.pages import Page
from termbag.errors import DataError
from termbag.reading.options import ReadOptions
from termbag.reading.summary import Summary

SAMPLE_ROWS = 40
_PAGE_CHARACTERS = 1 << 22

Row = Sequence[str]


class TypedRow(list[str]):
    """A row of a spreadsheet as text, which also has its numbers and dates as they are."""

    values: Sequence[Any]


class Layout(NamedTuple):
    """A table's columns, the choice among them, and how messages speak of it."""

    header: list[str]
    choice: Choice
    name: str
    row_word: str


class Header(NamedTuple):
    """A guess at which row names the columns. Of two guesses, the greater is the better."""

    is_named: bool  # it holds the name of the text column
    width: int  # or 0 if the rows below are not as wide
    earliness: int  # minus its index

    @property
    def row_index(self) -> int:
        return -self.earliness


def _filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def _is_title(row: Row, header: Row) -> bool:
    """Whether a row above the header is a title or a note, and not the table's true header."""
    return _filled(row) <= max(1, _filled(header) // 2) or len(row) != len(header)


def find_header(rows: Sequence[Row], options: ReadOptions) -> Header:
    """Look past titles and notes to the header, but never take a row of data for it."""
    filled = {index: row for index, row in enumerate(rows) if _filled(row)}

    if not filled:
        return Header(False, 0, 0)

    def guess(index: int, is_named: bool) -> Header:
        below = [len(row) == len(rows[index]) for at, row in filled.items() if at > index]
        agrees = not below or sum(below) > len(below) // 2
        return Header(is_named, _filled(rows[index]) if agrees else 0, -index)

    def can_lead(index: int) -> bool:
        above = [row for at, row in filled.items() if at < index]
        if not above:
            return True
        width = guess(index, True).width
        if width == 1:  # in one column, a title looks just like data
            return len(above) == 1
        return bool(width) and all(_is_title(row, rows[index]) for row in above)

    named = [
        guess(at, True) for at, row in filled.items() if options.is_header(row) and can_lead(at)
    ]
    if named:
        return max(named)
    usual = statistics.mode(map(_filled, filled.values()))
    first_full = next(at for at, row in filled.items() if _filled(row) >= min(usual, 2))
    return guess(first_full, False)


def read_layout(
    head: Sequence[tuple[int, Row]],
    name: str,
    options: ReadOptions,
    summary: Summary,
    row_word: str,
) -> Layout | None:
    """`head` is the header and the first rows below it. None means that there is no table."""
    header_number, header = head[0] if head else (0, ())
    header = [cell.strip() for cell in header]
    if not any(header):
        return None
    if header_number > 1:
        summary.late_headers[f"{row_word} {header_number}"] = None

    def sample(column: str) -> list[str]:
        at = header.index(column)
        return [row[at] for _, row in head[1:] if at < len(row)]

    choice = options.choose([cell for cell in header if cell], name, sample)
    return Layout(header, choice, name, row_word)


def _column(rows: list[Any], name: str, layout: Layout) -> list[Any]:
    at = layout.header.index(name)
    if isinstance(rows[0], TypedRow) and name not in layout.choice.texts:
        return [row.values[at] for row in rows]
    return [row[at] for row in rows]


def row_pages(
    numbered: Iterable[tuple[int, Row]], layout: Layout, summary: Summary
) -> Iterator[Page]:
    """`numbered` gives rows below the header, each with its number in the file."""
    header, choice, name, row_word = layout
    width = len(header)
    first_text = header.index(choice.texts[0])
    kept: list[Row] = []
    numbers: list[int] = []
    size = 0

    def page() -> Page:
        columns = {column: _column(kept, column, layout) for column in choice.names}
        return Page(choice, columns, numbers, row_word)

    for number, row in numbered:
        if len(row) != width or not row[first_text] or row[first_text].isspace():
            is_quoted_empty = row_word == "line" and width == 1 and row == [""]
            if not _filled(row) and not is_quoted_empty:
                summary.blank_rows += 1
                continue
            if (len(row) < width and any(header[len(row) :])) or _filled(row[width:]):
                raise DataError(
                    f"{name}, {row_word} {number:,}: the row has {plural(len(row), 'cell')} and "
                    f"the header {width}. Put quotes around any text that holds the separator, or "
                    "add the missing cells."
                )
        kept.append(row)
        numbers.append(number)
        size += sum(map(len, row)) + 64 * width
        if size > _PAGE_CHARACTERS:
            yield page()
            kept = []
            numbers = []
            size = 0
    if kept:
        yield page()
