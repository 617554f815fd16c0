"""A column made ready for many conditions: its cells are read once, and sorted by their values."""

import bisect
import functools
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from termbag.base.arrays import Bytes, Int64s
from termbag.base.state import lazy
from termbag.documents.conditions import Rule
from termbag.documents.references import Cells, as_text
from termbag.notation.columns import Kind, evidence_of

REMEMBERED_FILTERS = 32  # each takes a byte for every row


class _Order(NamedTuple):
    """The cells that have a value, from the least, then the other cells, then the blank."""

    values: list[Any]  # of the first of those
    cell_places: Int64s
    row_places: Int64s


class _Readings:
    """Every distinct cell as a number, or as a date, under both conventions."""

    def __init__(self, cells: Cells, kind: Kind) -> None:
        self._cells = cells
        self._readings = list(map(kind.readings, cells.distinct))
        self._orders: dict[int, _Order] = {}
        evidence = np.array([*map(evidence_of, self._readings), 0], np.int8)[cells.numbers]
        self._alike = [np.flatnonzero(evidence == each) for each in np.unique(evidence) if each]

    def witnesses(self, live: Bytes) -> list[Any]:
        firsts = (_first_live(rows, live) for rows in self._alike)
        rows = sorted(row for row in firsts if row is not None)
        return [self._cells.distinct[self._cells.numbers[row]] for row in rows]

    def order(self, convention: int) -> _Order:
        if convention not in self._orders:
            self._orders[convention] = self._sorted(convention)
        return self._orders[convention]

    def _sorted(self, convention: int) -> _Order:
        values = [readings[convention] for readings in self._readings]
        readable = [number for number, value in enumerate(values) if value is not None]
        readable.sort(key=values.__getitem__)
        others = [number for number, value in enumerate(values) if value is None]
        places = np.empty(len(values) + 1, np.int64)
        places[[*readable, *others, -1]] = np.arange(len(places))
        return _Order([values[number] for number in readable], places, places[self._cells.numbers])


def _first_live(rows: Int64s, live: Bytes) -> int | None:
    if not len(live) or live[rows[0]]:
        return int(rows[0])
    first = rows[live[rows].argmax()]
    return int(first) if live[first] else None


class _Column:
    """The cells, and what has been worked out from them so far."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        self.readings = functools.cache(functools.partial(_Readings, cells))

    @lazy
    def _by_text(self) -> dict[str, list[int]]:
        """The numbers of the cells, by their text in lower case."""
        by_text: dict[str, list[int]] = {}
        for number, cell in enumerate(self._cells.distinct):
            by_text.setdefault(as_text(cell).lower(), []).append(number)
        return by_text

    def _order(self, rule: Rule, convention: int) -> _Order:
        if rule.bound is not None:
            return self.readings(rule.bound.kind).order(convention)
        return self._as_they_come

    @lazy
    def _as_they_come(self) -> _Order:
        return _Order([], np.arange(len(self._cells.distinct) + 1), self._cells.numbers)

    def _named_by(self, texts: Iterable[str]) -> list[int]:
        return [number for text in texts for number in self._by_text.get(text.lower(), ())]

    def other_cases(self, text: str) -> frozenset[str]:
        cells = (self._cells.distinct[number] for number in self._named_by([text]))
        return frozenset(cell for cell in cells if isinstance(cell, str) and cell != text)

    def flags(self, rule: Rule, convention: int) -> Bytes:
        """The rule judges one cell of each run that must fare alike."""
        values, cell_places, row_places = self._order(rule, convention)
        verdicts = np.full(len(cell_places), rule.meets_listing(False), np.uint8)
        verdicts[-1] = rule.meets(None, None)
        if len(values) < len(self._cells.distinct):
            for number in self._named_by(rule.texts):
                verdicts[cell_places[number]] = rule.meets(self._cells.distinct[number], None)
        if rule.bound is not None:
            low = bisect.bisect_left(values, rule.bound.value, key=rule.bound.comparable)
            high = bisect.bisect_right(values, rule.bound.value, low, key=rule.bound.comparable)
            for start, stop in ((0, low), (low, high), (high, len(values))):
                if start < stop:
                    verdicts[start:stop] = rule.meets(None, values[start])
        return verdicts.take(row_places)


class ColumnIndex:
    """Any thread may use it. Two that work out the same thing at once get the same."""

    def __init__(self, values: list[Any]) -> None:
        self._column = _Column(Cells.of(values))
        self._flags = functools.lru_cache(REMEMBERED_FILTERS)(self._column.flags)

    def witnesses(self, kind: Kind, live: Bytes) -> list[Any]:
        """A few cells that tell a `Judge` all that the live rows would. No flags mean all rows."""
        return self._column.readings(kind).witnesses(live)

    def flags(self, rule: Rule, convention: int) -> Bytes:
        """Whether each row meets the rule. The array is shared, so it must not be changed."""
        return self._flags(rule, convention)

    def other_cases(self, text: str) -> frozenset[str]:
        """The cells that differ from the text only in case."""
        return self._column.other_cases(text)
