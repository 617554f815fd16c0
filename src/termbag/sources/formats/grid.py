"""Rows of cells, from CSV or a spreadsheet: finding the header, and taking the chosen columns."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from termbag.errors import DataError
from termbag.sources.request import Page, Request, Summary
from termbag.wording import plural

SAMPLE_ROWS = 40
_PAGE_CHARACTERS = 1 << 22

Row = Sequence[str]


class Header(NamedTuple):
    """A guess at which row names the columns. Of two guesses, the greater is the better."""

    is_named: bool  # it holds the name of the text column
    width: int  # or 0 if the rows below are not as wide
    earliness: int  # minus its index


def _filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def find_header(rows: Sequence[Row], request: Request) -> Header:
    """Look past titles and notes to the header."""
    filled = [(index, row) for index, row in enumerate(rows) if _filled(row)]
    if not filled:
        return Header(False, 0, 0)

    def guess(index: int, is_named: bool) -> Header:
        below = [len(row) == len(rows[index]) for at, row in filled if at > index]
        agrees = sum(below) > len(below) // 2 or len(filled) == 1
        return Header(is_named, _filled(rows[index]) if agrees else 0, -index)

    if named := [guess(index, True) for index, row in filled if request.is_header(row)]:
        # Only a lone title gives way to a later row: that row could be data that holds the name.
        is_title = _filled(rows[-named[0].earliness]) == 1 and len(named) > 1
        between = [
            at for at, row in filled if is_title and at < -named[1].earliness and _filled(row) > 1
        ]
        return named[1] if is_title and named[1].width > 1 and not between else named[0]
    usual = Counter(_filled(row) for _, row in filled).most_common(1)[0][0]
    return guess(next(index for index, row in filled if _filled(row) >= min(usual, 2)), False)


def grid_pages(
    rows: Iterable[tuple[int, Row]], name: str, request: Request, summary: Summary, row_word: str
) -> Iterator[Page]:
    """`rows` starts with the header, and gives each row with its number in the file."""
    numbered = iter(rows)
    _, header = next(numbered, (0, ()))
    header = [cell.strip() for cell in header]
    if not any(header):
        return
    choice = request.choose([cell for cell in header if cell], name)
    width, first_text = len(header), header.index(choice.texts[0])
    kept: list[Row] = []
    numbers: list[int] = []
    size = 0

    def page() -> Page:
        places = {column: header.index(column) for column in choice.names}
        columns = {column: [row[at] for row in kept] for column, at in places.items()}
        return Page(choice, columns, numbers, row_word)

    for number, row in numbered:
        if len(row) != width or not row[first_text] or row[first_text].isspace():
            if not _filled(row) and not (
                width == len(row) == 1 and row_word == "line" and not row[0]
            ):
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
        size += len(row[first_text]) + 64 * width
        if size > _PAGE_CHARACTERS:
            yield page()
            kept, numbers, size = [], [], 0
    if kept:
        yield page()
