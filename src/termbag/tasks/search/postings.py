"""An inverted index of weights, which search and similarity both query."""

import contextlib
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
import scipy

from termbag.base.arrays import Bytes, Float32s
from termbag.base.threads import in_parallel, share_count
from termbag.counting.rows import row_bound
from termbag.kernels.heap import Ranking
from termbag.kernels.postings import InvertedIndex, SparseRows, greatest_weights
from termbag.kernels.search import TAILS, Bounds, Cutoff, Queries, SearchScratch, best_matches
from termbag.kernels.selection import BINS
from termbag.kernels.sorting import sorting_room
from termbag.tasks.search.matches import Matches

EVERY_DOCUMENT = np.zeros(0, np.uint8)  # as flags

_MOST_QUERIES_AT_ONCE = 256
_MOST_MATCHES_AT_ONCE = 1 << 18
_QUERY_TERM_COST = 500  # nanoseconds
_USUAL_STEPS = 256
_NO_TAILS = np.zeros(0, np.float32)


def sparse_rows(matrix: Any) -> SparseRows:
    """A CSR matrix's rows, or a CSC matrix's columns, in the types that the kernel takes."""
    return SparseRows(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float64, copy=False),
    )


def _tails(by_term: SparseRows, documents: int) -> Float32s:
    """For each tail level, the norm of each document's part in the terms that are so common."""
    document_frequencies = np.diff(by_term.offsets)
    arrays = by_term.weights**2, by_term.members, by_term.offsets
    squares = scipy.sparse.csc_matrix(arrays, (documents, len(document_frequencies)))
    is_in_level = (document_frequencies[:, None] << np.arange(1, TAILS + 1)) > documents
    norms = np.sqrt(squares @ is_in_level)
    tails: Float32s = (norms.T * (1 + 1e-6)).astype(np.float32).ravel()  # never rounded down
    return tails


class _ScratchPool:
    """Work space that is lent again and again: a short query must not pay to zero its own."""

    def __init__(self, documents: int) -> None:
        self._documents = documents
        self._spare: list[SearchScratch] = []

    def borrow(self, steps: int) -> SearchScratch:
        with contextlib.suppress(IndexError):
            if len((spare := self._spare.pop()).starts) >= steps:
                return spare
        steps = max(steps, _USUAL_STEPS)
        return SearchScratch(
            np.zeros(self._documents),
            np.empty(self._documents + 1, np.int32),
            np.empty(sorting_room(max(self._documents, steps, BINS)), np.uint64),
            *np.empty((2, steps), np.int64),
            *np.empty((3, steps)),
        )

    def give_back(self, scratch: SearchScratch) -> None:
        self._spare.append(scratch)


class Postings(NamedTuple):
    """Each term's documents, with its weight in each, ready to be searched."""

    inverted: InvertedIndex
    bounds: Bounds
    documents: int
    pool: _ScratchPool

    @classmethod
    def bounded(cls, inverted: InvertedIndex, documents: int, tails: Float32s = _NO_TAILS) -> Self:
        max_weights = np.empty(len(inverted.offsets) - 1)
        greatest_weights(inverted, max_weights)
        return cls(inverted, Bounds(max_weights, 1.0, tails), documents, _ScratchPool(documents))

    @classmethod
    def of(cls, matrix: Any, is_cosine: bool) -> Self:
        """Invert a matrix of weights. `is_cosine` promises that every row has length 1 or 0."""
        by_term = sparse_rows(matrix.tocsc())
        documents = matrix.shape[0]
        inverted = InvertedIndex(*by_term, np.zeros(0, np.int32), 0.0, 0.0, EVERY_DOCUMENT)
        return cls.bounded(
            inverted, documents, _tails(by_term, documents) if is_cosine else _NO_TAILS
        )

    def queries(self, cells: SparseRows) -> Queries:
        """Queries whose members are these postings' own terms."""
        sizes = np.diff(self.inverted.offsets)
        return Queries(cells, np.arange(len(sizes), dtype=np.int32), sizes)

    def among(self, allowed: Bytes) -> Self:
        """The same postings, of the flagged documents alone."""
        inverted = InvertedIndex(*self.inverted[:-1], allowed)
        return type(self)(inverted, self.bounds, self.documents, self.pool)

    def each_match(
        self, queries: Queries, cutoff: Cutoff, threads: int | None, take: Callable[[Matches], None]
    ) -> None:
        """Pass the matches to `take` in pieces of bounded size, in no order, from any thread."""
        offsets, members, _ = queries.cells
        count = len(offsets) - 1
        if cutoff.top > self.documents:
            cutoff = cutoff._replace(top=self.documents)
        longest = row_bound(offsets, len(members))
        shares = 1 if count == 1 else share_count(_QUERY_TERM_COST * len(members), threads)
        batch_size = _MOST_QUERIES_AT_ONCE
        if shares > 1:
            batch_size = min(batch_size, count // (4 * shares) + 1)

        def answer(first: int) -> None:
            scratch = self.pool.borrow(longest)
            last = min(first + batch_size, count)
            room = cutoff.top + min(cutoff.top * (last - first - 1), _MOST_MATCHES_AT_ONCE)
            while first < last:
                found = Ranking(np.empty(room, np.int32), np.empty(room))
                sizes = np.empty(last - first, np.int64)
                done, end = best_matches(
                    self.inverted, self.bounds, queries, first, cutoff, scratch, found, sizes
                )
                documents = found.items[:end]
                scores = found.scores[:end]
                if 2 * end < room:  # free the rest
                    documents = documents.copy()
                    scores = scores.copy()
                take(Matches(first, sizes[:done], documents, scores))
                first += done
            self.pool.give_back(scratch)

        in_parallel(answer, range(0, count, batch_size), shares)

    def match(self, queries: Queries, cutoff: Cutoff, threads: int | None) -> Matches:
        """The matches of all the queries, in their order."""
        pieces: list[Matches] = []
        self.each_match(queries, cutoff, threads, pieces.append)
        if len(pieces) == 1:
            return pieces[0]
        return Matches.concatenate(sorted(pieces, key=lambda piece: piece.first))
