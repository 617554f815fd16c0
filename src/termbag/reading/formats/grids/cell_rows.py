"""Rows of cells, from CSV or a spreadsheet: finding the header, and taking the chosen columns."""

import statistics
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from termbag.base.wording import plural, sentences
from termbag.documents.choosing import Choice, OtherNames
from termbag.documents.pages import Page
from termbag.documents.prose import PROSE_SAMPLE_ROWS
from termbag.errors import DataError
from termbag.reading.formats.grids.headings import Heading
from termbag.reading.formats.grids.rows import Row, TypedRow
from termbag.reading.options import ReadOptions
from termbag.reading.summary import Summary

SAMPLE_ROWS = 40
_PAGE_CHARACTERS = 1 << 22
_LINES_ADVICE = " If each line is one text, use input_format=text."
_NO_HEADER_ADVICE = "If the table has no header, use header_rows=0."


class Origin(NamedTuple):
    """Where some rows are from, and how messages speak of them."""

    name: str
    row_word: str
    constants: Mapping[str, str]  # columns that are not in the rows, such as the sheet
    advice: str = ""  # for when a column is not found


class Layout(NamedTuple):
    """A table's columns, and the choice among them."""

    header: list[str]
    choice: Choice
    origin: Origin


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

    first = min(filled)
    if options.header_rows == 0:
        return guess(first, False)
    possible = [at for at in filled if at < (options.header_rows or len(rows))] or [first]
    named = [guess(at, True) for at in possible if options.is_header(rows[at]) and can_lead(at)]
    if named:
        return max(named)
    usual = statistics.mode(map(_filled, filled.values()))
    first_full = next((at for at in possible if _filled(rows[at]) >= min(usual, 2)), possible[-1])
    return guess(first_full, False)


def sample_size(options: ReadOptions) -> int:
    """How many rows the header is looked for in."""
    return SAMPLE_ROWS + (options.header_rows or 0)


def head_size(options: ReadOptions) -> int:
    """How many rows the columns are chosen from."""
    return PROSE_SAMPLE_ROWS + (options.header_rows or 0)


def read_layout(
    head: Sequence[tuple[int, Row]],
    heading: Heading,
    origin: Origin,
    options: ReadOptions,
    summary: Summary,
) -> Layout:
    """`head` is the first rows of the table, each with its number in the file."""
    name, row_word, constants, advice = origin
    header = heading.names
    numbers = [number for number, _ in head[heading.rows.start : heading.rows.stop]]
    if len(numbers) > 1:
        summary.late_headers[f"{row_word}s {numbers[0]} to {numbers[-1]}"] = None
    elif numbers and numbers[0] > 1:
        summary.late_headers[f"{row_word} {numbers[0]}"] = None
    if heading.doubt:
        summary.table_doubts[name] = heading.doubt

    def sample(column: str) -> list[str]:
        at = header.index(column)
        return [row[at] for _, row in head[heading.rows.stop :] if at < len(row)]

    may_have_none = heading.doubt or any(map(str.isdigit, options.text))
    if may_have_none and len(heading.rows) == 1:
        advice = sentences(advice, _NO_HEADER_ADVICE)
    other_names = OtherNames(heading.aliases, constants=list(constants), advice=advice)
    choice = options.choose([cell for cell in header if cell], name, sample, other_names)
    return Layout(header, choice, origin)


def _column(rows: list[Any], name: str, layout: Layout) -> list[Any]:
    if name not in layout.header:
        return [layout.origin.constants[name]] * len(rows)
    at = layout.header.index(name)
    if isinstance(rows[0], TypedRow) and name not in layout.choice.texts:
        return [row.values[at] for row in rows]
    return [row[at] for row in rows]


def row_pages(
    numbered: Iterable[tuple[int, Row]], layout: Layout, summary: Summary
) -> Iterator[Page]:
    """`numbered` gives rows below the header, each with its number in the file."""
    header, choice, (name, row_word, _, _) = layout
    width = len(header)
    first_text = header.index(choice.texts[0]) if choice.texts[0] in header else 0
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
                    "add the missing cells." + (_LINES_ADVICE if row_word == "line" else "")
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
