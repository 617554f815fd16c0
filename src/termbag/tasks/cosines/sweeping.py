"""The greatest cosines, from sweeps that read every document, but for 64 queries at once."""

import math
import threading
from typing import Any

import numpy as np

from termbag.base.arrays import Int32s, Int64s
from termbag.kernels.cosines import STEP_COST, Cutoff
from termbag.kernels.heap import Ranking
from termbag.kernels.jit.sweeps import LANES
from termbag.kernels.postings import SparseRows
from termbag.kernels.sorting import sorting_room
from termbag.kernels.sweep import (
    COMMON_CELL_COST,
    DOCUMENT_COST,
    EXACT_CELL_COST,
    MOST_TERMS,
    POSTING_COST,
    UNREACHABLE,
    Cursors,
    Lanes,
    SweepScratch,
    sweep,
)
from termbag.kernels.sweep_layout import (
    RARE,
    UNASKED,
    Impacts,
    Layout,
    count_common,
    lay_out,
)
from termbag.strings.ragged import running_total
from termbag.tasks.cosines.method import Comparison, Progress, longest
from termbag.tasks.search.postings import sparse_rows

_PREPARING_COST = 25  # for each cell; twice the time, since only one thread works
_MOST_COMMON_TERMS = 1 << 14
_TILE = 8192  # documents; more would leave the cache, and fewer would make the cursors costly
_MOST_FIXED_POINT_TERMS = 2000  # a longer query's margin would let in too many candidates
_SPARE_CANDIDATES = 256
_CACHE_LINE = 64


def _common_terms(query_frequencies: Int64s, sweeps: int) -> Int64s:
    """Those worth a row of the table, since on average over one lane of a sweep holds them."""
    common = np.flatnonzero(query_frequencies > sweeps)
    return common[np.argsort(-query_frequencies[common], kind="stable")[:_MOST_COMMON_TERMS]]


def _least_cost(comparison: Comparison, common: Int64s, sweeps: int) -> float:
    common_cells = comparison.document_frequencies[common].sum()
    each_sweep = common_cells * COMMON_CELL_COST + comparison.matrix.shape[0] * DOCUMENT_COST
    steps = len(comparison.queries.members)
    rare_steps = steps - comparison.query_frequencies[common].sum()
    rare_postings = comparison.postings() - comparison.postings(common)
    cost = sweeps * each_sweep + rare_steps * STEP_COST + rare_postings * POSTING_COST
    if not comparison.cutoff.floor:  # each query is scored against `top` rows of about its size
        cost += steps * (STEP_COST + 2 * comparison.cutoff.top * EXACT_CELL_COST)
    return float(cost)


def _sweep_order(sizes: Int64s) -> Int32s:
    """Each tile's documents by size, so that the processor can predict where each one ends."""
    tiles = np.arange(len(sizes)) // _TILE
    return np.lexsort((-sizes, tiles)).astype(np.int32)


def _empty_impacts(sizes: Int64s) -> Impacts:
    offsets = running_total(sizes)
    room = offsets[-1] + 1
    return Impacts(offsets, np.empty(room, np.int32), np.empty(room, np.uint16))


def _layout(rows: SparseRows, document_frequencies: Int64s, row_starts: Int32s) -> Layout:
    documents = len(rows.offsets) - 1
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


def _scratch(term_steps: Int32s, cells: int, steps: int) -> SweepScratch:
    postings, stops, lanes = np.empty((3, cells), np.int64)
    return SweepScratch(
        cursors=Cursors(postings, stops, lanes, np.empty(cells)),
        term_steps=term_steps,
        keys=np.empty(sorting_room(steps), np.uint64),
        query_weights=np.empty(steps + 1),
        document_weights=np.zeros(steps + 1),
        cost=np.zeros(1),
    )


def can_be_swept(rows: SparseRows) -> bool:
    """Whether the bounds on the errors of estimates hold for these rows."""
    is_short = longest(rows, 0, len(rows.offsets) - 1) <= MOST_TERMS
    return is_short and bool(rows.weights.min(initial=0) >= 0)


class Sweeping:
    """Answers any of the queries that it was made for, with `kernels/sweep.py`."""

    batch_size: int | None = LANES
    sample_size = LANES

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.documents, self.terms = comparison.matrix.shape
        sweeps = math.ceil((len(comparison.queries.offsets) - 1) / LANES)
        self.common = _common_terms(comparison.query_frequencies, sweeps)
        self.preparing_cost: float = comparison.matrix.nnz * _PREPARING_COST
        self.least_cost = _least_cost(comparison, self.common, sweeps)
        self._of_thread = threading.local()

    def prepare(self) -> None:
        comparison = self.comparison
        row_starts = np.where(comparison.query_frequencies, np.int32(RARE), np.int32(UNASKED))
        row_starts[self.common] = np.arange(len(self.common)) * LANES
        rows = sparse_rows(comparison.matrix)
        self.layout = _layout(rows, comparison.document_frequencies, row_starts)

    def _term_steps(self) -> Int32s:
        """A sweep leaves these as zeros. With millions of terms, new ones would cost it dear."""
        if not hasattr(self._of_thread, "term_steps"):
            self._of_thread.term_steps = np.zeros(self.terms, np.int32)
        term_steps: Int32s = self._of_thread.term_steps
        return term_steps

    def answer(
        self, queries: SparseRows, cutoff: Cutoff, first: int, found: Ranking, sizes: Int64s
    ) -> Progress:
        count = min(LANES, len(sizes), len(found.items) // cutoff.top)
        steps = longest(queries, first, count)
        cells = queries.offsets[first + count] - queries.offsets[first]
        is_fixed_point = steps <= _MOST_FIXED_POINT_TERMS
        table = _zero_rows(len(self.common), is_fixed_point)
        tile = _zero_rows(min(_TILE, self.documents), is_fixed_point)
        lanes = _lanes(count, cutoff.top)
        scratch = _scratch(self._term_steps(), cells, steps)
        sizes[:count] = 0
        end = sweep(
            self.layout, queries, first, cutoff, table, tile, is_fixed_point, lanes, scratch, found,
            sizes[:count],
        )  # fmt: skip
        return Progress(count, end, scratch.cost[0])
