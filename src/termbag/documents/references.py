"""How `where` and `by` name a column, and its cells as they see them."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime, time
from typing import Any, NamedTuple, Self

import numpy as np

from termbag.base.arrays import Int64s
from termbag.base.wording import listing
from termbag.documents.choosing import about_suffix, plain_name
from termbag.documents.chunks import ColumnKey, Role, Wanted
from termbag.documents.metadata import Metadata
from termbag.documents.values import is_missing
from termbag.errors import DataError
from termbag.notation.columns import CONVENTIONS
from termbag.notation.dates import PERIODS
from termbag.tables.columns import Column

BLANK = "(blank)"
_CONTAINERS = (list, tuple, set, Mapping, np.ndarray)
_ROLES = {"label": Role.LABEL, "id": Role.ID}


class Reference(NamedTuple):
    """A column's name, and what may follow it after colons, as in `date:dmy:month`."""

    column: str
    period: str | None = None
    convention: str | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        reference = cls(text.strip())
        while True:
            column, _, suffix = reference.column.rpartition(":")
            suffix = suffix.strip().lower()
            if column and suffix in PERIODS and reference.period is None:
                reference = reference._replace(column=column.strip(), period=suffix)
            elif column and suffix in CONVENTIONS and reference.convention is None:
                reference = reference._replace(column=column.strip(), convention=suffix)
            else:
                return reference


def key_among(name: str, keys: Iterable[ColumnKey]) -> ColumnKey | None:
    """Case and spacing do not count. `label` and `id` also name those of files in a folder."""
    keys = list(keys)
    alike = (key for key in keys if isinstance(key, str) and plain_name(key) == plain_name(name))
    candidates = [name, *alike, _ROLES.get(plain_name(name))]
    return next((key for key in candidates if key is not None and key in keys), None)


def no_column_error(name: str, keys: Iterable[ColumnKey]) -> DataError:
    keys = list(keys)
    names = [key for key in keys if isinstance(key, str)]
    names += [usual for usual, role in _ROLES.items() if role in keys and usual not in names]
    there = f" There is {listing(names, 30)}." if names else ""
    advice = about_suffix(name, lambda column: key_among(column, keys)) or (
        "Columns come from a table, and a Bag has those that it was told to keep."
    )
    return DataError(f"The documents have no column {name!r}.{there} {advice}")


def column_named(metadata: Metadata, name: str) -> Column:
    key = key_among(name, metadata.column_keys())
    column = None if key is None else metadata.column(key)
    if column is None:
        raise no_column_error(name, metadata.column_keys())
    return column


def wanted_with(wanted: Wanted, names: Iterable[str]) -> Wanted:
    return "all" if wanted == "all" else tuple(dict.fromkeys([*wanted, *names]))


def as_text(cell: Any) -> str:
    """As a CSV file would hold it, so that 2 is found in a column of any format."""
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    if isinstance(cell, float | np.floating) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def quoted(cell: Any) -> str:
    """A cell or a group as a message shows it. A date is not shown as Python code."""
    return f"{as_text(cell) if isinstance(cell, date | time) else cell!r:.60}"


def _equals_a_boolean(value: Any) -> bool:
    return type(value) in (int, float) and value in (0, 1)


def _mixes_booleans_with_numbers(values: list[Any]) -> bool:
    """A dict takes 1 for True, and 0 for False."""
    return bool in set(map(type, values)) and any(map(_equals_a_boolean, values))


class Cells(NamedTuple):
    """A column's distinct values that are not blank, and each row's number among them, or -1."""

    distinct: list[Any]
    numbers: Int64s

    @classmethod
    def of(cls, values: list[Any]) -> Self:
        """Spaces around a text do not count."""
        try:
            seen = dict.fromkeys(values)
        except TypeError:  # lists or records, as JSON may hold
            return cls.of([str(v) if isinstance(v, _CONTAINERS) else v for v in values])
        if (0 in seen or 1 in seen) and _mixes_booleans_with_numbers(values):
            return cls.of([as_text(v) if _equals_a_boolean(v) else v for v in values])
        distinct: dict[Any, int] = {}
        number_of = {}
        for value in seen:
            cell = (value.strip() or None) if isinstance(value, str) else value
            number_of[value] = -1 if is_missing(cell) else distinct.setdefault(cell, len(distinct))
        numbers = np.fromiter(map(number_of.__getitem__, values), np.int64, len(values))
        return cls(list(distinct), numbers)
