"""The rows that survey tools write between the column names and the first respondent.

A row is taken for one of them only on evidence that no answer would give.
"""

import re
from collections.abc import Sequence

from termbag.reading.formats.grids.rows import Row

_IMPORT_ID = re.compile(r"""\s*\{\s*["']ImportId["']\s*:""")
_QUALTRICS_FIELDS = {
    "startdate",
    "enddate",
    "recordeddate",
    "responseid",
    "responseset",
    "ipaddress",
}
_LEGACY_CODE = re.compile(r"v\d+")
_QUALTRICS_ID = "R_"  # how the id of a response starts
_OPEN_ENDED = "openendedresponse"
_SURVEY_MONKEY_KINDS = {_OPEN_ENDED, "response"}
_SURVEY_MONKEY_IDS = {"respondentid", "collectorid"}


def _squeezed(cell: str) -> str:
    """Only letters and digits count, so that Start Date is StartDate."""
    return re.sub(r"[\W_]", "", cell).casefold()


def is_import_row(row: Row) -> bool:
    """Whether this is Qualtrics's row of {"ImportId": ...}. Columns added by hand have none."""
    filled = [cell for cell in row if cell.strip()]
    return 2 * sum(1 for cell in filled if _IMPORT_ID.match(cell)) > len(filled)


def _is_qualtrics(names: Row, second: Row, later: Sequence[Row]) -> bool:
    """Its own columns have a caption where a response has a date or an id."""
    for column, (name, cell) in enumerate(zip(names, second, strict=False)):
        code = _squeezed(name)
        caption = _squeezed(cell)
        if caption in _QUALTRICS_FIELDS and (code == caption or _LEGACY_CODE.fullmatch(code)):
            return True
        is_words = caption.isalpha() and not cell.startswith(_QUALTRICS_ID)
        if code == "responseid" and is_words:  # a caption in another language
            ids = [row[column] for row in later if column < len(row) and row[column]]
            if ids and all(each.startswith(_QUALTRICS_ID) for each in ids):
                return True
    return False


def _is_survey_monkey(names: Row, second: Row, later: Sequence[Row]) -> bool:
    """It has no id, and gives each question's kind or its choices."""
    cells = list(map(_squeezed, second))
    pairs = zip(map(_squeezed, names), cells, strict=False)
    blank_ids = _SURVEY_MONKEY_IDS.intersection(name for name, cell in pairs if not cell)
    if blank_ids == _SURVEY_MONKEY_IDS:
        return any(cells)
    if blank_ids:
        return not _SURVEY_MONKEY_KINDS.isdisjoint(cells)
    if _OPEN_ENDED not in cells or cells[0] not in ("", *_SURVEY_MONKEY_KINDS):
        return False
    return not any(_squeezed(cell) == _OPEN_ENDED for row in later for cell in row)


def survey_header_rows(rows: Sequence[Row]) -> int:
    """How many of these rows are the header, given that the first one is."""
    if len(rows) < 2:
        return 1
    names, second, *later = rows
    if later and is_import_row(later[0]):
        return 3
    if is_import_row(second):
        return 2
    is_export = _is_qualtrics(names, second, later) or _is_survey_monkey(names, second, later)
    return 2 if is_export else 1
