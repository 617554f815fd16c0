"""The greatest cosines, from sweeps that read every document, but for 64 queries at once."""

import math
from typing import Any

import numpy as np

from termbag.base.arrays import Int32s, Int64s
from termbag.kernels.cosines import Cutoff
from termbag.kernels.heap import Ranking
from termbag.kernels.jit.lanes import LANES
from termbag.kernels.postings import SparseRows
from termbag.kernels.sorting import sorting_room
from termbag.kernels.sweep import UNREACHABLE, Cursors, Lanes, SweepScratch, sweep
from termbag.kernels.sweep_layout import (
    RARE,
    UNASKED,
    Impacts,
    Layout,
    count_common,
    count_terms,
    lay_out,
)
from termbag.strings.ragged import running_total
from termbag.tasks.cosines.method import Progress, longest
from termbag.tasks.search.postings import sparse_rows

_COMMON_LANES = 1  # a term is common if, on average, more lanes of a sweep than this hold it
_MOST_COMMON_TERMS = 1 << 14
_TILE = 8192  # documents; more would leave the cache, and fewer would make the cursors costly
_MOST_FIXED_POINT_TERMS = 2000  # a longer query's margin would let in too many candidates
_SPARE_CANDIDATES = 256
_CACHE_LINE = 64


def _document_frequencies(rows: SparseRows, terms: int) -> Int64s:
    document_frequencies = np.zeros(terms, np.int64)
    count_terms(rows, document_frequencies)
    return document_frequencies


def _common_terms(query_frequencies: Int64s, queries: int) -> Int64s:
    """The terms that are worth a row of the table, commonest first."""
    sweeps = math.ceil(queries / LANES)
    common = np.flatnonzero(query_frequencies > _COMMON_LANES * sweeps)
    return common[np.argsort(-query_frequencies[common], kind="stable")[:_MOST_COMMON_TERMS]]


def _sweep_order(sizes: Int64s) -> Int32s:
    """Each tile's documents by size, so that the processor can predict where each one ends."""
    tiles = np.arange(len(sizes)) // _TILE
    return np.lexsort((-sizes, tiles)).astype(np.int32)


def _empty_impacts(sizes: Int64s) -> Impacts:
    offsets = running_total(sizes)
    room = offsets[-1] + 1
    return Impacts(offsets, np.empty(room, np.int32), np.empty(room, np.uint16))


def _layout(rows: SparseRows, row_starts: Int32s) -> Layout:
    documents = len(rows.offsets) - 1
    document_frequencies = _document_frequencies(rows, len(row_starts))
    sizes = np.empty(documents, np.int64)
    count_common(rows, row_starts, sizes)
    order = _sweep_order(sizes)
    layout = Layout(
        rows=rows,
        term_offsets=running_total(document_frequencies),
        row_starts=row_starts,
        least_impacts=np.full(len(row_starts), UNREACHABLE, np.uint16),
        documents=order,
        common=_empty_impacts(sizes[order]),
        rare=_empty_impacts(document_frequencies * (row_starts == RARE)),
    )
    lay_out(layout, layout.rare.offsets.copy(), np.empty(longest(rows, 0, documents), np.int64))
    return layout


def _zero_rows(count: int, is_fixed_point: bool) -> Any:
    """They start a cache line, so that no vector lies across two."""
    size = count * LANES
    spare = np.zeros(size + _CACHE_LINE, np.uint16 if is_fixed_point else np.float32)
    skipped = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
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


def _scratch(terms: int, cells: int, steps: int) -> SweepScratch:
    postings, stops, lanes = np.empty((3, cells), np.int64)
    return SweepScratch(
        cursors=Cursors(postings, stops, lanes, np.empty(cells)),
        term_steps=np.zeros(terms, np.int32),
        keys=np.empty(sorting_room(steps), np.uint64),
        query_weights=np.empty(steps + 1),
        document_weights=np.zeros(steps + 1),
        cost=np.zeros(1),
    )


class Sweeping:
    """Answers any of the queries that it was made for, with `kernels/sweep.py`."""

    together = LANES

    def __init__(self, matrix: Any, queries: SparseRows) -> None:
        self.terms = matrix.shape[1]
        query_frequencies = _document_frequencies(queries, self.terms)
        common = _common_terms(query_frequencies, len(queries.offsets) - 1)
        row_starts = np.where(query_frequencies, np.int32(RARE), np.int32(UNASKED))
        row_starts[common] = np.arange(len(common)) * LANES
        self.common_terms = len(common)
        self.layout = _layout(sparse_rows(matrix), row_starts)

    def answer(
        self, queries: SparseRows, cutoff: Cutoff, first: int, found: Ranking, sizes: Int64s
    ) -> Progress:
        count = min(LANES, len(sizes), len(found.items) // cutoff.top)
        steps = longest(queries, first, count)
        cells = queries.offsets[first + count] - queries.offsets[first]
        is_fixed_point = steps <= _MOST_FIXED_POINT_TERMS
        table = _zero_rows(self.common_terms, is_fixed_point)
        tile = _zero_rows(min(_TILE, len(self.layout.documents)), is_fixed_point)
        lanes = _lanes(count, cutoff.top)
        scratch = _scratch(self.terms, cells, steps)
        sizes[:count] = 0
        end = sweep(
            self.layout, queries, first, cutoff, table, tile, is_fixed_point, lanes, scratch, found,
            sizes[:count],
        )  # fmt: skip
        return Progress(count, end, scratch.cost[0])
