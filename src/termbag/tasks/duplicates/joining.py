"""Joining all the close pairs of a matrix into groups, exactly, without listing the pairs."""

import contextlib
import threading
from collections.abc import Iterator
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
from termbag.kernels.close_pairs import (
    TOP_LEVEL,
    Join,
    arrange_bucket,
    compare_share,
    first_bucket,
    flag_within_reach,
    probe_bucket,
)
from termbag.kernels.jit.tiles import TILE
from termbag.kernels.sorting import sorting_room
from termbag.strings.ragged import running_total
from termbag.tasks.search.postings import sparse_rows

_WORTH_SPLITTING = 768  # strangers
_LARGE_GROUP = 3 * TILE  # to see who is near a group costs about as much as to compare one tile
_CELLS_PER_CALL = 1 << 25  # some tens of milliseconds, so that an interrupt is soon heard
_USUAL_ROOM = 1 << 19  # entries
_SLOTS_PER_CELL = 64  # of a typical row: few enough for the cache, yet few terms share one
_CELL_COST = 30  # nanoseconds
_LEAST_JOB = 4096  # entries
_JOBS_PER_THREAD = 64
_JOBS_PER_ROUND = 4  # for each thread


def _rarest_first(matrix: Any) -> Any:
    """The columns of the terms that several rows hold, rarest first, with levels for weights."""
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
        # Enough for any split, which spares counting twice. Memory is used only as it is written.
        room = len(self.join.terms) + len(rows)
        try:
            self._search(everything, self.threads, room)
        finally:
            self.stopped.set()  # after an interrupt, the other threads must not go on
        self.unsplit.sort(key=len, reverse=True)
        while self.unsplit:
            self._compare_on_all_threads(self.unsplit.pop())

    @contextlib.contextmanager
    def _scratch(self) -> Iterator[BucketScratch]:
        try:
            scratch = self.spare.pop()
        except IndexError:
            scratch = BucketScratch(
                arranged=np.empty(sorting_room(len(self.join.parents)), np.uint64),
                tile=np.zeros(self.slots * TILE, np.uint16),
                tallies=np.zeros((self.term_count + 1) * TALLY_FIELDS, np.int32),
                seen=np.empty(self.term_count + 1, np.int32),
            )
        yield scratch
        self.spare.append(scratch)

    def _search(self, buckets: Buckets, threads: int = 1, needed: int = 0) -> None:
        first = 0
        while first < len(buckets.starts) and not self.stopped.is_set():
            room = max(needed, _USUAL_ROOM)
            most = min(room // 2, len(buckets.starts) * (self.term_count + 1))
            children = _empty_buckets(room, most)
            with self._scratch() as scratch:
                first, made, needed = work_through(
                    self.join, buckets, first, self.effort, scratch, children
                )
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
        ends = running_total(children.sizes)
        jobs = min(ends[-1] // _LEAST_JOB + 1, threads * _JOBS_PER_THREAD) if threads > 1 else 1
        ranges = even_ranges(ends, int(jobs))
        in_parallel(self._search, [_chosen(children, slice(*each)) for each in ranges], threads)

    def _within_reach(self, members: UInt64s, others: UInt64s) -> UInt64s:
        flags = np.empty(len(others), np.uint8)
        flag_within_reach(self.join, members, others, np.zeros(self.term_count, np.uint16), flags)
        return others.compress(flags)

    def _without_distant_groups(self, entries: UInt64s, tried: set[int]) -> UInt64s:
        """Move each large group that few others come near to a bucket of its own, with those few.

        Otherwise every line of one log template would be compared with every line of the others.
        """
        groups = np.empty(len(entries), np.int64)
        with self._scratch() as scratch:
            probe_bucket(self.join, entries, scratch.tile, groups)
        leaders, sizes = np.unique(groups, return_counts=True)
        large = set(leaders[sizes >= _LARGE_GROUP].tolist()) - tried
        tried |= large
        stays = np.ones(len(entries), bool)

        def move_if_distant(group: int) -> None:
            is_member = groups == group
            members = entries[is_member]
            # A group that has gone took with it all that it may be close to. Each looks before it
            # goes, so of two on different threads, at least one sees the other.
            others = entries[stays & ~is_member]
            near = self._within_reach(members, others)
            if len(near) <= min(len(members), len(others) // 2):
                stays[is_member] = False
                if len(near):
                    self.unsplit.append(np.concatenate([members, near]))

        in_parallel(move_if_distant, sorted(large), self.threads)
        return entries[stays]

    def _compare_on_all_threads(self, entries: UInt64s) -> None:
        """Take the strangers off in rounds. Each round may leave fewer, as groups grow."""
        arranged = np.empty(sorting_room(len(entries)), np.uint64)

        def compare(share: tuple[int, int]) -> None:
            with self._scratch() as scratch:
                compare_share(self.join, arranged, *share, scratch.tile)

        tiles = 1  # in each job
        tried: set[int] = set()
        while len(entries):
            remaining = self._without_distant_groups(entries, tried)
            if len(remaining) < len(entries):
                entries = remaining
                continue
            count, strangers = arrange_bucket(self.join, entries, arranged)
            if not strangers:
                return
            # Groups grow fastest at the start, so the first rounds are short.
            tiles = min(2 * tiles, max(self.effort.per_call // count, 1))
            step = tiles * TILE
            first = count - min(strangers, _JOBS_PER_ROUND * self.threads * step)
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
