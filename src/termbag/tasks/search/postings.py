"""An inverted index of weights, ready to be searched."""

from typing import Any, NamedTuple, Self

import numpy as np

from termbag.base.arrays import Bytes, Int64s
from termbag.base.threads import even_ranges, in_parallel, share_count
from termbag.counting.rows import row_bound
from termbag.kernels.heap import Ranking
from termbag.kernels.jit.blocks import BLOCK
from termbag.kernels.postings import Bounds, InvertedIndex, SparseRows, find_bounds
from termbag.kernels.search import Queries, SearchScratch, best_matches
from termbag.kernels.selection import MANY_BINS
from termbag.kernels.sorting import sorting_room
from termbag.tasks.search.matches import Matches, all_matches

EVERY_DOCUMENT = np.zeros(0, np.uint8)  # as flags

_USUAL_STEPS = 256


def sparse_rows(matrix: Any) -> SparseRows:
    """A CSR matrix's rows, or a CSC matrix's columns, in the types that kernels take."""
    return SparseRows(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float64, copy=False),
    )


def _scratch(documents: int, steps: int) -> SearchScratch:
    steps = max(steps, _USUAL_STEPS) + 1
    return SearchScratch(
        estimates=np.zeros(documents + -documents % BLOCK, np.uint16),
        base=np.zeros(1, np.int64),
        scores=np.zeros(documents),
        shortlist=np.empty(documents + 1, np.int32),
        leaders=np.empty(documents + 1, np.int32),
        chosen=np.empty(documents + 1, np.int32),
        keys=np.empty(sorting_room(max(documents, steps, MANY_BINS)), np.uint64),
        terms=np.empty(steps, np.int64),
        units=np.empty(steps, np.int64),
        upper_bounds=np.empty(steps, np.int64),
        weights=np.empty(steps),
    )


class Postings(NamedTuple):
    """Each term's documents, with its weight in each."""

    inverted: InvertedIndex
    bounds: Bounds
    documents: int
    spare: list[SearchScratch]  # a short query must not pay for fresh memory

    @classmethod
    def bounded(cls, inverted: InvertedIndex, documents: int, threads: int | None) -> Self:
        offsets, members = inverted[:2]
        bounds = Bounds(np.empty(len(offsets) - 1), np.empty(len(members), np.uint8), 1.0)
        longest = row_bound(offsets, len(members))
        shares = share_count(len(members), threads)

        def find(terms: tuple[int, int]) -> None:
            find_bounds(inverted, *terms, np.empty(longest), bounds)

        in_parallel(find, even_ranges(offsets, shares), shares)
        return cls(inverted, bounds, documents, [])

    @classmethod
    def of(cls, matrix: Any, threads: int | None) -> Self:
        """Invert a matrix of weights that has a row for each document."""
        no_lengths = np.zeros(0, np.int32)
        inverted = InvertedIndex(*sparse_rows(matrix.tocsc()), no_lengths, 0.0, 0.0, EVERY_DOCUMENT)
        return cls.bounded(inverted, matrix.shape[0], threads)

    def among(self, allowed: Bytes) -> Self:
        """The same postings, of the flagged documents alone."""
        inverted = InvertedIndex(*self.inverted[:-1], allowed)
        return type(self)(inverted, self.bounds, self.documents, self.spare)

    def match(self, queries: Queries, top: int, threads: int | None) -> Matches:
        """The matches of all the queries, in their order."""
        inverted, bounds, documents, spare = self
        top = min(top, documents)
        cells = queries.cells
        longest = row_bound(cells.offsets, len(cells.members))

        def answer(first: int, found: Ranking, sizes: Int64s) -> tuple[int, int]:
            try:
                scratch = spare.pop()
            except IndexError:
                scratch = _scratch(documents, longest)
            if len(scratch.terms) <= longest:
                scratch = _scratch(documents, longest)
            answered = best_matches(inverted, bounds, queries, first, top, scratch, found, sizes)
            spare.append(scratch)
            return answered

        return all_matches(answer, cells, top, threads)
