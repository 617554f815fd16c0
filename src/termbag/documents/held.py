"""Documents kept in memory, for a task that goes back to them."""

from collections.abc import Iterator

import numpy as np

from termbag.documents.chunks import Chunk, Wanted
from termbag.documents.documents import Documents, chunks_of, numbering_of


class HeldDocuments(Documents):
    """Read once, with the wanted columns, and kept."""

    def __init__(self, documents: Documents, wanted: Wanted) -> None:
        self._chunks = list(chunks_of(documents, wanted))
        self._numbering = numbering_of(documents)
        self._firsts = np.cumsum([0, *(len(chunk.batch) for chunk in self._chunks)])

    def _read_chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        return iter(self._chunks)

    def text(self, row: int) -> str:
        number = int(self._firsts.searchsorted(row, "right")) - 1
        at = row - self._firsts[number]
        (text,) = self._chunks[number].batch.between(at, at + 1).to_list()
        return text
