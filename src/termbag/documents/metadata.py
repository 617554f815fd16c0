"""What is known of each document beside its text, and the one step that notes it."""

import copy
import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Self, TypeVar

import numpy as np

from termbag.base.state import lazy
from termbag.documents.chunks import Chunk, Label
from termbag.strings.batches import Batch
from termbag.strings.packed import Strings

Counts = TypeVar("Counts")


class Metadata:
    """The ids and labels of some documents. `count_chunks` notes them as the texts go by.

    Each is kept as a piece for each chunk. A chunk that has none leaves only its size, so numbered
    ids are formatted only when they are asked for.
    """

    def __init__(self, first_id: int = 1) -> None:
        self.count = 0
        self._first_id = first_id
        self._ids: list[Strings | int] = []
        self._labels: list[Sequence[Label] | int] = []

    @classmethod
    def of(cls, ids: Strings, labels: Sequence[Label] | None = None) -> Self:
        """For rows that come from other rows, such as a selection or groups."""
        metadata = cls()
        metadata.count = len(ids)
        metadata._ids = [ids]
        metadata._labels = [labels or len(ids)]
        return metadata

    def take(self, rows: np.ndarray) -> Self:
        labels = self.labels()
        return self.of(self.ids().take(rows), labels and [labels[row] for row in rows.tolist()])

    def replaced(self, ids: Sequence[str | None] | None, labels: Sequence[Label] | None) -> Self:
        """The same documents under other ids or labels. None keeps the present ones."""
        metadata = copy.copy(self)
        if ids is not None:
            metadata = self.of(_numbered(_packed(ids), 1), self.labels())
        if labels is not None:
            metadata._labels = [labels]
        return metadata

    def _note(self, chunks: Iterable[Chunk]) -> Iterator[Batch]:
        for batch, ids, labels in chunks:
            self._ids.append(len(batch) if ids is None else _packed(ids))
            self._labels.append(len(batch) if labels is None else labels)
            self.count += len(batch)
            yield batch

    def ids(self) -> Strings:
        return self._all_ids

    @lazy
    def _all_ids(self) -> Strings:
        return self.ids_from(self._first_id)

    def ids_from(self, first: int) -> Strings:
        """The ids, with each document that has none numbered by its position, from `first`."""
        pieces = []
        for given in self._ids:
            pieces.append(_numbered(given, first))
            first += len(pieces[-1])
        return pieces[0] if len(pieces) == 1 else Strings.concatenate(pieces)

    @property
    def has_labels(self) -> bool:
        return not all(isinstance(piece, int) for piece in self._labels)

    def labels(self) -> list[Label] | None:
        """A new list each time."""
        if not self.has_labels:
            return None
        pieces = ([None] * piece if isinstance(piece, int) else piece for piece in self._labels)
        return list(itertools.chain.from_iterable(pieces))


def count_chunks(
    chunks: Iterable[Chunk], count: Callable[[Iterable[Batch]], Counts], first_id: int = 1
) -> tuple[Counts, Metadata]:
    """Hand the texts to `count`, which must use them all, and note all else about them."""
    metadata = Metadata(first_id)
    counts = count(metadata._note(chunks))
    return counts, metadata


def _packed(ids: Sequence[str | None]) -> Strings:
    return Strings.of([name or "" for name in ids])


@functools.cache
def _lone_id() -> Strings:
    """Kept, because short texts and queries come one at a time."""
    return Strings.of(["1"])


def _numbered(given: Strings | int, first: int) -> Strings:
    """`given` is ids, some of which may be empty, or only how many documents there are."""
    if given == first == 1:
        return _lone_id()
    if isinstance(given, int):
        return Strings.numerals(np.arange(first, first + given))
    missing = np.flatnonzero(given.sizes() == 0)
    return given.replaced(missing, Strings.numerals(first + missing)) if len(missing) else given
