"""Whatever a user passes as texts, as Documents."""

import functools
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from termbag.documents.arrow import arrow_batches, arrow_column, bounded_slices, is_table
from termbag.documents.choosing import ColumnOptions
from termbag.documents.chunks import Chunk, Label, Role, Wanted, classes_of
from termbag.documents.documents import Documents, chunks_of, labelled_by, may_have_labels
from termbag.documents.table_documents import TableDocuments
from termbag.documents.table_readers import reader_for
from termbag.documents.values import as_names, batch_of
from termbag.errors import DataError, InputTypeError
from termbag.strings.batches import Batch
from termbag.strings.batching import BATCH_CHARACTERS, batched

# Strings or token lists in any iterable or column, a dict from id to text, or what `read` returns.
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
                texts = _flat(np.asarray(texts)).tolist()
        is_sequence = isinstance(texts, list | tuple)
        groups: Iterable[Any] = [texts] if is_sequence else batched(texts, BATCH_CHARACTERS)
        for values in groups:
            yield batch_of(values, functools.partial(_row_name, done))
            done += len(values)
        if not done and isinstance(self._texts, Iterator):
            raise DataError(
                "The generator gave no texts. A generator can be read only once: to use the texts "
                "twice, put them in a list or read them with termbag.read."
            )


def _row_name(first: int, at: int) -> str:
    return f"Row {first + at + 1:,} (index {first + at})"


def _flat(array: np.ndarray) -> np.ndarray:
    return array[:, 0] if array.ndim == 2 and array.shape[1] == 1 else array


class _Named(Documents):
    """Documents with their ids or their labels given apart."""

    def __init__(self, documents: Documents, field: str, names: Iterable[Any]) -> None:
        self._documents = documents
        self._field = field
        self._names = as_names(names)
        self._may_have_labels = field == "labels" or may_have_labels(documents)

    def _find_classes(self) -> list[str]:
        return classes_of(self._names) if self._field == "labels" else super()._find_classes()

    def _read_chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        done = 0
        for chunk in chunks_of(self._documents, wanted):
            names: list[Label] = self._names[done : done + len(chunk.batch)]
            done += len(chunk.batch)
            if done > len(self._names):
                continue  # read on, so that the error can say how many there are
            yield chunk.with_column(Role.ID if self._field == "ids" else Role.LABEL, names)
        require_one_each(done, self._names, self._field)

    def _with_label_column(self, column: str) -> Documents:
        return _Named(labelled_by(self._documents, column), self._field, self._names)


def require_one_each(texts: int, names: list[Label], field: str) -> None:
    """Refuse ids or labels that are more or fewer than the texts."""
    if texts != len(names):
        raise DataError(
            f"There are {texts:,} texts and {len(names):,} {field}. Give one for each text."
        )


def refuse_lone_id(ids: Iterable[Any] | None) -> None:
    """A string would pass for a list of one-letter ids."""
    if isinstance(ids, str):
        raise InputTypeError("ids must be a list, with one for each text.")


def as_documents(
    texts: TextInput, ids: Iterable[Any] | None = None, labels: str | Iterable[Any] | None = None
) -> Documents:
    """The texts as Documents. `ids` and `labels` replace any that they have."""
    if not isinstance(texts, Documents) and (reader := reader_for(texts)):
        texts = TableDocuments(reader, ColumnOptions())
    if isinstance(texts, Mapping):
        if ids is None:
            ids = list(texts)
        texts = list(texts.values())
    documents = texts if isinstance(texts, Documents) else InMemory(texts)
    if isinstance(labels, str):
        documents = labelled_by(documents, labels)
    elif labels is not None:
        documents = _Named(documents, "labels", labels)
    refuse_lone_id(ids)
    return documents if ids is None else _Named(documents, "ids", ids)
