"""The one merge, which adds shards up for threads, batches, `partial_fit` and Dask alike.

It is a sample sort. Each shard is sorted by prefix into a pool, the pool is cut into a bucket for
each thread, and each bucket is finished and written out. Every step runs on all the threads.
A few large shards that are in order already skip the sort, and are interleaved two at a time.
"""

import bisect
import functools
import itertools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from termbag.base.arrays import Bytes, Int32s, UInt64s
from termbag.base.threads import in_parallel, share_count
from termbag.counting.shard import Shard
from termbag.kernels import interleave
from termbag.kernels import merge as kernels
from termbag.kernels.interleave import Side
from termbag.kernels.jit.instructions import SLACK
from termbag.kernels.merge import Pool, Stretch, Terms
from termbag.strings.interner import MOST_STRINGS, too_many_terms_error
from termbag.strings.ordering import break_ties, index_bits_for, prefix_keys
from termbag.strings.packed import Strings

_TERM_COST = 6  # far under its true nanoseconds, since a merge wakes each thread three times
_SAMPLES_PER_BUCKET = 64
_GLANCE = 64  # terms
_FEWEST_TO_INTERLEAVE = 1 << 14  # terms
_MOST_TO_INTERLEAVE = 16  # shards: each doubling of them costs one more pass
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


def _room_for_sum(end: Stretch) -> Terms:
    return Terms(*_room_for(end), np.empty(end.first, np.int64), np.empty(end.first, np.int64))


def _terms_of(shard: Shard) -> Terms:
    return Terms(shard.terms.data, shard.terms.offsets, shard.counts, shard.document_frequencies)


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

    def __init__(self, shards: list[Shard], threads: int) -> None:
        self._stretches = _stretches((len(shard.terms), shard.terms.size) for shard in shards)
        count = self._stretches[-1].first
        is_small = all(shard.counts.max(initial=0) < 1 << 31 for shard in shards)
        self._pool = _room_for(self._stretches[-1])
        self._tallies = np.empty(2 * count, np.int32 if is_small else np.int64)
        self._origins = np.empty(count, np.int32)
        self._index_bits = index_bits_for(count)
        self._threads = threads
        jobs = list(zip(shards, self._stretches, strict=False))
        self._runs = in_parallel(self._fill, jobs, self._threads)

    def _fill(self, job: tuple[Shard, Stretch]) -> UInt64s:
        shard, stretch = job
        terms = _terms_of(shard)
        keys = prefix_keys(shard.terms, self._index_bits)
        origins = self._origins[stretch.first :]
        kernels.fill_pool(
            terms, keys, self._index_bits, self._pool, stretch, self._tallies, origins
        )
        return keys

    def _sort(self, pieces: list[UInt64s]) -> _Bucket:
        keys = np.concatenate([np.zeros(0, np.uint64), *pieces])
        if len(pieces) > 1:
            keys.sort()
        return _Bucket(keys, *break_ties(self._pool, keys, self._index_bits))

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
        merged = _room_for_sum(end)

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


def _are_in_order(shards: list[Shard], threads: int) -> bool:
    pools = [Pool(shard.terms.data, shard.terms.offsets) for shard in shards]
    # A glance at the first few terms saves waking the threads for shards that are in no order.
    glances = (Pool(data, offsets[:_GLANCE]) for data, offsets in pools)
    if not all(map(interleave.is_ascending, glances)):
        return False
    return all(in_parallel(interleave.is_ascending, pools, threads))


def _term_at(terms: Terms, index: int) -> bytes:
    return terms.data[terms.offsets[index] : terms.offsets[index + 1]].tobytes()


def _sides(terms: Terms, dividers: list[bytes], numbers: Int32s) -> list[Side]:
    """Cut sorted terms where each divider belongs."""
    data, offsets, counts, document_frequencies = terms
    indices = range(len(counts))
    term_at = functools.partial(_term_at, terms)
    cuts = [0, *(bisect.bisect_left(indices, each, key=term_at) for each in dividers), len(counts)]
    return [
        Side(
            data,
            offsets[start : stop + 1],
            counts[start:stop],
            document_frequencies[start:stop],
            numbers[start:stop],
        )
        for start, stop in itertools.pairwise(cuts)
    ]


def _interleave_pair(left: Terms, right: Terms, threads: int) -> tuple[Terms, list[Int32s]]:
    longer = max(left, right, key=lambda terms: len(terms.counts))
    count = len(longer.counts)
    shares = share_count(2 * _TERM_COST * count, threads)
    dividers = [_term_at(longer, share * count // shares) for share in range(1, shares)]
    numbers = [np.empty(len(terms.counts), np.int32) for terms in (left, right)]
    lefts = _sides(left, dividers, numbers[0])
    rights = _sides(right, dividers, numbers[1])

    def plan(share: int) -> tuple[Bytes, tuple[int, int]]:
        sides = lefts[share], rights[share]
        steps = np.empty(sum(len(side.numbers) for side in sides), np.uint8)
        left_pool, right_pool = (Pool(side.data, side.offsets) for side in sides)
        return steps, interleave.plan_steps(left_pool, right_pool, steps)

    steps, shapes = zip(*in_parallel(plan, range(shares), shares), strict=True)
    *stretches, end = _stretches(shapes)
    merged = _room_for_sum(end)

    def write(share: int) -> None:
        interleave.follow_steps(lefts[share], rights[share], steps[share], merged, stretches[share])

    in_parallel(write, range(shares), shares)
    return merged, numbers


def _follow(numbers: list[Int32s], moves: Int32s, threads: int) -> list[Int32s]:
    """Where some shards' terms are, after the terms of their sum have moved."""
    if len(numbers) == 1:  # a shard is its own sum
        return [moves]
    return in_parallel(moves.take, numbers, threads)


def _interleave(shards: list[Shard], count: int, threads: int) -> tuple[Terms, list[Int32s]]:
    """Take the first `count` shards off the list, and add them up."""
    if count == 1:
        terms = _terms_of(shards.pop(0))
        return terms, [np.arange(len(terms.counts), dtype=np.int32)]
    left, in_left = _interleave(shards, count // 2, threads)
    right, in_right = _interleave(shards, count - count // 2, threads)
    merged, (from_left, from_right) = _interleave_pair(left, right, threads)
    return merged, _follow(in_left, from_left, threads) + _follow(in_right, from_right, threads)


def _add_up(shards: list[Shard], threads: int | None) -> tuple[Terms, list[Int32s]]:
    count = sum(len(shard.terms) for shard in shards)
    if count >= 2 * MOST_STRINGS:
        raise too_many_terms_error()
    shares = share_count(_TERM_COST * count, threads)
    may_interleave = count >= _FEWEST_TO_INTERLEAVE and len(shards) <= _MOST_TO_INTERLEAVE
    if may_interleave and _are_in_order(shards, shares):
        return _interleave(shards, len(shards), shares)
    pooled = _Pooled(shards, shares)
    shards.clear()
    return pooled.join(), pooled.new_numbers()


def merge(shards: list[Shard], threads: int | None) -> tuple[Shard, list[Int32s]]:
    """Add shards up. Return the sum, in code-point order, and where each shard's terms went.

    It empties the list, so that the shards' memory is free before the sum needs its own.
    """
    documents = sum(each.documents for each in shards)
    length = sum(each.length for each in shards)
    (data, offsets, counts, document_frequencies), numbers = _add_up(shards, threads)
    total = Shard(Strings(data, offsets), counts, document_frequencies, documents, length)
    return total, numbers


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
