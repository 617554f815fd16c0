"""A table's heading: the rows that are no documents, and the names that they give its columns."""

import collections
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from termbag.documents.choosing import plain_name
from termbag.reading.formats.grids.first_row import FirstRow, asks_questions, judge_first_row
from termbag.reading.formats.grids.merged_cells import Merge, merged_header
from termbag.reading.formats.grids.rows import Row
from termbag.reading.formats.grids.survey_headers import is_import_row, survey_header_rows
from termbag.reading.options import ReadOptions


class Heading(NamedTuple):
    """The documents begin at `rows.stop`. A table that has no header has no such rows."""

    rows: range
    names: list[str]  # empty for a column that has none
    aliases: tuple[tuple[str, str], ...] = ()  # another name, and the column's own
    doubt: str | None = None  # how the rows were read, if that is a guess


def _numbered(start: int, width: int, doubt: str | None = None) -> Heading:
    names = [str(number) for number in range(1, width + 1)]
    return Heading(range(start, start), names, doubt=doubt)


def _named(rows: Sequence[Row], span: range, doubt: str | None = None) -> Heading:
    """The top row names the columns. A name that it lacks or repeats is completed from below."""
    tops, *lower = ([cell.strip() for cell in row] for row in rows[span.start : span.stop])
    lower = [row for row in lower if any(row) and not is_import_row(row)]
    if not lower:
        return Heading(span, tops, doubt=doubt)
    uses = collections.Counter(tops)
    names = []
    aliases = []
    group = ""  # a question is written once, above the first of its columns
    for top, *cells in itertools.zip_longest(tops, *lower, fillvalue=""):
        group = top or group
        captions = [cell for cell in cells if cell and cell != top]
        whole = " - ".join(filter(None, [group, *captions])) if captions else top
        name = top if top and uses[top] == 1 else whole
        names.append(name)
        others = dict.fromkeys([*captions, top, whole])
        aliases += [(other, name) for other in others if other and other != name]
    return Heading(span, names, tuple(aliases))


def _survey_span(rows: Sequence[Row], top: int) -> range | None:
    filled = [at for at in range(top, len(rows)) if any(rows[at])]
    count = survey_header_rows([rows[at] for at in filled])
    return range(top, filled[count - 1] + 1) if count > 1 else None


def _known_span(rows: Sequence[Row], index: int, merges: Sequence[Merge]) -> range | None:
    """The rows of a header that shows itself to have several."""
    span = _survey_span(rows, index) or merged_header(rows, index, merges)
    if span is None and index and any(rows[index - 1]):
        return _survey_span(rows, index - 1)  # a few questions over many choices look like a title
    return span


def _guessed(rows: Sequence[Row], index: int) -> Heading:
    span = range(index, index + 1)
    verdict = judge_first_row(rows[index], rows[index + 1 :])
    if verdict is FirstRow.HEADER:
        return _named(rows, span)
    if verdict is FirstRow.LIKELY_HEADER:
        doubt = "was taken for the header. If it is a document, use header_rows=0"
        return _named(rows, span, f"the first row {doubt}")
    width = len(rows[index])
    start = next(at for at, row in enumerate(rows) if len(row) == width)
    doubt = "was read as a document. Use header_rows=0 if it is one, or else header_rows=1"
    heading = _numbered(start, width, f"the first row {doubt}")
    for column in range(width):
        if not any(row[column] for row in rows if column < len(row)):
            heading.names[column] = ""
    return heading


def _is_vouched_for(row: Row, options: ReadOptions) -> bool:
    """Whether the options imply that this row is a header. A number may be a column's place."""
    if options.text:
        return not all(map(str.isdigit, options.text))
    asked = [name for name in (options.id, options.label) if name and not name.isdigit()]
    return not set(map(plain_name, asked)).isdisjoint(map(plain_name, row))


def read_heading(
    rows: Sequence[Row], index: int, options: ReadOptions, merges: Sequence[Merge] = ()
) -> Heading:
    """`rows` are the first of the table, and `index` is the one that most looks like a header."""
    if options.header_rows == 0:
        return _numbered(0, len(rows[index]))
    if options.header_rows:
        return _named(rows, range(index, max(options.header_rows, index + 1)))
    if span := _known_span(rows, index, merges):
        return _named(rows, span)
    span = range(index, index + 1)
    below = rows[index + 1 :]
    if len(below) > 1 and asks_questions(below[0]) and not any(map(asks_questions, below[1:])):
        doubt = (
            "a row of questions under the header was read as a document. Use "
            f"header_rows={index + 2} if it is part of the header, or else header_rows={index + 1}"
        )
        return _named(rows, span, doubt)
    return _named(rows, span) if _is_vouched_for(rows[index], options) else _guessed(rows, index)
