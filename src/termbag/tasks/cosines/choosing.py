"""Choosing between pruning and sweeping, which give the same answers.

Each counts its work on a sample of the queries, and the one that would do less is used.
"""

from typing import Any

import numpy as np

from termbag.base.arrays import Int64s
from termbag.kernels.cosines import Cutoff
from termbag.kernels.heap import Ranking
from termbag.tasks.cosines.method import Comparison, Method
from termbag.tasks.cosines.pruning import Pruning
from termbag.tasks.cosines.sweeping import Sweeping, can_be_swept
from termbag.tasks.search.matches import Matches, all_matches, room_for_matches
from termbag.tasks.search.postings import sparse_rows

_QUERIES_PER_SAMPLED = 16  # or more, so that a trial is a small part of the job


def _expected_cost(method: Method, queries: Any, cutoff: Cutoff) -> float:
    """What all the queries would cost, judged by some that are spread evenly among them."""
    count = queries.shape[0]
    size = min(method.sample_size, count // _QUERIES_PER_SAMPLED)
    if size < (method.batch_size or 1):
        return method.least_cost
    sample = sparse_rows(queries[np.arange(size) * count // size])
    # The sample's rows have other numbers, so each finds itself as well.
    wanted = Cutoff(cutoff.top + cutoff.skip_self, cutoff.floor, False)
    room = room_for_matches(size, wanted.top)
    found = Ranking(np.empty(room, np.int32), np.empty(room))
    progress = method.answer(sample, wanted, 0, found, np.empty(size, np.int64))
    return float(progress.cost / progress.queries * count)


def _best_case(method: Method) -> float:
    return method.preparing_cost + method.least_cost


def cheaper_method(queries: Any, matrix: Any, cutoff: Cutoff) -> Method:
    """It comes prepared. The less promising method is prepared only if it might still win."""
    comparison = Comparison.of(queries, matrix, cutoff)
    pruning = Pruning(comparison)
    if not (can_be_swept(comparison.queries) and can_be_swept(sparse_rows(matrix))):
        pruning.prepare()
        return pruning
    methods: list[Method] = [pruning, Sweeping(comparison)]
    favourite, other = sorted(methods, key=_best_case)
    favourite.prepare()
    cost = _expected_cost(favourite, queries, cutoff)
    if cost <= _best_case(other):
        return favourite
    other.prepare()
    return favourite if cost <= _expected_cost(other, queries, cutoff) else other


def greatest_cosines(queries: Any, matrix: Any, cutoff: Cutoff, threads: int | None) -> Matches:
    """Each query's best rows of the matrix. Every row of both has length 1 or 0."""
    method = cheaper_method(queries, matrix, cutoff)
    asked = sparse_rows(queries)

    def answer(first: int, found: Ranking, sizes: Int64s) -> tuple[int, int]:
        progress = method.answer(asked, cutoff, first, found, sizes)
        return progress.queries, progress.matches

    return all_matches(answer, asked, cutoff.top, threads, method.batch_size)
