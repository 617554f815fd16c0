"""The rows of a matrix that have the greatest cosines with other rows.

Two methods give the same answers. Pruning reads postings, and skips most of them when the matches
are close. A sweep reads every document, but for 64 queries at once. Each counts its work on a
sample of the queries, and the one that would do less is used.
"""

from typing import Any, NamedTuple

import numpy as np
import scipy

from termbag.base.arrays import Float32s, Floats, Int64s
from termbag.kernels.cosines import TAILS, Bounds, Cutoff, SearchScratch, best_matches
from termbag.kernels.heap import Ranking
from termbag.kernels.jit.lanes import LANES
from termbag.kernels.postings import SparseRows
from termbag.kernels.sorting import sorting_room
from termbag.kernels.sweep import (
    MOST_TERMS,
    UNREACHABLE,
    Lanes,
    SweepScratch,
    Swept,
    describe_cells,
    sweep,
)
from termbag.tasks.search.matches import Answer, Matches, all_matches, room_for_matches
from termbag.tasks.search.postings import sparse_rows

_MOST_FIXED_POINT_TERMS = 1000  # a longer query's margin would let in too many candidates
_SPARE_CANDIDATES = 256
_PRUNING_SAMPLE = 32  # queries
_LEAST_PRUNING_COST = 40  # nanoseconds for each cell, to make postings or to plan a query


class Progress(NamedTuple):
    """What one call of a method did."""

    queries: int
    matches: int
    cost: float  # roughly in nanoseconds, but counted, so that it never varies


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

    together = 1

    def __init__(self, matrix: Any) -> None:
        self.documents = matrix.shape[0]
        self.postings = sparse_rows(matrix.tocsc())
        self.bounds = Bounds(_max_weights(self.postings), _tails(self.postings, self.documents))

    def answer(
        self, queries: SparseRows, cutoff: Cutoff, first: int, found: Ranking, sizes: Int64s
    ) -> Progress:
        steps = _longest(queries, first, len(sizes))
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


class Sweeping:
    """Answers many queries at a time from the rows, with `kernels/sweep.py`."""

    together = LANES

    def __init__(self, matrix: Any) -> None:
        self.terms = matrix.shape[1]
        self.swept = Swept(
            rows=sparse_rows(matrix),
            impacts=np.empty(matrix.nnz, np.uint16),
            least_impacts=np.full(self.terms, UNREACHABLE, np.uint16),
            term_offsets=np.zeros(self.terms + 1, np.int64),
        )
        describe_cells(self.swept)

    def answer(
        self, queries: SparseRows, cutoff: Cutoff, first: int, found: Ranking, sizes: Int64s
    ) -> Progress:
        count = min(LANES, len(sizes), len(found.items) // cutoff.top)
        steps = _longest(queries, first, count)
        cells = queries.offsets[first + count] - queries.offsets[first]
        is_fixed_point = steps <= _MOST_FIXED_POINT_TERMS
        rows = 1 + min(cells, MOST_TERMS)
        table = _aligned(rows * LANES, np.uint16 if is_fixed_point else np.float32)
        lanes = _lanes(count, cutoff.top)
        scratch = SweepScratch(
            row_starts=np.zeros(self.terms, np.int32),
            term_steps=np.zeros(self.terms, np.int32),
            keys=np.empty(sorting_room(steps), np.uint64),
            query_weights=np.empty(steps + 1),
            document_weights=np.zeros(steps + 1),
            cost=np.zeros(1),
        )
        done, end = sweep(
            self.swept, queries, first, cutoff, table, is_fixed_point, lanes, scratch, found,
            sizes[:count],
        )  # fmt: skip
        return Progress(done, end, scratch.cost[0])


Method = Pruning | Sweeping


def _longest(queries: SparseRows, first: int, count: int) -> int:
    return int(np.diff(queries.offsets[first : first + count + 1]).max())


def _aligned(size: int, dtype: type[np.number[Any]]) -> Any:
    """An empty array that starts a cache line, so that no vector in it lies across two."""
    line = 64
    spare = np.empty(size + line, dtype)
    skipped = -spare.ctypes.data % line // spare.itemsize
    return spare[skipped : skipped + size]


def _lanes(count: int, top: int) -> Lanes:
    room = 2 * top + _SPARE_CANDIDATES
    return Lanes(
        estimates=np.empty(LANES, np.uint16),
        needed=np.full(LANES, UNREACHABLE, np.uint16),
        margins=np.empty(count, np.int64),
        leader_counts=np.zeros(count, np.int64),
        candidate_counts=np.zeros(count, np.int64),
        leaders=Ranking(np.empty(count * top, np.int32), np.empty(count * top)),
        candidates=np.empty(count * room, np.int32),
        candidate_estimates=np.empty(count * room, np.uint16),
        room=room,
    )


def _expected_cost(method: Method, queries: Any, cutoff: Cutoff, sample_size: int) -> float:
    """What all the queries would cost, judged by some that are spread evenly among them."""
    count = queries.shape[0]
    size = min(sample_size, count)
    sample = sparse_rows(queries[np.arange(size) * count // size])
    # The sample's rows have other numbers, so each finds itself as well.
    wanted = Cutoff(cutoff.top + cutoff.skip_self, cutoff.floor, False)
    room = room_for_matches(size, wanted.top)
    found = Ranking(np.empty(room, np.int32), np.empty(room))
    progress = method.answer(sample, wanted, 0, found, np.empty(size, np.int64))
    return float(progress.cost / progress.queries * count)


def _cheaper_method(queries: Any, matrix: Any, cutoff: Cutoff) -> Method:
    if np.diff(queries.indptr).max(initial=0) > MOST_TERMS:
        return Pruning(matrix)
    sweeping = Sweeping(matrix)
    if queries.shape[0] <= LANES:  # a trial would be the whole job
        return sweeping
    sweeping_cost = _expected_cost(sweeping, queries, cutoff, LANES)
    if sweeping_cost < _LEAST_PRUNING_COST * (matrix.nnz + queries.nnz):
        return sweeping
    pruning = Pruning(matrix)
    pruning_cost = _expected_cost(pruning, queries, cutoff, _PRUNING_SAMPLE)
    return sweeping if sweeping_cost < pruning_cost else pruning


def greatest_cosines(queries: Any, matrix: Any, cutoff: Cutoff, threads: int | None) -> Matches:
    """Each query's best rows of the matrix. Every row of both has length 1 or 0."""
    method = _cheaper_method(queries, matrix, cutoff)
    asked = sparse_rows(queries)

    def answer(first: int, found: Ranking, sizes: Int64s) -> tuple[int, int]:
        progress = method.answer(asked, cutoff, first, found, sizes)
        return progress.queries, progress.matches

    return all_matches(answer, asked, cutoff.top, threads, method.together)


def cosine_answer(matrix: Any, queries: SparseRows, cutoff: Cutoff) -> Answer:
    method = Pruning(matrix)
    return lambda first, found, sizes: method.answer(queries, cutoff, first, found, sizes)[:2]
