"""Documents: texts with ids and labels, read a chunk at a time."""

import abc
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self, cast

import numpy as np

from termbag.errors import InputTypeError
from termbag.sources.texts import Batch
from termbag.strings import Strings

Label = str | None


def classes_of(labels: Iterable[Label]) -> list[str]:
    """The distinct labels, sorted."""
    return sorted(filter(None, set(labels)))


class Chunk(NamedTuple):
    batch: Batch
    ids: Sequence[str | None] | None = None  # a document without one is numbered
    labels: Sequence[Label] | None = None


class Names:
    """Ids and labels, noted as their texts go by. Numbered ids are spelled only when asked for."""

    def __init__(self, first: int = 1) -> None:
        self.first, self.count = first, 0
        self._ids: list[Strings | int] = []
        self._labels: list[Sequence[Label] | int] = []

    @classmethod
    def of(cls, ids: Strings, labels: Sequence[Label] | None = None) -> Self:
        names = cls()
        names.count, names._ids, names._labels = len(ids), [ids], [labels or len(ids)]
        return names

    def take(self, rows: np.ndarray) -> Self:
        labels = self.labels()
        return self.of(self.ids().take(rows), labels and [labels[row] for row in rows.tolist()])

    def note(self, chunks: Iterable[Chunk]) -> Iterator[Batch]:
        for batch, ids, labels in chunks:
            if ids is None:
                self._ids.append(len(batch))
            elif all(ids):
                self._ids.append(Strings.of(cast(Sequence[str], ids)))
            else:
                numbered = enumerate(ids, self.first + self.count)
                self._ids.append(Strings.of([name or str(at) for at, name in numbered]))
            self._labels.append(len(batch) if labels is None else labels)
            self.count += len(batch)
            yield batch

    def ids(self) -> Strings:
        pieces, first = [], self.first
        for ids in self._ids:
            pieces.append(
                Strings.numerals(np.arange(first, first + ids)) if isinstance(ids, int) else ids
            )
            first += len(pieces[-1])
        whole = pieces[0] if len(pieces) == 1 else Strings.concatenate(pieces)
        self._ids = [whole]
        return whole

    def labels(self) -> list[Label] | None:
        if all(isinstance(piece, int) for piece in self._labels):
            return None
        if len(self._labels) > 1 or not isinstance(self._labels[0], list):
            pieces = ([None] * piece if isinstance(piece, int) else piece for piece in self._labels)
            self._labels = [list(itertools.chain.from_iterable(pieces))]
        return cast(list[Label], self._labels[0])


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
        return self.names().ids().to_list()

    @property
    def labels(self) -> list[Label] | None:
        """Each document's label, or None if there are no labels."""
        return self.names().labels()

    def classes(self) -> list[str]:
        return classes_of(label for chunk in self.chunks() for label in set(chunk.labels or ()))

    def names(self) -> Names:
        names = Names()
        for _ in names.note(self.chunks()):
            pass
        return names
