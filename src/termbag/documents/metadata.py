"""What is known of each document beside its text."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

import numpy as np

from termbag.base.state import lazy
from termbag.documents.chunks import Chunk, Label
from termbag.strings.batches import Batch
from termbag.strings.packed import Strings


class Metadata:
    """Ids and labels, noted as their texts go by. Numbered ids are spelled only when asked for."""

    def __init__(self, first: int = 1) -> None:
        self.first, self.count = first, 0
        self._ids: list[Strings | int] = []
        self._labels: list[Sequence[Label] | int] = []

    @classmethod
    def of(cls, ids: Strings, labels: Sequence[Label] | None = None) -> Self:
        metadata = cls()
        metadata.count, metadata._ids, metadata._labels = len(ids), [ids], [labels or len(ids)]
        return metadata

    def take(self, rows: np.ndarray) -> Self:
        labels = self.labels()
        return self.of(self.ids().take(rows), labels and [labels[row] for row in rows.tolist()])

    def note(self, chunks: Iterable[Chunk]) -> Iterator[Batch]:
        for batch, ids, labels in chunks:
            if ids is None:
                self._ids.append(len(batch))
            else:
                self._ids.append(Strings.of([name or "" for name in ids]))
            self._labels.append(len(batch) if labels is None else labels)
            self.count += len(batch)
            yield batch

    def ids(self) -> Strings:
        return self._all_ids

    @lazy
    def _all_ids(self) -> Strings:
        return self.ids_from(self.first)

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


@functools.cache
def _first_id() -> Strings:
    """Kept, because short texts and queries come one at a time."""
    return Strings.of(["1"])


def _numbered(given: Strings | int, first: int) -> Strings:
    """`given` is ids, some of which may be empty, or only how many documents there are."""
    if given == first == 1:
        return _first_id()
    if isinstance(given, int):
        return Strings.numerals(np.arange(first, first + given))
    missing = np.flatnonzero(given.sizes() == 0)
    return given.replaced(missing, Strings.numerals(first + missing)) if len(missing) else given
