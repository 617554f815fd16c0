"""How often each document of a segment holds each term, listed by term."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import scipy

from termbag.base.arrays import Bytes, Int32s, Int64s
from termbag.base.state import lazy
from termbag.base.threads import in_parallel, share_count
from termbag.counting.columns import Vocabulary
from termbag.counting.merging import merge
from termbag.counting.prune import columns_of
from termbag.counting.rows import Rows
from termbag.counting.shard import Shard
from termbag.counting.shares import CountedShare
from termbag.kernels.postings import (
    Bounds,
    InvertedIndex,
    SparseRows,
    copy_postings,
    count_holders,
    invert_cells,
)
from termbag.settings import Settings
from termbag.strings.packed import Strings
from termbag.strings.ragged import running_total
from termbag.tasks.search.postings import Postings, sparse_rows

_MOST_DRIFT = 0.96


def damping_of(settings: Settings, mean_length: float) -> tuple[float, float]:
    """BM25's damping of a count in an empty document, and what each word of length adds to it."""
    return settings.k1 * (1 - settings.b), settings.k1 * settings.b / mean_length


def _laid_out(shards: list[Shard], threads: int | None) -> tuple[Strings, SparseRows, list[Int64s]]:
    """The sorted terms of the shards, room for their postings, and where each shard's belong."""
    sizes = [shard.document_frequencies for shard in shards]
    total, all_columns = merge(shards, threads)
    offsets = running_total(total.document_frequencies)
    ends = offsets[:-1].copy()
    all_starts = []
    for columns, shard_sizes in zip(all_columns, sizes, strict=True):
        all_starts.append(ends[columns])
        ends[columns] = all_starts[-1] + shard_sizes
    room = SparseRows(offsets, np.empty(offsets[-1], np.int32), np.empty(offsets[-1]))
    return total.terms, room, all_starts


@dataclass(frozen=True)
class TermCounts:
    """No term is pruned, so that any run of changes gives the scores of a rebuild."""

    vocabulary: Vocabulary  # all the terms that occur, sorted
    by_term: SparseRows
    lengths: Int32s
    settings: Settings
    _bounded: list[tuple[float, Postings]] = field(default_factory=list)  # the latest, if any

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.vocabulary, self.by_term, self.lengths, self.settings)

    @classmethod
    def of(cls, counted: Sequence[tuple[Shard, CountedShare]], settings: Settings) -> Self:
        threads = settings.threads
        shares = [share for _, share in counted]
        firsts = np.cumsum([0, *(shard.documents for shard, _ in counted)]).tolist()
        terms, by_term, all_starts = _laid_out([shard for shard, _ in counted], threads)

        def invert(number: int) -> None:
            starts = all_starts[number]
            invert_cells(shares[number].cells, firsts[number], starts, starts.copy(), by_term)

        in_parallel(invert, range(len(shares)), share_count(len(by_term.members), threads))
        lengths = np.concatenate([np.diff(share.length_offsets) for share in shares])
        return cls(Vocabulary(terms), by_term, lengths.astype(np.int32), settings)

    @classmethod
    def of_rows(cls, terms: Strings, rows: Rows, settings: Settings) -> Self:
        by_term = sparse_rows(rows.matrix(rows.counts).tocsc())
        return cls(Vocabulary(terms), by_term, rows.lengths.astype(np.int32), settings)

    @classmethod
    def join(cls, parts: Sequence[tuple[Self, Bytes]], settings: Settings) -> Self:
        """The live documents of each part. No term of the others is left behind."""
        shards = []
        used_terms = []
        for part, live in parts:
            holders = part.holders(live)
            used = np.flatnonzero(holders)
            shards.append(Shard(part.vocabulary.terms, holders, holders, 0, 0).take(used))
            used_terms.append(used)
        terms, by_term, all_starts = _laid_out(shards, settings.threads)
        lengths: list[Int32s] = []
        for (part, live), used, used_starts in zip(parts, used_terms, all_starts, strict=True):
            kept = np.flatnonzero(live) if len(live) else np.arange(len(part.lengths))
            documents = columns_of(kept, len(part.lengths))
            documents[kept] += sum(len(each) for each in lengths)
            starts = np.zeros(part.vocabulary.width, np.int64)
            starts[used] = used_starts
            copy_postings(part.by_term, documents, starts, by_term)
            lengths.append(part.lengths[kept])
        return cls(Vocabulary(terms), by_term, np.concatenate(lengths), settings)

    def weighed(self, mean_length: float, live: Bytes) -> Postings:
        """BM25's postings in an index of this mean length.

        Their bounds are found again only once the mean has moved far. No weight moves by a greater
        factor than the mean does, and all move the same way.
        """
        damping = damping_of(self.settings, mean_length)
        inverted = InvertedIndex(*self.by_term, self.lengths, *damping, live)
        for earlier_mean, postings in self._bounded:
            drift = min(mean_length / earlier_mean, earlier_mean / mean_length)
            if drift > _MOST_DRIFT:
                bounds = Bounds(*postings.bounds[:2], drift)
                return Postings(inverted, bounds, postings.documents, postings.spare)
        postings = Postings.bounded(inverted, len(self.lengths), self.settings.threads)
        self._bounded[:] = [(mean_length, postings)]
        return postings

    def holders(self, live: Bytes) -> Int64s:
        """How many of the live documents hold each term."""
        holders = np.empty(self.vocabulary.width, np.int64)
        count_holders(self.by_term, live, holders)
        return holders

    def documents_with(self, terms: Strings) -> list[Int32s]:
        """The documents that hold each of these terms, if any does."""
        offsets, documents, _ = self.by_term
        columns = self.vocabulary.find(terms).tolist()
        return [documents[offsets[at] : offsets[at + 1]] for at in columns if at >= 0]

    def shard(self) -> Shard:
        offsets, _, counts = self.by_term
        totals = np.add.reduceat(counts, offsets[:-1]).astype(np.int64)
        length = int(self.lengths.sum(dtype=np.int64))
        return Shard(self.vocabulary.terms, totals, np.diff(offsets), len(self.lengths), length)

    @lazy
    def by_document(self) -> Rows:
        """`rows`, kept from the first time that feedback needs them."""
        return self.rows()

    def rows(self) -> Rows:
        """The same counts, listed by document."""
        offsets, documents, counts = self.by_term
        shape = len(self.lengths), self.vocabulary.width
        by_term: Any = scipy.sparse.csc_matrix((counts.astype(np.int32), documents, offsets), shape)
        return Rows.of(by_term.tocsr(), self.lengths.astype(np.int64))
