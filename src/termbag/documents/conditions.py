"""The conditions of `where` and `by`: how they are written, and which cells meet them."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias

from termbag.documents.joints import QUOTED, SIGN, cut_at_joints
from termbag.documents.references import BLANK, Reference, as_text
from termbag.documents.values import is_missing
from termbag.errors import SettingError
from termbag.notation.columns import DATES, NUMBERS, Kind
from termbag.notation.dates import (
    PERIODS,
    date_readings,
    has_time,
    is_dotted,
    month_named,
    period_named,
)
from termbag.notation.numbers import number_readings

Where: TypeAlias = str | Mapping[str, Any] | Iterable[str | Mapping[str, Any]] | None

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OPPOSITES = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_WRITTEN = re.compile(rf"\s*({QUOTED}|.+?)\s*({SIGN})\s*(.*?)\s*", re.DOTALL)
_FURTHER_CONDITION = re.compile(r"[\s&|,;][^<>=]*[<>=]")


class Bound(NamedTuple):
    """A number or date to compare with. If it names a period, so must the cell's date."""

    kind: Kind
    value: Any
    period: str | None = None
    if_month_first: Any = None  # its other value, if the column is to tell which is meant

    def comparable(self, value: Any) -> Any:
        """A cell's number or date, as it is compared. The order of values is kept."""
        return PERIODS[self.period](value) if self.period else value


class Condition(NamedTuple):
    """`values` are compared as they are, and None among them is a blank. A cell that is a number
    or a date is compared with the bound of its kind instead, if there is one.
    """

    written: str
    reference: Reference
    sign: str
    values: tuple[Any, ...]
    bounds: tuple[Bound, ...] = ()
    is_parsed: bool = True

    @property
    def excluded_text(self) -> str | None:
        """The text that it leaves out, if it is `!=` and no number, date or blank."""
        return self.values[0] if self.sign == "!=" and not self.bounds else None

    def hashable(self) -> "Condition":
        """The same condition with its values as text, in which True and 1 are not equal."""
        texts = (None if value is None else as_text(value) for value in self.values)
        return self._replace(values=tuple(texts))


class Clause(NamedTuple):
    """Conditions of which a row must meet at least one."""

    conditions: tuple[Condition, ...]

    @property
    def written(self) -> str:
        return " or ".join(condition.written for condition in self.conditions)

    def hashable(self) -> "Clause":
        return Clause(tuple(condition.hashable() for condition in self.conditions))


def clauses_of(where: Where) -> tuple[Clause, ...]:
    if where is None:
        return ()
    if isinstance(where, str):
        return _written_clauses(where)
    if isinstance(where, Mapping):
        return tuple(Clause((one_of(str(column), values),)) for column, values in where.items())
    parts = list(where) if isinstance(where, Iterable) else [where]
    if not all(isinstance(part, str | Mapping) for part in parts):
        raise SettingError(
            f"where={where!r:.60} is not a condition. Give a text such as 'rating<=2', a list of "
            "those, or a dict from a column to its values."
        )
    return tuple(clause for part in parts for clause in clauses_of(part))


def conditions_in(clauses: Iterable[Clause]) -> list[Condition]:
    return [condition for clause in clauses for condition in clause.conditions]


def columns_in(clauses: Iterable[Clause]) -> list[str]:
    return [condition.reference.column for condition in conditions_in(clauses)]


def _written_clauses(written: str) -> tuple[Clause, ...]:
    pieces, are_alternatives = cut_at_joints(written)
    conditions = tuple(map(_parsed, pieces))
    if are_alternatives:
        return (Clause(conditions),)
    return tuple(Clause((condition,)) for condition in conditions)


def one_of(column: str, given: Any) -> Condition:
    is_several = isinstance(given, Iterable) and not isinstance(given, str | bytes)
    listed = list(given) if is_several else [given]
    if any(isinstance(each, Mapping) for each in (given, *listed)):
        raise SettingError(
            f"A dict of conditions takes a value or a list of values, and {column!r} has "
            f"{given!r:.60}. Write a comparison as text: where='year>=2010 and label!=law'."
        )
    stripped = ((value.strip() or None) if isinstance(value, str) else value for value in listed)
    values = tuple(None if is_missing(value) else value for value in stripped)
    written = f"{column} in {list(values)!r:.80}"
    return Condition(written, Reference(column), "=", values, is_parsed=False)


def opposite_of(condition: Condition) -> str:
    """How the opposite of a parsed condition is written: `rating>=3` for `rating<3`."""
    found = _WRITTEN.fullmatch(condition.written)
    assert found is not None
    start, stop = found.span(2)
    return condition.written[:start] + _OPPOSITES[condition.sign] + condition.written[stop:]


def _is_quoted(text: str) -> bool:
    return len(text) > 1 and text[0] == text[-1] and text[0] in "'\""


def _parsed(written: str) -> Condition:
    found = _WRITTEN.fullmatch(written)
    if found is None or found[3].startswith(("<", ">", "=")):
        raise SettingError(
            f"where={written!r} is not a condition. Give a column, one of "
            f"{' '.join(_COMPARISONS)}, and a value, all in quotes: 'rating<=2'."
        )
    name, sign, text = found.groups()
    sign = sign.replace("==", "=")
    reference = Reference.parse(name[1:-1] if _is_quoted(name) else name)
    if not _is_quoted(text) and _FURTHER_CONDITION.search(text):
        raise SettingError(
            f"{written!r} looks like several conditions. Join them with 'and' or 'or'. If "
            f"{text!r} is one value, put it in quotes."
        )
    text = text[1:-1].strip() if _is_quoted(text) else text
    is_equality = sign in ("=", "!=")
    if is_equality and text in ("", BLANK):
        return Condition(written, reference, sign, (None,))
    is_code = is_equality and re.fullmatch(r"0\d+", text)
    bounds = () if is_code else tuple(_bounds(text, reference, written))
    if reference.period and not any(bound.period == reference.period for bound in bounds):
        example = PERIODS[reference.period](datetime(2026, 3, 31))
        raise SettingError(f"{written!r} needs a {reference.period}, such as {example}.")
    if not bounds and not is_equality:
        raise SettingError(
            f"{written!r} needs one number or date after {sign}, such as 2.5 or 2026-03-31."
        )
    return Condition(written, reference, sign, (text,), bounds)


def _bounds(text: str, reference: Reference, written: str) -> Iterable[Bound]:
    with_point, with_comma = number_readings(text)
    month = month_named(text)  # 10.2026 may be a number too, but 05.2026 is none
    is_number = (with_point, with_comma) != (None, None) and not (month and text.startswith("0"))
    if is_number and not reference.period:
        if "," in text and None not in (with_point, with_comma):
            raise SettingError(f"{written!r} is unclear. Write {with_point} or {with_comma}.")
        is_comma = with_point is None or (reference.convention == "comma" and with_comma)
        yield Bound(NUMBERS, with_comma if is_comma else with_point)
    if period := period_named(month or text):
        yield Bound(DATES, month or text, period)
    elif not is_number and (bound := _date_bound(text, reference)):
        yield bound


def _date_bound(text: str, reference: Reference) -> Bound | None:
    moments = list(dict.fromkeys(filter(None, date_readings(text))))
    if not moments:
        return None
    if is_dotted(text) and reference.convention != "mdy":
        del moments[1:]
    period = None if has_time(text) else "day"
    day_first, *month_first = (PERIODS[period](each) if period else each for each in moments)
    return Bound(DATES, day_first, period, *month_first)


class Rule(NamedTuple):
    """A condition, once it is known which bound, if any, its column is compared with."""

    sign: str
    texts: frozenset[str]
    lists_blank: bool
    is_parsed: bool
    bound: Bound | None = None

    @classmethod
    def of(cls, condition: Condition) -> "Rule":
        values = condition.hashable().values
        return cls(condition.sign, frozenset(values) - {None}, None in values, condition.is_parsed)

    def meets(self, cell: Any, value: Any) -> bool:
        """`value` is the cell's number or date, if it has one."""
        if value is not None and self.bound is not None:
            return _COMPARISONS[self.sign](self.bound.comparable(value), self.bound.value)
        return self.meets_listing(self._is_listed(cell))

    def meets_listing(self, is_listed: bool) -> bool:
        """The verdict on a cell with no value, by whether the condition names it."""
        return self.sign == ("=" if is_listed else "!=")

    def _is_listed(self, cell: Any) -> bool:
        if cell is None:
            return self.lists_blank
        if isinstance(cell, bool) and self.is_parsed:
            return str(cell).lower() in map(str.lower, self.texts)
        return as_text(cell) in self.texts
