"""How a column writes its numbers or dates. Its cells decide that together."""

import math
import random
from collections.abc import Callable, Iterable
from datetime import time
from typing import Any, NamedTuple

from termbag.errors import DataError
from termbag.notation.dates import date_readings, has_zone, is_dotted
from termbag.notation.numbers import is_code, number_readings

_SAMPLE_CELLS = 500


class Kind(NamedTuple):
    """Numbers or dates. Each has two conventions, and a cell has a reading under each."""

    noun: str
    readings: Callable[[Any], tuple[Any, Any]]
    conventions: tuple[str, str]
    meanings: tuple[str, str]


NUMBERS = Kind(
    "number", number_readings, ("point", "comma"), ("a decimal point", "a decimal comma")
)
DATES = Kind("date", date_readings, ("dmy", "mdy"), ("the day first", "the month first"))
CONVENTIONS = (*DATES.conventions, *NUMBERS.conventions)


class Notation:
    """The convention of one column, as far as the cells that it was shown have settled it."""

    def __init__(self, kind: Kind, column: str = "", convention: str | None = None) -> None:
        self.kind = kind
        self._column = column
        self._is_given = convention in kind.conventions
        self._settled = kind.conventions.index(convention) if self._is_given else None
        self._witness: Any = None  # the cell that settled it
        self._doubtful: Any = None  # a cell whose readings differ

    def learn(self, cells: Iterable[Any]) -> list[tuple[Any, Any]]:
        """The readings of each cell, of which `choose` takes one when there is no doubt."""
        all_readings = []
        for cell in cells:
            first, second = readings = self.kind.readings(cell)
            all_readings.append(readings)
            if (first is None) != (second is None):
                self._settle(int(first is None), cell)
            elif first != second and self._doubtful is None:
                self._doubtful = cell
        return all_readings

    def _settle(self, convention: int, cell: Any) -> None:
        if self._settled is None:
            self._settled = convention
            self._witness = cell
        elif self._settled != convention:
            expected = self.kind.meanings[self._settled]
            source = "you asked for" if self._is_given else f"{self._witness!r} has"
            raise DataError(
                f"In the column {self._column!r}, {cell!r} has {self.kind.meanings[convention]}, "
                f"but {source} {expected}. Write every {self.kind.noun} the same way."
            )

    @property
    def settled(self) -> str | None:
        """The name of its convention, once a cell or the user has told."""
        return None if self._settled is None else self.kind.conventions[self._settled]

    @property
    def is_in_doubt(self) -> bool:
        return self._settled is None and self._doubtful is not None

    def _refuse_doubt(self) -> None:
        if self.is_in_doubt:
            first, second = (f"{self._column}:{name}" for name in self.kind.conventions)
            raise DataError(
                f"In the column {self._column!r}, {self._doubtful!r} may have "
                f"{' or '.join(self.kind.meanings)}, and no other cell tells. In place of the "
                f"column's name, write {first!r} for {self.kind.meanings[0]}, or else {second!r}."
            )

    def convention(self) -> int:
        """Which of a cell's two readings holds."""
        if self.is_in_doubt and self.kind is DATES and is_dotted(self._doubtful):
            self._settle(0, self._doubtful)
        self._refuse_doubt()
        return self._settled or 0

    def choose(self, all_readings: list[tuple[Any, Any]]) -> list[Any]:
        convention = self.convention()
        return [readings[convention] for readings in all_readings]


def evidence_of(readings: tuple[Any, Any]) -> int:
    """A number that cells share if they tell a `Notation` the same. It is 0 for no reading."""
    first, second = readings
    return (first is not None) + 2 * (second is not None) + 4 * bool(first != second)


def read_wholly(cells: list[Any], kind: Kind, convention: str | None = None) -> list[Any] | None:
    """The cells' values, or None unless every cell is of this kind beyond doubt."""
    if any(kind.readings(cell) == (None, None) for cell in cells):
        return None
    notation = Notation(kind, convention=convention)
    try:
        return notation.choose(notation.learn(cells))
    except DataError:
        return None


def typed_cells(texts: list[str | None]) -> list[Any]:
    """If most cells are numbers, or most are dates, those become such. The others stay text.

    All stay text if one would lose something, as 007 would, or if their notation is in doubt.
    """
    cells = [(text or "").strip() for text in texts]
    filled = list(filter(None, cells))
    value_of = _numbers_in(filled) if _are_mostly(_is_number, filled) else _dates_in(filled)
    if not value_of:
        return texts
    pairs = zip(cells, texts, strict=True)
    return [value_of.get(cell, text) if cell else None for cell, text in pairs]


def _is_number(cell: str) -> bool:
    return number_readings(cell) != (None, None)


def _is_date(cell: str) -> bool:
    return not _is_number(cell) and any(date_readings(cell))


def _are_mostly(is_of_kind: Callable[[str], bool], cells: list[str]) -> bool:
    """Judged by a sample, since looking for a date in every comment is slow."""
    sample = random.Random(0).sample(cells, min(len(cells), _SAMPLE_CELLS))
    return sum(map(is_of_kind, sample)) > len(sample) / 2


def _numbers_in(cells: list[str]) -> dict[str, Any]:
    numbers = list(filter(_is_number, set(cells)))
    exact = None if any(map(is_code, numbers)) else read_wholly(numbers, NUMBERS)
    values = list(map(float, exact or ()))
    if not values or not all(map(math.isfinite, values)):
        return {}
    return dict(zip(numbers, values, strict=True))


def _dates_in(cells: list[str]) -> dict[str, Any]:
    if not _are_mostly(_is_date, cells):
        return {}
    dates = list(filter(_is_date, dict.fromkeys(cells)))
    moments = None if any(map(has_zone, dates)) else read_wholly(dates, DATES)
    if not moments:
        return {}
    if all(moment.time() == time() for moment in moments):
        moments = [moment.date() for moment in moments]
    return dict(zip(dates, moments, strict=True))
