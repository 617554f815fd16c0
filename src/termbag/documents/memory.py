"""Whatever a user passes as texts, as Documents."""

import copy
import functools
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from termbag.documents.arrow import arrow_batches, arrow_column, bounded_slices, is_table
from termbag.documents.choosing import ColumnOptions
from termbag.documents.chunks import Chunk, Label, Role, Values, Wanted, classes_of
from termbag.documents.documents import (
    Documents,
    chunks_of,
    has_unused_id_column,
    labelled_by,
    may_have_columns,
    may_have_labels,
    numbering_of,
)
from termbag.documents.given import (
    given_values,
    pandas_index,
    refuse_other_order,
    require_one_each,
    require_same_index,
    values_by_id,
)
from termbag.documents.ids import concatenated
from termbag.documents.metadata import ids_of_chunk
from termbag.documents.table_documents import TableDocuments
from termbag.documents.table_readers import reader_for
from termbag.documents.values import are_table_rows, batch_of
from termbag.errors import DataError, InputTypeError
from termbag.strings.batches import Batch
from termbag.strings.batching import BATCH_CHARACTERS, batched
from termbag.tables.columns import Column

# Strings or token lists in any iterable or column, a dict by id, a table, or what `read` returns.
TextInput: TypeAlias = Iterable[Any]


class InMemory(Documents):
    """Texts in a list, a generator, an array or a column."""

    _may_have_labels = False

    def __init__(self, texts: TextInput) -> None:
        if isinstance(texts, str | bytes):
            raise InputTypeError(
                "A single string was given where a list of texts is expected. "
                "Write [text] for one document, or termbag.read(path) for a file."
            )
        if isinstance(texts, os.PathLike):
            raise InputTypeError(
                "A path was given where texts are expected. Use termbag.read(path)."
            )
        if is_table(texts):
            raise InputTypeError(
                f"A table of this kind ({type(texts).__name__}) cannot be read. Give one column, "
                "such as table['text'], or make it a pandas, Polars or Arrow table."
            )
        if not isinstance(texts, Iterable) and not hasattr(texts, "__getitem__"):
            raise InputTypeError(f"Expected a list of texts, not {texts!r:.40}.")
        self._texts = texts

    def _may_have_columns(self) -> bool:
        return False

    def _read_chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        return map(Chunk, self._batches())

    def _batches(self) -> Iterator[Batch]:
        texts = self._texts
        done = 0
        if not isinstance(texts, list | tuple):
            if (viewed := arrow_batches(texts)) is not None:
                yield from viewed
                return
            if (column := arrow_column(texts)) is not None:
                for piece in bounded_slices(column):
                    yield batch_of(piece.to_pylist(), functools.partial(_row_name, done))
                    done += len(piece)
                return
            if isinstance(texts, np.ndarray) or hasattr(texts, "iloc"):
                texts = _rows_of(np.asarray(texts))
        is_sequence = isinstance(texts, list | tuple)
        groups: Iterable[Any] = [texts] if is_sequence else batched(texts, BATCH_CHARACTERS)
        is_in_rows = False
        for values in groups:
            if not done:
                is_in_rows = are_table_rows(values)
            cells = list(map(_only_cell, values)) if is_in_rows else values
            yield batch_of(cells, functools.partial(_row_name, done))
            done += len(values)
        if not done and isinstance(self._texts, Iterator):
            raise DataError(
                "The generator gave no texts. A generator can be read only once: to use the texts "
                "twice, put them in a list or read them with termbag.read."
            )


def _row_name(first: int, at: int) -> str:
    return f"Row {first + at + 1:,} (index {first + at})"


def _rows_of(array: np.ndarray) -> list[Any]:
    rows: list[Any] = array.tolist()
    if array.ndim != 2:
        return rows
    return [row[0] if len(row) == 1 else tuple(row) for row in rows]


def _only_cell(row: Any) -> Any:
    return row[0] if isinstance(row, tuple) and len(row) == 1 else row


class _Named(Documents):
    """Documents with their "ids" or their "labels" given apart: in order, or as a dict by id."""

    def __init__(self, documents: Documents, field: str, given: Iterable[Any]) -> None:
        self._documents = documents
        self._field = field
        self._given = given
        self._values: Values = None if isinstance(given, Mapping) else given_values(given, field)
        self._may_have_labels = field == "labels" or may_have_labels(documents)
        self._numbering = numbering_of(documents)
        self._has_unused_id_column = field != "ids" and has_unused_id_column(documents)

    def _may_have_columns(self) -> bool:
        return may_have_columns(self._documents)

    def _find_classes(self) -> list[Label]:
        if self._field == "labels" and self._values is not None:
            return classes_of(self._values)
        return super()._find_classes()

    def _read_chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        role = Role.ID if self._field == "ids" else Role.LABEL
        is_series = pandas_index(self._given) is not None
        own_ids: list[Column] = []
        done = 0
        for chunk in chunks_of(self._documents, wanted):
            start = done
            done += len(chunk.batch)
            if is_series and Role.ID in chunk.columns:
                own_ids.append(ids_of_chunk(chunk, self._numbering, start))
            if isinstance(self._given, Mapping):
                ids = ids_of_chunk(chunk, self._numbering, start)
                yield chunk.with_column(role, values_by_id(self._given, ids, self._field))
            elif done <= len(self._values):  # or else read on, so that the error can count them
                yield chunk.with_column(role, self._values[start:done])
        if self._values is not None:
            require_one_each(done, self._values, self._field)
        if own_ids:
            refuse_other_order(concatenated(own_ids), self._given, self._field)

    def _with_label_column(self, column: str) -> Documents:
        relabelled = copy.copy(self)
        relabelled._documents = labelled_by(self._documents, column)
        relabelled._may_have_labels = True
        return relabelled


def as_documents(
    texts: TextInput, ids: Iterable[Any] | None = None, labels: str | Iterable[Any] | None = None
) -> Documents:
    """The texts as Documents. `ids` and `labels` replace any that they have."""
    documents = _with_own_ids(texts)
    if ids is None and labels is None:
        return documents
    require_same_index(texts, ids, "ids")
    require_same_index(texts, labels, "labels")
    if isinstance(labels, str):
        documents = labelled_by(documents, labels)
    elif labels is not None and not isinstance(labels, Mapping):
        documents = _Named(documents, "labels", labels)
    if ids is not None:
        documents = _Named(documents, "ids", ids)
    # A dict's keys are the ids that the results have.
    return _Named(documents, "labels", labels) if isinstance(labels, Mapping) else documents


def _with_own_ids(texts: TextInput) -> Documents:
    """A dict's keys and a Series' index are ids."""
    if isinstance(texts, Documents):
        return texts
    if reader := reader_for(texts):
        return TableDocuments(reader, ColumnOptions())
    if isinstance(texts, list | tuple):
        return InMemory(texts)
    if isinstance(texts, Mapping):
        _refuse_record(texts)
        return _Named(InMemory(list(texts.values())), "ids", list(texts))
    documents = InMemory(texts)
    index = pandas_index(texts)
    return documents if index is None else _Named(documents, "ids", index)


def _refuse_record(texts: Mapping[Any, Any]) -> None:
    if "id" in texts and "text" in texts:
        advice = "Put the record in a list. To use its id, write termbag.read([record], id='id')."
        if isinstance(texts["text"], list | tuple | np.ndarray):
            advice = "Put a record in a list. Give columns as a DataFrame."
        raise InputTypeError(
            f"A dict stands for texts by their ids, but this has the keys 'id' and 'text'. {advice}"
        )
