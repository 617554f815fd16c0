"""Joining all the close pairs of a matrix into groups, exactly, without listing the pairs."""

import threading
from typing import Any

import numpy as np
import scipy

from termbag.base.arrays import Int64s, UInt64s
from termbag.base.threads import even_ranges, in_parallel, share_count
from termbag.kernels.buckets import (
    NO_TERM,
    TALLY_FIELDS,
    UNSPLIT,
    Buckets,
    BucketScratch,
    Effort,
    work_through,
)
from termbag.kernels.close_pairs import TOP_LEVEL, Join, arrange_bucket, compare_share, first_bucket
from termbag.kernels.group_instructions import TILE
from termbag.kernels.sorting import sorting_room
from termbag.strings.ragged import running_total
from termbag.tasks.search.postings import sparse_rows

_WORTH_SPLITTING = 512  # strangers
_CELLS_PER_CALL = 1 << 25  # some tens of milliseconds, so that an interrupt is soon heard
_USUAL_ROOM = 1 << 17  # entries
_SLOTS_PER_CELL = 16  # of a typical row: few enough for the cache, yet few terms share one
_CELL_COST = 30  # nanoseconds
_JOBS_PER_THREAD = 64
_LEAST_TILES_PER_CALL = 4


def _rarest_first(matrix: Any) -> Any:
    """The terms that several rows hold, in that order, with levels for weights."""
    document_frequencies = np.bincount(matrix.indices, minlength=matrix.shape[1])
    shared = np.flatnonzero(document_frequencies > 1)
    order = shared[np.argsort(document_frequencies[shared], kind="stable")]
    levels = np.abs(matrix.data, dtype=np.float64)
    levels *= TOP_LEVEL
    levels = np.ceil(levels, out=levels).clip(max=TOP_LEVEL, out=levels).astype(np.uint16)
    ranked = scipy.sparse.csr_matrix((levels, matrix.indices, matrix.indptr), matrix.shape)[
        :, order
    ]
    ranked.sort_indices()
    return ranked


def _empty_buckets(room: int, most: int) -> Buckets:
    return Buckets(np.empty(room, np.uint64), *np.empty((3, most), np.int64))


def _chosen(buckets: Buckets, which: Any) -> Buckets:
    return Buckets(buckets.entries, *(column[which] for column in buckets[1:]))


class _Joiner:
    """One run: buckets are split depth first, and those that stay large are compared last."""

    def __init__(self, matrix: Any, floor: float, parents: Int64s, threads: int | None) -> None:
        ranked = _rarest_first(matrix)
        offsets = ranked.indptr.astype(np.int64)
        terms = ranked.indices.astype(np.int32, copy=False)
        self.join = Join(sparse_rows(matrix), offsets, terms, ranked.data, floor, parents)
        self.term_count = ranked.shape[1]
        self.threads = share_count(_CELL_COST * ranked.nnz, threads)
        lengths = np.diff(offsets)
        typical_length = int(lengths @ lengths) // max(ranked.nnz, 1) + 1  # of a cell's row
        self.slots = 1 << min(_SLOTS_PER_CELL * typical_length, self.term_count).bit_length()
        self.effort = Effort(_WORTH_SPLITTING, _CELLS_PER_CALL // typical_length)
        self.unsplit: list[UInt64s] = []
        self.spare: list[BucketScratch] = []
        self.stopped = threading.Event()

    def run(self, rows: Int64s) -> None:
        entries = np.empty(len(rows), np.uint64)
        first_bucket(self.join, rows, entries)
        everything = Buckets(entries, np.array([0]), np.array([len(rows)]), np.array([NO_TERM]))
        try:
            self._search(everything, self.threads)
        finally:
            self.stopped.set()  # after an interrupt, the other threads must not go on
        for bucket in sorted(self.unsplit, key=len):
            self._compare_on_all_threads(bucket)

    def _scratch(self) -> BucketScratch:
        try:
            return self.spare.pop()
        except IndexError:
            return BucketScratch(
                arranged=np.empty(sorting_room(len(self.join.parents)), np.uint64),
                tile=np.zeros(self.slots * TILE, np.uint16),
                tallies=np.zeros((self.term_count + 1) * TALLY_FIELDS, np.int32),
                seen=np.empty(self.term_count + 1, np.int32),
            )

    def _search(self, buckets: Buckets, threads: int = 1) -> None:
        first = needed = 0
        while first < len(buckets.starts) and not self.stopped.is_set():
            room = max(needed, _USUAL_ROOM)
            children = _empty_buckets(room, room // 2)
            scratch = self._scratch()
            first, made, needed = work_through(
                self.join, buckets, first, self.effort, scratch, children
            )
            self.spare.append(scratch)
            self._search_children(_chosen(children, slice(made)), threads)

    def _search_children(self, children: Buckets, threads: int) -> None:
        is_unsplit = children.terms == UNSPLIT
        for start, size in zip(
            children.starts[is_unsplit], children.sizes[is_unsplit], strict=True
        ):
            self.unsplit.append(children.entries[start : start + size].copy())
        children = _chosen(children, ~is_unsplit)
        # The groups that small buckets join cheaply spare comparisons in the large ones.
        children = _chosen(children, np.argsort(children.sizes))
        shares = 1 if threads == 1 else threads * _JOBS_PER_THREAD
        ranges = even_ranges(running_total(children.sizes), shares)
        in_parallel(self._search, [_chosen(children, slice(*each)) for each in ranges], threads)

    def _compare_on_all_threads(self, entries: UInt64s) -> None:
        """Take the strangers off in rounds. Each round may leave fewer, as groups grow."""
        arranged = np.empty(sorting_room(len(entries)), np.uint64)

        def compare(share: tuple[int, int]) -> None:
            scratch = self._scratch()
            compare_share(self.join, arranged, *share, scratch.tile)
            self.spare.append(scratch)

        while True:
            count, strangers = arrange_bucket(self.join, entries, arranged)
            if not strangers:
                return
            step = TILE * max(self.effort.per_call // count, _LEAST_TILES_PER_CALL)
            first = count - min(strangers, 4 * self.threads * step)
            shares = [(start, min(start + step, count)) for start in range(first, count, step)]
            in_parallel(compare, shares, self.threads)
            entries = arranged[:first]


def join_close_rows(
    matrix: Any, rows: Int64s, floor: float, parents: Int64s, threads: int | None
) -> None:
    """Unite in `parents` each pair of the `rows` whose dot product reaches `floor`, above 0.

    No row of the matrix is longer than 1.
    """
    if not matrix.has_sorted_indices:
        matrix = matrix.sorted_indices()
    _Joiner(matrix, floor, parents, threads).run(rows)
