"""Whether a table's first row is its header or its first document, when no name settles that."""

import enum
import re
from collections.abc import Sequence

from termbag.documents.prose import holds_prose
from termbag.reading.formats.grids.rows import Row

_USUAL_NAME = re.compile(
    r"(id|label|date|text|body|content|comment|review|answer|response|feedback|message|note|title"
    r"|headline|description|abstract|summary|document|sentence|question|query|tweet|post|word"
    r"|name)s?",
    re.IGNORECASE,
)
_CODE = re.compile(r"[^\W\d]+[_\d][\w.]*")  # Q2, review_text
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*")
_QUESTION_ENDS = ("?", ":", "\N{FULLWIDTH QUESTION MARK}", "\N{ARABIC QUESTION MARK}")
_LONGEST_NAME = 3  # words


class FirstRow(enum.Enum):
    HEADER = enum.auto()
    LIKELY_HEADER = enum.auto()
    LIKELY_DOCUMENT = enum.auto()


def _is_answer(cell: str) -> bool:
    """Several words that are neither a question nor a name such as "Customer comments"."""
    words = cell.split()
    if cell.endswith(_QUESTION_ENDS) or _NUMBER_OR_DATE.fullmatch(cell):
        return False
    if len(words) <= _LONGEST_NAME and any(map(_USUAL_NAME.fullmatch, words)):
        return False
    return len(words) > 1 or holds_prose([cell])


def _judge_lone_cell(cell: str) -> FirstRow:
    if _CODE.fullmatch(cell):
        return FirstRow.HEADER
    return FirstRow.LIKELY_DOCUMENT if _is_answer(cell) else FirstRow.LIKELY_HEADER


def judge_first_row(first: Row, below: Sequence[Row]) -> FirstRow:
    """Compare each cell with those under it."""
    tops = {column: cell.strip() for column, cell in enumerate(first) if cell.strip()}
    is_numbered = list(tops.values()) == list(map(str, range(len(tops))))  # as pandas writes
    if is_numbered or any(map(_USUAL_NAME.fullmatch, tops.values())):
        return FirstRow.HEADER
    if len(tops) == 1:
        return _judge_lone_cell(*tops.values())
    others = [row for row in below if row != first]  # joined files repeat their header
    has_answer = False
    has_value = False  # a cell is like those under it
    for column, top in tops.items():
        cells = [row[column].strip() for row in others if column < len(row) and row[column]]
        holds_numbers = bool(cells) and all(map(_NUMBER_OR_DATE.fullmatch, cells))
        if holds_numbers and not _NUMBER_OR_DATE.fullmatch(top):
            return FirstRow.HEADER
        has_value |= holds_numbers or top in cells
        has_answer |= _is_answer(top) and holds_prose([top, *cells])
    if has_answer and has_value:
        return FirstRow.LIKELY_DOCUMENT
    return FirstRow.LIKELY_HEADER if has_answer or has_value else FirstRow.HEADER


def asks_questions(row: Row) -> bool:
    """Whether several cells of a row are questions."""
    return sum(1 for cell in row if cell.rstrip().endswith(_QUESTION_ENDS)) > 1
