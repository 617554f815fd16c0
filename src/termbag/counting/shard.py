"""The statistics of some documents, and the one merge that adds such statistics up.

Threads, batches, `partial_fit` and Dask all make shards and merge them. A shard is never pruned, so
the sum is exact however the documents were divided.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from termbag.analysis.analyzer import Analysis
from termbag.kernels import merge as kernels
from termbag.kernels.buffers import Int32s, Int64s, UInt64s
from termbag.kernels.instructions import SLACK
from termbag.kernels.rows import tally
from termbag.kernels.sorting import sorting_room
from termbag.strings import Strings
from termbag.threads import in_parallel, share_count

_TERM_COST = 6  # far under its true nanoseconds, since a merge wakes each thread three times
_SAMPLES_PER_BUCKET = 64
_FEWEST_WORTH_MERGING = 1 << 19
_SHARD_COST = 1 << 10  # what a shard takes up before its first term, in terms


class Shard(NamedTuple):
    terms: Strings
    counts: Int64s  # how often each term occurs
    frequencies: Int64s  # in how many documents
    documents: int
    length: int  # of all documents together

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        terms, stream = analysis.tokens
        counts, frequencies = np.empty(len(terms), np.int64), np.empty(len(terms), np.int64)
        tally(stream, counts, frequencies, np.zeros(2 * len(terms), np.int64))
        length = int(analysis.length_offsets[-1])
        return cls(terms, counts, frequencies, len(stream.offsets) - 1, length)

    def take(self, picks: Int64s) -> Self:
        return self._replace(
            terms=self.terms.take(picks),
            counts=self.counts[picks],
            frequencies=self.frequencies[picks],
        )


def _starts(sizes: Sequence[int]) -> list[int]:
    return list(itertools.accumulate(sizes, initial=0))


def _cut_points(runs: list[UInt64s], buckets: int, index_bits: int) -> list[list[int]]:
    """Where to cut each sorted run so that equal prefixes land in one bucket."""
    if buckets == 1:
        return [[0, len(run)] for run in runs]
    stride = max(1, sum(map(len, runs)) // (buckets * _SAMPLES_PER_BUCKET))
    sample = np.sort(np.concatenate([run[::stride] for run in runs]))
    dividers = sample[np.arange(1, buckets) * len(sample) // buckets] >> index_bits << index_bits
    return [[0, *run.searchsorted(dividers).tolist(), len(run)] for run in runs]


def merge(shards: list[Shard], threads: int | None) -> tuple[Shard, list[Int32s]]:
    """Add shards up. Return the sum, in code-point order, and where each shard's terms went.

    This is a sample sort: every step that takes time runs on all threads. It empties the list, so
    that the shards' memory is free before the sum needs its own.
    """
    firsts = _starts([len(shard.terms) for shard in shards])
    places = _starts([shard.terms.size for shard in shards])
    pooled = kernels.Pool(
        np.empty(places[-1] + SLACK, np.uint8), np.empty(firsts[-1] + 1, np.int64)
    )
    pooled.offsets[firsts] = places
    is_small = all(shard.counts.max(initial=0) < 1 << 31 for shard in shards)
    tallies = np.empty((firsts[-1], 2), np.int32 if is_small else np.int64)
    index_bits = -(-max(firsts[-1].bit_length(), 1) // 8) * 8
    threads = share_count(_TERM_COST * firsts[-1], threads)

    def pool(number: int) -> UInt64s:
        (terms, counts, frequencies, _, _), first = shards[number], firsts[number]
        rows, place = slice(first, firsts[number + 1]), places[number]
        pooled.data[place : places[number + 1]] = terms.data[terms.offsets[0] : terms.offsets[-1]]
        np.add(terms.offsets[:-1], place - terms.offsets[0], out=pooled.offsets[rows])
        tallies[rows, 0], tallies[rows, 1] = counts, frequencies
        keys = np.empty(len(terms), np.uint64)
        kernels.make_sort_keys(pooled, first, index_bits, keys)
        if threads > 1:
            keys.sort()
        return keys

    runs = in_parallel(pool, range(len(shards)), threads)
    documents, length = sum(each.documents for each in shards), sum(each.length for each in shards)
    shards.clear()
    cuts = _cut_points(runs, threads, index_bits)

    def sort(bucket: int) -> tuple[UInt64s, Int32s, int, int]:
        pieces = [run[cut[bucket] : cut[bucket + 1]] for run, cut in zip(runs, cuts, strict=True)]
        keys = np.concatenate([np.zeros(0, np.uint64), *pieces])
        keys.sort()
        ties, room = np.empty(len(keys) + 1, np.int32), np.empty(sorting_room(len(keys)), np.uint64)
        return keys, ties, *kernels.break_ties(pooled, keys, index_bits, ties, room)

    buckets = in_parallel(sort, range(threads), threads)
    runs.clear()
    first_ranks = _starts([distinct for _, _, distinct, _ in buckets])
    first_bytes = _starts([size for _, _, _, size in buckets])
    offsets, counts, frequencies = (
        np.empty(first_ranks[-1] + more, np.int64) for more in (1, 0, 0)
    )
    offsets[0] = 0
    merged = kernels.Merged(
        np.empty(first_bytes[-1] + SLACK, np.uint8), offsets, counts, frequencies
    )
    ranks = np.empty(firsts[-1], np.int32)

    def join(bucket: int) -> None:
        keys, ties, _, _ = buckets[bucket]
        where = first_ranks[bucket], first_bytes[bucket], first_bytes[bucket + 1]
        kernels.join_equal(pooled, keys, index_bits, ties, tallies.ravel(), merged, *where, ranks)

    in_parallel(join, range(threads), threads)
    total = Shard(Strings(merged.data, offsets), counts, frequencies, documents, length)
    return total, [ranks[start:stop] for start, stop in itertools.pairwise(firsts)]


class RunningTotal:
    """The sum of a stream of shards. They wait until they outweigh it, so time stays linear."""

    def __init__(self, threads: int | None, merged: Shard | None = None) -> None:
        self._threads, self._shards, self._waiting = threads, [merged] if merged else [], 0

    def add(self, shard: Shard) -> None:
        self._shards.append(shard)
        self._waiting += len(shard.terms) + _SHARD_COST
        if self._waiting > max(2 * len(self._shards[0].terms), _FEWEST_WORTH_MERGING):
            self.shard()

    def shard(self) -> Shard:
        if self._waiting or not self._shards:
            # Of a copy: if the merge is interrupted, nothing that was learned is lost.
            self._shards, self._waiting = [merge(self._shards.copy(), self._threads)[0]], 0
        return self._shards[0]
