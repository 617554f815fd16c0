"""An inverted index of weights, which search and similarity both query."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
import scipy

from termbag.base.arrays import Float32s, Floats, Int32s, Int64s
from termbag.base.threads import in_parallel, share_count
from termbag.counting.rows import row_bound
from termbag.kernels.heap import Ranking
from termbag.kernels.search import TAILS, Bounds, Cutoff, SearchScratch, SparseRows, best_matches
from termbag.kernels.sorting import sorting_room
from termbag.storage import Saved
from termbag.strings.ragged import positions_within
from termbag.vectorizing.model import Model

_MOST_QUERIES_AT_ONCE = 256
_MOST_MATCHES_AT_ONCE = 1 << 18
_QUERY_TERM_COST = 500  # nanoseconds


class Matches(NamedTuple):
    """The matches of consecutive queries, best first within each."""

    first: int
    sizes: Int64s
    documents: Int32s
    scores: Floats

    def queries(self) -> Int64s:
        """The query of each match."""
        return np.arange(self.first, self.first + len(self.sizes)).repeat(self.sizes)

    def ranks(self) -> Int64s:
        """The place of each match among those of its query, from 1."""
        if len(self.sizes) == 1:  # the usual search, in which microseconds count
            return np.arange(1, len(self.documents) + 1)
        return positions_within(self.sizes) + 1


def sparse_rows(matrix: Any) -> SparseRows:
    """A CSR matrix's rows, or a CSC matrix's columns, in the types that the kernel takes."""
    return SparseRows(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float64, copy=False),
    )


def _max_weights(by_term: SparseRows) -> Floats:
    max_weights = np.zeros(len(by_term.offsets) - 1)
    used = np.flatnonzero(np.diff(by_term.offsets))
    max_weights[used] = np.maximum.reduceat(by_term.weights, by_term.offsets[used])
    return max_weights


def _tails(by_term: SparseRows, documents: int) -> Float32s:
    """For each tail level, the norm of each document's part in the terms that are so common."""
    document_frequencies = np.diff(by_term.offsets)
    arrays = by_term.weights**2, by_term.members, by_term.offsets
    squares = scipy.sparse.csc_matrix(arrays, (documents, len(document_frequencies)))
    is_in_level = (document_frequencies[:, None] << np.arange(1, TAILS + 1)) > documents
    norms = np.sqrt(squares @ is_in_level)
    tails: Float32s = (norms.T * (1 + 1e-6)).astype(np.float32).ravel()  # never rounded down
    return tails


def _scratch(scores: Floats, candidates: Int32s, steps: int) -> SearchScratch:
    keys = np.empty(sorting_room(steps), np.uint64)
    starts = np.empty(steps, np.int64)
    weights, upper_bounds, query_norms = np.empty((3, steps))
    return SearchScratch(scores, candidates, keys, starts, weights, upper_bounds, query_norms)


class Postings:
    """Each term's documents, with its weight in each.

    `is_cosine` promises that every document has length 1 or 0.
    """

    def __init__(self, by_term: SparseRows, documents: int, is_cosine: bool) -> None:
        self.by_term = by_term
        self.documents = documents
        self._is_cosine = is_cosine
        tails = _tails(by_term, documents) if is_cosine else np.zeros(0, np.float32)
        self._bounds = Bounds(_max_weights(by_term), tails)
        self._spare: list[tuple[Floats, Int32s]] = []  # a short query must not pay to zero these

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.by_term, self.documents, self._is_cosine)

    @classmethod
    def of(cls, matrix: Any, is_cosine: bool) -> Self:
        """Invert a matrix that has a row for each document."""
        return cls(sparse_rows(matrix.tocsc()), matrix.shape[0], is_cosine)

    def stored(self) -> dict[str, Any]:
        """The arrays to save, by their names in the file."""
        offsets, documents, weights = self.by_term
        return {
            "postings.offsets": offsets,
            "postings.members": documents,
            "postings.weights": weights,
        }

    @classmethod
    def load(cls, saved: Saved, model: Model) -> Self:
        """Read and check what `stored` gave."""
        terms = model.vocabulary.width
        documents = model.corpus.documents
        members = saved.within("postings.members", np.int32, None, 0, documents - 1)
        offsets = saved.offsets("postings.offsets", terms, len(members))
        weights = saved.within("postings.weights", np.float64, len(members), 1e-100, 1e100)
        by_term = SparseRows(offsets, members, weights)
        return cls(by_term, documents, model.weighting.scheme.is_cosine)

    def weight(self, term: int, document: int) -> float:
        """The term's weight in the document, which is 0 if it is not there."""
        start, stop = self.by_term.offsets[term : term + 2]
        posting = start + self.by_term.members[start:stop].searchsorted(document)
        is_there = posting < stop and self.by_term.members[posting] == document
        return float(self.by_term.weights[posting]) if is_there else 0.0

    def each_match(
        self,
        queries: SparseRows,
        cutoff: Cutoff,
        threads: int | None,
        take: Callable[[Matches], None],
    ) -> None:
        """Pass the matches to `take` in pieces of bounded size, in no order, from any thread."""
        count = len(queries.offsets) - 1
        cutoff = cutoff._replace(top=min(cutoff.top, self.documents))
        longest = row_bound(queries.offsets, len(queries.members))
        shares = 1 if count == 1 else share_count(_QUERY_TERM_COST * len(queries.members), threads)
        batch_size = _MOST_QUERIES_AT_ONCE
        if shares > 1:
            batch_size = min(batch_size, count // (4 * shares) + 1)

        def answer(first: int) -> None:
            by_document = self._borrow_scores_and_candidates()
            scratch = _scratch(*by_document, longest)
            last = min(first + batch_size, count)
            room = cutoff.top + min(cutoff.top * (last - first - 1), _MOST_MATCHES_AT_ONCE)
            found = Ranking(np.empty(room, np.int32), np.empty(room))
            while first < last:
                sizes = np.empty(last - first, np.int64)
                done, end = best_matches(
                    self.by_term, self._bounds, queries, first, cutoff, scratch, found, sizes
                )
                documents = found.items[:end].copy()
                scores = found.scores[:end].copy()
                take(Matches(first, sizes[:done], documents, scores))
                first += done
            self._spare.append(by_document)

        in_parallel(answer, range(0, count, batch_size), shares)

    def _borrow_scores_and_candidates(self) -> tuple[Floats, Int32s]:
        try:
            return self._spare.pop()
        except IndexError:
            return np.zeros(self.documents), np.empty(self.documents + 1, np.int32)

    def match(self, queries: SparseRows, cutoff: Cutoff, threads: int | None) -> Matches:
        """The matches of all the queries, in their order."""
        pieces: list[Matches] = []
        self.each_match(queries, cutoff, threads, pieces.append)
        if len(pieces) == 1:
            return pieces[0]
        _, *parts = zip(NO_MATCHES, *sorted(pieces, key=lambda piece: piece.first), strict=True)
        return Matches(0, *map(np.concatenate, parts))


NO_MATCHES = Matches(0, np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0))
