"""What is known of each document beside its text, and the one step that notes it."""

import copy
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Self, TypeVar

import numpy as np

from termbag.base.state import lazy
from termbag.documents.chunks import Chunk, ColumnKey, Label, Role
from termbag.documents.joining import Piece, column_of, joined_column
from termbag.strings.batches import Batch
from termbag.strings.packed import Strings
from termbag.tables.columns import Categorical, Column, take, to_list

Counts = TypeVar("Counts")


class Metadata:
    """The named columns of some documents, of which ids and labels are two.

    `count_chunks` notes a piece of each as the texts go by. The pieces are joined, and missing ids
    are numbered, only when they are asked for.
    """

    def __init__(self, first_id: int = 1) -> None:
        self.count = 0
        self._first_id = first_id
        self._pieces: dict[ColumnKey, list[Piece]] = {}
        self._joined: dict[ColumnKey, Column] = {}

    @classmethod
    def of(cls, columns: Mapping[ColumnKey, Column]) -> Self:
        """For rows that come from other rows, such as a selection or groups. They need ids."""
        metadata = cls()
        metadata.count = len(columns[Role.ID])
        metadata._pieces = {key: [] for key in columns}
        metadata._joined = dict(columns)
        return metadata

    def _note(self, chunks: Iterable[Chunk]) -> Iterator[Batch]:
        for batch, columns in chunks:
            for key, values in columns.items():
                self._pieces.setdefault(key, []).append(Piece(self.count, values))
            self.count += len(batch)
            yield batch

    def column(self, key: ColumnKey) -> Column | None:
        """None if no document has it."""
        if key in self._pieces and key not in self._joined:
            self._joined[key] = joined_column(self._pieces[key], self.count)
        return self._joined.get(key)

    def named_columns(self) -> dict[str, Column]:
        """The input's other columns that were asked for."""
        columns = {key: self.column(key) for key in self._pieces if isinstance(key, str)}
        return {name: column for name, column in columns.items() if column is not None}

    def _all_columns(self) -> dict[ColumnKey, Column]:
        columns: dict[ColumnKey, Column] = {Role.ID: self.ids()}
        for key in self._pieces:
            if key not in (Role.ID, Role.POSITION) and (column := self.column(key)) is not None:
                columns[key] = column
        return columns

    def take(self, rows: np.ndarray) -> Self:
        return self.of({key: take(column, rows) for key, column in self._all_columns().items()})

    def with_column(self, key: ColumnKey, values: list[Label] | None) -> Self:
        """The same documents with this column added or replaced. None changes nothing."""
        if values is None:
            return self
        metadata = copy.copy(self)
        vars(metadata).pop("_all_ids", None)
        metadata._pieces = {**self._pieces, key: []}
        metadata._joined = {**self._joined, key: column_of(values)}
        return metadata

    def ids(self) -> Strings:
        return self._all_ids

    @lazy
    def _all_ids(self) -> Strings:
        return self.ids_from(self._first_id)

    def ids_from(self, first: int) -> Strings:
        """The ids, with each document that has none numbered by its position, from `first`."""
        if not self._pieces and self.count == first == 1:
            return _lone_id()
        given = self.column(Role.ID)
        if isinstance(given, Strings):
            return given
        positions = self.column(Role.POSITION)
        numbers = first + (
            positions if isinstance(positions, np.ndarray) else np.arange(self.count)
        )
        if not isinstance(given, Categorical):
            return Strings.numerals(numbers)
        missing = np.flatnonzero(given.numbers < 0)
        return given.decoded().replaced(missing, Strings.numerals(numbers[missing]))

    @property
    def has_labels(self) -> bool:
        return Role.LABEL in self._pieces

    def labels(self) -> list[Label] | None:
        """A new list each time."""
        column = self.column(Role.LABEL)
        return None if column is None else to_list(column)


def count_chunks(
    chunks: Iterable[Chunk], count: Callable[[Iterable[Batch]], Counts], first_id: int = 1
) -> tuple[Counts, Metadata]:
    """Hand the texts to `count`, which must use them all, and note all else about them."""
    metadata = Metadata(first_id)
    counts = count(metadata._note(chunks))
    return counts, metadata


@functools.cache
def _lone_id() -> Strings:
    """Kept, because short texts and queries come one at a time."""
    return Strings.of(["1"])
