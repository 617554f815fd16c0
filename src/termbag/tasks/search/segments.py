"""Segments: the documents of an index, in runs that are never edited.

Adding makes a new segment, and removing makes a new mask of the live documents.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from termbag.analysis.scanner import Tokens
from termbag.base.arrays import Bytes, Int64s
from termbag.base.state import lazy
from termbag.base.threads import in_parallel
from termbag.counting.shard import Shard
from termbag.counting.shares import CountedShare, count_share
from termbag.documents.ids import IdTable, concatenated
from termbag.settings import Settings
from termbag.strings.batches import Batch, Texts
from termbag.strings.packed import Strings
from termbag.tables.columns import Column, take
from termbag.tasks.search.kept_columns import KeptColumns
from termbag.tasks.search.positions import WordPositions, as_indexed
from termbag.tasks.search.postings import EVERY_DOCUMENT
from termbag.tasks.search.term_counts import TermCounts
from termbag.vectorizing.pipeline import Pipeline

_FEWEST_TO_MERGE = 4


class Content(NamedTuple):
    """Some texts, their terms and their words."""

    texts: Strings
    counts: TermCounts
    positions: WordPositions

    @classmethod
    def read(cls, batches: Iterable[Batch], pipeline: Pipeline) -> Self:
        analyzer = pipeline.analyzer
        threads = pipeline.settings.threads
        texts: list[Strings] = []

        def keeping_texts() -> Iterator[Batch]:
            for batch in batches:
                texts.append(batch.to_strings())
                yield batch

        def analyze(share: Batch) -> tuple[Tokens, tuple[Shard, CountedShare]]:
            words, analysis = analyzer.words_and_terms(share)
            return as_indexed(words, analyzer), count_share(analysis)

        analyzed = []
        for batch in analyzer.prepare(keeping_texts()):
            shares: Sequence[Batch] = batch.split(threads)
            analyzed += in_parallel(analyze, shares, threads)
        words, counted = zip(*analyzed or [analyze(Texts.of([]))], strict=True)
        return cls(
            texts[0] if len(texts) == 1 else Strings.concatenate(texts),
            TermCounts.of(counted, pipeline.settings),
            WordPositions.join(words, threads),
        )


@dataclass(frozen=True)
class Segment:
    """A run of documents with distinct ids. `live` flags those not deleted, if any is."""

    id_table: IdTable
    content: Content
    columns: KeptColumns
    live: Bytes
    documents: int  # that are live
    length: int  # of those together

    @classmethod
    def of(cls, ids: Column, content: Content, columns: KeptColumns) -> Self:
        length = int(content.counts.lengths.sum(dtype=np.int64))
        return cls(IdTable(ids), content, columns, EVERY_DOCUMENT, len(ids), length)

    @property
    def ids(self) -> Column:
        """Those of the deleted documents too."""
        return self.id_table.ids

    @lazy
    def live_rows(self) -> Int64s:
        return np.flatnonzero(self.live) if len(self.live) else np.arange(len(self.ids))

    def live_ids(self) -> Column:
        return take(self.ids, self.live_rows) if len(self.live) else self.ids

    def live_texts(self) -> Strings:
        return self.content.texts.take(self.live_rows) if len(self.live) else self.content.texts

    def find(self, ids: Column) -> Int64s:
        """The row of each id, or -1 if it is absent or deleted."""
        rows = self.id_table.find(ids)
        if len(self.live):
            rows[self.live[rows] == 0] = -1
        return rows

    def without(self, ids: Column) -> Self:
        """The same segment, with any of these ids that it holds deleted."""
        rows = self.find(ids)
        if rows.max(initial=-1) < 0:
            return self
        rows = np.unique(rows[rows >= 0])
        live = self.live.copy() if len(self.live) else np.ones(len(self.ids), np.uint8)
        live[rows] = 0
        length = self.length - int(self.content.counts.lengths[rows].sum(dtype=np.int64))
        documents = self.documents - len(rows)
        return type(self)(self.id_table, self.content, self.columns, live, documents, length)

    @classmethod
    def join(cls, segments: Sequence[Self], settings: Settings) -> Self:
        """One segment of all the live documents."""
        if len(segments) == 1 and not len(segments[0].live):
            return segments[0]
        words = [each.content.positions.tokens(each.live) for each in segments]
        content = Content(
            Strings.concatenate([each.live_texts() for each in segments]),
            TermCounts.join([(each.content.counts, each.live) for each in segments], settings),
            WordPositions.join(words, settings.threads),
        )
        columns = KeptColumns.join([(each.columns, each.live_rows) for each in segments])
        return cls.of(concatenated([each.live_ids() for each in segments]), content, columns)


def tidied(segments: Iterable[Segment], settings: Settings) -> tuple[Segment, ...]:
    """Drop what is deleted from the segments that are mostly so, and merge those that pile up.

    The newest are merged, from the oldest one that those after it outweigh. Each segment before
    that is larger than all the later ones together, so there are few.
    """
    kept = tuple(
        Segment.join([each], settings) if 2 * each.documents < len(each.ids) else each
        for each in segments
        if each.documents
    )
    first = len(kept)
    size_after = 0
    for position in reversed(range(len(kept))):
        size = kept[position].documents + kept[position].length
        if size <= size_after:
            first = position
        size_after += size
    if len(kept) - first < _FEWEST_TO_MERGE:
        return kept
    return (*kept[:first], Segment.join(kept[first:], settings))
