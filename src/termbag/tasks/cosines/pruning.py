"""The greatest cosines, from postings of which most are skipped when the matches are close."""

import numpy as np
import scipy

from termbag.base.arrays import Float32s, Floats, Int64s
from termbag.kernels.cosines import (
    POSTING_COST,
    STEP_COST,
    TAILS,
    Bounds,
    Cutoff,
    SearchScratch,
    best_matches,
)
from termbag.kernels.heap import Ranking
from termbag.kernels.postings import SparseRows
from termbag.kernels.sorting import sorting_room
from termbag.tasks.cosines.method import Comparison, Progress, longest
from termbag.tasks.search.postings import sparse_rows

_PREPARING_COST = 50  # for each cell; twice the time, since only one thread works
_POSTINGS_FOR_A_THRESHOLD = 200  # for each step: what it takes to find one, even among near copies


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


class Pruning:
    """Answers a query at a time from the postings, with `kernels/cosines.py`."""

    batch_size: int | None = None
    sample_size = 32

    def __init__(self, comparison: Comparison) -> None:
        self.matrix = comparison.matrix
        self.documents = self.matrix.shape[0]
        self.preparing_cost: float = self.matrix.nnz * _PREPARING_COST
        steps = len(comparison.queries.members)
        self.least_cost: float = steps * STEP_COST
        if not comparison.cutoff.floor:
            read = min(comparison.postings(), steps * _POSTINGS_FOR_A_THRESHOLD)
            self.least_cost += read * POSTING_COST

    def prepare(self) -> None:
        self.postings = sparse_rows(self.matrix.tocsc())
        self.bounds = Bounds(_max_weights(self.postings), _tails(self.postings, self.documents))

    def answer(
        self, queries: SparseRows, cutoff: Cutoff, first: int, found: Ranking, sizes: Int64s
    ) -> Progress:
        steps = longest(queries, first, len(sizes))
        scratch = SearchScratch(
            scores=np.zeros(self.documents),
            candidates=np.empty(self.documents + 1, np.int32),
            keys=np.empty(sorting_room(steps), np.uint64),
            starts=np.empty(steps, np.int64),
            weights=np.empty(steps),
            upper_bounds=np.empty(steps),
            query_norms=np.empty(steps),
            cost=np.zeros(1),
        )
        done, end = best_matches(
            self.postings, self.bounds, queries, first, cutoff, scratch, found, sizes
        )
        return Progress(done, end, scratch.cost[0])
