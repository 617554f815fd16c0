"""CSV and TSV, read strictly: a malformed row is an error, never a shifted or missing one."""

import contextlib
import csv
import functools
import io
import itertools
from collections.abc import Iterable, Iterator

from termbag.base.arrays import Bytes
from termbag.base.limits import LARGEST_TEXT
from termbag.documents.pages import Page
from termbag.errors import DataError
from termbag.kernels.delimited import last_row_end, parse_delimited
from termbag.kernels.parsing import DOUBTFUL, NEWLINE, QUOTE, count_byte
from termbag.reading.decoding import line_blocks, text_of, utf8_blocks
from termbag.reading.formats import packed_pages
from termbag.reading.formats.grids.cell_rows import (
    Header,
    Layout,
    Origin,
    find_header,
    head_size,
    read_layout,
    row_pages,
    sample_size,
)
from termbag.reading.formats.grids.headings import read_heading
from termbag.reading.formats.grids.rows import Row
from termbag.reading.formats.packed_pages import PackedRows
from termbag.reading.options import ReadOptions
from termbag.reading.source import Source
from termbag.reading.summary import Summary

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\udfff"  # a file of one column: its commas are text
_SAMPLE_BYTES = 1 << 20
_JUDGED_ROWS = 4  # the tallest header that is detected, and a row below it


def _numbered_rows(
    blocks: Iterable[str], separator: str, name: str, lines_before: int = 0, least_rows: int = 0
) -> Iterator[tuple[int, Row]]:
    """The strict parser. After `least_rows`, it stops where a row and a block end together."""
    latest = ""
    lines_done = 0
    rows_done = 0

    def lines() -> Iterator[str]:
        nonlocal latest
        for block in blocks:
            for line in io.StringIO(block, newline=""):
                latest = line
                yield line
            if lines_done == reader.line_num and rows_done >= least_rows:
                return

    lenient = separator in ("\t", _NO_SEPARATOR)
    reader = csv.reader(
        lines(), delimiter=separator, strict=True, skipinitialspace=separator != _NO_SEPARATOR
    )
    while True:
        first_line = lines_before + lines_done + 1
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            is_one_line = reader.line_num == lines_done + 1
            if not (lenient and "expected after" in str(error) and is_one_line):
                raise DataError(
                    f"{name}, line {first_line:,}: a quote opens in this row and is not closed "
                    f'properly ({error}). Close it, and write a quote inside a text as "".'
                ) from None
            # Many programs write tab-separated text unquoted, so a text may start with a quote.
            row = latest.rstrip("\n").split(separator)
        yield first_line, row
        lines_done = reader.line_num
        rows_done += 1


def _sample(block: str, separator: str, size: int) -> list[Row]:
    rows: list[Row] = []
    with contextlib.suppress(DataError):
        numbered = _numbered_rows([block], separator, "")
        rows += (row for _, row in itertools.islice(numbered, size))
    return rows


def _find_header_and_separator(
    block: str, source: Source, options: ReadOptions
) -> tuple[Header, str]:
    """The header and the separator that explain the start of a file best."""
    usual = "\t" if source.format == "tsv" else ","
    size = sample_size(options)
    samples = {each: _sample(block[:_SAMPLE_BYTES], each, size) for each in usual + _SEPARATORS}
    guesses = {each: find_header(rows, options) for each, rows in samples.items()}
    separator = max(guesses, key=guesses.__getitem__)
    header = guesses[separator]

    def header_width(each: str) -> int:
        return sum(map(len, samples[each][header.row_index :][:1]))

    if options.header_rows == 0 and header.width <= 1:  # a separator that few rows have is text
        return header, _NO_SEPARATOR
    if header_width(separator) <= 1 and not header.is_named:
        separator = max(samples, key=header_width)  # a ragged table is not a single column
    if header_width(separator) <= 1:
        separator = _NO_SEPARATOR
    return header, separator


def _cut_at_rows(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The same lines, in blocks that end where a row does, as far as counting quotes can tell."""
    rest = b""
    for block in blocks:
        data = packed_pages.as_array(block)
        cut = last_row_end(data, rest.count(QUOTE) + count_byte(data, QUOTE)) or len(block)
        yield rest + memoryview(block)[:cut] if rest or cut < len(block) else block
        rest = block[cut:]
    if rest:
        yield rest


def _parse_packed(layout: Layout, separator: str, data: Bytes, lines: int) -> PackedRows | None:
    names = layout.choice.names
    slots = packed_pages.slots_of(layout.header, names)
    most_rows = min(lines, len(data) // len(slots) + 1)
    cells = packed_pages.empty_cells(len(data), most_rows, len(names))
    byte = NEWLINE if separator == _NO_SEPARATOR else ord(separator)
    rows, blank_rows = parse_delimited(data, byte, slots, cells)
    if rows == DOUBTFUL:
        return None
    return packed_pages.packed_rows(cells, rows, layout.choice)._replace(blank_rows=blank_rows)


def _pieces(source: Source, options: ReadOptions, summary: Summary) -> Iterator[Page | PackedRows]:
    lines_done = 0

    def counted(contents: Iterable[bytes]) -> Iterator[str]:
        nonlocal lines_done
        for content in contents:
            lines_done += packed_pages.line_count(content)
            yield text_of(content)

    contents = utf8_blocks(source, options.encoding, summary)
    first = next(contents, b"")
    sample = first[:_SAMPLE_BYTES].decode(errors="ignore")
    header, separator = _find_header_and_separator(sample, source, options)
    contents = _cut_at_rows(itertools.chain(packed_pages.cut_opening(first), contents))
    least_rows = header.row_index + _JUDGED_ROWS + (options.header_rows or 0)
    rows = _numbered_rows(counted(contents), separator, source.name, 0, least_rows)
    head = list(itertools.islice(rows, header.row_index + head_size(options)))
    cells = [row for _, row in head[: header.row_index + sample_size(options)]]
    if not cells or not any(map(str.strip, cells[header.row_index])):
        return
    heading = read_heading(cells, header.row_index, options)
    layout = read_layout(head, heading, Origin(source.name, "line", {}), options, summary)
    yield from row_pages(itertools.chain(head[heading.rows.stop :], rows), layout, summary)

    parse = functools.partial(_parse_packed, layout, separator)
    blocks = packed_pages.parsed_ahead(contents, parse)
    for block in blocks:
        if block.rows:
            lines_done += block.lines
            summary.blank_rows += block.rows.blank_rows
            yield block.rows
        else:  # its last row may go on in later blocks, whose packed rows are then void
            from_here = (each.content for each in itertools.chain([block], blocks))
            rows = _numbered_rows(counted(from_here), separator, source.name, lines_done)
            yield from row_pages(rows, layout, summary)


def read_delimited(source: Source, options: ReadOptions, summary: Summary) -> Iterator[Page]:
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_TEXT))
    return packed_pages.joined_pages(_pieces(source, options, summary))


def all_rows(source: Source, options: ReadOptions) -> Iterator[tuple[int, Row]]:
    """Every row of a small file, with its line's number. None is taken for a header."""
    text = "".join(line_blocks(source, options.encoding, Summary()))
    _, separator = _find_header_and_separator(text, source, options)
    return _numbered_rows([text], separator, source.name)
