"""CSV and TSV, read strictly: a malformed row is an error, never a shifted or missing one."""

import contextlib
import csv
import io
import itertools
from collections.abc import Iterable, Iterator

from termbag.base.limits import LARGEST_TEXT
from termbag.documents.pages import Page
from termbag.errors import DataError
from termbag.reading.decoding import line_blocks, unix_lines
from termbag.reading.formats.cell_rows import SAMPLE_ROWS, Header, Row, find_header, row_pages
from termbag.reading.options import ReadOptions
from termbag.reading.source import Source
from termbag.reading.summary import Summary

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\uffff"  # a file of one column: its commas are text


def _numbered_rows(lines: Iterable[str], separator: str, name: str) -> Iterator[tuple[int, Row]]:
    latest = ""

    def remember(line: str) -> str:
        nonlocal latest
        latest = line
        return line

    lenient = separator in ("\t", _NO_SEPARATOR)
    reader = csv.reader(
        map(remember, lines) if lenient else lines,
        delimiter=separator,
        strict=True,
        skipinitialspace=separator != _NO_SEPARATOR,
    )
    first_line = 1
    while True:
        try:
            for row in reader:
                yield first_line, row
                first_line = reader.line_num + 1
            return
        except csv.Error as error:
            if not (lenient and "expected after" in str(error) and first_line == reader.line_num):
                raise DataError(
                    f"{name}, line {first_line:,}: a quote opens in this row and is not closed "
                    f'properly ({error}). Close it, and write a quote inside a text as "".'
                ) from None
        # Many programs write tab-separated text with no quoting, so a text may start with a quote.
        yield first_line, latest.rstrip("\r\n").split(separator)
        first_line += 1


def _sample(block: str, separator: str) -> list[Row]:
    rows: list[Row] = []
    with contextlib.suppress(DataError):
        numbered = _numbered_rows(io.StringIO(block, newline=""), separator, "")
        rows += (row for _, row in itertools.islice(numbered, SAMPLE_ROWS))
    return rows


def find_layout(block: str, options: ReadOptions, usual: str = ",") -> tuple[Header, str]:
    """The header and the separator that explain the start of a file best."""
    samples = {each: _sample(block[: 1 << 20], each) for each in usual + _SEPARATORS}
    guesses = {each: find_header(rows, options) for each, rows in samples.items()}
    separator = max(guesses, key=guesses.__getitem__)
    header = guesses[separator]

    def header_width(each: str) -> int:
        return sum(map(len, samples[each][header.row_index :][:1]))

    if (
        header_width(separator) <= 1 and not header.is_named
    ):  # a ragged table is not a single column
        separator = max(samples, key=header_width)
    if header_width(separator) <= 1:
        separator = _NO_SEPARATOR
    return header, separator


def read_delimited(source: Source, options: ReadOptions, summary: Summary) -> Iterator[Page]:
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_TEXT))
    blocks = map(unix_lines, line_blocks(source, options.encoding, summary))
    first = next(blocks, "")
    header, separator = find_layout(first, options, "\t" if source.format == "tsv" else ",")
    streams = (io.StringIO(block, newline="") for block in itertools.chain([first], blocks))
    rows = _numbered_rows(itertools.chain.from_iterable(streams), separator, source.name)
    from_header = itertools.islice(rows, header.row_index, None)
    return row_pages(from_header, source.name, options, summary, "line")
