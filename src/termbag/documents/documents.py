"""Documents: texts with ids and labels, read a chunk at a time.

Users see `ids` and `labels`. A kind of Documents overrides the underscored methods, and the rest of
termbag calls them through the functions below.
"""

import abc
from collections.abc import Iterable, Iterator
from typing import Any

from termbag.documents.chunks import Chunk, Label, Wanted, classes_of
from termbag.documents.ids import Numbering
from termbag.documents.metadata import Metadata, count_chunks
from termbag.errors import InputTypeError
from termbag.strings.batches import Batch
from termbag.tables.columns import to_list


class Documents(abc.ABC):
    """Texts with their ids and labels. Iterating gives the texts, from the start each time."""

    _may_have_labels = True
    _has_unused_id_column = False
    _numbering = Numbering()  # Documents that wrap others take theirs

    @abc.abstractmethod
    def _read_chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        """Chunks with any ids and labels, and the wanted columns."""

    def _with_label_column(self, column: str) -> "Documents":
        raise InputTypeError(
            f"{column!r} names a column, but these texts have none. "
            "Give the labels themselves, one for each text, or read a table with termbag.read."
        )

    def _may_have_columns(self) -> bool:
        return True

    def _find_classes(self) -> list[Label]:
        chunks = self._read_chunks(())
        return classes_of(label for chunk in chunks for label in set(chunk.labels or ()))

    def __iter__(self) -> Iterator[str]:
        for batch in batches_of(self):
            yield from batch.to_list()

    def __len__(self) -> int:
        return _total_size(batches_of(self))

    @property
    def ids(self) -> list[Any]:
        """Each document's id. One that has none has its position: from 0, or in files from "1"."""
        return to_list(_metadata_of(self).ids())

    @property
    def labels(self) -> list[Label] | None:
        """Each document's label, or None if there are no labels."""
        return _metadata_of(self).labels()


def chunks_of(documents: Documents, wanted: Wanted = ()) -> Iterator[Chunk]:
    """Read the documents from the start."""
    return documents._read_chunks(wanted)


def batches_of(documents: Documents) -> Iterator[Batch]:
    """Read only the texts."""
    return (chunk.batch for chunk in chunks_of(documents))


def labelled_by(documents: Documents, column: str) -> Documents:
    """The same documents, with labels from the named column."""
    return documents._with_label_column(column)


def numbering_of(documents: Documents) -> Numbering:
    """How those without ids are numbered."""
    return documents._numbering


def may_have_labels(documents: Documents) -> bool:
    """False if it is known, without reading them, that they have none."""
    return documents._may_have_labels


def may_have_columns(documents: Documents) -> bool:
    """False if it is known, without reading them, that they are not from a table."""
    return documents._may_have_columns()


def has_unused_id_column(documents: Documents) -> bool:
    """Whether they are a table in memory with a column `id` that does not give their ids."""
    return documents._has_unused_id_column


def find_classes(documents: Documents) -> list[Label]:
    """The distinct labels, sorted. It may take a whole reading."""
    return documents._find_classes() if may_have_labels(documents) else []


def _total_size(batches: Iterable[Batch]) -> int:
    return sum(map(len, batches))


def _metadata_of(documents: Documents) -> Metadata:
    _, metadata = count_chunks(chunks_of(documents), _total_size, numbering_of(documents))
    return metadata
