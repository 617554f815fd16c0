"""Ids: numbering the documents that have none, and finding a document by its id."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from termbag.base.arrays import Int64s
from termbag.base.state import lazy
from termbag.documents.joining import column_of
from termbag.documents.values import as_values
from termbag.errors import InputTypeError
from termbag.strings.interner import Interner
from termbag.strings.packed import Strings
from termbag.tables.columns import Column, take, to_list


class Numbering(NamedTuple):
    """How a position becomes an id: itself in Python, and text from "1" in files."""

    as_text: bool = False
    earlier: int = 0  # the documents before this input, such as those of an index

    def ids(self, positions: Int64s) -> Column:
        if self.as_text:
            return Strings.numerals(positions + (self.earlier + 1))
        return positions + self.earlier if self.earlier else positions


def id_at(ids: Column, row: int) -> Any:
    """One id, as a Python value."""
    return to_list(take(ids, np.array([row])))[0]


def as_integers(ids: Column) -> Int64s | None:
    """The ids, if they are stored as plain whole numbers."""
    if type(ids) is np.ndarray and ids.dtype.kind == "i":
        return ids.astype(np.int64, copy=False)
    return None


def concatenated(parts: list[Column]) -> Column:
    """The ids of several runs of documents, each in its own type."""
    texts = [part for part in parts if isinstance(part, Strings)]
    if len(texts) == len(parts):
        return Strings.concatenate(texts)
    integers = [part for part in map(as_integers, parts) if part is not None]
    if len(integers) == len(parts):
        return np.concatenate(integers)
    return column_of([value for part in parts for value in to_list(part)])


def one_or_several(given: Any) -> list[Any]:
    """The ids that a user means. A tuple is one id, as in a dict or a MultiIndex."""
    if isinstance(given, bytes | bytearray):
        raise InputTypeError(f"The id {given!r:.40} is bytes. Decode it first.")
    is_one = isinstance(given, str | tuple) or not isinstance(given, Iterable)
    return as_values([given] if is_one else given, "ids")


class IdTable:
    """Finds the first row that has an id. Ids match as the keys of a dict do.

    Text and whole numbers, of which there may be millions, are found with no Python object each.
    """

    def __init__(self, ids: Column) -> None:
        self.ids = ids

    @lazy
    def _texts(self) -> tuple[Interner, Int64s]:
        """The distinct ids, and the first row of each."""
        assert isinstance(self.ids, Strings)
        interner = Interner(len(self.ids), self.ids.size)
        numbers = interner.add(self.ids)
        if len(interner) == len(numbers):
            return interner, np.arange(len(numbers))
        return interner, np.unique(numbers, return_index=True)[1]

    @lazy
    def _integers(self) -> tuple[Int64s, Int64s]:
        """The distinct ids in order, and the first row of each."""
        return np.unique(np.asarray(self.ids), return_index=True)

    @lazy
    def _others(self) -> dict[Any, int]:
        values = to_list(self.ids)
        return dict(zip(reversed(values), reversed(range(len(values))), strict=True))

    def find(self, wanted: Column) -> Int64s:
        """The first row that has each wanted id, or -1."""
        if not len(self.ids):
            return np.full(len(wanted), -1)
        if isinstance(self.ids, Strings) and isinstance(wanted, Strings):
            interner, rows = self._texts
            numbers = interner.find(wanted)
            return np.where(numbers < 0, -1, rows[numbers])
        integers = as_integers(wanted)
        if integers is not None and as_integers(self.ids) is not None:
            distinct, rows = self._integers
            nearest = distinct.searchsorted(integers).clip(max=len(distinct) - 1)
            return np.where(distinct[nearest] == integers, rows[nearest], -1)
        return np.array([self._others.get(value, -1) for value in to_list(wanted)], np.int64)

    def repeats(self) -> Int64s:
        """The rows whose id an earlier row has too."""
        return np.flatnonzero(self.find(self.ids) != np.arange(len(self.ids)))
