"""All the documents of some segments, numbered from the oldest. Deleted ones keep their numbers."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from termbag.base.arrays import Bytes, Int32s, Int64s
from termbag.base.limits import MOST_INDEXED_WORDS
from termbag.base.state import lazy
from termbag.documents.ids import concatenated
from termbag.strings.packed import Strings
from termbag.tables.columns import Categorical, Column, take
from termbag.tasks.search.kept_columns import KeptColumns
from termbag.tasks.search.positions import Phrase
from termbag.tasks.search.segments import Segment


class Stored(NamedTuple):
    """What an index holds of some documents."""

    ids: Column
    texts: Column
    columns: dict[str, Column]


class Collection:
    """Looks documents up across segments, of which there is at least one."""

    def __init__(self, segments: tuple[Segment, ...]) -> None:
        self.segments = segments
        self.firsts = [0, *itertools.accumulate(len(segment.ids) for segment in segments)]
        self.size = self.firsts[-1]  # deleted documents count
        self.documents = sum(segment.documents for segment in segments)
        self.mean_length = sum(segment.length for segment in segments) / self.documents or 1.0

    def __iter__(self) -> Iterator[tuple[Segment, slice]]:
        """Each segment, with the numbers of its documents."""
        return zip(self.segments, map(slice, self.firsts, self.firsts[1:]), strict=True)

    @lazy
    def live(self) -> Bytes:
        live = np.ones(self.size, np.uint8)
        for segment, numbers in self:
            if len(segment.live):
                live[numbers] = segment.live
        return live

    @lazy
    def lengths(self) -> Int32s:
        return np.concatenate([segment.content.counts.lengths for segment in self.segments])

    def find(self, ids: Column) -> Int64s:
        """The number of each id's document, or -1."""
        found = np.full(len(ids), -1)
        for segment, numbers in self:
            rows = segment.find(ids)
            np.add(rows, numbers.start, out=found, where=rows >= 0)
        return found

    def having_phrase(self, phrase: Phrase) -> Bytes:
        flags = np.zeros(self.size, np.uint8)
        for segment, numbers in self:
            segment.content.positions.count(phrase, 1, flags[numbers])
        return flags

    def phrase_counts(self, phrase: Phrase) -> Int32s:
        counts = np.zeros(self.size, np.int32)
        for segment, numbers in self:
            segment.content.positions.count(phrase, MOST_INDEXED_WORDS, counts[numbers])
        return counts

    def having_any(self, terms: Strings) -> Bytes:
        flags = np.zeros(self.size, np.uint8)
        for segment, numbers in self:
            for documents in segment.content.counts.documents_with(terms):
                flags[numbers][documents] = 1
        return flags

    def stored(self, documents: NDArray[Any], names: list[str]) -> Stored:
        """The ids and texts of these documents, and the kept columns of these names."""
        oldest = self.segments[0]
        is_in_oldest = len(self.segments) == 1 or documents.max(initial=0) < self.firsts[1]
        if is_in_oldest and oldest.columns.columns.keys() >= set(names):
            ids = oldest.ids
            texts = oldest.content.texts
            columns = oldest.columns.columns
        else:
            distinct, documents = np.unique(documents, return_inverse=True)
            ids, texts, columns = self._gathered(distinct, names)
        kept = {name: take(columns[name], documents) for name in names}
        ids = Categorical(ids, documents) if isinstance(ids, Strings) else take(ids, documents)
        return Stored(ids, Categorical(texts, documents), kept)

    def _gathered(
        self, documents: NDArray[Any], names: list[str]
    ) -> tuple[Column, Strings, dict[str, Column]]:
        """`documents` are in order."""
        bounds = documents.searchsorted(self.firsts).tolist()
        parts = [
            (segment, documents[start:stop].astype(np.int64) - first)
            for segment, first, start, stop in zip(
                self.segments, self.firsts, bounds, bounds[1:], strict=False
            )
        ]
        holders = [(segment, rows) for segment, rows in parts if len(rows)] or parts[:1]
        ids = concatenated([take(segment.ids, rows) for segment, rows in holders])
        texts = Strings.concatenate([segment.content.texts.take(rows) for segment, rows in holders])
        columns = KeptColumns.join([(segment.columns, rows) for segment, rows in holders], names)
        return ids, texts, columns.columns
