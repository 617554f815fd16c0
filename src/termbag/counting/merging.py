"""The one merge, which adds shards up for threads, batches, `partial_fit` and Dask alike.

It is a sample sort. Each shard is sorted by prefix into a pool, the pool is cut into a bucket for
each thread, and each bucket is finished and written out. Every step runs on all the threads.
"""

import itertools
import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from termbag.base.arrays import Int32s, UInt64s
from termbag.base.threads import in_parallel, share_count
from termbag.counting.shard import Shard
from termbag.errors import DataError
from termbag.kernels import merge as kernels
from termbag.kernels.jit.instructions import SLACK
from termbag.kernels.merge import Pool, Stretch, Terms
from termbag.kernels.sorting import sorting_room
from termbag.strings.interner import MOST_STRINGS
from termbag.strings.packed import Strings

_TERM_COST = 6  # far under its true nanoseconds, since a merge wakes each thread three times
_SAMPLES_PER_BUCKET = 64
_FEWEST_WORTH_MERGING = 1 << 19
_SHARD_COST = 1 << 10  # what a shard takes up before its first term, in terms


class _Bucket(NamedTuple):
    """One thread's range of the terms, fully sorted."""

    keys: UInt64s
    ties: Int32s
    terms: int  # distinct
    size: int  # of those, in bytes


def _stretches(shapes: Iterable[tuple[int, int]]) -> list[Stretch]:
    """Lay pieces of so many terms and bytes end to end. One more, empty, marks the end."""
    stretches = []
    first = start = 0
    for terms, size in itertools.chain(shapes, [(0, 0)]):
        stretches.append(Stretch(first, start, start + size))
        first += terms
        start += size
    return stretches


def _room_for(end: Stretch) -> Pool:
    room = Pool(np.empty(end.start + SLACK, np.uint8), np.empty(end.first + 1, np.int64))
    room.offsets[0] = 0
    return room


def _cut_points(runs: list[UInt64s], buckets: int, index_bits: int) -> list[list[int]]:
    """Where to cut each sorted run so that equal prefixes land in one bucket."""
    if buckets == 1:
        return [[0, len(run)] for run in runs]
    stride = max(1, sum(map(len, runs)) // (buckets * _SAMPLES_PER_BUCKET))
    sample = np.sort(np.concatenate([run[::stride] for run in runs]))
    quantiles = sample[np.arange(1, buckets) * len(sample) // buckets]
    dividers = quantiles >> index_bits << index_bits  # their prefixes alone
    return [[0, *run.searchsorted(dividers).tolist(), len(run)] for run in runs]


class _Pooled:
    """One merge under way: the terms of all the shards, in one pool."""

    def __init__(self, shards: list[Shard], threads: int | None) -> None:
        self._stretches = _stretches((len(shard.terms), shard.terms.size) for shard in shards)
        count = self._stretches[-1].first
        is_small = all(shard.counts.max(initial=0) < 1 << 31 for shard in shards)
        self._pool = _room_for(self._stretches[-1])
        self._tallies = np.empty(2 * count, np.int32 if is_small else np.int64)
        self._origins = np.empty(count, np.int32)
        self._index_bits = 8 * math.ceil(max(count.bit_length(), 1) / 8)
        if count >= 2 * MOST_STRINGS:
            raise DataError(f"There are over {MOST_STRINGS:,} distinct terms. Use hashing.")
        self._threads = share_count(_TERM_COST * count, threads)
        jobs = list(zip(shards, self._stretches, strict=False))
        self._runs = in_parallel(self._fill, jobs, self._threads)

    def _fill(self, job: tuple[Shard, Stretch]) -> UInt64s:
        shard, stretch = job
        strings = shard.terms
        terms = Terms(strings.data, strings.offsets, shard.counts, shard.document_frequencies)
        keys = np.empty(len(strings), np.uint64)
        kernels.make_sort_keys(terms, self._index_bits, keys)
        keys.sort()
        origins = self._origins[stretch.first :]
        kernels.fill_pool(
            terms, keys, self._index_bits, self._pool, stretch, self._tallies, origins
        )
        return keys

    def _sort(self, pieces: list[UInt64s]) -> _Bucket:
        keys = np.concatenate([np.zeros(0, np.uint64), *pieces])
        if len(pieces) > 1:
            keys.sort()
        ties = np.empty(len(keys) + 1, np.int32)
        room = np.empty(sorting_room(len(keys)), np.uint64)
        distinct, size = kernels.break_ties(self._pool, keys, self._index_bits, ties, room)
        return _Bucket(keys, ties, distinct, size)

    def _buckets(self) -> list[_Bucket]:
        runs = self._runs
        self._runs = []  # so that they are freed on return
        cuts = _cut_points(runs, self._threads, self._index_bits)
        pieces = [
            [run[cut[bucket] : cut[bucket + 1]] for run, cut in zip(runs, cuts, strict=True)]
            for bucket in range(self._threads)
        ]
        return in_parallel(self._sort, pieces, self._threads)

    def join(self) -> Terms:
        buckets = self._buckets()
        *stretches, end = _stretches((bucket.terms, bucket.size) for bucket in buckets)
        counts = np.empty(end.first, np.int64)
        document_frequencies = np.empty(end.first, np.int64)
        merged = Terms(*_room_for(end), counts, document_frequencies)

        def write(number: int) -> None:
            keys, ties, _, _ = buckets[number]
            kernels.join_equal(
                self._pool, keys, self._index_bits, ties, self._tallies, merged, stretches[number]
            )

        in_parallel(write, range(self._threads), self._threads)
        del self._pool
        return merged

    def new_numbers(self) -> list[Int32s]:
        def unpool(pair: tuple[Stretch, Stretch]) -> Int32s:
            origins = self._origins[pair[0].first : pair[1].first]
            numbers = np.empty_like(origins)
            kernels.unpool_numbers(self._tallies, pair[0].first, origins, numbers)
            return numbers

        threads = share_count(len(self._origins), self._threads)
        return in_parallel(unpool, list(itertools.pairwise(self._stretches)), threads)


def merge(shards: list[Shard], threads: int | None) -> tuple[Shard, list[Int32s]]:
    """Add shards up. Return the sum, in code-point order, and where each shard's terms went.

    It empties the list, so that the shards' memory is free before the sum needs its own.
    """
    documents = sum(each.documents for each in shards)
    length = sum(each.length for each in shards)
    pooled = _Pooled(shards, threads)
    shards.clear()
    data, offsets, counts, document_frequencies = pooled.join()
    total = Shard(Strings(data, offsets), counts, document_frequencies, documents, length)
    return total, pooled.new_numbers()


class RunningTotal(NamedTuple):
    """The sum of a stream of shards. They wait until they outweigh it, so time stays linear."""

    threads: int | None
    merged: Shard | None = None
    waiting: tuple[Shard, ...] = ()
    waiting_cost: int = 0

    def plus(self, shard: Shard) -> "RunningTotal":
        """A new total that includes the shard."""
        cost = self.waiting_cost + len(shard.terms) + _SHARD_COST
        shard = shard._replace(terms=shard.terms.trimmed())
        total = RunningTotal(self.threads, self.merged, (*self.waiting, shard), cost)
        merged_terms = len(self.merged.terms) if self.merged else 0
        if cost > max(2 * merged_terms, _FEWEST_WORTH_MERGING):
            return RunningTotal(self.threads, total.shard())
        return total

    def shard(self) -> Shard:
        """The whole sum."""
        if self.merged is None:
            return merge([*self.waiting], self.threads)[0]
        if not self.waiting:
            return self.merged
        return merge([self.merged, *self.waiting], self.threads)[0]
