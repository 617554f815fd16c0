"""Documents: texts with ids and labels, read a chunk at a time."""

import abc
from collections.abc import Iterator

from termbag.documents.chunks import Chunk, Label, classes_of
from termbag.documents.metadata import Metadata
from termbag.errors import InputTypeError
from termbag.strings.batches import Batch


class Documents(abc.ABC):
    """Texts with their ids and labels. Iterating gives the texts, from the start each time."""

    may_have_labels = True

    @abc.abstractmethod
    def chunks(self) -> Iterator[Chunk]: ...

    def labelled_by(self, column: str) -> "Documents":
        """The same documents, with labels from the named column."""
        raise InputTypeError(
            f"{column!r} names a column, but these texts have none. "
            "Give the labels themselves, one for each text, or read a table with termbag.read."
        )

    def batches(self) -> Iterator[Batch]:
        return (chunk.batch for chunk in self.chunks())

    def __iter__(self) -> Iterator[str]:
        for batch in self.batches():
            yield from batch.to_list()

    def __len__(self) -> int:
        return sum(map(len, self.batches()))

    @property
    def ids(self) -> list[str]:
        """Each document's id. Documents that have none are numbered from 1."""
        return self.metadata().ids().to_list()

    @property
    def labels(self) -> list[Label] | None:
        """Each document's label, or None if there are no labels."""
        return self.metadata().labels()

    def classes(self) -> list[str]:
        return classes_of(label for chunk in self.chunks() for label in set(chunk.labels or ()))

    def metadata(self) -> Metadata:
        metadata = Metadata()
        for _ in metadata.note(self.chunks()):
            pass
        return metadata
