"""What is known of each document beside its text, and the one step that notes it."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Self, TypeVar

import numpy as np

from termbag.base.arrays import Int64s
from termbag.base.state import lazy
from termbag.base.wording import plural
from termbag.documents.chunks import Chunk, ColumnKey, Label, Role, Values
from termbag.documents.given import given_values, refuse_other_order, require_one_each, values_by_id
from termbag.documents.ids import IdTable, Numbering, id_at
from termbag.documents.joining import ColumnPiece, column_of, joined_column
from termbag.strings.batches import Batch
from termbag.strings.packed import Strings
from termbag.tables.columns import Categorical, Column, missing_rows, take, to_list

Counts = TypeVar("Counts")


class Metadata:
    """The named columns of some documents, of which ids and labels are two.

    `count_chunks` notes a piece of each as the texts go by. The pieces are joined, and missing ids
    are numbered, only when they are asked for.
    """

    def __init__(self, numbering: Numbering, start: int = 0) -> None:
        self.count = 0
        self.numbering = numbering
        self.has_unused_id_column = False  # a table in memory had one, and its ids are others
        self._start = start  # the first document's position, if these are not the whole input
        self._pieces: dict[ColumnKey, list[ColumnPiece]] = {}
        self._joined: dict[ColumnKey, Column] = {}

    @classmethod
    def of(cls, columns: Mapping[ColumnKey, Column]) -> Self:
        """For rows that come from other rows, such as a selection or groups. They need ids."""
        metadata = cls(Numbering())
        metadata.count = len(columns[Role.ID])
        metadata._pieces = {key: [] for key in columns}
        metadata._joined = dict(columns)
        return metadata

    def _note(self, chunks: Iterable[Chunk]) -> Iterator[Batch]:
        for batch, columns in chunks:
            for key, values in columns.items():
                self._pieces.setdefault(key, []).append(ColumnPiece(self.count, values))
            self.count += len(batch)
            yield batch

    def column(self, key: ColumnKey) -> Column | None:
        """None if no document has it."""
        if key in self._pieces and key not in self._joined:
            self._joined[key] = joined_column(self._pieces[key], self.count)
        return self._joined.get(key)

    def column_keys(self) -> list[ColumnKey]:
        return list(self._pieces)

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

    def with_column(self, key: ColumnKey, values: Values | None) -> Self:
        """The same documents with this column added or replaced. None changes nothing."""
        if values is None:
            return self
        metadata = copy.copy(self)
        vars(metadata).pop("_all_ids", None)
        metadata._pieces = {**self._pieces, key: []}
        metadata._joined = {
            **self._joined,
            key: joined_column([ColumnPiece(0, values)], self.count),
        }
        return metadata

    def positions(self) -> Int64s:
        """Where each document is in the whole input, rows that a filter dropped included."""
        positions = np.arange(self._start, self._start + self.count)
        for first, values in self._pieces.get(Role.POSITION, ()):
            positions[first : first + len(values)] = values
        return positions

    def ids(self) -> Column:
        return self._all_ids

    @lazy
    def _all_ids(self) -> Column:
        return self.ids_by(self.numbering)

    def ids_by(self, numbering: Numbering) -> Column:
        """The ids, with each document that has none numbered in this way."""
        given = self.column(Role.ID)
        if given is None:
            return numbering.ids(self.positions())
        missing = np.flatnonzero(missing_rows(given))
        if not len(missing):
            return given
        numbers = numbering.ids(self.positions()[missing])
        if isinstance(given, Categorical) and isinstance(numbers, Strings):
            return given.decoded().replaced(missing, numbers)
        values = to_list(given)
        for row, number in zip(missing.tolist(), to_list(numbers), strict=True):
            values[row] = number
        return column_of(values)

    def about_repeated_ids(self) -> str:
        """A sentence for the note of a result whose ids do not tell its documents apart, or ""."""
        if Role.ID not in self._pieces or not len(repeats := IdTable(self.ids()).repeats()):
            return ""
        return (
            f"Ids are not distinct: {plural(len(repeats), 'document')} with the id of an earlier "
            f"one, such as {id_at(self.ids(), repeats[0])!r:.60}."
        )

    def with_given(self, role: Role, given: Iterable[Any] | None) -> Self:
        """The same documents with a user's ids or labels, in order or as a dict by id."""
        if given is None:
            return self
        field = "ids" if role is Role.ID else "labels"
        if isinstance(given, Mapping):
            return self.with_column(role, values_by_id(given, self.ids(), field))
        values = given_values(given, field)
        require_one_each(self.count, values, field)
        if Role.ID in self._pieces:
            refuse_other_order(self.ids(), given, field)
        return self.with_column(role, values)

    @property
    def has_labels(self) -> bool:
        return Role.LABEL in self._pieces

    def labels(self) -> list[Label] | None:
        """A new list each time."""
        column = self.column(Role.LABEL)
        return None if column is None else to_list(column)


def count_chunks(
    chunks: Iterable[Chunk],
    count: Callable[[Iterable[Batch]], Counts],
    numbering: Numbering,
    start: int = 0,
) -> tuple[Counts, Metadata]:
    """Hand the texts to `count`, which must use them all, and note all else about them."""
    metadata = Metadata(numbering, start)
    counts = count(metadata._note(chunks))
    return counts, metadata


def ids_of_chunk(chunk: Chunk, numbering: Numbering, start: int) -> Column:
    """The ids of a chunk that follows `start` documents."""
    _, metadata = count_chunks([chunk], list, numbering, start)
    return metadata.ids()
