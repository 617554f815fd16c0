"""Segments: the documents of an index, in runs that are never edited.

Adding makes a new segment, and removing makes a new deletion mask. A segment keeps every count,
the pruned terms' too, so that any run of changes gives the scores of a rebuild.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy
from numpy.typing import NDArray

from termbag.base.arrays import Int64s
from termbag.counting.merging import merge
from termbag.counting.prune import columns_of
from termbag.counting.rows import Rows
from termbag.documents.ids import IdTable, concatenated
from termbag.documents.stored import load_column, stored_column
from termbag.storage import Saved
from termbag.strings.batches import Batch
from termbag.strings.packed import Strings
from termbag.tables.columns import Column, take
from termbag.vectorizing.pipeline import Pipeline

_FEWEST_TO_MERGE = 8


@dataclass(frozen=True)
class Content:
    """Some texts and their counts."""

    texts: Strings
    terms: Strings  # all that occur, sorted
    rows: Rows

    @classmethod
    def read(cls, batches: Iterable[Batch], pipeline: Pipeline) -> Self:
        texts: list[Strings] = []

        def keeping_texts() -> Iterator[Batch]:
            for batch in batches:
                texts.append(batch.to_strings())
                yield batch

        counted = pipeline.count_terms(keeping_texts())
        terms = counted.shard.terms
        all_texts = texts[0] if len(texts) == 1 else Strings.concatenate(texts)
        return cls(all_texts, terms, counted.rows(None, len(terms)))

    @classmethod
    def join(cls, parts: Sequence[Self], threads: int | None) -> Self:
        total, new_columns = merge([part.rows.shard(part.terms) for part in parts], threads)
        blocks = []
        for part, columns in zip(parts, new_columns, strict=True):
            moved = part.rows.moved(columns, len(total.terms))
            blocks.append(moved.matrix(moved.counts))
        lengths = np.concatenate([part.rows.lengths for part in parts])
        rows = Rows.of(scipy.sparse.vstack(blocks, "csr"), lengths)
        return cls(Strings.concatenate([part.texts for part in parts]), total.terms, rows)

    def take(self, documents: Int64s) -> Self:
        """Some of the texts. No term of the others is left behind."""
        rows = self.rows.take(documents)
        used = np.flatnonzero(rows.document_frequencies())
        rows = rows.moved(columns_of(used, rows.width), len(used))
        return type(self)(self.texts.take(documents), self.terms.take(used), rows)


@dataclass(frozen=True)
class Segment:
    """A run of documents with distinct ids, some of which may be deleted."""

    id_table: IdTable
    content: Content
    deleted: NDArray[np.bool_] | None = None

    @classmethod
    def of(cls, ids: Column, content: Content) -> Self:
        return cls(IdTable(ids), content)

    @property
    def ids(self) -> Column:
        """Those of the deleted documents too."""
        return self.id_table.ids

    def __len__(self) -> int:
        """How many documents are not deleted."""
        deleted = 0 if self.deleted is None else int(np.count_nonzero(self.deleted))
        return len(self.ids) - deleted

    def live_ids(self) -> Column:
        return self.ids if self.deleted is None else take(self.ids, np.flatnonzero(~self.deleted))

    def find(self, ids: Column) -> Int64s:
        """The position of each id, or -1 if it is absent or deleted."""
        positions = self.id_table.find(ids)
        if self.deleted is not None:
            positions[self.deleted[positions]] = -1
        return positions

    def without(self, ids: Column) -> Self:
        """The same segment, with any of these ids that it holds deleted."""
        positions = self.find(ids)
        positions = positions[positions >= 0]
        if not len(positions):
            return self
        deleted = np.zeros(len(self.ids), bool) if self.deleted is None else self.deleted.copy()
        deleted[positions] = True
        return type(self)(self.id_table, self.content, deleted)

    def _live_content(self) -> Content:
        if self.deleted is None:
            return self.content
        return self.content.take(np.flatnonzero(~self.deleted))

    @classmethod
    def join(cls, segments: Sequence[Self], threads: int | None) -> Self:
        """One segment of all the documents that are not deleted."""
        if len(segments) == 1 and segments[0].deleted is None:
            return segments[0]
        ids = concatenated([segment.live_ids() for segment in segments])
        parts = [segment._live_content() for segment in segments]
        return cls.of(ids, parts[0] if len(parts) == 1 else Content.join(parts, threads))

    def stored(self) -> dict[str, Any]:
        """The arrays to save, of a segment with nothing deleted."""
        rows = self.content.rows
        return {
            **stored_column("ids", self.ids, "id"),
            "texts": self.content.texts,
            "all_terms": self.content.terms,
            "rows.offsets": rows.indptr.astype(np.int64),
            "rows.terms": rows.indices.astype(np.int32, copy=False),
            "rows.counts": rows.counts,
            "rows.lengths": rows.lengths,
        }

    @classmethod
    def load(cls, saved: Saved, documents: int) -> Self:
        terms = saved.strings("all_terms")
        indices = saved.within("rows.terms", np.int32, None, 0, len(terms) - 1)
        indptr = saved.offsets("rows.offsets", documents, len(indices))
        counts = saved.within("rows.counts", np.int32, len(indices), 1, 1 << 31)
        lengths = saved.within("rows.lengths", np.int64, documents, 0, 1 << 31)
        if len(indices) < 1 << 31:
            indptr = indptr.astype(np.int32)
        rows = Rows(indptr, indices.astype(indptr.dtype, copy=False), counts, lengths, len(terms))
        texts = saved.strings("texts", documents, check_utf8=False)  # no kernel reads them
        segment = cls.of(load_column(saved, "ids", documents), Content(texts, terms, rows))
        saved.require(not len(segment.id_table.repeats()), "ids")
        return segment


def merged_if_piled_up(segments: tuple[Segment, ...], threads: int | None) -> tuple[Segment, ...]:
    """Join the newest segments, from the oldest one that those after it outweigh.

    Each segment before that is larger than all the later ones together, so there are few.
    """
    first = len(segments)
    documents_after = 0
    for position in reversed(range(len(segments))):
        size = len(segments[position])
        if size <= documents_after:
            first = position
        documents_after += size
    if len(segments) - first < _FEWEST_TO_MERGE:
        return segments
    return (*segments[:first], Segment.join(segments[first:], threads))
