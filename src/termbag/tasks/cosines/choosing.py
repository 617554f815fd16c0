"""Choosing between pruning and sweeping, which give the same answers.

Each counts its work on a sample of the queries, and the one that would do less is used.
"""

from typing import Any

import numpy as np

from termbag.base.arrays import Int64s
from termbag.kernels.cosines import Cutoff
from termbag.kernels.heap import Ranking
from termbag.kernels.jit.lanes import LANES
from termbag.kernels.sweep import MOST_TERMS
from termbag.tasks.cosines.method import Method
from termbag.tasks.cosines.pruning import Pruning
from termbag.tasks.cosines.sweeping import Sweeping
from termbag.tasks.search.matches import Matches, all_matches, room_for_matches
from termbag.tasks.search.postings import sparse_rows

_PRUNING_SAMPLE = 32  # queries
_LEAST_PRUNING_COST = 40  # nanoseconds for each cell, to make postings or to plan a query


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
    sweeping = Sweeping(matrix, sparse_rows(queries))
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
