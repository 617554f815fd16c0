"""Every word of a segment in its place, stop words too, for phrases and prefixes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from termbag.analysis.analyzer import Analyzer, mapped
from termbag.analysis.scanner import Tokens
from termbag.base.arrays import Bytes, Int32s, Int64s
from termbag.base.limits import MOST_INDEXED_WORDS
from termbag.base.state import lazy
from termbag.base.threads import in_parallel, share_count
from termbag.counting.merging import merge
from termbag.counting.prune import columns_of
from termbag.counting.shard import Shard
from termbag.errors import DataError
from termbag.kernels.concordance import Packed
from termbag.kernels.positions import WordIndex, count_phrase, count_words, list_positions
from termbag.kernels.scan import Stream
from termbag.kernels.words import renumber
from termbag.strings.packed import Strings
from termbag.strings.ragged import running_total

_MOST_SHARES = 8  # each needs a count for every word


class Phrase(NamedTuple):
    """Words in a row. One that is a prefix stands for every word that begins with it."""

    words: Strings
    prefixes: Bytes


def as_indexed(words: Tokens, analyzer: Analyzer) -> Tokens:
    """A loose search ignores accents in phrases too."""
    if analyzer.parts is None or words.terms.to_bytes().isascii():
        return words
    return mapped(words, analyzer.parts.unaccented, False)


def _counts(ids: Int32s, words: int) -> Int32s:
    counts = np.zeros(words, np.int32)
    count_words(ids, counts)
    return counts


@dataclass(frozen=True)
class WordPositions:
    """Documents as the numbers of their words, which are sorted, normalized and not stemmed."""

    words: Strings
    stream: Stream
    threads: int | None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.words, self.stream, self.threads)

    @classmethod
    def join(cls, parts: Sequence[Tokens], threads: int | None) -> Self:
        firsts = np.cumsum([0, *(part.total for part in parts)])
        if firsts[-1] > MOST_INDEXED_WORDS:
            raise DataError(
                f"An index holds at most {MOST_INDEXED_WORDS:,} words. Split the texts in two."
            )
        uncounted = (np.zeros(len(part.terms), np.int64) for part in parts)
        shards = [
            Shard(part.terms, none, none, 0, 0) for part, none in zip(parts, uncounted, strict=True)
        ]
        total, numbers = merge(shards, threads)
        ids = np.empty(firsts[-1], np.int32)

        def copy(number: int) -> None:
            part = parts[number]
            own_ids = ids[firsts[number] : firsts[number + 1]]
            own_ids[:] = part.stream.ids[: part.total]
            renumber(Stream(own_ids, np.array([0, part.total])), numbers[number], False)

        in_parallel(copy, range(len(parts)), share_count(len(ids), threads))
        sizes = np.concatenate([np.diff(part.stream.offsets) for part in parts])
        return cls(total.terms, Stream(ids, running_total(sizes)), threads)

    def tokens(self, live: Bytes) -> Tokens:
        """The live documents. No word of the others is left behind."""
        if not len(live):
            return Tokens(self.words, self.stream)
        is_live = live.view(bool)
        sizes = np.diff(self.stream.offsets)
        stream = Stream(self.stream.ids[is_live.repeat(sizes)], running_total(sizes[is_live]))
        used = np.flatnonzero(_counts(stream.ids, len(self.words)))
        renumber(stream, columns_of(used, len(self.words)), False)
        return Tokens(self.words.take(used), stream)

    @lazy
    def inverted(self) -> WordIndex:
        """Each word's positions. Every thread lists those in its own stretch of the stream."""
        ids = self.stream.ids
        shares = min(share_count(len(ids), self.threads), _MOST_SHARES)
        firsts = [share * len(ids) // shares for share in range(shares + 1)]
        stretches = [ids[firsts[share] : firsts[share + 1]] for share in range(shares)]
        counts = np.array(
            in_parallel(lambda each: _counts(each, len(self.words)), stretches, shares)
        )
        starts: Int64s = running_total(counts.sum(axis=0))
        ends = (starts[:-1] + counts.cumsum(axis=0) - counts).astype(np.int32)
        positions = np.empty(len(ids), np.int32)

        def fill(share: int) -> None:
            list_positions(stretches[share], firsts[share], ends[share], positions)

        in_parallel(fill, range(shares), shares)
        return WordIndex(
            Packed(self.words.data, self.words.offsets), self.stream, starts, positions
        )

    def prepare(self) -> None:
        """List the positions now, and not at the first phrase."""
        _ = self.inverted

    def count(self, phrase: Phrase, most: int, counts: NDArray[Any]) -> None:
        """Add how often each document holds the phrase to `counts`, up to `most`."""
        words = Packed(phrase.words.data, phrase.words.offsets)
        ranges = np.empty(2 * len(phrase.prefixes), np.int64)
        count_phrase(self.inverted, words, phrase.prefixes, ranges, most, counts)
