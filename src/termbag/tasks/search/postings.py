"""An inverted index of weights, which search and similarity both query."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
import scipy.sparse

from termbag.base.arrays import Float32s, Floats, Int32s, Int64s
from termbag.base.threads import in_parallel, share_count
from termbag.counting.rows import row_bound
from termbag.kernels.heap import Ranking
from termbag.kernels.search import TAILS, Bounds, Cutoff, SearchScratch, SparseRows, best_matches
from termbag.kernels.sorting import sorting_room
from termbag.storage import Saved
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
        return np.arange(self.first, self.first + len(self.sizes)).repeat(self.sizes)


def sparse_rows(matrix: Any) -> SparseRows:
    return SparseRows(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float64, copy=False),
    )


def _tails(lists: SparseRows, documents: int) -> Float32s:
    holders = np.diff(lists.offsets)
    arrays = lists.weights**2, lists.members, lists.offsets
    squares = scipy.sparse.csc_matrix(arrays, (documents, len(holders)))
    lengths = np.sqrt(squares @ (holders[:, None] << np.arange(1, TAILS + 1) > documents))
    tails: Float32s = (lengths.T * (1 + 1e-6)).astype(np.float32).ravel()  # never rounded down
    return tails


class Postings:
    """`is_cosine` promises that every document has length 1 or 0."""

    def __init__(self, lists: SparseRows, documents: int, is_cosine: bool) -> None:
        self.lists, self.documents, self._is_cosine = lists, documents, is_cosine
        max_weights, used = np.zeros(len(lists.offsets) - 1), np.flatnonzero(np.diff(lists.offsets))
        max_weights[used] = np.maximum.reduceat(lists.weights, lists.offsets[used])
        self._bounds = Bounds(
            max_weights, _tails(lists, documents) if is_cosine else np.zeros(0, np.float32)
        )
        self._spare: list[tuple[Floats, Int32s]] = []  # a short query must not pay to zero these

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.lists, self.documents, self._is_cosine)

    @classmethod
    def of(cls, matrix: Any, is_cosine: bool) -> Self:
        return cls(sparse_rows(matrix.tocsc()), matrix.shape[0], is_cosine)

    def stored(self) -> dict[str, Any]:
        offsets, documents, weights = self.lists
        return {
            "postings.offsets": offsets,
            "postings.members": documents,
            "postings.weights": weights,
        }

    @classmethod
    def load(cls, saved: Saved, model: Model) -> Self:
        terms, documents = model.vocabulary.width, model.corpus.documents
        members = saved.within("postings.members", np.int32, None, 0, documents - 1)
        offsets = saved.offsets("postings.offsets", terms, len(members))
        weights = saved.within("postings.weights", np.float64, len(members), 1e-100, 1e100)
        return cls(
            SparseRows(offsets, members, weights), documents, model.weighting.scheme.is_cosine
        )

    def weight(self, term: int, document: int) -> float:
        """The term's weight in the document, which is 0 if it is not there."""
        start, stop = self.lists.offsets[term : term + 2]
        posting = start + self.lists.members[start:stop].searchsorted(document)
        is_there = posting < stop and self.lists.members[posting] == document
        return float(self.lists.weights[posting]) if is_there else 0.0

    def each_match(
        self,
        queries: SparseRows,
        cutoff: Cutoff,
        threads: int | None,
        take: Callable[[Matches], None],
    ) -> None:
        """Pass the matches to `take` in pieces of bounded size, in no order, from any thread."""
        count, cutoff = (
            len(queries.offsets) - 1,
            cutoff._replace(top=min(cutoff.top, self.documents)),
        )
        longest = row_bound(queries.offsets, len(queries.members))
        shares = 1 if count == 1 else share_count(_QUERY_TERM_COST * len(queries.members), threads)
        step = (
            _MOST_QUERIES_AT_ONCE
            if shares == 1
            else min(count // (4 * shares) + 1, _MOST_QUERIES_AT_ONCE)
        )

        def answer(first: int) -> None:
            try:
                by_document = self._spare.pop()
            except IndexError:
                by_document = np.zeros(self.documents), np.empty(self.documents + 1, np.int32)
            order, starts = np.empty(sorting_room(longest), np.uint64), np.empty(longest, np.int64)
            scratch = SearchScratch(*by_document, order, starts, *np.empty((3, longest)))
            last = min(first + step, count)
            room = cutoff.top + min(cutoff.top * (last - first - 1), _MOST_MATCHES_AT_ONCE)
            found = Ranking(np.empty(room, np.int32), np.empty(room))
            while first < last:
                sizes = np.empty(last - first, np.int64)
                done, end = best_matches(
                    self.lists, self._bounds, queries, first, cutoff, scratch, found, sizes
                )
                take(
                    Matches(
                        first, sizes[:done], found.items[:end].copy(), found.scores[:end].copy()
                    )
                )
                first += done
            self._spare.append(by_document)

        in_parallel(answer, range(0, count, step), shares)

    def match(self, queries: SparseRows, cutoff: Cutoff, threads: int | None) -> Matches:
        pieces: list[Matches] = []
        self.each_match(queries, cutoff, threads, pieces.append)
        if len(pieces) == 1:
            return pieces[0]
        _, *parts = zip(NO_MATCHES, *sorted(pieces, key=lambda piece: piece.first), strict=True)
        return Matches(0, *map(np.concatenate, parts))


NO_MATCHES = Matches(0, np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0))
