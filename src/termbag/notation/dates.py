"""A cell as a date, with the day first and with the month first; and the periods of a calendar."""

import contextlib
import functools
import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from typing import Any

# Each name sorts as its period does.
PERIODS: dict[str, Callable[[datetime], str]] = {
    "year": lambda moment: f"{moment.year:04}",
    "quarter": lambda moment: f"{moment.year:04}-Q{(moment.month + 2) // 3}",
    "month": lambda moment: f"{moment.year:04}-{moment.month:02}",
    "week": lambda moment: "{:04}-W{:02}".format(*moment.isocalendar()),
    "day": lambda moment: moment.date().isoformat(),
}
_PERIOD_NAMES = {
    "year": r"\d{4}",
    "quarter": r"\d{4}-Q[1-4]",
    "month": r"\d{4}-(0[1-9]|1[0-2])",
    "week": r"\d{4}-W[0-5]\d",
}
_CLOCK = re.compile(r"(?:T|,? +(?:at )?)(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp][Mm])?)")
_ZONE = re.compile(r"(?<=[\dMm]) ?(Z|UTC|GMT|[-+]\d\d(:?\d\d)?)+$")
_YEAR_LAST = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?")
_DOTTED = re.compile(r"(\d\d?\. ?\d\d?\. ?\d{4}|\d\d\.\d\d\.\d\d)\b")  # 1.2.10 may be a version
_MONTH_AND_YEAR = re.compile(r"(0?[1-9]|1[0-2])[./](\d{4})")
_EXCEL_DAYS = re.compile(r"[2-6]\d{4}(\.\d+)?")  # 1954 to 2091
_EXCEL_EPOCH = datetime(1899, 12, 30)
_LONGEST = 64
_REMEMBERED = 1 << 16

DateReadings = tuple[datetime | None, datetime | None]


def _parsed(text: str, default: datetime, *, day_first: bool = False) -> datetime | None:
    from dateutil import parser

    try:
        moment: datetime = parser.parse(text, default=default, dayfirst=day_first, ignoretz=True)
    except (ValueError, ArithmeticError):
        return None
    return moment


def _whole_date(text: str, *, day_first: bool = False) -> datetime | None:
    """The parser fills in missing parts from a default, so two defaults show if any is missing."""
    one = _parsed(text, datetime(2000, 1, 1), day_first=day_first)
    other = _parsed(text, datetime(2004, 3, 3), day_first=day_first)
    return one if one == other else None


@functools.lru_cache(_REMEMBERED)
def _day_readings(text: str) -> DateReadings:
    if found := _YEAR_LAST.fullmatch(text):
        first, _, second, year = found.groups()
        # The parser swaps day and month unasked where the order that it was given is impossible.
        day_first = _whole_date(f"{first}/{second}/{year}", day_first=True)
        month_first = _whole_date(f"{first}/{second}/{year}")
        return (
            day_first if day_first and day_first.day == int(first) else None,
            month_first if month_first and month_first.month == int(first) else None,
        )
    if _EXCEL_DAYS.fullmatch(text):
        moment = _EXCEL_EPOCH + timedelta(float(text))
        return moment, moment
    has_year = re.search(r"\d{4}|[A-Za-z]{3}", text)
    day = _whole_date(text) if has_year and not re.fullmatch(r"\d{1,7}", text) else None
    return day, day


@functools.lru_cache(_REMEMBERED)
def _time_of(clock: str) -> time | None:
    moment = _parsed(clock, _EXCEL_EPOCH)
    return moment.time() if moment else None


def date_readings(cell: Any) -> DateReadings:
    """Its moment if the day comes first, and if the month does. None where it has none.

    A time is taken as it is written, whatever its zone.
    """
    if isinstance(cell, date):
        moment = datetime.combine(cell, cell.time() if isinstance(cell, datetime) else time())
        return moment, moment
    text = str(cell)
    if len(text) > _LONGEST:
        return None, None
    with contextlib.suppress(ValueError):
        if text[4:5] == "-" and len(text) >= len("2026-01-31"):
            return date_readings(datetime.fromisoformat(text))
    clock = _CLOCK.search(text)
    if clock is None:
        return _day_readings(text)
    at = _time_of(clock[1])
    if at is None:
        return None, None
    # Days and times are parsed apart because each repeats, and the parser is slow.
    rest = _ZONE.sub("", text)[clock.end() :]
    day_first, month_first = _day_readings(text[: clock.start()] + rest)
    return (
        datetime.combine(day_first, at) if day_first else None,
        datetime.combine(month_first, at) if month_first else None,
    )


def has_time(text: str) -> bool:
    return _CLOCK.search(text) is not None


def has_zone(text: str) -> bool:
    return has_time(text) and _ZONE.search(text) is not None


def is_dotted(cell: Any) -> bool:
    """Whether it is written as 01.05.2026, which by custom has the day first."""
    return _DOTTED.match(str(cell)) is not None


def month_named(text: str) -> str | None:
    """2026-05 for 05.2026 or 5/2026."""
    found = _MONTH_AND_YEAR.fullmatch(text)
    return f"{found[2]}-{found[1]:0>2}" if found else None


def period_named(text: str) -> str | None:
    """Which kind of period this names, as 2026-03 names a month."""
    kinds = (period for period, name in _PERIOD_NAMES.items() if re.fullmatch(name, text))
    return next(kinds, None)


def start_of(name: str, period: str) -> datetime:
    """The first moment of the period that `PERIODS` gives this name."""
    if period in ("week", "day"):
        return datetime.fromisoformat(name)
    year, _, rest = name.partition("-")
    month = 3 * int(rest[1]) - 2 if period == "quarter" else int(rest or 1)
    return datetime(int(year), month, 1)
