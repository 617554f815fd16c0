"""The rows of a matrix that have the greatest cosines with other rows."""

from typing import Any

import numpy as np
import scipy

from termbag.base.arrays import Float32s, Floats, Int32s, Int64s
from termbag.counting.rows import row_bound
from termbag.kernels.cosines import TAILS, Bounds, Cutoff, SearchScratch, best_matches
from termbag.kernels.heap import Ranking
from termbag.kernels.postings import SparseRows
from termbag.kernels.sorting import sorting_room
from termbag.tasks.search.matches import Answer
from termbag.tasks.search.postings import sparse_rows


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


def cosine_answer(matrix: Any, queries: SparseRows, cutoff: Cutoff) -> Answer:
    """What finds each query's best rows. Every row has length 1 or 0."""
    documents = matrix.shape[0]
    by_term = sparse_rows(matrix.tocsc())
    bounds = Bounds(_max_weights(by_term), _tails(by_term, documents))
    longest = row_bound(queries.offsets, len(queries.members))

    def answer(first: int, found: Ranking, sizes: Int64s) -> tuple[int, int]:
        scratch = _scratch(np.zeros(documents), np.empty(documents + 1, np.int32), longest)
        return best_matches(by_term, bounds, queries, first, cutoff, scratch, found, sizes)

    return answer
