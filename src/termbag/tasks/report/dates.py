"""The column of dates, and the periods by which a report shows them."""

import itertools
import re
import warnings
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import numpy as np

from termbag.base.arrays import Int64s
from termbag.base.limits import MOST_PERIODS
from termbag.base.wording import listing
from termbag.documents.metadata import Metadata
from termbag.documents.references import Cells, Reference, as_text, column_named
from termbag.errors import DataError, TermbagWarning
from termbag.notation.columns import DATES, Notation
from termbag.notation.dates import PERIODS, date_readings, period_named, start_of
from termbag.notation.numbers import number_readings
from termbag.strings.packed import Strings
from termbag.tables import columns
from termbag.tables.columns import Column, missing_rows, pick, take, to_list

NO_DATES = "none"  # in place of a column's name

_DAYS_IN = {"day": 1, "week": 7, "month": 28, "quarter": 90, "year": 365}  # at the least
_USUAL_PERIODS = 60  # the most that a chart shows well
_FEWEST_PERIODS = 12
_DOCUMENTS_IN_PERIOD = 5  # fewer make a chart of noise
_SAMPLE = 100
_DATED_SHARE = 0.9
_TELLING_NAME = re.compile("date|datum|fecha|time|created|published|posted|year|month", re.I)


class Timeline(NamedTuple):
    """When each document was written."""

    column: str
    unit: str
    periods: list[str]  # in order, with no gaps
    codes: Int64s  # each document's period, or -1
    days: Strings  # each document's, or ""
    first: str
    last: str


def timeline(metadata: Metadata, date: str | None) -> Timeline | None:
    """By the named column, or else one that holds dates. None if they fall in one period."""
    if date == NO_DATES:
        return None
    if date is not None:
        reference = Reference.parse(date)
        return _timeline(column_named(metadata, reference.column), reference)
    named = metadata.named_columns()
    for name in sorted(named, key=lambda name: not _TELLING_NAME.search(name)):
        if _holds_dates(name, named[name]):
            try:
                if found := _timeline(named[name], Reference(name)):
                    return found
            except DataError as error:  # dates that nobody asked for must not end the job
                warnings.warn(f"The report shows no dates. {error}", TermbagWarning, stacklevel=2)
    return None


def _holds_dates(name: str, column: Column) -> bool:
    """A number, such as 2019 or a spreadsheet's 45000, is a date only if the name says so."""
    rows = np.flatnonzero(~missing_rows(column))
    sample = take(column, rows[:: len(rows) // _SAMPLE + 1])
    takes_numbers = re.search(r"(?<![a-z])(date|year)(?![a-z])", name, re.I)

    def is_date(cell: Any) -> bool:
        if any(reading is not None for reading in number_readings(cell)) and not takes_numbers:
            return False
        return any(date_readings(cell)) or period_named(as_text(cell)) is not None

    cells = Cells.of(to_list(sample)).distinct
    return bool(cells) and sum(map(is_date, cells)) >= _DATED_SHARE * len(cells)


def _moments(cells: list[Any], reference: Reference) -> tuple[list[datetime | None], str]:
    """Each cell's moment, and the finest unit that they tell: 2026-03 tells no day."""
    unit = period_named(as_text(cells[0])) if cells else None
    if unit and all(period_named(as_text(cell)) == unit for cell in cells):
        try:
            return [start_of(as_text(cell), unit) for cell in cells], unit
        except ValueError:  # such as the year 0000
            return [None] * len(cells), unit
    notation = Notation(DATES, reference.column, reference.convention)
    return notation.choose(notation.learn(cells)), "day"


def _suited_unit(span: timedelta, documents: int, finest: str) -> str:
    most = min(_USUAL_PERIODS, max(_FEWEST_PERIODS, documents // _DOCUMENTS_IN_PERIOD))
    units = itertools.dropwhile(lambda unit: unit != finest, _DAYS_IN)
    return next((unit for unit in units if span.days <= most * _DAYS_IN[unit]), "year")


def _periods_between(first: datetime, last: datetime, unit: str, column: str) -> list[str]:
    steps = (last - first).days // _DAYS_IN[unit] + 1
    if steps > MOST_PERIODS:
        raise DataError(
            f"The column {column!r} runs from {first.date()} to {last.date()}, and the limit is "
            f"{MOST_PERIODS:,} {unit}s. Choose a longer period, or fewer rows with where=CONDITION."
        )
    moments = [first + timedelta(step * _DAYS_IN[unit]) for step in range(steps)]
    return list(dict.fromkeys(map(PERIODS[unit], [*moments, last])))


def _timeline(column: Column, reference: Reference) -> Timeline | None:
    cells = Cells.of(to_list(column))
    moments, finest = _moments(cells.distinct, reference)
    known = [moment for moment in moments if moment is not None]
    if not known:
        held = listing([f"{cell!s:.40}" for cell in cells.distinct[:3]]) or "only blanks"
        raise DataError(
            f"The column {reference.column!r} has no dates: it holds {held}. Write them as "
            "2026-03-31, or name another column."
        )
    first = min(known)
    last = max(known)
    unit = reference.period or _suited_unit(last - first, len(cells.numbers), finest)
    periods = _periods_between(first, last, unit, reference.column)
    if len(periods) < 2:
        return None
    code_of = {name: code for code, name in enumerate(periods)}
    codes = [code_of[PERIODS[unit](moment)] if moment else -1 for moment in moments]
    days = Strings.of(PERIODS[finest](moment) if moment else "" for moment in moments)
    return Timeline(
        column=reference.column,
        unit=unit,
        periods=periods,
        codes=np.array([*codes, -1])[cells.numbers],  # a blank's number is -1
        days=columns.as_text(pick(days, cells.numbers)),
        first=PERIODS["day"](first),
        last=PERIODS["day"](last),
    )
